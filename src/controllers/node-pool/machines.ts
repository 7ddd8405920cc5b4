// Brings a pool's Machines to the wanted number and revision.
import { findCondition } from '../../api/conditions.ts';
import { machines, type PoolMachine } from '../../api/machine.ts';
import {
  annotations,
  drainFinalizer,
  finalizer,
  labels,
  maxNameLength,
  randomName,
} from '../../api/names.ts';
import type { NodePool } from '../../api/node-pool.ts';
import { type Bounds, rolloutBounds } from '../../api/pool-management.ts';
import type { ControlPlane } from '../../control-plane/control-plane.ts';
import { endpointURL } from '../../control-plane/publishing.ts';
import { keyOf } from '../../kube/keys.ts';
import { manifest } from '../../kube/resources.ts';
import type { Context } from '../context.ts';
import { isUnknownToSnapshot } from './after-restore.ts';
import { hasJoined, isOutdated, type Member, updatesInPlace } from './members.ts';
import { type Candidate, planMachines } from './plan.ts';
import { ownedByPool, type Revision } from './revision.ts';

interface Job {
  pool: NodePool;
  controlPlane: ControlPlane;
  revision: Revision;
  members: Member[];
  wanted: number;
  /** The Machines that the autoscaler has chosen to go. */
  surplus: string[];
  toRepair: Member[];
  mayRoll: boolean;
}

/** Each Machine has its own copy of the user data, by which the Ignition server knows it. */
function bootSecretName(machine: string): string {
  return `boot-${machine}`;
}

function boundsOf({ pool, wanted, mayRoll }: Job): Bounds | undefined {
  if (!mayRoll) return undefined;
  // Such a pool replaces only the machines that have no node to update.
  if (updatesInPlace(pool)) return { maxSurge: 0, maxUnavailable: wanted };
  return pool.spec.management.replace.strategy === 'OnDelete' ? undefined : rolloutBounds(pool.spec, wanted);
}

/** A hold in mid-rollout leaves the extra machines that are still starting. */
function withoutSurge<T extends Candidate>({ pool, wanted }: Job, all: T[]): T[] {
  const live = all.filter(({ leaving }) => !leaving);
  if (!live.some(({ outdated }) => outdated)) return all;
  const extra = Math.min(rolloutBounds(pool.spec, wanted).maxSurge, Math.max(live.length - wanted, 0));
  const surge = live.filter(({ outdated, ready }) => !outdated && !ready).slice(0, extra);
  return all.filter((each) => !surge.includes(each));
}

/** A kubelet keeps the address that it joined at, and once that is dead nothing can reach it with the new one. */
function isStranded({ controlPlane, pool, mayRoll }: Job, { machine, ready, leaving }: Member): boolean {
  const { autoRepair, replace } = pool.spec.management;
  // Only in a pool whose machines may be replaced unasked, and once the new address is known to work.
  if (!mayRoll || (!autoRepair && (updatesInPlace(pool) || replace.strategy === 'OnDelete'))) return false;
  const joinedAt = machine?.metadata.annotations?.[annotations.apiServer];
  return (
    !ready && !leaving && joinedAt !== undefined && joinedAt !== endpointURL(controlPlane.endpoints.forNodes)
  );
}

export async function tendMachines(context: Context, job: Job): Promise<void> {
  const { applier, events, signal } = context;
  const { pool, revision, members } = job;
  const stranded = members.filter((member) => isStranded(job, member));
  const unknown = members.filter((member) => isUnknownToSnapshot(member, job.controlPlane.state));
  const toRepair = [...new Set([...job.toRepair, ...stranded, ...unknown])];
  const candidates = members.flatMap((member) => {
    const { machine } = member;
    if (!machine) return [];
    const joined = member.node !== undefined || hasJoined(machine);
    return {
      ...member,
      machine,
      joined,
      outdated: isOutdated(member, revision.id) && !(updatesInPlace(pool) && joined),
      leaving: member.leaving || toRepair.includes(member),
      surplus: job.surplus.includes(member.name),
      createdAt: machine.metadata.creationTimestamp ?? '',
    };
  });
  const plan = planMachines(
    job.wanted,
    job.mayRoll ? candidates : withoutSurge(job, candidates),
    boundsOf(job),
  );

  for (const { name, machine, joined, leaving } of candidates) {
    const secret = machine.spec.userDataSecret.name;
    if (!joined && !leaving && machine.spec.revision === revision.id && secret === bootSecretName(name))
      await applier.apply(revision.userDataSecret(secret, name), signal);
  }
  for (const member of toRepair) {
    const { name, machine } = member;
    const cause = stranded.includes(member)
      ? 'the API server has moved to another address'
      : findCondition(machine, 'Ready')?.message;
    if (machine) await deleteMachine(context, machine);
    events.record(pool, 'Warning', 'MachineRepaired', `Replacing Machine ${name}: ${cause}`);
  }
  for (const { name, machine, outdated } of plan.remove) {
    await deleteMachine(context, machine);
    events.record(
      pool,
      'Normal',
      'MachineDeleted',
      `Removing Machine ${name}, which is ${outdated ? 'outdated' : 'not needed'}`,
    );
  }
  for (let made = 0; made < plan.create; made++) await createMachine(context, job);
}

async function createMachine(context: Context, { pool, controlPlane, revision }: Job): Promise<void> {
  const { applier, caches, client, events, signal } = context;
  const { clusterName, arch, platform } = pool.spec;
  const name = randomName(pool.metadata.name, maxNameLength);
  const machine = manifest(machines, {
    metadata: {
      name,
      labels: { [labels.platform]: platform.type },
      annotations: { [annotations.apiServer]: endpointURL(controlPlane.endpoints.forNodes) },
      finalizers: [finalizer, drainFinalizer],
    },
    spec: {
      clusterName,
      nodePoolName: pool.metadata.name,
      revision: revision.id,
      version: revision.version,
      userDataSecret: { name: bootSecretName(name) },
      arch,
      platform,
    },
  });
  caches.machines.observe(
    await client.create(machines, ownedByPool(controlPlane, pool, machine), { signal }),
  );
  // Second, so that no Secret is ever without its Machine. After a crash here, the next pass writes it.
  await applier.apply(revision.userDataSecret(bootSecretName(name), name), signal);
  events.record(
    pool,
    'Normal',
    'MachineCreated',
    `Created Machine ${keyOf({ name, namespace: controlPlane.namespace })}`,
  );
}

export async function deleteMachine(
  { caches, client, signal }: Context,
  { metadata }: PoolMachine,
): Promise<void> {
  await client.delete(machines, metadata, { uid: metadata.uid, signal });
  // If the next pass still saw it as live, it could choose another machine in its place.
  const deleting = await client.get(machines, metadata, { signal });
  if (deleting) caches.machines.observe(deleting);
}
