import { isDeepStrictEqual } from 'node:util';
import { isArriving, departureOf } from '../../api/halt.ts';
import { type HostedCluster, hostedClusters } from '../../api/hosted-cluster.ts';
import { deploymentAnnotation } from '../../api/hypershift-deployment.ts';
import { annotations, controlPlaneNamespace } from '../../api/names.ts';
import { type NodePool, nodePools } from '../../api/node-pool.ts';
import { shardLabelOf, shardOf } from '../../api/shard.ts';
import { type Contents, machineryKinds, type Holder, holderKind } from '../../backup/contents.ts';
import { clusterOwner, isOwnedBy } from '../../control-plane/ownership.ts';
import { tolerating } from '../../kube/errors.ts';
import { keyOf } from '../../kube/keys.ts';
import { mergePatch } from '../../kube/merge-patch.ts';
import { isKind, type KubeObject, namespaces, type Resource } from '../../kube/resources.ts';
import { clusterFlags } from '../flags.ts';
import { findOperator, type Management, requireCurrentOperator } from '../management-cluster.ts';
import { isMarkedFor } from '../marks.ts';
import { type Consequences, consequencesOf, newPlace, type Placed, presentPlace } from './addresses.ts';

// What a restore or a move would do to a management cluster. Nothing here writes.

export interface Plan {
  /** The HostedCluster as it is to be, halted. */
  cluster: HostedCluster;
  /** What has its name now. */
  live: HostedCluster | undefined;
  /** Whether that is another cluster, which must go first. */
  replacesAnother: boolean;
  /** Otherwise the Machines that are there stay, since they are newer than those of the backup. */
  restoresMachines: boolean;
  placed: Placed;
  consequences: Consequences;
  /** A sentence for each Secret or ConfigMap that is not put back. */
  clashes: string[];
}

interface Options {
  address: string | undefined;
  isMove: boolean;
}

/** They speak of the management cluster that it came from. */
const boundAnnotations = [
  annotations.halt,
  annotations.move,
  annotations.restoresMachines,
  deploymentAnnotation,
  `${deploymentAnnotation}-uid`,
];

export async function planFor(
  management: Management,
  held: Contents,
  { address, isMove }: Options,
): Promise<Plan> {
  const { client, signal } = management;
  await requireCurrentOperator(management);
  const shard = shardLabelOf(held.cluster);
  if (!(await findOperator(management, shard))?.status?.readyReplicas)
    throw new Error(
      `the operator is not running. Run: hypershift install ${shard ? `--shard ${shard} ` : ''}--wait-until-available`,
    );
  const live = await client.get(hostedClusters, held.cluster.metadata, { signal });
  if (live && shardOf(live) !== shard)
    throw new Error('it is now in another shard than when it was backed up. Destroy it first');
  if (live?.metadata.deletionTimestamp)
    throw new Error(
      `it is still being deleted. Wait for that with: hypershift destroy cluster ${clusterFlags(live.metadata)}`,
    );
  const same = live?.spec.clusterID === held.cluster.spec.clusterID ? live : undefined;
  await refuseTaken(management, held, live);

  if (same && !isMove) refuseInPlace(same, held);
  const restoresMachines = isMove || !same || isArriving(same);
  const placed = same ? presentPlace(same, held) : await newPlace(management, held, address);
  const dropped: string[] = [...boundAnnotations, ...(isMove ? [] : [annotations.sleepRequest])];
  const cluster: HostedCluster = {
    ...held.cluster,
    metadata: {
      ...held.cluster.metadata,
      annotations: {
        ...Object.fromEntries(
          Object.entries(held.cluster.metadata.annotations ?? {}).filter(([key]) => !dropped.includes(key)),
        ),
        [annotations.halt]: 'Restoring',
        ...(restoresMachines && { [annotations.restoresMachines]: 'true' }),
      },
    },
    spec: {
      ...held.cluster.spec,
      pausedUntil: undefined,
      services: placed.services,
      ...(!isMove && held.cluster.spec.sleep && { sleep: { ...held.cluster.spec.sleep, asleep: undefined } }),
      // The data then moves from the key of the backup to the present one, which a rotation may have been meant to retire.
      ...(!restoresMachines &&
        same?.spec.secretEncryption && { secretEncryption: same.spec.secretEncryption }),
    },
  };
  await rehearse(management, held, cluster, same);
  const consequences = consequencesOf(held, placed, restoresMachines);
  const clashes = await clashesOf(management, held);
  return { cluster, live, replacesAnother: live !== same, restoresMachines, placed, consequences, clashes };
}

function refuseInPlace(live: HostedCluster, { record }: Contents): void {
  if (departureOf(live))
    throw new Error(
      'it is moving or has moved to another management cluster, and must not run in both. Restore it there, or use: hypershift move cluster --rollback',
    );
  const writer = live.status?.state?.encryption?.writer;
  if (live.spec.etcd.unmanaged && writer && writer !== record.state?.encryption?.writer)
    throw new Error(
      'the data in its external etcd has been encrypted with another key since the backup, and a restore would lose that key',
    );
}

export function isAlike(a: Holder, b: Holder): boolean {
  return isDeepStrictEqual([a.data ?? {}, a.binaryData ?? {}], [b.data ?? {}, b.binaryData ?? {}]);
}

/** Other clusters may use a Secret or ConfigMap that is there already, so only the cluster's own are replaced. */
async function clashesOf(
  { client, signal }: Management,
  { cluster, referenced }: Contents,
): Promise<string[]> {
  const lines = [];
  for (const object of referenced) {
    const live = await client.get(holderKind(object), object.metadata, { signal });
    if (live && !isAlike(live, object) && !isMarkedFor(cluster.metadata, live))
      lines.push(
        `${object.kind} ${keyOf(object.metadata)} exists with other content, which the cluster will use.`,
      );
  }
  return lines;
}

async function refuseTaken(
  { client, signal }: Management,
  held: Contents,
  live: HostedCluster | undefined,
): Promise<void> {
  const name = controlPlaneNamespace(held.cluster.metadata);
  const namespace = await client.get(namespaces, { name }, { signal });
  if (namespace?.metadata.deletionTimestamp)
    throw new Error(`namespace ${name} is being deleted. Try again when it is gone`);
  if (namespace && !isOwnedBy(clusterOwner(live ?? held.cluster), namespace))
    throw new Error(`its control-plane namespace ${name} exists, and is not its own`);
  for (const { metadata, spec } of held.pools) {
    const pool = await client.get(nodePools, metadata, { signal });
    if (pool && pool.spec.clusterName !== spec.clusterName)
      throw new Error(
        `NodePool ${keyOf(metadata)} exists, and belongs to the cluster ${pool.spec.clusterName}`,
      );
    if (pool?.metadata.deletionTimestamp)
      throw new Error(`NodePool ${keyOf(metadata)} is being deleted. Try again when it is gone`);
  }
  for (const kind of machineryKinds(held.cluster).filter((each) =>
    held.machinery.some((object) => isKind(each, object)),
  ))
    if (!(await tolerating(404, client.list(kind, { namespace: name, signal }))))
      throw new Error(
        `the management cluster does not serve ${kind.kind} of ${kind.apiVersion}. See --cluster-api in: hypershift install --help`,
      );
}

async function rehearse(
  management: Management,
  held: Contents,
  cluster: HostedCluster,
  same: HostedCluster | undefined,
): Promise<void> {
  const { client, signal } = management;
  const dry = { dryRun: true, signal };
  // A dry run needs a namespace. A clash of names comes after validation, and means nothing.
  const create = <T extends KubeObject>(kind: Resource<T>, object: T): Promise<unknown> =>
    tolerating(
      409,
      client.create(kind, { ...object, metadata: { ...object.metadata, namespace: 'default' } }, dry),
    );
  await (same
    ? client.patch(hostedClusters, same.metadata, patchTo(same, cluster), dry)
    : create(hostedClusters, cluster));
  for (const pool of held.pools) {
    const live = same && (await client.get(nodePools, pool.metadata, { signal }));
    await (live ? client.patch(nodePools, pool.metadata, patchTo(live, pool), dry) : create(nodePools, pool));
  }
}

/** The spec of `wanted`. Of labels and annotations, it adds those that are missing. */
export function patchTo(live: HostedCluster | NodePool, wanted: HostedCluster | NodePool): object {
  const { uid, labels: marks, annotations: notes } = live.metadata;
  const own = wanted.metadata.annotations ?? {};
  const steering = [
    annotations.halt,
    annotations.move,
    annotations.restoresMachines,
    annotations.sleepRequest,
  ];
  return {
    metadata: {
      uid,
      labels: { ...wanted.metadata.labels, ...marks },
      annotations: {
        ...own,
        ...notes,
        ...Object.fromEntries(steering.map((key) => [key, own[key] ?? null])),
      },
    },
    spec: mergePatch(live.spec, wanted.spec),
  };
}
