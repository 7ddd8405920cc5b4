import { group } from '../api/names.ts';
import { contentHash } from '../kube/content-hash.ts';

export interface Taint {
  key: string;
  value?: string | undefined;
  effect: string;
}

const prefix = `taint.${group}/`;

/**
 * The label that says a taint is the pool's. Taints are one list with no owners, and a label is the only record that
 * a kubelet can register with.
 */
export function taintMark({ key, effect }: Taint): string {
  return prefix + contentHash([key, effect], 10);
}

export function isTaintMark(label: string): boolean {
  return label.startsWith(prefix);
}

export function taintMarks(taints: Taint[]): Record<string, string> {
  return Object.fromEntries(taints.map((taint) => [taintMark(taint), '']));
}

/** Kubernetes refuses two taints of the same key and effect, so the later one wins. */
export function distinctTaints<T extends Taint>(taints: T[] = []): T[] {
  return [...new Map(taints.map((taint) => [taintMark(taint), taint])).values()];
}
