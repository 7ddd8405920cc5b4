// Which machines to add and which to remove. Nothing is remembered between steps, so the operator may stop at any.
import type { Bounds } from '../../api/pool-management.ts';

export interface Candidate {
  name: string;
  outdated: boolean;
  ready: boolean;
  joined: boolean;
  /** It is being drained or ended. */
  leaving: boolean;
  /** The autoscaler has found room for its pods elsewhere. */
  surplus: boolean;
  createdAt: string;
}

export interface Plan<T> {
  create: number;
  remove: T[];
}

/** So that a mistyped replica count can be corrected before it has all been ordered. */
const maxStarting = 100;

function leastUsefulFirst<T extends Candidate>(machines: T[]): T[] {
  return machines.toSorted(
    (a, b) =>
      Number(a.ready) - Number(b.ready) ||
      Number(b.outdated) - Number(a.outdated) ||
      b.createdAt.localeCompare(a.createdAt) ||
      a.name.localeCompare(b.name),
  );
}

function first<T>(count: number, items: T[]): T[] {
  return items.slice(0, Math.max(count, 0));
}

/** Without bounds, outdated machines are left, and only the number is kept right. */
export function planMachines<T extends Candidate>(wanted: number, machines: T[], bounds?: Bounds): Plan<T> {
  const live = leastUsefulFirst(machines.filter(({ leaving }) => !leaving));
  const { create, remove } =
    bounds && machines.some(({ outdated }) => outdated)
      ? roll(wanted, machines, live, bounds)
      : scale(wanted, live);
  const starting = live.filter(({ joined }) => !joined).length;
  return { create: Math.max(0, Math.min(create, maxStarting - starting)), remove };
}

function scale<T extends Candidate>(wanted: number, live: T[]): Plan<T> {
  const surplusFirst = live.toSorted((a, b) => Number(b.surplus) - Number(a.surplus));
  return { create: wanted - live.length, remove: first(live.length - wanted, surplusFirst) };
}

function roll<T extends Candidate>(wanted: number, all: T[], live: T[], bounds: Bounds): Plan<T> {
  const old = live.filter(({ outdated }) => outdated);
  const fresh = live.filter(({ outdated }) => !outdated);
  const excess = first(fresh.length - wanted, fresh);
  // A machine that is draining still costs money, and a blocked drain must not let new ones pile up.
  const existing = live.length + all.filter(({ leaving, outdated }) => leaving && outdated).length;
  // An old machine counts as serving even while it is unready, so a network fault in mid-rollout does not end them
  // all. The unready go first, so the ready ones that are left are never too few.
  const serving = old.length + fresh.slice(excess.length).filter(({ ready }) => ready).length;
  return {
    create: Math.min(wanted - fresh.length, wanted + bounds.maxSurge - existing),
    remove: [...excess, ...first(serving - (wanted - bounds.maxUnavailable), old)],
  };
}
