// All that is known of a pool before anything is done to it.
import { findCondition, isTrue, type Verdict } from '../../api/conditions.ts';
import { isPaused } from '../../api/halt.ts';
import type { HostedCluster } from '../../api/hosted-cluster.ts';
import type { HostedControlPlane } from '../../api/hosted-control-plane.ts';
import type { PoolMachine } from '../../api/machine.ts';
import type { NodePool } from '../../api/node-pool.ts';
import { pausedForMs } from '../../api/pause.ts';
import { managementProblems, repairSettings } from '../../api/pool-management.ts';
import type { ControlPlane } from '../../control-plane/control-plane.ts';
import { keyOf } from '../../kube/keys.ts';
import type { PoolConfig } from '../../node-config/pool/read.ts';
import type { Context } from '../context.ts';
import { runsItsSpec } from '../hosted-control-plane/state.ts';
import { clusterOfPool, controlPlaneFor, namespaceOfPool } from '../lookup.ts';
import { renderingInput } from '../rendering-input.ts';
import { validity } from '../verdicts.ts';
import { wantedReplicas } from './autoscaling.ts';
import type { BackEnd } from './back-end.ts';
import { backEndOf } from './back-ends.ts';
import { chooseTarget } from './choice.ts';
import type { PoolConfigs } from './config.ts';
import { inheritedRequest, hasAllSettings } from './inheritance.ts';
import { isOutdated, type Member, membersOf } from './members.ts';
import { diagnose, type Diagnosis } from './repair.ts';
import type { Target } from './target.ts';

export interface Survey {
  pool: NodePool;
  cluster: HostedCluster | undefined;
  /** Of the control plane, which may not exist. */
  namespace: string;
  object: HostedControlPlane | undefined;
  controlPlane: ControlPlane | undefined;
  checks: Verdict[];
  /** The condition `UpdateManagementEnabled`. */
  management: Verdict;
  paused: boolean;
  /** Its cluster is meant to sleep. */
  asleep: boolean;
  target: Target | undefined;
  /** As its ConfigMaps are now, if they are valid. */
  config: PoolConfig | undefined;
  /** Of `status.releaseImage`. */
  lastVersion: string | undefined;
  backEnd: BackEnd;
  wanted: number;
  machines: PoolMachine[];
  /** Undefined while the API server cannot be asked for the nodes. */
  members: Member[] | undefined;
  diagnosis: Diagnosis;
  inherited: string | undefined;
  /** Why outdated machines must stay as they are. */
  hold: string | undefined;
}

export async function surveyOf(context: Context, configs: PoolConfigs, pool: NodePool): Promise<Survey> {
  const { caches, guests, releases } = context;
  const namespace = namespaceOfPool(pool);
  const cluster = clusterOfPool(caches, pool);
  const object = cluster && controlPlaneFor(caches, cluster);
  const controlPlane = object && renderingInput(context, object);
  // Without a control plane of its own, the namespace may be another cluster's.
  const reading = cluster ? await configs.of(context, pool, object && namespace) : configs.read([]);
  const inherited = cluster
    ? await inheritedRequest(context, pool, { cluster, object, sources: reading.sources })
    : pool.status?.inheritedRequest;
  const backEnd = await backEndOf(context, cluster, { poolKey: keyOf(pool.metadata), namespace });
  const { checks, target } = chooseTarget(context, configs, {
    pool,
    cluster,
    object,
    controlPlane,
    reading,
    inherited,
  });

  const { machines } = backEnd;
  const nodes = guests.withNodes(namespace)?.nodes.list();
  const members = object && nodes && membersOf(pool, object, machines, nodes);
  const wanted = wantedReplicas(
    pool,
    backEnd.chosenReplicas,
    machines.filter(({ metadata }) => !metadata.deletionTimestamp).length,
  );
  const available = members && findCondition(object, 'Available');
  const diagnosis = diagnose(members ?? [], repairSettings(pool, cluster, wanted), {
    now: Date.now(),
    revision: target?.revision,
    availableSince: available?.status === 'True' ? Date.parse(available.lastTransitionTime) : undefined,
  });
  const hasCaughtUp =
    target &&
    object &&
    hasAllSettings(context, cluster, object) &&
    checks.every(({ status }) => status === 'True') &&
    members?.every((each) => !isOutdated(each, target.revision));

  const survey = {
    pool,
    cluster,
    namespace,
    object,
    controlPlane,
    checks: [...checks, ...backEnd.checks],
    target,
    backEnd,
    wanted,
    machines,
    members,
    diagnosis: { ...diagnosis, hold: backEnd.repairHold(diagnosis) },
    config: reading.config,
    lastVersion: releases.find(namespace, pool.status?.releaseImage ?? pool.spec.release.image)?.version,
    management: validity(
      'UpdateManagementEnabled',
      'InvalidConfiguration',
      managementProblems(pool, cluster),
    ),
    paused: pausedForMs(pool.spec) > 0 || (cluster !== undefined && isPaused(cluster)),
    asleep: object?.status?.sleep?.asleep === true,
    inherited: hasCaughtUp ? undefined : inherited,
  };
  return { ...survey, hold: holdOn(survey) };
}

function holdOn({ checks, management, paused, inherited, object }: Omit<Survey, 'hold'>): string | undefined {
  const failed = [...checks, management].find(({ status }) => status !== 'True');
  if (paused) return 'the pool or its cluster is paused';
  if (failed) return `${failed.type} is ${failed.status}`;
  if (inherited)
    return 'the pool came from an earlier operator, and rolls with its next change or a new restart-date annotation';
  return object && isTrue(object, 'Available') && runsItsSpec(object)
    ? undefined
    : 'the control plane is not rolled out and available';
}
