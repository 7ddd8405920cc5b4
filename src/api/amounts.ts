// Checks of requests, limits and Go's memory limit.
import { parseQuantity } from '../kube/quantity.ts';
import { keyProblem } from './syntax.ts';

const standard = /^(cpu|memory|ephemeral-storage|hugepages-\w+)$/;
/** No component starts in less, and it catches "500m", which is half a byte. */
export const leastMemory = 16 * 2 ** 20;

export function amountProblem(name: string, amount: string | number): string | undefined {
  if (!standard.test(name) && (!name.includes('/') || keyProblem(name)))
    return `${JSON.stringify(name)} is not a resource; use cpu, memory, ephemeral-storage or a name such as example.com/device`;
  if (parseQuantity(amount) === undefined)
    return `${name} must be an amount such as 500m or 2Gi, not ${JSON.stringify(amount)}`;
  return undefined;
}

/** Go's runtime exits on any other form, such as Kubernetes' "3Gi". */
export function goMemoryLimitProblem(limit: string): string | undefined {
  if (/^(off|\d{1,18}B?|\d{1,15}KiB|\d{1,12}MiB|\d{1,9}GiB|\d{1,6}TiB)$/.test(limit)) return undefined;
  return `must be a whole number with a unit of Go's (B, KiB, MiB, GiB or TiB), such as 3GiB, not ${JSON.stringify(limit)}`;
}
