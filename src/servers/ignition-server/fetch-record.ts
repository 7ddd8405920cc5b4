// Tells the operator which machines have fetched their config. One ConfigMap is all that this server may write.
import { fetchRecordName } from '../../api/names.ts';
import type { Client } from '../../kube/client.ts';
import { Controller } from '../../kube/controller.ts';
import type { Logger } from '../../kube/log.ts';
import { configMaps } from '../../kube/resources.ts';

/** Whoever holds a token can claim any name, without end. */
const maxEntries = 1000;
const keptMs = 60 * 60_000;

/** Returns what to call for each machine. It writes at most once a second, and no reply waits for it. */
export function recordFetches(
  client: Client,
  namespace: string,
  { log, signal: stop }: { log: Logger; signal: AbortSignal },
): (machine: string) => void {
  const ref = { namespace, name: fetchRecordName };
  const unwritten = new Set<string>();

  async function reconcile(_: string, signal: AbortSignal): Promise<undefined> {
    const names = [...unwritten];
    const now = new Date().toISOString();
    const added = { data: Object.fromEntries(names.map((name) => [name, now])) };
    const { data = {} } = await client.patch(configMaps, ref, added, { signal });
    for (const name of names) unwritten.delete(name);
    const stale = Object.entries(data)
      .toSorted(([, a], [, b]) => b.localeCompare(a))
      .filter(([, time], index) => index >= maxEntries || Date.parse(time) < Date.now() - keptMs);
    if (stale.length > 0)
      await client.patch(
        configMaps,
        ref,
        { data: Object.fromEntries(stale.map(([name]) => [name, null])) },
        { signal },
      );
  }

  const writer = new Controller({ name: 'fetch-record', log, workers: 1, restMs: 1000, reconcile });
  void writer.run(stop);
  return (machine) => {
    if (unwritten.size < maxEntries) unwritten.add(machine);
    writer.enqueue(fetchRecordName);
  };
}
