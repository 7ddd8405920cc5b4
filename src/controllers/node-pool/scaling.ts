import type { Machine } from '../../api/machine.ts';
import type { NodePool } from '../../api/node-pool.ts';

export interface Plan {
  create: number;
  remove: Machine[];
}

/** So that a mistyped replica count can be corrected before it has all been ordered. */
const maxStarting = 100;

export function isLive({ metadata }: Machine): boolean {
  return metadata.deletionTimestamp === undefined;
}

/** Without a replica count, an autoscaled pool keeps its size, within its bounds. */
export function wantedReplicas({ replicas, autoScaling }: NodePool['spec'], current: number): number {
  return replicas ?? (autoScaling ? Math.min(Math.max(current, autoScaling.min), autoScaling.max) : 0);
}

/** Surplus machines go in this order: those that serve nothing, those of an old revision, the youngest. */
export function planScaling(
  wanted: number,
  machines: Machine[],
  revision: string,
  serves: (machine: Machine) => boolean,
): Plan {
  const live = machines.filter(isLive);
  const starting = live.filter(({ status }) => !status?.nodeName).length;
  const leastUsefulFirst = live.toSorted(
    (a, b) =>
      Number(serves(a)) - Number(serves(b)) ||
      Number(a.spec.revision === revision) - Number(b.spec.revision === revision) ||
      (b.metadata.creationTimestamp ?? '').localeCompare(a.metadata.creationTimestamp ?? '') ||
      a.metadata.name.localeCompare(b.metadata.name),
  );
  return {
    create: Math.max(0, Math.min(wanted - live.length, maxStarting - starting)),
    remove: leastUsefulFirst.slice(0, Math.max(0, live.length - wanted)),
  };
}
