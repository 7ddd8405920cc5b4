import { readFileSync } from 'node:fs';
import * as z from 'zod';
import { pollUntilClear } from '../linux/poll.ts';
import { run } from '../linux/run.ts';
import type { AddressPlan } from './address-plan.ts';

export const hostLinkPrefix = 'hs-';

/** The router's end of the link. */
export const uplink = 'uplink';

export function hostLinkName(sandboxID: string): string {
  return hostLinkPrefix + sandboxID;
}

/** Runs `ip` commands, in another process's network namespace if `pid` is given. */
export async function ipBatch(ip: string, commands: string[], pid?: number): Promise<void> {
  const batch = [ip, '-batch', '-'] as const;
  await run(pid === undefined ? batch : ['nsenter', `--target=${pid}`, '--net', ...batch], {
    input: `${commands.join('\n')}\n`,
  });
}

export function linkExists(name: string): boolean {
  // Unlike /sys/class/net, this follows the reader's network namespace.
  return readFileSync('/proc/self/net/dev', 'utf8')
    .split('\n')
    .some((line) => line.trimStart().startsWith(`${name}:`));
}

/** A veth goes by itself with its peer's namespace, but only some time after that namespace's last process. */
export async function removeLink(ip: string, name: string): Promise<void> {
  if (!linkExists(name)) return;
  const failure = await run([ip, 'link', 'delete', name]).then(() => '', String);
  await pollUntilClear(() => (linkExists(name) ? `cannot remove the link ${name}: ${failure}` : undefined), {
    timeoutMs: 30_000,
    intervalMs: 50,
  });
}

/** Every IPv4 destination in any of this namespace's routing tables, as a CIDR. */
export async function hostRoutes(ip: string): Promise<string[]> {
  const output = await run([ip, '-json', '-4', 'route', 'show', 'table', 'all']);
  return z
    .array(z.object({ dst: z.string() }))
    .parse(JSON.parse(output.trim() || '[]'))
    .filter(({ dst }) => dst !== 'default')
    .map(({ dst }) => (dst.includes('/') ? dst : `${dst}/32`));
}

export async function connectHost(
  ip: string,
  name: string,
  plan: AddressPlan,
  routerPid: number,
): Promise<void> {
  await ipBatch(ip, [
    `link add ${name} type veth peer name ${uplink} netns ${routerPid}`,
    `address add ${plan.host}/30 dev ${name}`,
    `link set ${name} up`,
    `route add ${plan.subnet} via ${plan.router} dev ${name} onlink`,
  ]);
}
