// The scheduler's hard rules that depend only on a node and a pod. Free capacity is not among them.
import type {
  NodeSelectorRequirement,
  NodeSelectorTerm,
  PodSpec,
  Taint,
  Toleration,
} from 'kubernetes-types/core/v1.d.ts';
import type { LabelSelector } from 'kubernetes-types/meta/v1.d.ts';
import { isReady } from './readiness.ts';
import type { Node, Pod } from './resources.ts';
import { hostLabel, zoneLabel } from './well-known-labels.ts';

export type Placement = Pick<PodSpec, 'affinity' | 'nodeSelector' | 'tolerations'>;

/** A node with only what `canRun` reads, which a heartbeat does not change. */
export function schedulingFacts({ metadata, spec, status, ...node }: Node): Node {
  const { name, uid, resourceVersion, labels } = metadata;
  const ready = status?.conditions?.find(({ type }) => type === 'Ready');
  return {
    ...node,
    metadata: { name, uid, resourceVersion, labels },
    spec: { taints: spec?.taints, unschedulable: spec?.unschedulable },
    status: { conditions: ready && [{ type: ready.type, status: ready.status }] },
  };
}

export function isSelectedBy(node: Node, { nodeSelector = {}, affinity }: Placement): boolean {
  const terms = affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms;
  return (
    Object.entries(nodeSelector).every(([key, value]) => node.metadata.labels?.[key] === value) &&
    (terms?.some((term) => matches(node, term)) ?? true)
  );
}

export function selects(selector: LabelSelector | undefined, labels: Record<string, string> = {}): boolean {
  const valueOf = (key: string): string | undefined => (Object.hasOwn(labels, key) ? labels[key] : undefined);
  return (
    selector !== undefined &&
    Object.entries(selector.matchLabels ?? {}).every(([key, value]) => valueOf(key) === value) &&
    (selector.matchExpressions ?? []).every((each) => meets(valueOf(each.key), each))
  );
}

export function canRun(node: Node, placement: Placement): boolean {
  const { tolerations = [] } = placement;
  return (
    isReady(node) &&
    !node.spec?.unschedulable &&
    isSelectedBy(node, placement) &&
    (node.spec?.taints ?? []).every(
      (taint) => taint.effect === 'PreferNoSchedule' || tolerations.some((each) => tolerates(each, taint)),
    )
  );
}

export function tolerates({ key, operator, value = '', effect }: Toleration, taint: Taint): boolean {
  return (
    (!effect || effect === taint.effect) &&
    (!key || key === taint.key) &&
    (operator === 'Exists' || value === (taint.value ?? ''))
  );
}

export function matches(
  { metadata }: Node,
  { matchExpressions = [], matchFields = [] }: NodeSelectorTerm,
): boolean {
  return (
    matchExpressions.length + matchFields.length > 0 &&
    matchExpressions.every((each) => meets(metadata.labels?.[each.key], each)) &&
    // The name is the only field that Kubernetes offers.
    matchFields.every((each) => meets(metadata.name, each))
  );
}

function meets(value: string | undefined, { operator, values = [] }: NodeSelectorRequirement): boolean {
  if (value === undefined) return operator === 'NotIn' || operator === 'DoesNotExist';
  if (operator === 'Gt') return Number(value) > Number(values[0]);
  if (operator === 'Lt') return Number(value) < Number(values[0]);
  return operator === 'Exists' || operator === (values.includes(value) ? 'In' : 'NotIn');
}

/** A DaemonSet's pod or a static one: it comes and goes with its node. */
export function belongsToNode({ metadata }: Pod): boolean {
  return (
    metadata.annotations?.['kubernetes.io/config.mirror'] !== undefined ||
    (metadata.ownerReferences ?? []).some(({ kind }) => kind === 'DaemonSet' || kind === 'Node')
  );
}

/** Keeps these pods in different zones and on different nodes, where there are enough. */
export function preferApart(labelSelector: LabelSelector): PodSpec['affinity'] {
  const terms = [zoneLabel, hostLabel].map((topologyKey) => ({
    weight: 100,
    podAffinityTerm: { topologyKey, labelSelector },
  }));
  return { podAntiAffinity: { preferredDuringSchedulingIgnoredDuringExecution: terms } };
}
