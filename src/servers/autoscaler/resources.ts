// Amounts of CPU, memory and the like, by the scheduler's arithmetic.
import type { Container, PodSpec } from 'kubernetes-types/core/v1.d.ts';
import { parseQuantity } from '../../kube/quantity.ts';

/** In thousandths, so that sums of CPU are exact. */
export type Amounts = Record<string, number>;

export function amountsOf(quantities: Record<string, string> = {}): Amounts {
  return Object.fromEntries(
    Object.entries(quantities).map(([name, text]) => [name, Math.round((parseQuantity(text) ?? 0) * 1000)]),
  );
}

export function quantitiesOf(amounts: Amounts): Record<string, string> {
  const text = (amount: number): string => (amount % 1000 === 0 ? String(amount / 1000) : `${amount}m`);
  return Object.fromEntries(
    Object.entries(amounts).map(([name, amount]) => [name, text(Math.max(amount, 0))]),
  );
}

function combine(a: Amounts, b: Amounts, operation: (x: number, y: number) => number): Amounts {
  return Object.fromEntries(
    Object.keys({ ...a, ...b }).map((name) => [name, operation(a[name] ?? 0, b[name] ?? 0)]),
  );
}

export function plus(a: Amounts, b: Amounts): Amounts {
  return combine(a, b, (x, y) => x + y);
}

export function minus(a: Amounts, b: Amounts): Amounts {
  return combine(a, b, (x, y) => x - y);
}

/** Init containers run one at a time, beside the sidecars that started before them. */
export function requestsOf({ containers, initContainers = [], overhead, ...spec }: PodSpec): Amounts {
  const of = ({ resources }: Pick<Container, 'resources'>): Amounts => amountsOf(resources?.requests);
  let [sidecars, peak]: [Amounts, Amounts] = [{}, {}];
  for (const container of initContainers) {
    const during = plus(sidecars, of(container));
    if (container.restartPolicy === 'Always') sidecars = during;
    peak = combine(peak, during, Math.max);
  }
  const ofContainers = combine(containers.map(of).reduce(plus, sidecars), peak, Math.max);
  // From Kubernetes 1.34 a pod may state its CPU and memory as a whole.
  const ofPod = of(spec as Pick<Container, 'resources'>);
  return plus({ ...ofContainers, ...ofPod, pods: 1000 }, amountsOf(overhead));
}

/** The share of its CPU or of its memory that is requested, whichever is larger. */
export function utilization(capacity: Amounts, free: Amounts): number {
  return Math.max(...['cpu', 'memory'].map((name) => 1 - (free[name] ?? 0) / (capacity[name] || 1)));
}
