import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';
import {
  canonicalAddress,
  cidrContains,
  familyOf,
  nthAddress,
  prefixLength,
  startOf,
  type Family,
} from './addresses.ts';
import type { HostedCluster, HostedClusterSpec } from './hosted-cluster.ts';
import { activeImagePolicy } from './image-policy.ts';
import {
  apiProxyHealthPort,
  gatePorts,
  imagePolicyPorts,
  kmsHealthPort,
  tunnelPorts,
  usagePorts,
} from './ports.ts';
import { allocatesNodeRanges, sizeProblems } from './range-sizes.ts';
import { measuresUse } from './sleep-settings.ts';
import { defaultAdvertiseAddress } from './spec/networking.ts';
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
  ['ipv4Mapped', 'IPv4 written as IPv6'],
]);

const takenPorts = new Map([
  [tunnelPorts.agents, 'the tunnel server, beside the API server'],
  [tunnelPorts.health, 'the tunnel server, beside the API server'],
  [apiProxyHealthPort, 'the API proxy on every node'],
  [10250, 'the kubelet on every node'],
  [10256, 'kube-proxy on every node'],
]);

/** The ports of the sidecars that only some specs ask for. */
function sidecarPorts(spec: HostedClusterSpec): [user: string, runs: unknown, ports: number[]][] {
  const isReplicated = spec.controllerAvailabilityPolicy === 'HighlyAvailable';
  return [
    [
      'the etcd gate, beside a highly available API server',
      isReplicated,
      [2379, ...Object.values(gatePorts)],
    ],
    ['the image verifier, beside the API server', activeImagePolicy(spec), Object.values(imagePolicyPorts)],
    [
      'the usage meter, beside the API server of a cluster that may sleep',
      measuresUse(spec),
      Object.values(usagePorts),
    ],
    ['the KMS plug-in, beside the API server', spec.secretEncryption?.type === 'kms', [kmsHealthPort]],
  ];
}

interface Range {
  network: (typeof networkNames)[number];
  index: number;
  path: string;
  cidr: string;
  hostPrefix?: number;
}

export function networkProblems(spec: HostedClusterSpec, status?: HostedCluster['status']): Problem[] {
  const ranges = networkNames.flatMap((network) =>
    (spec.networking[network] ?? []).map((entry, index): Range => {
      return { ...entry, network, index, path: `spec.networking.${network}[${index}].cidr` };
    }),
  );
  const sound = ranges.filter(({ cidr }) => !cidrProblem(cidr));
  const insideCluster = sound.filter(({ network }) => network !== 'machineNetwork');
  const hasRun = status?.state !== undefined;
  return [
    ...ranges.flatMap(({ path, cidr }) => problemsAt(path, cidrProblem(cidr))),
    ...sound.flatMap((range) =>
      problemsAt(range.path, rangeProblem(range, sound, spec) ?? sizeProblem(range, hasRun)),
    ),
    ...familyProblems(sound),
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
  const start = nthAddress(cidr, 0);
  return start === canonicalAddress(address)
    ? undefined
    : `${cidr} has host bits set; the range is ${start}/${prefixLength(cidr)}`;
}

function rangeProblem(range: Range, all: Range[], spec: HostedClusterSpec): string | undefined {
  const { network, cidr } = range;
  const earlier = all.slice(0, all.indexOf(range));
  const twin = earlier.some((other) => other.network === network && familyOf(other.cidr) === familyOf(cidr));
  if (twin && network === 'serviceNetwork') return 'a second range must be of the other IP family';
  if (twin && network === 'clusterNetwork' && allocatesNodeRanges(spec.networking)) {
    return 'a second range must be of the other IP family, unless the pod network gives nodes their ranges itself';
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
  return undefined;
}

function overlap(a: string, b: string): boolean {
  return cidrContains(a, startOf(b)) || cidrContains(b, startOf(a));
}

// A cluster that runs already could never correct a second range, so there it is only left unapplied.
function sizeProblem(range: Range, hasRun: boolean): string | undefined {
  if (range.network === 'machineNetwork' || (hasRun && range.index > 0)) return undefined;
  return sizeProblems[range.network](range);
}

/** The first range for Services decides the primary family, in which every pod and node needs an address. */
function familyProblems(ranges: Range[]): Problem[] {
  const of = (name: Range['network']): Range[] => ranges.filter(({ network }) => network === name);
  const [services, pods] = [of('serviceNetwork')[0], of('clusterNetwork')[0]];
  if (services?.index !== 0) return [];
  const primary = familyOf(services.cidr);
  const machines = of('machineNetwork').map(({ cidr }) => familyOf(cidr));
  return [
    ...problemsAt(
      'spec.networking.clusterNetwork[0].cidr',
      pods?.index === 0 &&
        familyOf(pods.cidr) !== primary &&
        `${pods.cidr} is not ${primary}, as the first range for Services is; start both lists with the same family`,
    ),
    ...problemsAt(
      'spec.networking.machineNetwork',
      machines.length > 0 &&
        !machines.includes(primary) &&
        `has no ${primary} range, and the first range for Services is ${primary}; add one`,
    ),
  ];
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

function advertisedProblem(address: string, family: Family, insideCluster: Range[]): string | undefined {
  // Go reads ::ffff:10.0.0.1 as IPv4.
  const plain = isIP(address) !== 0 && !address.includes('%');
  return plain && familyOf(address) === family && ipaddr.process(address).kind() === family.toLowerCase()
    ? addressProblem(address, insideCluster)
    : `${JSON.stringify(address)} is not an ${family} address, the family of the first range for Services`;
}

function apiServerProblems(spec: HostedClusterSpec, inside: Range[]): Problem[] {
  const { apiServer = {}, serviceNetwork } = spec.networking;
  const path = 'spec.networking.apiServer';
  const { advertiseAddress, port, allowedCIDRBlocks = [] } = apiServer;
  const family = familyOf(serviceNetwork[0]?.cidr ?? '');
  const fallback = defaultAdvertiseAddress[family];
  const holder = !advertiseAddress && inside.find(({ cidr }) => cidrContains(cidr, fallback));
  return [
    ...(holder
      ? problemsAt(
          holder.path,
          `${holder.cidr} holds ${fallback}, where pods reach the API server; choose another range, or set ${path}.advertiseAddress`,
        )
      : []),
    ...problemsAt(
      `${path}.advertiseAddress`,
      advertiseAddress && advertisedProblem(advertiseAddress, family, inside),
    ),
    ...problemsAt(`${path}.port`, port ? portProblem(port, spec) : undefined),
    ...allowedCIDRBlocks.flatMap((cidr, index) =>
      problemsAt(`${path}.allowedCIDRBlocks[${index}]`, cidrProblem(cidr)),
    ),
  ];
}

function portProblem(port: number, spec: HostedClusterSpec): string | undefined {
  if (port < 1024 && port !== 443) return `${port} is a privileged port; use 443, or one from 1024 up`;
  const [sidecar] = sidecarPorts(spec).find(([, runs, ports]) => runs && ports.includes(port)) ?? [];
  const user = sidecar ?? takenPorts.get(port);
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

export function hostProblem(host: string, insideCluster: Range[]): string | undefined {
  if (isIP(host) && !host.includes('%')) return addressProblem(host, insideCluster);
  if (/(^|\.)localhost\.?$/i.test(host)) return `${host} is loopback, so pods and nodes cannot connect to it`;
  // A name that ends in a number is a mistyped address.
  if (dnsSubdomainProblem(host.toLowerCase()) || /(^|\.)\d+$/.test(host)) {
    return `${JSON.stringify(host)} must be a host name or an IP address, without scheme, port or brackets`;
  }
  return undefined;
}
