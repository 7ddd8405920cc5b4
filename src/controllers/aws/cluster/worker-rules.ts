// What may reach a worker.
import type { IpPermission } from '@aws-sdk/client-ec2';
import { canonicalCIDR, familyOf } from '../../../api/addresses.ts';
import { port as vxlanPort } from '../../../servers/network-agent/overlay.ts';

function ports(IpProtocol: string, FromPort: number, ToPort: number = FromPort): IpPermission {
  return { IpProtocol, FromPort, ToPort };
}

const amongWorkers: IpPermission[] = [
  ports('udp', vxlanPort),
  // Geneve, and IPsec's IKE, NAT traversal and ESP.
  ports('udp', 6081),
  ports('udp', 500),
  ports('udp', 4500),
  ports('50', -1),
  // Services on the host's network, node ports, and the kubelet.
  ...['tcp', 'udp'].flatMap((protocol) => [ports(protocol, 9000, 9999), ports(protocol, 30000, 32767)]),
  ports('tcp', 10250),
];

function fromMachines(range: string): IpPermission[] {
  const cidr = canonicalCIDR(range);
  const [icmp, source] =
    familyOf(cidr) === 'IPv4'
      ? ['icmp', { IpRanges: [{ CidrIp: cidr }] }]
      : ['icmpv6', { Ipv6Ranges: [{ CidrIpv6: cidr }] }];
  return [ports(icmp, -1), ports('tcp', 22)].map((rule) => ({ ...rule, ...source }));
}

/** EC2 lists all the sources of a port range together. This names the rule for each. */
function namesOf(rule: IpPermission): string[] {
  const {
    IpProtocol,
    FromPort = -1,
    ToPort = -1,
    UserIdGroupPairs = [],
    IpRanges = [],
    Ipv6Ranges = [],
  } = rule;
  const sources = [
    ...UserIdGroupPairs.map(({ GroupId }) => GroupId),
    ...IpRanges.map(({ CidrIp }) => CidrIp),
    ...Ipv6Ranges.map(({ CidrIpv6 }) => CidrIpv6),
  ];
  const protocol = IpProtocol === '58' ? 'icmpv6' : IpProtocol;
  return sources.map((source) => `${protocol} ${FromPort} ${ToPort} ${source}`);
}

/** Rules that others have added stay: the cloud controller adds one for each load balancer. */
export function missingRules(
  groupID: string,
  machineRanges: string[],
  live: IpPermission[] = [],
): IpPermission[] {
  const present = new Set(live.flatMap(namesOf));
  return [
    ...amongWorkers.map((rule) => ({ ...rule, UserIdGroupPairs: [{ GroupId: groupID }] })),
    ...machineRanges.flatMap(fromMachines),
  ].filter((rule) => !namesOf(rule).every((name) => present.has(name)));
}
