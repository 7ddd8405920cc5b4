import { execFile } from 'node:child_process';
import { readFile, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { cniConfig, createDevice, device, firewallRules, overhead, routeCommands } from './overlay.ts';
import type { Topology } from './topology.ts';

interface Link {
  ifname: string;
  mtu: number;
  address: string;
  addr_info: { family: string; local: string }[];
}

interface Settings {
  clusterCIDR: string;
  cniFolder: string;
}

/** Makes this node's devices, routes, rules and CNI config match the topology, without disturbing what already does. */
export async function configureHost(
  topology: Topology,
  settings: Settings,
  signal: AbortSignal,
): Promise<void> {
  const links = await query<Link>(['address', 'show'], signal);
  const uplink = links.find((link) => link.addr_info.some(({ local }) => local === topology.self.address));
  if (!uplink) throw new Error(`no interface has this node's address, ${topology.self.address}`);
  const mtu = uplink.mtu - overhead;

  const overlay = links.find(({ ifname }) => ifname === device);
  const neighbours = overlay
    ? await query<{ dst: string }>(['-4', 'neighbour', 'show', 'dev', device], signal)
    : [];
  const commands = routeCommands(topology, mtu, {
    mac: overlay?.address ?? '',
    addresses: overlay?.addr_info.filter(({ family }) => family === 'inet').map(({ local }) => local) ?? [],
    gateways: neighbours.map(({ dst }) => dst),
  });

  await run('nft', ['-f', '-'], signal, firewallRules(topology, settings.clusterCIDR));
  await run(
    'ip',
    ['-batch', '-'],
    signal,
    `${[...(overlay ? [] : [createDevice]), ...commands].join('\n')}\n`,
  );
  // Last, because this file is what turns the node Ready.
  await writeIfChanged(join(settings.cniFolder, '10-hypershift.conflist'), cniConfig(topology.self, mtu));
}

async function query<T>(args: string[], signal: AbortSignal): Promise<T[]> {
  return JSON.parse(await run('ip', ['-json', ...args], signal)) as T[];
}

async function run(program: string, args: string[], signal: AbortSignal, input = ''): Promise<string> {
  const result = promisify(execFile)(program, args, { signal, maxBuffer: 64 << 20 });
  // A program that fails early closes its input; its exit status is the error to report.
  result.child.stdin?.on('error', () => {}).end(input);
  return (await result).stdout;
}

async function writeIfChanged(path: string, text: string): Promise<void> {
  if ((await readFile(path, 'utf8').catch(() => undefined)) === text) return;
  await writeFile(`${path}.new`, text);
  await rename(`${path}.new`, path);
}
