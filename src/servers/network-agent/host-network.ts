import { execFile } from 'node:child_process';
import { readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { cidrContains, familyOf, type Family } from '../../api/addresses.ts';
import { bridge, cniConfig, cniFile } from './cni.ts';
import { deleteNetworkTable, replaceTable } from './firewall.ts';
import { createDevice, device, overheadOf, routeCommands } from './overlay.ts';
import { deletePolicyTable } from './policy/table.ts';
import type { Peer, Topology } from './topology.ts';

const leastIPv6MTU = 1280;

interface Link {
  ifname: string;
  mtu: number;
  address: string;
  addr_info: { local: string; prefixlen: number; scope: string }[];
}

interface Settings {
  clusterCIDRs: string[];
  cniFolder: string;
}

/** Makes this node's devices, routes, rules and CNI config match the topology, without disturbing what already does. */
export async function configureHost(
  wanted: Topology,
  { clusterCIDRs, cniFolder }: Settings,
  signal: AbortSignal,
): Promise<void> {
  const links = await query<Link>(['address', 'show'], signal);
  const [address] = wanted.self.addresses;
  const uplink = links.find((link) => link.addr_info.some(({ local }) => local === address));
  if (!uplink) throw new Error(`no interface has this node's address, ${address}`);
  const mtu = uplink.mtu - overheadOf(wanted.self);
  const ipv6 = await ipv6State();
  const topology = ipv6 === 'on' && mtu >= leastIPv6MTU ? wanted : withoutIPv6(wanted);

  const overlay = links.find(({ ifname }) => ifname === device);
  const neighbours = overlay
    ? await query<{ dst: string }>(['neighbour', 'show', 'dev', device, 'nud', 'permanent'], signal)
    : [];
  const commands = [
    ...(overlay ? [] : [createDevice]),
    ...staleBridgeCommands(links, topology.self),
    ...routeCommands(topology, mtu, {
      mac: overlay?.address ?? '',
      addresses: globalAddresses(overlay).map(({ local }) => local),
      gateways: neighbours.map(({ dst }) => dst),
    }),
  ];

  const tables = kernelFamilies(ipv6).map((family) => replaceTable(family, topology, clusterCIDRs));
  await loadRules(tables.join(''), signal);
  await run('ip', ['-batch', '-'], signal, `${commands.join('\n')}\n`);
  // Last, because this file is what turns the node Ready.
  await writeIfChanged(join(cniFolder, cniFile), cniConfig(topology.self, mtu));
}

/** Undoes `configureHost`, so that another network can have the pods' range and VXLAN's port. */
export async function removeFromHost(cniFolder: string, signal: AbortSignal): Promise<void> {
  // First, so that no new pod makes the bridge again.
  await rm(join(cniFolder, cniFile), { force: true });
  for (const { ifname } of await query<Link>(['link', 'show'], signal)) {
    if (ifname === device || ifname === bridge) await run('ip', ['link', 'delete', ifname], signal);
  }
  const families = kernelFamilies(await ipv6State());
  await loadRules([...families.map(deleteNetworkTable), ...families.map(deletePolicyTable)].join(''), signal);
}

/** All of the text takes effect at once, or none of it does. */
export async function loadRules(text: string, signal: AbortSignal): Promise<void> {
  await run('nft', ['-f', '-'], signal, text);
}

type IPv6State = 'on' | 'off' | 'absent';

/** `off` holds for new links, such as ours. Others may have IPv6 all the same. */
export async function ipv6State(): Promise<IPv6State> {
  const disabled = await readFile('/proc/sys/net/ipv6/conf/default/disable_ipv6', 'utf8').catch(
    () => undefined,
  );
  if (disabled === undefined) return 'absent';
  return disabled.trim() === '0' ? 'on' : 'off';
}

export function kernelFamilies(ipv6: IPv6State): Family[] {
  return ipv6 === 'absent' ? ['IPv4'] : ['IPv4', 'IPv6'];
}

/** The pods of a node that cannot carry IPv6 still get their IPv4 addresses, if that is the primary family. */
function withoutIPv6({ self, others }: Topology): Topology {
  if (familyOf(self.podCIDRs[0]) === 'IPv6') {
    throw new Error(
      `pods need IPv6, which is switched off on this node or has an MTU below ${leastIPv6MTU}. Switch it on, or raise the node's MTU.`,
    );
  }
  const primaryOnly = (peer: Peer): Peer => ({ ...peer, podCIDRs: [peer.podCIDRs[0]] });
  return { self: primaryOnly(self), others: others.map(primaryOnly) };
}

function globalAddresses(link: Link | undefined): Link['addr_info'] {
  return link?.addr_info.filter(({ scope }) => scope === 'global') ?? [];
}

// When a node registers again, the bridge plug-in replaces its IPv4 address but only adds to its IPv6 ones.
function staleBridgeCommands(links: Link[], { podCIDRs }: Peer): string[] {
  return globalAddresses(links.find(({ ifname }) => ifname === bridge))
    .filter(({ local }) => familyOf(local) === 'IPv6' && !podCIDRs.some((cidr) => cidrContains(cidr, local)))
    .map(({ local, prefixlen }) => `address delete ${local}/${prefixlen} dev ${bridge}`);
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
