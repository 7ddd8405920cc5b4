// A pool's machines and nodes, as one list.
import { dnsAddress } from '../../api/addresses.ts';
import type { HostedControlPlane } from '../../api/hosted-control-plane.ts';
import type { PoolMachine } from '../../api/machine.ts';
import { annotations, labels } from '../../api/names.ts';
import type { NodePool } from '../../api/node-pool.ts';
import { networkOf } from '../../control-plane/network.ts';
import { kubeadmRevision } from '../../guest/kubeadm.ts';
import { isReady } from '../../kube/readiness.ts';
import type { Node } from '../../kube/resources.ts';
import { revisionOf } from '../../node-config/worker.ts';
import { providerOf } from '../../platforms/cluster-api/providers.ts';
import { findPlatform } from '../../platforms/platforms.ts';
import { hostnameOf, isNodeOf, kubeletVersionOf } from '../machine/node-match.ts';

export interface Member {
  name: string;
  machine?: PoolMachine | undefined;
  node?: Node | undefined;
  revision: string;
  /** Of its kubelet. */
  version: string | undefined;
  ready: boolean;
  /** Its Machine is being deleted. */
  leaving: boolean;
  /** An update in place is under way. */
  updating: boolean;
}

export function hasMachines({ spec }: NodePool, cluster: Parameters<typeof providerOf>[0]): boolean {
  return findPlatform(spec.platform.type)?.hasMachines === true || providerOf(cluster) !== undefined;
}

export function updatesInPlace({ spec }: NodePool): boolean {
  return spec.management.upgradeType === 'InPlace';
}

export function hasJoined({ status }: PoolMachine): boolean {
  return status?.nodeName !== undefined || status?.stage === 'Ready';
}

/** A node that kubeadm made is its owner's to update. */
export function isOutdated(
  { revision, updating, machine }: Pick<Member, 'revision' | 'updating' | 'machine'>,
  target: string | undefined,
): boolean {
  if (target === undefined || revision === kubeadmRevision) return false;
  return revision !== target || updating || machine?.hasOldTemplate === true;
}

export function membersOf(
  pool: NodePool,
  { spec }: Pick<HostedControlPlane, 'spec'>,
  machines: PoolMachine[],
  nodes: Node[],
): Member[] {
  const ofNode = (node: Node | undefined): Pick<Member, 'node' | 'ready' | 'updating'> => ({
    node,
    ready: isReady(node),
    updating: updatesInPlace(pool) && node?.metadata.annotations?.[annotations.updatingSince] !== undefined,
  });
  if (hasMachines(pool, { spec })) {
    const byName = new Map(nodes.map((node) => [node.metadata.name, node]));
    return machines.map((machine) => {
      const named = byName.get(hostnameOf(machine) ?? '');
      const node = named && isNodeOf(machine, named) ? named : undefined;
      const inPlace = updatesInPlace(pool) ? node : undefined;
      return {
        ...ofNode(node),
        name: machine.metadata.name,
        machine,
        revision: inPlace?.metadata.labels?.[labels.revision] ?? machine.spec.revision,
        version: kubeletVersionOf(inPlace) ?? machine.spec.version,
        leaving: machine.metadata.deletionTimestamp !== undefined,
      };
    });
  }
  // Any node can give itself a pool's label, so it counts only where there are no Machines to go by.
  const nodePoolName = pool.metadata.name;
  const basis = { arch: pool.spec.arch, dnsAddress: dnsAddress(networkOf(spec).serviceCIDR), nodePoolName };
  return nodes
    .filter(({ metadata }) => metadata.labels?.[labels.nodePool] === nodePoolName)
    .map((node) => {
      const version = kubeletVersionOf(node);
      // The first release gave its nodes no such label, and its revisions depended on nothing else.
      const revision =
        node.metadata.labels?.[labels.revision] ??
        revisionOf({ ...basis, release: { name: `kubernetes:${version}` } });
      return { ...ofNode(node), name: node.metadata.name, revision, version, leaving: false };
    });
}
