// A pod's address reaches its status only after its containers have started, and a postStart hook may wait for the
// network. The container runtime keeps each CNI result on disk, before any container starts.
import { readdir, readFile, stat } from 'node:fs/promises';
import { uptime } from 'node:os';
import { join } from 'node:path';
import * as z from 'zod';
import { startOf } from '../../../api/addresses.ts';
import { parseJson } from '../../../kube/json.ts';
import type { Pod } from '../../../kube/resources.ts';

const cached = z.object({
  cniArgs: z.array(z.tuple([z.string(), z.string()])),
  result: z.object({ ips: z.array(z.object({ address: z.string() })) }),
});

/** By pod UID. */
export type LocalAddresses = Map<string, string[]>;

/** `complete` is false while a file is still being written. */
export async function readLocalAddresses(
  folder: string,
): Promise<{ addresses: LocalAddresses; complete: boolean }> {
  const names = (await readdir(folder).catch(() => [])).filter((name) => name.startsWith('hypershift-'));
  const files = await Promise.all(
    names.map(async (name) => {
      const path = join(folder, name);
      const [text, info] = await Promise.all([readFile(path, 'utf8'), stat(path)]).catch(() => []);
      return { writtenAt: info?.mtimeMs ?? 0, entry: cached.safeParse(parseJson(text ?? '')).data };
    }),
  );
  const addresses: LocalAddresses = new Map();
  // A result outlasts a reboot, but the address that it names does not.
  const bootedAt = Date.now() - uptime() * 1000;
  for (const { entry, writtenAt } of files.toSorted((a, b) => a.writtenAt - b.writtenAt)) {
    const uid = entry?.cniArgs.find(([key]) => key === 'K8S_POD_UID')?.[1];
    if (uid && writtenAt >= bootedAt)
      addresses.set(
        uid,
        entry.result.ips.map(({ address }) => startOf(address)),
      );
  }
  return {
    addresses,
    complete: files.every(({ entry, writtenAt }) => entry || Date.now() - writtenAt > 5000),
  };
}

export function withLocalAddresses(pods: Pod[], addresses: LocalAddresses): Pod[] {
  const holders = new Map([...addresses].flatMap(([uid, ips]) => ips.map((ip) => [ip, uid] as const)));
  return pods.map((pod) => {
    const { uid = '' } = pod.metadata;
    if (!pod.status || (!addresses.has(uid) && !pod.status.podIPs?.some(({ ip = '' }) => holders.has(ip))))
      return pod;
    // After a reboot, a status may still name an address that has gone to another pod.
    const ips = addresses.get(uid)?.filter((ip) => holders.get(ip) === uid) ?? [];
    return { ...pod, status: { podIPs: ips.map((ip) => ({ ip })) } };
  });
}
