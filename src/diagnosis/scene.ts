import type { Event as CoreEvent } from 'kubernetes-types/core/v1';
import type { HostedCluster } from '../api/hosted-cluster.ts';
import { type Machine, machines } from '../api/machine.ts';
import { controlPlaneNamespace, sharedRouterNamespace, operatorLeaseName } from '../api/names.ts';
import { type NodePool, nodePools } from '../api/node-pool.ts';
import { shardLabelOf, shardOf } from '../api/shard.ts';
import { anyOperatorSelector } from '../install/operator.ts';
import { Client, type Selection } from '../kube/client.ts';
import { tolerating } from '../kube/errors.ts';
import {
  type Deployment,
  deployments,
  events,
  type KubeObject,
  type Lease,
  leases,
  type PersistentVolumeClaim,
  persistentVolumeClaims,
  type Pod,
  pods,
  type Resource,
  type Service,
  services,
  storageClasses,
  type Stored,
} from '../kube/resources.ts';

/** A cluster, and all in the management cluster that bears on it. What the user may not read is undefined. */
export interface Scene {
  cluster: HostedCluster;
  pools: NodePool[];
  machines: Machine[] | undefined;
  pods: Pod[] | undefined;
  claims: PersistentVolumeClaim[] | undefined;
  services: Service[] | undefined;
  /** Of the control-plane namespace. */
  events: KubeEvent[] | undefined;
  storageClasses: KubeObject[] | undefined;
  operators: Deployment[] | undefined;
  operatorLease: Lease[] | undefined;
}

export type KubeEvent = Stored<CoreEvent>;

/** Lists once, or answers from a watch. */
export type Reader = <T extends KubeObject>(
  resource: Resource<T>,
  selection: Selection,
) => Promise<T[] | undefined>;

export function listing(client: Client, signal: AbortSignal): Reader {
  return (of, selection) => tolerating(403, client.list(of, { ...selection, signal }));
}

export async function readScene(cluster: HostedCluster, read: Reader): Promise<Scene> {
  const { name, namespace } = cluster.metadata;
  const inside = { namespace: controlPlaneNamespace(cluster.metadata) };
  // In a conflict, that namespace is another cluster's.
  const own = <T extends KubeObject>(of: Resource<T>): Promise<T[] | undefined> =>
    cluster.status?.state ? read(of, inside) : Promise.resolve([]);
  const isShared = cluster.status?.state?.router === 'Shared';
  const [
    pools,
    ownMachines,
    ownPods,
    claims,
    ownServices,
    shared,
    ownEvents,
    classes,
    operators,
    operatorLease,
  ] = await Promise.all([
    read(nodePools, { namespace }),
    own(machines),
    own(pods),
    own(persistentVolumeClaims),
    own(services),
    isShared ? read(services, { namespace: sharedRouterNamespace }) : undefined,
    own(events),
    read(storageClasses, {}),
    read(deployments, { labelSelector: anyOperatorSelector }),
    read(leases, { fieldSelector: `metadata.name=${operatorLeaseName}` }),
  ]);
  const others = operators?.filter((each) => shardLabelOf(each) !== shardOf(cluster)) ?? [];
  return {
    cluster,
    pools: pools?.filter(({ spec }) => spec.clusterName === name) ?? [],
    machines: ownMachines,
    pods: ownPods,
    claims,
    services: ownServices && [...ownServices, ...(shared ?? [])],
    events: ownEvents,
    storageClasses: classes,
    operators: operators?.filter((each) => !others.includes(each)),
    operatorLease: operatorLease?.filter(
      (lease) => !others.some(({ metadata }) => metadata.namespace === lease.metadata.namespace),
    ),
  };
}

export function timeOfEvent({ lastTimestamp, series, eventTime, metadata }: KubeEvent): string {
  return series?.lastObservedTime ?? lastTimestamp ?? eventTime ?? metadata.creationTimestamp ?? '';
}

export function newestFirst(all: KubeEvent[] = []): KubeEvent[] {
  return all.toSorted((a, b) => Date.parse(timeOfEvent(b)) - Date.parse(timeOfEvent(a)));
}

export function lastWarning(scene: Scene, { metadata }: KubeObject): string | undefined {
  const warnings = scene.events?.filter(
    ({ type, involvedObject }) => type === 'Warning' && involvedObject.uid === metadata.uid,
  );
  return newestFirst(warnings)[0]?.message;
}
