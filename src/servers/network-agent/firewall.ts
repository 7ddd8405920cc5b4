// Our table in each IP family, as text for `nft -f`.
import { familyOf, type Family } from '../../api/addresses.ts';
import { port } from './overlay.ts';
import type { Topology } from './topology.ts';

export const keywords = { IPv4: 'ip', IPv6: 'ip6' };

const table = 'hypershift-network';

export function tableOf(family: Family, name: string): string {
  return `table ${keywords[family]} ${name}`;
}

/** Succeeds whether or not the table is there. */
export function deleteTable(family: Family, name: string): string {
  return `${tableOf(family, name)}\ndelete ${tableOf(family, name)}\n`;
}

export function deleteNetworkTable(family: Family): string {
  return deleteTable(family, table);
}

function podChains(clusterCIDR: string): string {
  const ip = keywords[familyOf(clusterCIDR)];
  const leaving = `${ip} saddr ${clusterCIDR} ${ip} daddr != ${clusterCIDR}`;
  return `  chain forward {
    type filter hook forward priority filter
    ${leaving} udp dport ${port} drop comment "masquerading would pass a pod off as its node"
  }
  chain postrouting {
    type nat hook postrouting priority srcnat
    ${leaving} masquerade fully-random
  }
`;
}

/** The device listens in every family that the kernel has, so each needs a table, with or without pods in it. */
export function replaceTable(family: Family, { others }: Topology, clusterCIDRs: string[]): string {
  const inFamily = (each: string): boolean => familyOf(each) === family;
  const peers = [...new Set(others.flatMap(({ addresses }) => addresses.filter(inFamily)))];
  const strangers = peers.length > 0 ? `${keywords[family]} saddr != { ${peers.join(', ')} } ` : '';
  return `${deleteNetworkTable(family)}${tableOf(family, table)} {
  chain input {
    type filter hook input priority filter
    udp dport ${port} ${strangers}drop comment "VXLAN has no authentication, so only nodes may send it"
  }
${clusterCIDRs.filter(inFamily).map(podChains).join('')}}
`;
}
