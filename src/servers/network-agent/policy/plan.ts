// Decides what each of this node's pods may send and receive in one IP family.
import type { NetworkPolicyPeer, NetworkPolicyPort } from 'kubernetes-types/networking/v1.d.ts';
import type { Family } from '../../../api/addresses.ts';
import { keyOf } from '../../../kube/keys.ts';
import type { Namespace, NetworkPolicy, Pod } from '../../../kube/resources.ts';
import { selects } from '../../../kube/scheduling.ts';
import { groupBy } from './maps.ts';
import { membersOf, type Member } from './members.ts';
import { PeerIndex } from './peer-index.ts';
import { openingsOf, type Protocol } from './ports.ts';
import { addressesIn, type Range } from './ranges.ts';

export type Direction = 'ingress' | 'egress';

export interface Cluster {
  policies: NetworkPolicy[];
  pods: Pod[];
  namespaces: Namespace[];
}

/** Allows the connections that meet all of the conditions that it has. */
export interface Allowance {
  /** The other end is one of these pods. */
  pods?: Member[];
  /** The other end is in one of these ranges of addresses. */
  block?: string[];
  protocol?: Protocol;
  ports?: Range[];
  /** The destination is one of these pods, at the port that has this name there. */
  named?: { name: string; on: Member[] };
}

/** For each local pod's address, what each policy that isolates it allows. A pod with no policy is open. */
export type Isolation = Map<string, Allowance[][]>;

type OtherEnd = Pick<Allowance, 'pods' | 'block'>;

export function planIsolation(
  cluster: Cluster,
  nodeName: string,
  family: Family,
): Record<Direction, Isolation> {
  const index = new PeerIndex(membersOf(cluster.pods, nodeName, family), cluster.namespaces);
  const local = index.all.filter(({ isLocal }) => isLocal);
  const localIn = groupBy(local, ({ namespace }) => namespace);
  const policies = cluster.policies
    .filter(({ metadata }) => localIn.has(metadata.namespace ?? ''))
    .toSorted((a, b) => (keyOf(a.metadata) < keyOf(b.metadata) ? -1 : 1));

  function isolation(direction: Direction): Isolation {
    const result: Isolation = new Map(local.map(({ address }) => [address, []]));
    for (const policy of policies.filter((each) => isolates(each, direction))) {
      const { namespace = '' } = policy.metadata;
      const selector = policy.spec?.podSelector ?? {};
      const subjects = localIn.get(namespace)?.filter(({ labels }) => selects(selector, labels)) ?? [];
      if (subjects.length === 0) continue;
      const endOf = (peer: NetworkPolicyPeer): OtherEnd =>
        peer.ipBlock ? { block: addressesIn(peer.ipBlock, family) } : { pods: index.select(peer, namespace) };
      const allowances = rulesOf(policy, direction).flatMap(({ peers, ports }) =>
        (peers?.length ? peers.map(endOf) : [{}])
          .filter(({ pods, block }: OtherEnd) => (pods ?? block)?.length !== 0)
          .flatMap((end: OtherEnd) =>
            onPorts(end, ports, direction === 'ingress' ? subjects : (end.pods ?? index.all)),
          ),
      );
      for (const { address } of subjects) result.get(address)?.push(allowances);
    }
    return result;
  }

  return { ingress: isolation('ingress'), egress: isolation('egress') };
}

function isolates({ spec }: NetworkPolicy, direction: Direction): boolean {
  if (spec?.policyTypes?.length) return spec.policyTypes.some((type) => type.toLowerCase() === direction);
  return direction === 'ingress' || Boolean(spec?.egress?.length);
}

function rulesOf(
  { spec }: NetworkPolicy,
  direction: Direction,
): { peers?: NetworkPolicyPeer[]; ports?: NetworkPolicyPort[] }[] {
  return direction === 'ingress'
    ? (spec?.ingress ?? []).map(({ from, ports }) => ({ peers: from, ports }))
    : (spec?.egress ?? []).map(({ to, ports }) => ({ peers: to, ports }));
}

function onPorts(end: OtherEnd, ports: NetworkPolicyPort[] | undefined, destinations: Member[]): Allowance[] {
  if (!ports?.length) return [end];
  return openingsOf(ports).flatMap(({ protocol, numbers, names }): Allowance[] => {
    if (numbers === 'all') return [{ ...end, protocol }];
    return [
      ...(numbers.length > 0 ? [{ ...end, protocol, ports: numbers }] : []),
      ...names.map((name) => ({ ...end, protocol, named: { name, on: destinations } })),
    ];
  });
}
