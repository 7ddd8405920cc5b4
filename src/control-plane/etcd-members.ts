// The names and the number of a managed etcd's members.
import { awaitsSnapshot } from '../api/backup.ts';
import type { ControlPlaneState } from '../api/control-plane-state.ts';
import type { HostedControlPlaneSpec } from '../api/hosted-control-plane.ts';
import { replicasOf } from './replicas.ts';

export const etcdPorts = { client: 2379, peer: 2380, metrics: 2381 };
/** Where one of several members serves HTTP, such as the JSON gateway. */
export const etcdHttpPort = 2382;
export const etcdService = 'etcd-client';
export const etcdServiceURL = `https://${etcdService}:${etcdPorts.client}`;
export const peerService = 'etcd-discovery';
export const claimTemplate = 'data';

/** The ConfigMap that lets a member with an empty volume join. It exists only while a learner is expected. */
export const invitationName = 'etcd-invitation';

/** etcd is founded at one size, then only grows. */
export function memberCount(spec: HostedControlPlaneSpec, state: ControlPlaneState): number {
  // A snapshot is restored to one member, which the others then join.
  if (awaitsSnapshot(state)) return 1;
  const wanted = replicasOf('etcd', spec, state);
  return state.volumes?.length ? Math.max(wanted, state.volumes.length) : (state.etcdFounders ?? wanted);
}

export function memberNames(count: number): string[] {
  return Array.from({ length: count }, (_, ordinal) => `etcd-${ordinal}`);
}

export function claimName(member: string): string {
  return `${claimTemplate}-${member}`;
}

export function memberURL(namespace: string, member: string, port: number): string {
  return `https://${member}.${peerService}.${namespace}.svc:${port}`;
}

/** What etcd reads only when it finds its volume empty. */
export function startingEnvironment(
  namespace: string,
  members: string[],
  cluster: 'new' | 'existing',
): Record<string, string> {
  const peers = members.map((name) => `${name}=${memberURL(namespace, name, etcdPorts.peer)}`);
  return {
    ETCD_INITIAL_CLUSTER_STATE: cluster,
    ...(peers.length > 0 && { ETCD_INITIAL_CLUSTER: peers.join(',') }),
  };
}

export function quorumOf(members: number): number {
  return Math.floor(members / 2) + 1;
}
