// What a node needs in a cluster that has an IPv6 range.
import { familyOf, type Family } from '../api/addresses.ts';
import type { NodeConfig } from './ignition.ts';

export interface NodeNetwork {
  podRanges: { cidr: string }[];
  serviceCIDRs: string[];
  machineCIDRs: string[];
}

const launcher = '/etc/kubernetes/with-node-ip.sh';
const forwarding = '/etc/kubernetes/forward-ipv6.sh';

/** The primary family first. */
function familiesOf({ podRanges, serviceCIDRs }: NodeNetwork): Family[] {
  return [...new Set([...serviceCIDRs, ...podRanges.map(({ cidr }) => cidr)].map(familyOf))];
}

/** Left to itself, the kubelet reports one address, and prefers IPv4. */
function launcherScript(network: NodeNetwork): string {
  const families = familiesOf(network);
  const lookups = families.flatMap((family) => {
    const flag = family === 'IPv4' ? '-4' : '-6';
    if (network.machineCIDRs.length === 0) return `$(address ${flag} dev "$(uplink ${flag})")`;
    // An address outside the machine network would cost the node its serving certificate.
    const cidrs = network.machineCIDRs.filter((each) => familyOf(each) === family);
    const commands = cidrs.map((cidr) => `address ${flag} to ${cidr}`);
    return commands.length > 0 ? `$(${commands.join(' || ')})` : [];
  });
  return `# Runs the kubelet with this node's address in each of the cluster's IP families.
uplink() {
  for family in "$1" -4 -6; do ip -o "$family" route show default; done |
    sed -n 's/.* dev \\([^ ]*\\).*/\\1/p' | head -n 1
}
address() {
  ip -o "$1" address show "$2" "$3" scope global primary -deprecated -tentative |
    sed -n 's/.* inet6* \\([^ /]*\\).*/\\1/p' | grep -m 1 .
}
# An address from a router advertisement takes a few seconds. A node that gets none joins without.
for _ in 1 2 3 4 5 6 7 8 9 10; do
  found=$(echo ${lookups.join(' ')})
  [ "$(echo "$found" | wc -w)" -eq ${lookups.length} ] && break
  sleep 1
done
exec "$@" --node-ip="$(echo "\${found:-${families[0] === 'IPv4' ? '0.0.0.0' : '::'}}" | tr ' ' ,)"
`;
}

// Once and before any pod exists, so that no pod's link is made to accept advertisements.
const forwardingScript = `# A host that forwards ignores router advertisements, and loses its default route, unless accept_ra is 2.
cd /proc/sys/net/ipv6/conf || exit 0
for link in *; do
  case $link in all | default) continue ;; esac
  [ "$(cat "$link/accept_ra")" = 1 ] && echo 2 >"$link/accept_ra"
done
echo 1 >all/forwarding
`;

const forwardingUnit = `[Unit]
Description=Forward IPv6 for pods
Wants=network-online.target
After=network-online.target
Before=kubelet.service

[Service]
Type=oneshot
ExecStart=/bin/sh ${forwarding}

[Install]
WantedBy=multi-user.target
`;

/** `launch` goes before the kubelet's command. An IPv4 cluster needs none of this. */
export function ipv6(
  network: NodeNetwork | undefined,
): Omit<NodeConfig, 'directories'> & { launch: string[] } {
  if (!network || !familiesOf(network).includes('IPv6')) return { launch: [], files: [], units: [] };
  return {
    launch: ['/bin/sh', launcher],
    files: [
      { path: launcher, contents: launcherScript(network) },
      { path: forwarding, contents: forwardingScript },
    ],
    units: [{ name: 'hypershift-forward-ipv6.service', enabled: true, contents: forwardingUnit }],
  };
}
