import type { Condition } from '../api/conditions.ts';
import type { HostedCluster } from '../api/hosted-cluster.ts';
import { controlPlaneNamespace } from '../api/names.ts';
import { type NodePool, wantedSize } from '../api/node-pool.ts';
import { pkiOf } from '../api/pki-settings.ts';
import { summarise } from '../cli/status/summary.ts';
import { certificateDates } from '../control-plane/certificate-dates.ts';
import { checkedSuffix } from '../control-plane/keys.ts';
import { diagnose, podsOfComponent } from '../diagnosis/diagnose.ts';
import { isNote, isProblem } from '../diagnosis/findings.ts';
import { machinePhase, podPhase } from '../diagnosis/phases.ts';
import { podCause } from '../diagnosis/pod-causes.ts';
import {
  type KubeEvent,
  newestFirst,
  type Reader,
  readScene,
  type Scene,
  timeOfEvent,
} from '../diagnosis/scene.ts';
import { isServing } from '../kube/readiness.ts';
import { events, type Node, nodes, type Secret, secrets } from '../kube/resources.ts';
import { zoneLabel } from '../kube/well-known-labels.ts';
import { clusterRow } from './cluster-row.ts';
import { plainWords, withoutFollowers } from './plain-words.ts';
import type { ClusterRow, ClusterView, Health, PoolView } from './protocol.ts';

const maxEvents = 50;
const urgency: Health[] = ['trouble', 'busy', 'resting', 'well'];

export async function clusterView(cluster: HostedCluster, read: Reader): Promise<ClusterView> {
  const { metadata, spec, status = {} } = cluster;
  const [scene, managementNodes, ownSecrets, ownEvents] = await Promise.all([
    readScene(cluster, read),
    read(nodes, {}),
    status.state ? read(secrets, { namespace: controlPlaneNamespace(metadata) }) : [],
    read(events, { namespace: metadata.namespace, fieldSelector: `involvedObject.uid=${metadata.uid}` }),
  ]);
  const summary = summarise(cluster, scene.pools);
  const row = clusterRow(cluster, scene.pools);
  const created = Date.parse(row.created);
  return {
    ...row,
    release: summary.release,
    endpoint: summary.endpoint ?? '',
    availability: spec.controllerAvailabilityPolicy ?? '',
    asleep: status.sleep?.asleep ?? false,
    deleting: summary.deleting,
    causes: diagnose(scene),
    conditions: summary.conditions
      .map((each) => conditionView(each, row))
      .toSorted((a, b) => urgency.indexOf(a.health) - urgency.indexOf(b.health)),
    components: componentViews(scene, managementNodes ?? [], row),
    startUp: (status.startUp ?? []).map(({ step, time }) => ({
      step,
      seconds: (Date.parse(time) - created) / 1000,
    })),
    pools: scene.pools.map((pool) => poolView(pool, scene)),
    certificates: ownSecrets && certificateViews(cluster, ownSecrets),
    backup: { schedule: spec.backup?.schedule, last: summary.lastBackup ?? undefined },
    events: newestFirst([...(scene.events ?? []), ...(ownEvents ?? [])])
      // Pods are probed each second from their start, so every healthy one has these.
      .filter(({ message }) => !message?.startsWith('Startup probe failed'))
      .slice(0, maxEvents)
      .map(eventView),
  };
}

/** What is not ready in a cluster that starts or sleeps is no fault of its own. */
function lacking({ health }: ClusterRow): Health {
  return health === 'well' ? 'trouble' : health;
}

function conditionView(condition: Condition, row: ClusterRow): ClusterView['conditions'][number] {
  const { type, status, reason, message, lastTransitionTime: since } = condition;
  const isIdle = status === 'Unknown' || ['Asleep', 'Stopped'].includes(reason);
  const health = isProblem(condition)
    ? lacking(row)
    : isIdle
      ? 'resting'
      : isNote(condition)
        ? 'busy'
        : 'well';
  return { type, words: plainWords(condition), message: withoutFollowers(message), health, since };
}

function componentViews(scene: Scene, managementNodes: Node[], row: ClusterRow): ClusterView['components'] {
  const zones = new Map(managementNodes.map(({ metadata }) => [metadata.name, metadata.labels?.[zoneLabel]]));
  return (scene.cluster.status?.components ?? []).map(({ name, ready, message = '' }) => ({
    name,
    message,
    health: ready ? 'well' : message.startsWith('waiting for') ? 'resting' : lacking(row),
    pods: podsOfComponent(scene, name).map((pod) => {
      const node = pod.spec?.nodeName ?? '';
      return {
        name: pod.metadata.name,
        node,
        zone: node ? (zones.get(node) ?? 'No zone') : 'Not placed',
        phase: podPhase(pod),
        health: isServing(pod) ? 'well' : podCause(scene, pod) ? 'trouble' : 'busy',
        restarts: (pod.status?.containerStatuses ?? []).reduce(
          (sum, { restartCount }) => sum + restartCount,
          0,
        ),
      };
    }),
  }));
}

function poolView(pool: NodePool, { machines = [] }: Scene): PoolView {
  const { spec, status = {} } = pool;
  const { name } = pool.metadata;
  return {
    name,
    ready: status.replicas ?? 0,
    wanted: wantedSize(pool),
    version: status.version ?? '',
    autoScaling: spec.autoScaling && { min: spec.autoScaling.min ?? 0, max: spec.autoScaling.max },
    machines: machines
      .filter((machine) => machine.spec.nodePoolName === name)
      .map((machine) => ({
        name: machine.metadata.name,
        address: machine.status?.addresses?.find(({ type }) => type === 'InternalIP')?.address ?? '',
        phase: machinePhase(machine),
        health: machinePhase(machine) === 'Ready' ? 'well' : 'busy',
      })),
  };
}

function certificateViews(cluster: HostedCluster, all: Secret[]): ClusterView['certificates'] {
  const byName = new Map(all.map((secret) => [secret.metadata.name, secret]));
  return certificateDates(
    { ...cluster.spec, pki: pkiOf(cluster) },
    (name) => byName.get(name + checkedSuffix) ?? byName.get(name),
  )
    .toSorted((a, b) => a.expiresAt - b.expiresAt)
    .map(({ name, renews, dueAt, expiresAt }) => ({
      name,
      renews,
      expires: new Date(expiresAt).toISOString(),
      due: (renews ? expiresAt : dueAt) < Date.now(),
    }));
}

function eventView(event: KubeEvent): ClusterView['events'][number] {
  const { involvedObject, reason = '', message = '', type, count = 1 } = event;
  return {
    time: timeOfEvent(event),
    object: `${involvedObject.kind} ${involvedObject.name}`,
    reason,
    message,
    warning: type === 'Warning',
    count,
  };
}
