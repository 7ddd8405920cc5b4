import { awaitsSnapshot, restoreRecord } from '../api/backup.ts';
import { findCondition } from '../api/conditions.ts';
import { timestampOf } from '../api/formats.ts';
import type { HostedCluster } from '../api/hosted-cluster.ts';
import { type HostedControlPlane, hostedControlPlanes } from '../api/hosted-control-plane.ts';
import { annotations, controlPlaneNamespace, labels } from '../api/names.ts';
import { nodePools } from '../api/node-pool.ts';
import { invitationName } from '../control-plane/etcd-members.ts';
import { clusterOwner, isOwnedBy } from '../control-plane/ownership.ts';
import type { Client } from '../kube/client.ts';
import { tolerating } from '../kube/errors.ts';
import { keyOf } from '../kube/keys.ts';
import { configMaps, type KubeObject, secrets } from '../kube/resources.ts';
import { neededBy } from '../platforms/references.ts';
import { type Contents, type Holder, holderKind, type Machinery, machineryKinds } from './contents.ts';

// Reads a cluster's objects from its management cluster, without what ties them to that.

/** The management cluster makes these, or they speak only of the pods that run now. */
const boundTypes = ['kubernetes.io/service-account-token', 'kubernetes.io/dockercfg'];
const boundNames = ['kube-root-ca.crt', 'openshift-service-ca.crt', restoreRecord.name, invitationName];

function portable<T extends KubeObject>(object: T): T {
  const { name, namespace, labels: marks, annotations: notes } = object.metadata;
  return {
    ...object,
    metadata: { name, namespace, ...(marks && { labels: marks }), ...(notes && { annotations: notes }) },
  };
}

function isStaying({ metadata }: KubeObject): boolean {
  return !metadata.deletionTimestamp;
}

export async function requireControlPlane(
  client: Client,
  cluster: HostedCluster,
  signal: AbortSignal,
): Promise<HostedControlPlane> {
  const ref = { namespace: controlPlaneNamespace(cluster.metadata), name: cluster.metadata.name };
  const object = await client.get(hostedControlPlanes, ref, { signal });
  if (!object?.status?.state?.keys || !isOwnedBy(clusterOwner(cluster), object) || !hasData(object))
    throw new Error('its control plane has not run yet');
  const intact = findCondition(object, 'DataIntact');
  if (intact?.status === 'False') throw new Error(intact.message);
  return object;
}

/** Whether its etcd has held the cluster's data. */
export function hasData({ spec, status }: HostedControlPlane): boolean {
  const hasRun = spec.etcd.unmanaged ? status?.state?.keys : status?.state?.volumes?.length;
  return Boolean(hasRun) && !awaitsSnapshot(status?.state);
}

export async function collect(
  client: Client,
  cluster: HostedCluster,
  signal: AbortSignal,
): Promise<Contents> {
  const { metadata, status } = await requireControlPlane(client, cluster, signal);
  const inControlPlane = { namespace: metadata.namespace, signal };
  const pools = (await client.list(nodePools, { namespace: cluster.metadata.namespace, signal }))
    .filter(({ spec }) => spec.clusterName === cluster.metadata.name)
    .filter(isStaying);
  const poolKeys = new Set(pools.map((pool) => keyOf(pool.metadata)));
  const isKept = (object: KubeObject): boolean => {
    const pool = object.metadata.annotations?.[annotations.nodePool];
    return isStaying(object) && (pool === undefined || poolKeys.has(pool));
  };
  const [referenced, ownSecrets, ownConfigMaps, ...machinery] = await Promise.all([
    referencedBy(client, { cluster, pools }, signal),
    client.list(secrets, inControlPlane),
    client.list(configMaps, { ...inControlPlane, labelSelector: `!${labels.component}` }),
    ...machineryKinds(cluster).map((kind) => tolerating(404, client.list(kind, inControlPlane))),
  ]);
  const holders: Holder[] = [...ownSecrets, ...ownConfigMaps];
  return {
    takenAt: timestampOf(new Date()),
    cluster: portable({ ...cluster, status: undefined }),
    record: { state: status?.state, version: status?.versionStatus, sleep: status?.sleep },
    pools: pools.map(portable),
    referenced: referenced.map(portable),
    controlPlane: holders
      .filter(
        (each) =>
          isKept(each) && !boundTypes.includes(each.type ?? '') && !boundNames.includes(each.metadata.name),
      )
      .map(portable),
    machinery: machinery
      .flatMap((objects) => objects ?? [])
      .filter(isKept)
      .map(withOwners),
  };
}

function withOwners(object: Machinery): Machinery {
  const { uid, ownerReferences, finalizers } = object.metadata;
  return { ...object, metadata: { ...portable(object).metadata, uid, ownerReferences, finalizers } };
}

async function referencedBy(
  client: Client,
  wanted: Pick<Contents, 'cluster' | 'pools'>,
  signal: AbortSignal,
): Promise<Holder[]> {
  const {
    metadata: { namespace },
    spec: { backup },
  } = wanted.cluster;
  const needed = neededBy(wanted);
  for (const name of backup ? [backup.encryptionKey.name, backup.s3.credentials.name] : [])
    if (name && !needed.some((each) => each.kind === secrets.kind && each.name === name))
      needed.push({ kind: secrets.kind, name, dispensable: true });
  const found = await Promise.all(
    needed.map(async ({ kind, name, dispensable }) => {
      const object = await client.get(holderKind({ kind }), { namespace, name }, { signal });
      if (object || dispensable) return object ?? [];
      throw new Error(
        `${kind} ${namespace}/${name} does not exist, and the cluster could not be restored without it`,
      );
    }),
  );
  return found.flat();
}
