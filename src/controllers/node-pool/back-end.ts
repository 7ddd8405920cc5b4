// What a pool asks of whatever makes its machines: our own Machines, or Cluster API.
import type { Verdict } from '../../api/conditions.ts';
import type { HostedControlPlane } from '../../api/hosted-control-plane.ts';
import type { PoolMachine } from '../../api/machine.ts';
import type { NodePool } from '../../api/node-pool.ts';
import type { RepairSettings } from '../../api/pool-management.ts';
import type { ControlPlane } from '../../control-plane/control-plane.ts';
import type { Member } from './members.ts';
import type { Diagnosis } from './repair.ts';
import type { Revision } from './revision.ts';

/** The pool whose machines are meant. It may be gone, and its control-plane namespace is then unknown. */
export interface Scope {
  poolKey: string;
  namespace: string | undefined;
}

export interface Goal {
  pool: NodePool;
  object: HostedControlPlane;
  controlPlane: ControlPlane;
  revision: Revision;
  replicas: number;
  autoscaled: boolean;
  /** Whether outdated machines may be replaced now. */
  mayRoll: boolean;
  /** Undefined if broken machines are to stay. */
  repair: RepairSettings | undefined;
  members: Member[];
  diagnosis: Diagnosis;
}

/** Made anew for each reconciliation. */
export interface BackEnd {
  machines: PoolMachine[];
  /** The size that the autoscaler last chose. */
  chosenReplicas: number | undefined;
  /** Whether it could still make a machine with this Secret of user data. */
  bootsWith: (secret: string) => boolean;
  /** Why it repairs nothing now. */
  repairHold: (diagnosis: Diagnosis) => string | undefined;
  /** Conditions without which it can do nothing. */
  checks: Verdict[];
  /** Conditions on its own objects. A pool is Ready only if they are true. */
  report: (pool: NodePool, object: HostedControlPlane | undefined) => Verdict[];
  /** Takes a step towards the goal. */
  keep: (goal: Goal) => Promise<void>;
  /** Called in place of `keep` while the pool has no goal. */
  hold: (isPaused: boolean) => Promise<void>;
  /** Takes a step towards having no machine, and remembers the size that the autoscaler chose. */
  sleep: () => Promise<void>;
  /** Takes a step towards having nothing of the pool left, and returns whether that is so. */
  remove: () => Promise<boolean>;
}
