// The labels and taints that a pool keeps on its nodes. Those of others are left alone.
import { annotations, labels } from '../../api/names.ts';
import type { NodePool } from '../../api/node-pool.ts';
import { labelProblem } from '../../api/syntax.ts';
import type { Node } from '../../kube/resources.ts';
import { distinctTaints, isTaintMark, taintMark, taintMarks } from '../../node-config/taints.ts';

type Taints = NonNullable<NodePool['spec']['taints']>;

const records: string[] = [
  labels.nodePool,
  labels.revision,
  labels.credentials,
  labels.renewal,
  labels.drained,
];

export function poolLabels({ spec }: NodePool): Record<string, string> {
  const entries = Object.entries(spec.nodeLabels ?? {});
  return Object.fromEntries(entries.filter(([key]) => !records.includes(key) && !isTaintMark(key)));
}

/** An invalid one is a condition already, and would keep a kubelet from starting. */
export function poolTaints({ spec }: NodePool): Taints {
  return distinctTaints(spec.taints).filter(({ key, value = '' }) => !labelProblem(key, value));
}

/** The merge patch that brings a node in line, if it is not. Its version guards the taints of others. */
export function marksPatch(pool: NodePool, { metadata, spec }: Node): object | undefined {
  const [own, taints, has] = [poolLabels(pool), poolTaints(pool), metadata.labels ?? {}];
  const wanted = { ...own, ...taintMarks(taints) };
  const record = Object.keys(own).toSorted().join(',');
  const recorded = metadata.annotations?.[annotations.poolLabels] ?? '';
  const stale = [...recorded.split(','), ...Object.keys(has).filter(isTaintMark)].filter(
    (key) => Object.hasOwn(has, key) && !Object.hasOwn(wanted, key) && !records.includes(key),
  );
  const missing = Object.entries(wanted).filter(([key, value]) => has[key] !== value);

  const present = spec?.taints ?? [];
  const isRight = (taint: (typeof present)[number]): boolean =>
    taints.some((each) => taintMark(each) === taintMark(taint) && (each.value ?? '') === (taint.value ?? ''));
  const isOurs = (taint: (typeof present)[number]): boolean =>
    taintMark(taint) in has || taintMark(taint) in wanted;
  const kept = present.filter((taint) => isRight(taint) || !isOurs(taint));
  const added = taints.filter((taint) => !kept.some((each) => taintMark(each) === taintMark(taint)));
  const taintsChange = kept.length < present.length || added.length > 0;

  if (stale.length + missing.length === 0 && record === recorded && !taintsChange) return undefined;
  return {
    metadata: {
      resourceVersion: metadata.resourceVersion,
      labels: Object.fromEntries([...stale.map((key) => [key, null]), ...missing]),
      annotations: { [annotations.poolLabels]: record || null },
    },
    ...(taintsChange && { spec: { taints: [...kept, ...added] } }),
  };
}
