import { annotations } from '../api/names.ts';
import type { Client } from '../kube/client.ts';
import { tolerating } from '../kube/errors.ts';
import type { Resource } from '../kube/resources.ts';

/** Deletes objects that stand for things in a cloud, in such a way that no controller acts on that. */
export async function discardDetached(
  client: Client,
  kinds: Resource[],
  namespace: string,
  signal: AbortSignal,
): Promise<void> {
  const patch = { metadata: { annotations: { [annotations.detached]: 'true' }, finalizers: null } };
  // Owners last, so that the garbage collector finds nothing that still has a finalizer.
  for (const kind of kinds.toReversed()) {
    for (const { metadata } of (await tolerating(404, client.list(kind, { namespace, signal }))) ?? []) {
      await tolerating(404, client.patch(kind, metadata, patch, { signal }));
      await client.delete(kind, metadata, { uid: metadata.uid, signal });
    }
  }
}
