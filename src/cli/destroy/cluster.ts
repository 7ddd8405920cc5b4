import { findCondition } from '../../api/conditions.ts';
import { sharesCloud } from '../../api/halt.ts';
import { type HostedCluster, hostedClusters } from '../../api/hosted-cluster.ts';
import { deploymentAnnotation } from '../../api/hypershift-deployment.ts';
import { group } from '../../api/names.ts';
import { nodePools } from '../../api/node-pool.ts';
import { messageOf, tolerating } from '../../kube/errors.ts';
import { addFinalizer, removeFinalizer } from '../../kube/finalizers.ts';
import { keyOf } from '../../kube/keys.ts';
import { configMaps, type ObjectRef, type Resource, secrets } from '../../kube/resources.ts';
import { clusterFlags, type Duration } from '../flags.ts';
import { type Management, withManagement } from '../management-cluster.ts';
import { isMarkedFor, markSelector } from '../marks.ts';
import { print, warn } from '../terminal.ts';
import { waitFor } from '../waiter.ts';
import type { DestroyFlags, Teardown } from './options.ts';

/** Keeps the HostedCluster, which says what to remove from the cloud, until that is done. */
const cloudFinalizer = `${group}/destroy-cluster-command`;

export async function destroyCluster(platform: string | undefined, flags: DestroyFlags): Promise<void> {
  const ref = { name: flags.name, namespace: flags.namespace };
  await withManagement(flags, async (management) => {
    const { client, signal } = management;
    const cluster = await client.get(hostedClusters, ref, { signal });
    if (cluster) {
      refuseOtherPlatform(cluster, platform);
      refuseDeployed(cluster);
    }
    if (cluster?.spec.platform.aws && sharesCloud(cluster)) spareCloud(flags);
    const teardown =
      (cluster?.spec.platform.aws && !sharesCloud(cluster)) || (!cluster && flags.infraId)
        ? await (await import('../aws/teardown.ts')).awsTeardown(management, flags, cluster)
        : undefined;
    if (cluster)
      await deleteCluster(management, cluster, teardown, flags.timeout ?? flags.clusterGracePeriod);
    else await teardown?.removeResources?.();
    // If a new cluster has taken the name in the meantime, the marked objects are its own.
    if (!(await client.get(hostedClusters, ref, { signal }))) {
      await removeLeftovers(management, nodePools, ref);
      await removeLeftovers(management, secrets, ref);
      // Most clusters have none, so someone without the right to list them must still be able to destroy one.
      await tolerating(403, removeLeftovers(management, configMaps, ref));
    }
    print(
      cluster ? `Destroyed the hosted cluster ${keyOf(ref)}.` : `There is no hosted cluster ${keyOf(ref)}.`,
    );
  });
}

function spareCloud({ infraId }: DestroyFlags): void {
  const fact = 'its cloud resources stay, since another management cluster may be using them';
  // With that flag, a second run would find no HostedCluster to tell it so.
  if (infraId) throw new Error(`leave out --infra-id: ${fact}. Nothing was changed`);
  warn(fact);
}

async function deleteCluster(
  management: Management,
  cluster: HostedCluster,
  teardown: Teardown | undefined,
  timeout: Duration,
): Promise<void> {
  const { client, signal } = management;
  const { metadata } = cluster;
  if (teardown) {
    const patch = { metadata: { uid: metadata.uid, annotations: teardown.annotations } };
    const annotated = await client.patch(hostedClusters, metadata, patch, { signal });
    // The API server refuses a new finalizer once the deletion has begun.
    if (teardown.removeResources && !annotated.metadata.deletionTimestamp)
      await addFinalizer(client, hostedClusters, annotated, cloudFinalizer, { signal });
  }
  await client.delete(hostedClusters, metadata, { uid: metadata.uid, signal });
  await waitUntilGone(management, cluster, timeout);
  if (!teardown) return;

  await teardown.removeResources?.().catch((error: unknown) => {
    const advice = `Run this command again, with --infra-id ${cluster.spec.infraID}, to remove the rest.`;
    throw new Error(`${messageOf(error)}\n${advice}`, { cause: error });
  });
  const held = await client.get(hostedClusters, metadata, { signal });
  if (held && held.metadata.uid === metadata.uid)
    await removeFinalizer(client, hostedClusters, held, cloudFinalizer, { signal });
}

function refuseOtherPlatform({ metadata, spec }: HostedCluster, platform: string | undefined): void {
  const actual = spec.platform.type.toLowerCase();
  if (platform === undefined || platform.toLowerCase() === actual) return;
  throw new Error(
    `cannot destroy ${keyOf(metadata)}: its platform is ${actual}, not ${platform}. Nothing was changed.\n` +
      `If it is the one you mean: hypershift destroy cluster ${clusterFlags(metadata)}`,
  );
}

// The deployment would make it again, empty. It may be on another management cluster, so it is not looked for.
function refuseDeployed({ metadata }: HostedCluster): void {
  const deployment = metadata.annotations?.[deploymentAnnotation];
  if (!deployment) return;
  throw new Error(
    `cannot destroy ${keyOf(metadata)}: it belongs to the HypershiftDeployment ${deployment}. Nothing was changed.\n` +
      'Delete that instead. If it is gone and has orphaned the cluster, first run: ' +
      `kubectl -n ${metadata.namespace} annotate hostedcluster ${metadata.name} ${deploymentAnnotation}-`,
  );
}

function waitUntilGone(
  management: Management,
  { metadata }: HostedCluster,
  timeout: Duration,
): Promise<void> {
  const name = `cluster ${metadata.name}`;
  return waitFor(management, {
    goal: `${keyOf(metadata)} to be deleted`,
    timeout,
    advice: 'The deletion carries on. Run this command again to keep waiting.',
    watch(watches) {
      const latest = watches.one(hostedClusters, metadata);
      return () => {
        const live = latest();
        const isOursAlone = live?.metadata.finalizers?.every((each) => each === cloudFinalizer);
        if (!live || live.metadata.uid !== metadata.uid || isOursAlone)
          return [{ name, done: true, message: 'deleted' }];
        const held = `held by ${live.metadata.finalizers?.join(', ') ?? 'the API server'}`;
        return [
          { name, done: false, message: findCondition(live, 'HostedClusterDestroyed')?.message || held },
        ];
      };
    },
  });
}

/** An interrupted create leaves objects but no cluster, so no operator will ever delete them. */
async function removeLeftovers(
  { client, signal }: Management,
  resource: Resource,
  cluster: ObjectRef,
): Promise<void> {
  const scope = { namespace: cluster.namespace, labelSelector: markSelector, signal };
  const marked = (await tolerating(404, client.list(resource, scope))) ?? [];
  for (const { metadata } of marked.filter((object) => isMarkedFor(cluster, object))) {
    const deleted = await client.delete(resource, metadata, { uid: metadata.uid, signal });
    if (deleted) print(`Removed the left-over ${resource.kind} ${keyOf(metadata)}.`);
  }
}
