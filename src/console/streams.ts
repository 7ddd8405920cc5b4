import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import { hostedClusters } from '../api/hosted-cluster.ts';
import { nodePools, poolsByCluster } from '../api/node-pool.ts';
import type { Management } from '../cli/management-cluster.ts';
import type { Reader } from '../diagnosis/scene.ts';
import { messageOf } from '../kube/errors.ts';
import { keyOf } from '../kube/keys.ts';
import type { ObjectRef } from '../kube/resources.ts';
import { abortable, abortController, onAbort, sleep } from '../kube/waiting.ts';
import { clusterRow } from './cluster-row.ts';
import { clusterView } from './cluster-view.ts';
import { LiveReader } from './live-reader.ts';
import type { ClusterView, FleetUpdate, Update } from './protocol.ts';

/** Changes that come together go out together. */
const batchMs = 200;
/** Some findings change with time alone. */
const refreshMs = 10_000;

/** Sends a line of JSON whenever what `view` makes of the watched objects changes, until the page goes away. */
export async function stream<T>(
  { client, signal }: Management,
  response: ServerResponse,
  view: (read: Reader) => Promise<T>,
): Promise<void> {
  const closed = abortController();
  const stopListening = onAbort(signal, () => closed.abort());
  response.once('close', () => closed.abort());
  let wake = (): void => {};
  const reader = new LiveReader(client, closed.signal, () => wake());
  const refresh = setInterval(() => wake(), refreshMs);
  response.writeHead(200, { 'content-type': 'application/x-ndjson' });
  try {
    for (let sent = ''; ; await sleep(batchMs, closed.signal)) {
      const changed = new Promise<void>((resolve) => (wake = resolve));
      const update: Update<T> = await view(reader.read).then(
        (value) => ({ value }),
        (error: unknown) => ({ error: messageOf(error) }),
      );
      const line = `${JSON.stringify(update)}\n`;
      if (line !== sent && !response.write(line)) await once(response, 'drain', { signal: closed.signal });
      sent = line;
      await abortable(changed, closed.signal);
    }
  } catch (error) {
    if (!closed.signal.aborted) throw error;
  } finally {
    clearInterval(refresh);
    stopListening();
    closed.abort();
  }
}

/** Gives only what differs from its last answer. */
export function fleetView(namespace: string | undefined): (read: Reader) => Promise<FleetUpdate> {
  let known = new Map<string, string>();
  return async (read) => {
    const [clusters, pools = []] = await Promise.all([
      read(hostedClusters, { namespace }),
      read(nodePools, { namespace }),
    ]);
    if (!clusters)
      throw new Error(
        `You may not list HostedClusters in ${namespace ? `the namespace ${namespace}` : 'all namespaces. Start the console with --namespace'}.`,
      );
    const byCluster = poolsByCluster(pools);
    const rows = clusters.map((cluster) => clusterRow(cluster, byCluster.get(keyOf(cluster.metadata)) ?? []));
    const before = known;
    known = new Map(rows.map((row) => [row.key, JSON.stringify(row)]));
    return {
      changed: rows.filter(({ key }) => before.get(key) !== known.get(key)),
      removed: [...before.keys()].filter((key) => !known.has(key)),
    };
  };
}

/** Null once there is no such cluster. */
export async function viewOfCluster(
  { namespace, name }: ObjectRef,
  read: Reader,
): Promise<ClusterView | null> {
  const found = await read(hostedClusters, { namespace, fieldSelector: `metadata.name=${name}` });
  if (!found) throw new Error(`You may not list HostedClusters in the namespace ${namespace}.`);
  return found[0] ? clusterView(found[0], read) : null;
}
