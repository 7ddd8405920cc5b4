// Aliases let a short YAML document stand for a value that is huge, deep or endless.
import { isAlias, isCollection, isNode, isPair, isScalar } from 'yaml';
import { maxNesting } from './json.ts';

const maxAddedMiB = 64;
/** About what a value takes in memory, besides its text. */
const valueBytes = 64;
// The library searches them all for each alias.
const maxAnchorsAndAliases = 10_000;

export const tooDeep = `it is nested more than ${maxNesting} levels deep`;

interface Extent {
  levels: number;
  bytes: number;
}

/** Measures a document's contents as if each alias were a copy, and visits each node only once. */
export function expansionProblem(contents: unknown): string | undefined {
  const anchors = new Map<string, Extent>();
  const unfinished = new Set<Extent>();
  let [marks, addedBytes] = [0, 0];
  let problem: string | undefined;

  function measure(node: unknown): Extent {
    const extent = { levels: 0, bytes: valueBytes };
    if (problem || !isNode(node)) return extent;
    if ((isAlias(node) || node.anchor) && ++marks > maxAnchorsAndAliases)
      problem = `it has over ${maxAnchorsAndAliases} anchors (&name) and aliases (*name)`;
    if (isAlias(node)) {
      const target = anchors.get(node.source) ?? extent;
      addedBytes += target.bytes;
      if (unfinished.has(target)) problem = 'an alias (*name) refers to itself';
      else if (addedBytes > maxAddedMiB * 2 ** 20)
        problem = `it expands too far: aliases (*name) add more than ${maxAddedMiB} MiB`;
      return target;
    }
    if (node.anchor) {
      anchors.set(node.anchor, extent);
      unfinished.add(extent);
    }
    if (isScalar(node)) extent.bytes += node.source?.length ?? 0;
    if (isCollection(node)) {
      for (const item of node.items) {
        const key = isPair(item) ? measure(item.key) : undefined;
        // Kubernetes refuses these too. The library would write each out as text, again for each key around it.
        if (key?.levels) problem ??= 'a list or a map stands as a key; put a value such as {{ x }} in quotes';
        const { levels, bytes } = measure(isPair(item) ? item.value : item);
        extent.levels = Math.max(extent.levels, levels);
        extent.bytes += bytes + (key?.bytes ?? 0);
      }
      if (++extent.levels > maxNesting) problem ??= tooDeep;
    }
    unfinished.delete(extent);
    return extent;
  }

  measure(contents);
  return problem;
}
