// What the autoscaler keeps of a pod.
import type { NodeSelectorTerm, PodSpec } from 'kubernetes-types/core/v1.d.ts';
import type { KubeObject, Pod } from '../../kube/resources.ts';
import { belongsToNode } from '../../kube/scheduling.ts';
import { requestsOf, type Amounts } from './resources.ts';

const safeToEvict = 'cluster-autoscaler.kubernetes.io/safe-to-evict';

export interface Workload extends KubeObject {
  nodeName: string | undefined;
  priority: number;
  /** The scheduler has found no place for it, and is making none by preemption. */
  unschedulable: boolean;
  belongsToNode: boolean;
  /** It may be evicted to empty a node. */
  movable: boolean;
  requests: Amounts;
  hostPorts: string[];
  claims: string[];
  rules: Pick<PodSpec, 'affinity' | 'nodeSelector' | 'tolerations' | 'topologySpreadConstraints'>;
  /** For each of its volumes, the nodes that can reach it. An empty list is met by none. */
  volumeTerms?: NodeSelectorTerm[][];
}

export function workloadOf(pod: Pod): Workload {
  const { apiVersion, kind, metadata, spec = { containers: [] }, status } = pod;
  const {
    name,
    namespace,
    uid,
    resourceVersion,
    labels,
    deletionTimestamp,
    annotations,
    ownerReferences = [],
  } = metadata;
  const { affinity, nodeSelector, tolerations, topologySpreadConstraints, nodeName } = spec;
  const isRefused = status?.conditions?.some(
    (each) => each.type === 'PodScheduled' && each.reason === 'Unschedulable',
  );
  const consent = annotations?.[safeToEvict];
  return {
    apiVersion,
    kind,
    metadata: { name, namespace, uid, resourceVersion, labels, deletionTimestamp },
    nodeName: nodeName ?? status?.nominatedNodeName,
    priority: spec.priority ?? 0,
    unschedulable: Boolean(isRefused) && !nodeName && !status?.nominatedNodeName && !deletionTimestamp,
    belongsToNode: belongsToNode(pod),
    // Nothing would make a pod again that has no controller.
    movable: consent ? consent === 'true' : ownerReferences.some(({ controller }) => controller),
    requests: requestsOf(spec),
    hostPorts: spec.containers
      .flatMap(({ ports = [] }) => ports)
      .flatMap(({ hostPort, protocol }) => (hostPort ? `${protocol}/${hostPort}` : [])),
    claims: (spec.volumes ?? []).flatMap(
      ({ persistentVolumeClaim }) => persistentVolumeClaim?.claimName ?? [],
    ),
    rules: { affinity, nodeSelector, tolerations, topologySpreadConstraints },
  };
}
