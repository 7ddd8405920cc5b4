import type { Informer } from '../kube/informer.ts';
import type { KubeObject, ObjectRef } from '../kube/resources.ts';
import type { Context } from './context.ts';

/** The cache holds only what has our label, so it alone cannot show that something is gone. */
export async function findLive<T extends KubeObject>(
  { client, signal }: Context,
  cache: Informer<T>,
  ref: ObjectRef,
): Promise<T | undefined> {
  return cache.get(ref) ?? (await client.get(cache.resource, ref, { signal }));
}
