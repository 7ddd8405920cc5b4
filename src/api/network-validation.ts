import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';
import { cidrContains } from './addresses.ts';
import type { HostedClusterSpec } from './hosted-cluster.ts';
import { defaultAdvertiseAddress, defaultHostPrefix } from './spec/networking.ts';
import { dnsSubdomainProblem, type Problem, problemsAt } from './syntax.ts';

const networkNames = ['clusterNetwork', 'serviceNetwork', 'machineNetwork'] as const;
const contents = { clusterNetwork: 'pods', serviceNetwork: 'Services', machineNetwork: 'machines' };

/** Kinds of address, as ipaddr.js calls them, that cannot be routed between hosts. */
const unroutable = new Map([
  ['unspecified', 'unspecified'],
  ['loopback', 'loopback'],
  ['linkLocal', 'link-local'],
  ['multicast', 'multicast'],
  ['broadcast', 'broadcast'],
]);

/** The API server's port is opened in its pod, and on every node at the advertised address. */
const takenPorts = new Map([
  [8091, 'the tunnel server, beside the API server'],
  [8092, 'the tunnel server, beside the API server'],
  [9444, 'the API proxy on every node'],
  [10250, 'the kubelet on every node'],
  [10256, 'kube-proxy on every node'],
]);

interface Range {
  network: (typeof networkNames)[number];
  index: number;
  path: string;
  cidr: string;
}

export function networkProblems(spec: HostedClusterSpec): Problem[] {
  const ranges = networkNames.flatMap((network) =>
    (spec.networking[network] ?? []).map(({ cidr }, index): Range => {
      return { network, index, cidr, path: `spec.networking.${network}[${index}].cidr` };
    }),
  );
  const sound = ranges.filter(({ cidr }) => !cidrProblem(cidr));
  const insideCluster = sound.filter(({ network }) => network !== 'machineNetwork');
  return [
    ...ranges.flatMap(({ path, cidr }) => problemsAt(path, cidrProblem(cidr))),
    ...sound.flatMap((range) => problemsAt(range.path, rangeProblem(range, sound, spec))),
    ...apiServerProblems(spec, insideCluster),
    ...nodePortProblems(spec, insideCluster),
  ];
}

export function cidrProblem(cidr: string): string | undefined {
  // Node's parser, because ipaddr.js also accepts octal and short forms that Kubernetes reads otherwise.
  const [, address = ''] = /^([^/%]+)\/(0|[1-9]\d*)$/.exec(cidr) ?? [];
  if (!isIP(address) || !ipaddr.isValidCIDR(cidr)) {
    return `${JSON.stringify(cidr)} is not a CIDR; write it like 10.0.0.0/16`;
  }
  const [given, prefix] = ipaddr.parseCIDR(cidr);
  const start = (isIPv6(cidr) ? ipaddr.IPv6 : ipaddr.IPv4).networkAddressFromCIDR(cidr).toString();
  return start === given.toString()
    ? undefined
    : `${cidr} has host bits set; the range is ${start}/${prefix}`;
}

function isIPv6(cidrOrAddress: string): boolean {
  return cidrOrAddress.includes(':');
}

function startOf(cidr: string): string {
  return cidr.slice(0, cidr.indexOf('/'));
}

function rangeProblem(range: Range, all: Range[], spec: HostedClusterSpec): string | undefined {
  const { network, index, cidr } = range;
  const earlier = all.slice(0, all.indexOf(range));
  if (index === 0 && isIPv6(cidr)) return 'the first range must be IPv4; IPv6 clusters are not supported yet';
  if (earlier.some((other) => other.network === network && isIPv6(other.cidr) === isIPv6(cidr))) {
    return 'a second range must be of the other IP family';
  }
  const kind = unroutable.get(ipaddr.parse(startOf(cidr)).range());
  if (kind) return `${cidr} starts at an address that is ${kind}; choose a private range`;

  // IBM's manifests give machines the pods' range.
  const mayShare = (other: Range): boolean =>
    spec.platform.type === 'IBMCloud' && network === 'machineNetwork' && other.network === 'clusterNetwork';
  const clash = earlier.find((other) => overlap(cidr, other.cidr) && !mayShare(other));
  if (clash) {
    return `${cidr} overlaps ${clash.cidr}, the range for ${contents[clash.network]}; move one of the two`;
  }
  return isIPv6(cidr) ? undefined : sizeProblem(range, spec);
}

function overlap(a: string, b: string): boolean {
  return cidrContains(a, startOf(b)) || cidrContains(b, startOf(a));
}

function sizeProblem({ network, index, cidr }: Range, { networking }: HostedClusterSpec): string | undefined {
  const [, prefix] = ipaddr.parseCIDR(cidr);
  // The API server refuses a larger range, and a smaller one lacks the tenth address, which is for DNS.
  if (network === 'serviceNetwork' && (prefix < 12 || prefix > 28)) {
    return `${cidr} must have a prefix length from 12 to 28`;
  }
  if (network !== 'clusterNetwork') return undefined;
  const hostPrefix = networking.clusterNetwork[index]?.hostPrefix || defaultHostPrefix;
  if (hostPrefix > 30)
    return `a hostPrefix of ${hostPrefix} leaves a node no address for pods; use at most 30`;
  if (hostPrefix < prefix) {
    return `${cidr} is smaller than the /${hostPrefix} that each node gets; widen it, or raise hostPrefix`;
  }
  return undefined;
}

function addressProblem(address: string, insideCluster: Range[]): string | undefined {
  const kind = unroutable.get(ipaddr.process(address).range());
  if (kind) return `${address} is ${kind}, so pods and nodes cannot connect to it`;
  const holder = insideCluster.find(({ cidr }) => cidrContains(cidr, address));
  return (
    holder &&
    `${address} lies in ${holder.cidr}, the range for ${contents[holder.network]}; move one of the two`
  );
}

function apiServerProblems(
  { networking: { apiServer = {} } }: HostedClusterSpec,
  inside: Range[],
): Problem[] {
  const path = 'spec.networking.apiServer';
  const { advertiseAddress, port, allowedCIDRBlocks = [] } = apiServer;
  const holder = !advertiseAddress && inside.find(({ cidr }) => cidrContains(cidr, defaultAdvertiseAddress));
  return [
    ...(holder
      ? problemsAt(
          holder.path,
          `${holder.cidr} holds ${defaultAdvertiseAddress}, where pods reach the API server; choose another range, or set ${path}.advertiseAddress`,
        )
      : []),
    ...problemsAt(
      `${path}.advertiseAddress`,
      advertiseAddress &&
        (isIP(advertiseAddress) === 4
          ? addressProblem(advertiseAddress, inside)
          : `${JSON.stringify(advertiseAddress)} is not an IPv4 address`),
    ),
    ...problemsAt(`${path}.port`, port ? portProblem(port) : undefined),
    ...allowedCIDRBlocks.flatMap((cidr, index) =>
      problemsAt(`${path}.allowedCIDRBlocks[${index}]`, cidrProblem(cidr)),
    ),
  ];
}

function portProblem(port: number): string | undefined {
  if (port < 1024 && port !== 443) return `${port} is a privileged port; use 443, or one from 1024 up`;
  const user = takenPorts.get(port);
  return user && `${port} is taken by ${user}; choose another`;
}

function nodePortProblems({ services }: HostedClusterSpec, insideCluster: Range[]): Problem[] {
  return services.flatMap(({ servicePublishingStrategy: { nodePort } }, index) => {
    if (!nodePort) return [];
    const path = `spec.services[${index}].servicePublishingStrategy.nodePort`;
    const { address, port } = nodePort;
    const twin = services
      .slice(0, index)
      .find((other) => port && other.servicePublishingStrategy.nodePort?.port === port);
    return [
      ...problemsAt(`${path}.address`, hostProblem(address, insideCluster)),
      ...problemsAt(
        `${path}.port`,
        twin && `${port} is also the port of ${twin.service}; each needs its own`,
      ),
    ];
  });
}

function hostProblem(host: string, insideCluster: Range[]): string | undefined {
  if (isIP(host) && !host.includes('%')) return addressProblem(host, insideCluster);
  if (/(^|\.)localhost\.?$/i.test(host)) return `${host} is loopback, so pods and nodes cannot connect to it`;
  // A name that ends in a number is a mistyped address.
  if (dnsSubdomainProblem(host.toLowerCase()) || /(^|\.)\d+$/.test(host)) {
    return `${JSON.stringify(host)} must be a host name or an IP address, without scheme, port or brackets`;
  }
  return undefined;
}
