import type { Client } from './client.ts';
import { pods, type Metadata } from './resources.ts';
import { objectPath } from './wire.ts';

/** Unlike a deletion, it is refused with 429 while a disruption budget has no room. */
export async function evict(
  client: Client,
  { namespace, name, uid }: Metadata,
  signal: AbortSignal,
): Promise<void> {
  const body = {
    apiVersion: 'policy/v1',
    kind: 'Eviction',
    metadata: { namespace, name },
    deleteOptions: { preconditions: { uid } },
  };
  const path = `${objectPath(pods, { namespace, name })}/eviction`;
  await client.request({ method: 'POST', path, body, signal });
}
