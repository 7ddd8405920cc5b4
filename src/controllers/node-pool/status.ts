import { no, unknown, type Verdict, yes } from '../../api/conditions.ts';
import { activityVerdict } from '../../api/halt.ts';
import { machineStages } from '../../api/machine.ts';
import type { NodePool } from '../../api/node-pool.ts';
import { pauseVerdict } from '../../api/pause.ts';
import { asleepCondition } from '../../api/sleep.ts';
import { unappliedPoolSettings } from '../../api/unapplied-settings.ts';
import { messageOf } from '../../kube/errors.ts';
import { unmirroredSources } from '../../node-config/registry-mirrors.ts';
import { idleProviderSettings } from '../../platforms/cluster-api/providers.ts';
import { findPlatform } from '../../platforms/platforms.ts';
import { kubeletVersionOf } from '../machine/node-match.ts';
import type { Report } from '../status.ts';
import { reconciliation, settingsApplied } from '../verdicts.ts';
import { autoscalingVerdict } from './autoscaling.ts';
import { hasMachines, isOutdated, type Member } from './members.ts';
import { rolloutVerdicts, updatedCount } from './rollout-status.ts';
import type { Survey } from './survey.ts';
import { machineTrouble } from './trouble.ts';

/** Nodes choose what they report. */
const maxVersions = 16;

/** `survey.target` is given only once it is published. */
export function poolReport(survey: Survey, error: Error | undefined): Report<NodePool> {
  const { pool, cluster, object, target, members, machines, wanted, backEnd } = survey;
  const { status } = pool;
  const aim = {
    revision: target?.revision ?? status?.revision,
    version: target?.input.release.version ?? survey.lastVersion,
  };
  const nodes = members?.filter(({ node, leaving }) => node && !leaving);
  const isRolling = members?.some((each) => isOutdated(each, aim.revision)) ?? false;
  const ofBackEnd = backEnd.report(pool, object);
  const obstacle = ofBackEnd.find((each) => each.status !== 'True');
  const trouble =
    machineTrouble(machines) || (ofBackEnd.find(({ reason }) => reason === 'Deleting')?.message ?? '');
  const ready = readiness(survey, { nodes, isRolling, trouble, obstacle }, error);
  const isEmpty = survey.asleep && hasMachines(pool, cluster) && machines.length === 0;
  const runsVersion = members?.every(
    ({ node, version }) => (kubeletVersionOf(node) ?? version) === aim.version,
  );

  return {
    replicas: nodes ? nodes.filter((each) => each.ready).length : isEmpty ? 0 : (status?.replicas ?? 0),
    desiredReplicas: wanted,
    updatedReplicas: members || isEmpty ? updatedCount(members ?? [], aim) : status?.updatedReplicas,
    version: ready.status === 'True' && runsVersion ? aim.version : status?.version,
    revision: aim.revision,
    releaseImage: target?.input.release.name ?? status?.releaseImage,
    // While the nodes are unknown, so is whether any is outdated.
    rolloutHold: isRolling || !members ? survey.hold : undefined,
    inheritedRequest: survey.inherited,
    nodesInfo: nodes ? { nodeVersions: nodeVersions(nodes) } : status?.nodesInfo,
    conditions: [
      ready,
      trouble ? no('AllMachinesReady', 'MachinesNotReady', trouble) : yes('AllMachinesReady'),
      nodeHealth(survey, nodes),
      ...survey.checks,
      ...ofBackEnd,
      survey.management,
      pause(survey),
      settingsApplied(unapplied(survey)),
      reconciliation(error),
      autoscalingVerdict(pool, cluster, object),
      repairVerdict(survey),
      ignitionReached(survey),
      ...rolloutVerdicts(survey, aim),
    ],
  };
}

function unapplied({ pool, cluster, config }: Survey): string[] {
  const { autoScaling, management, platform } = pool.spec;
  const needMachines = [
    autoScaling && 'spec.autoScaling',
    management.autoRepair && 'spec.management.autoRepair',
  ];
  const hasIdleArguments =
    findPlatform(platform.type)?.sharedKernel && config?.machine.kernelArguments.length;
  return [
    ...unappliedPoolSettings(pool),
    ...idleProviderSettings(pool, cluster),
    ...needMachines.flatMap((path) =>
      path && !hasMachines(pool, cluster) ? `${path} (the platform has no Machines)` : [],
    ),
    ...unmirroredSources(cluster?.spec.imageContentSources).map(
      (index) =>
        `the cluster's spec.imageContentSources[${index}] (nodes can use only a mirror whose path ends with the source's, and no wildcard)`,
    ),
    ...(config?.idle ?? []),
    ...(hasIdleArguments ? ["the config's kernelArguments (these machines share a kernel)"] : []),
  ];
}

function pause({ pool, cluster }: Survey): Verdict {
  const own = pauseVerdict(pool.spec);
  const above = cluster ? activityVerdict(cluster) : own;
  return own.status === 'True' && above.status === 'False'
    ? { ...above, message: `The HostedCluster is paused. ${above.message}` }
    : own;
}

interface Findings {
  nodes: Member[] | undefined;
  isRolling: boolean;
  /** With its machines. */
  trouble: string;
  /** The first condition of its back end that is not true. */
  obstacle: Verdict | undefined;
}

function readiness(
  survey: Survey,
  { nodes, isRolling, trouble, obstacle }: Findings,
  error: Error | undefined,
): Verdict {
  const { pool, cluster, checks, machines, wanted } = survey;
  if (pool.metadata.deletionTimestamp) return no('Ready', 'Deleting', `Being deleted. ${trouble}`);
  const invalid = checks.find(({ status }) => status !== 'True');
  if (invalid) return no('Ready', invalid.reason, invalid.message);
  if (survey.asleep) return no('Ready', asleepCondition, 'Its cluster is asleep');
  if (!nodes) return no('Ready', 'WaitingForAvailable', 'Waiting for the control plane');

  const ready = nodes.filter((each) => each.ready).length;
  if (!obstacle && ready >= wanted && (machines.length <= wanted || isRolling)) return yes('Ready');
  const cause = error === undefined ? trouble || (obstacle?.message ?? '') : messageOf(error);
  const hint = hasMachines(pool, cluster)
    ? pause(survey).message || cause
    : "Boot hosts with the pool's user data.";
  return no('Ready', 'WaitingForNodes', `${ready} of ${wanted} nodes are Ready. ${hint}`.trim());
}

function nodeHealth(survey: Survey, nodes: Member[] | undefined): Verdict {
  if (!nodes) return unknown('AllNodesHealthy', 'StatusUnknown', 'Waiting for the control plane');
  const unready = nodes.filter((each) => !each.ready).length;
  const messages = [`${unready} of ${nodes.length} nodes are not Ready`, repairVerdict(survey).message];
  return unready > 0
    ? no('AllNodesHealthy', 'NodesNotReady', messages.filter(Boolean).join('. '))
    : yes('AllNodesHealthy');
}

function repairVerdict({ pool, cluster, diagnosis, management }: Survey): Verdict {
  const type = 'AutorepairEnabled';
  if (!pool.spec.management.autoRepair || !hasMachines(pool, cluster)) return no(type, 'AsExpected');
  const hold = management.status === 'True' ? diagnosis.hold : `${management.type} is False`;
  return hold ? yes(type, 'Held', `Nothing is repaired while ${hold}`) : yes(type);
}

function ignitionReached({ members = [], machines }: Survey): Verdict {
  const type = 'ReachedIgnitionEndpoint';
  const stages = machines.map(({ status }) => machineStages.indexOf(status?.stage ?? 'Pending'));
  if (
    members.some(({ node }) => node) ||
    stages.some((stage) => stage >= machineStages.indexOf('IgnitionFetched'))
  )
    return yes(type);
  return stages.includes(machineStages.indexOf('Launched'))
    ? no(
        type,
        'IgnitionNotReached',
        "No machine has fetched its config. Can they reach the cluster's Ignition endpoint?",
      )
    : unknown(type, 'StatusUnknown', 'No machine has been launched');
}

function nodeVersions(
  nodes: Member[],
): { kubeletVersion: string; readyNodeCount: number; unreadyNodeCount: number }[] {
  const versions = [...new Set(nodes.flatMap(({ node }) => kubeletVersionOf(node) ?? []))];
  return versions
    .toSorted()
    .slice(0, maxVersions)
    .map((version) => {
      const having = nodes.filter(({ node }) => kubeletVersionOf(node) === version);
      const readyNodeCount = having.filter(({ ready }) => ready).length;
      return {
        kubeletVersion: `v${version}`,
        readyNodeCount,
        unreadyNodeCount: having.length - readyNodeCount,
      };
    });
}
