// The host's side of `dev up --internet`. The record of what was changed is the nftables ruleset itself, so it
// is shared between sandboxes and, like the changes, does not outlive a reboot.
import { readFileSync, writeFileSync } from 'node:fs';
import { isIPv4 } from 'node:net';
import { readIfPresent } from '../linux/files.ts';
import { run } from '../linux/run.ts';
import { hostLinkName, hostLinkPrefix } from './host-link.ts';
import { replaceTable } from './nft-table.ts';

const forwardingSwitch = '/proc/sys/net/ipv4/ip_forward';

// Exists only if we turned forwarding on, and keeps the host from becoming a router for anything else.
const guardTable = 'hypershift-forwarding';

export async function openInternet(nft: string, sandboxID: string, subnet: string): Promise<void> {
  const link = hostLinkName(sandboxID);
  await replaceTable(
    nft,
    link,
    `chain postrouting {
      type nat hook postrouting priority srcnat
      ip saddr ${subnet} oifname != "${link}" masquerade
    }
    chain forward {
      type filter hook forward priority filter
      oifname "${link}" ct state != { established, related } drop
    }`,
  );
  if (readFileSync(forwardingSwitch, 'utf8').trim() === '1') return;
  await replaceTable(
    nft,
    guardTable,
    `chain forward {
      type filter hook forward priority filter
      iifname != "${hostLinkPrefix}*" oifname != "${hostLinkPrefix}*" drop
    }`,
  );
  writeFileSync(forwardingSwitch, '1');
}

export async function closeInternet(nft: string, sandboxID: string): Promise<void> {
  await replaceTable(nft, hostLinkName(sandboxID), undefined);
  const tables = await run([nft, 'list', 'tables', 'ip']);
  if (!tables.includes(`table ip ${guardTable}`) || tables.includes(`table ip ${hostLinkPrefix}`)) return;
  writeFileSync(forwardingSwitch, '0');
  await replaceTable(nft, guardTable, undefined);
}

/** The host's name servers that can be reached from another namespace. systemd-resolved lists its own apart. */
export function hostNameServers(): string[] {
  for (const path of ['/etc/resolv.conf', '/run/systemd/resolve/resolv.conf']) {
    const servers = [...(readIfPresent(path) ?? '').matchAll(/^nameserver\s+(\S+)/gm)]
      .map(([, address = '']) => address)
      .filter((address) => isIPv4(address) && !address.startsWith('127.'));
    if (servers.length > 0) return servers;
  }
  throw new Error(
    '--internet needs a name server that is not on the loopback interface. Add one to /etc/resolv.conf.',
  );
}
