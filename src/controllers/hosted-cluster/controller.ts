import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { restoreRecord } from '../../api/backup.ts';
import { findCondition, isTrue } from '../../api/conditions.ts';
import type { Inheritance } from '../../api/control-plane-status.ts';
import { haltOf } from '../../api/halt.ts';
import { type HostedCluster, hostedClusters } from '../../api/hosted-cluster.ts';
import type { HostedControlPlane } from '../../api/hosted-control-plane.ts';
import {
  adminKubeconfigName,
  controlPlaneNamespace,
  customKubeconfigName,
  finalizer,
  kubeadminPasswordName,
  maxInfraIDLength,
  randomName,
  sharedRouterNamespace,
} from '../../api/names.ts';
import { untilPauseEnds } from '../../api/pause.ts';
import { asleepCondition } from '../../api/sleep.ts';
import { untilValidityChanges } from '../../control-plane/named-certificates.ts';
import type { Controller, Result } from '../../kube/controller.ts';
import { addFinalizer } from '../../kube/finalizers.ts';
import { keyOf, refOf } from '../../kube/keys.ts';
import { isFinished } from '../../kube/readiness.ts';
import { perObject } from '../../kube/per-object.ts';
import type { KubeObject } from '../../kube/resources.ts';
import { referencesOf } from '../../platforms/references.ts';
import type { Context } from '../context.ts';
import { controllerOf } from '../controller-of.ts';
import { clusterKeyOf, controlPlaneFor } from '../lookup.ts';
import { differsOnlyInStatus, isUnanswered, writeStatus } from '../status.ts';
import { textsOf, type UserNamespace } from '../user-objects.ts';
import { failureOf } from '../verdicts.ts';
import { checkCluster } from './checks.ts';
import { finalizeCluster } from './deletion.ts';
import { ensureFirstKey } from './first-key.ts';
import { handDown } from './hand-down.ts';
import { publishCustomKubeconfig, publishKubeadminPassword, publishKubeconfig } from './kubeconfig.ts';
import { clearForRestore } from './restore.ts';
import { clusterReport } from './status.ts';
import { surroundingsOf } from './surroundings.ts';

// A namespace without our label is in no cache, so nothing tells us when it goes.
const namespaceCheckMs = 10_000;
// Nothing tells this controller of the pods and claims that a restore waits for.
const clearingCheckMs = 250;
// The certificates of a control plane that is held run out with no event to say so.
const expiryCheckMs = 6 * 60 * 60 * 1000;

/** Of the Secrets and ConfigMaps in its own namespace. */
const namesUsedBy = perObject((cluster: HostedCluster): string[] => [
  ...[cluster.spec.pullSecret, ...referencesOf(cluster)].flatMap(({ name }) => name ?? []),
  ...[adminKubeconfigName, customKubeconfigName, kubeadminPasswordName].map((nameOf) =>
    nameOf(cluster.metadata.name),
  ),
]);

/** What must reach the HostedCluster at once. Its copy of the record is what a lost control plane is made again from. */
function vitalsOf(object: HostedControlPlane | undefined): unknown {
  return [isTrue(object, 'Available'), object?.status?.state];
}

/** Checks each HostedCluster, hands its spec to a control plane in a namespace of its own, and reports back. */
export function hostedClusterController(context: Context): Controller {
  const { caches, userObjects } = context;
  const controller = controllerOf(context, {
    name: 'hosted-cluster',
    workers: 16,
    reconcile: async (key, current) => {
      const { namespace = '', name } = refOf(key);
      const cluster = caches.clusters.get({ namespace, name });
      if (!cluster) {
        if (caches.clusters.list(namespace).length === 0) userObjects.release(namespace);
        return undefined;
      }
      if (!cluster.metadata.deletionTimestamp)
        return reconcile(current, cluster, await userObjects.in(namespace, current.signal));
      await finalizeCluster(current, cluster);
      return { requeueAfterMs: namespaceCheckMs };
    },
  });
  userObjects.on('change', ({ metadata: { namespace, name } }) => {
    for (const cluster of caches.clusters.list(namespace))
      if (namesUsedBy(cluster).includes(name)) controller.enqueue(keyOf(cluster.metadata));
  });
  caches.clusters.onChange((cluster, previous, deleted) => {
    const key = keyOf(cluster.metadata);
    // Otherwise each report of ours would bring on the next.
    if (previous && !deleted && differsOnlyInStatus(cluster, previous)) return controller.enqueueSoon(key);
    const isChanged = isUnanswered(cluster);
    if (previous || isChanged) context.rush.begin();
    controller.enqueue(key, isChanged);
  });
  caches.pools.onChange(({ metadata, spec }) =>
    controller.enqueue(keyOf({ namespace: metadata.namespace, name: spec.clusterName })),
  );
  // A new control plane makes some sixty objects, and a dozen reports that each would be copied up.
  const enqueueOwner = (object: KubeObject, isUrgent: boolean): void => {
    const key = clusterKeyOf(object);
    if (key && isUrgent) controller.enqueue(key);
    else if (key) controller.enqueueSoon(key);
  };
  for (const cache of [caches.namespaces, caches.secrets, caches.configMaps, caches.services])
    cache.onLaterChange((object, previous) => enqueueOwner(object, previous !== undefined));
  caches.controlPlanes.onChange((object, previous, deleted) =>
    enqueueOwner(object, deleted || !isDeepStrictEqual(vitalsOf(object), vitalsOf(previous))),
  );
  caches.pods.onChange((pod, _, deleted) => (deleted || isFinished(pod)) && enqueueOwner(pod, true));
  const enqueueAll = (): void => {
    for (const { metadata } of caches.clusters.list()) controller.enqueueRoutine(keyOf(metadata));
  };
  caches.priorityClasses.onChange(enqueueAll);
  caches.services.onChange(({ metadata }) => metadata.namespace === sharedRouterNamespace && enqueueAll());
  context.releases.on('settled', (key) => controller.enqueue(key));
  return controller;
}

async function reconcile(
  context: Context,
  cached: HostedCluster,
  userObjects: UserNamespace,
): Promise<Result> {
  const { caches, events } = context;
  const cluster = await adopt(context, cached);
  await ensureFirstKey(context, cluster, userObjects);
  const surroundings = await surroundingsOf(context, cluster, userObjects);
  const checks = checkCluster(surroundings);

  let hasKubeconfig = cluster.status?.kubeconfig !== undefined;
  let hasCustomKubeconfig = cluster.status?.customKubeconfig !== undefined;
  let hasKubeadmin = cluster.status?.kubeadminPassword !== undefined;
  const isRestoring = haltOf(cluster) === 'Restoring';
  let restored: Inheritance | undefined;
  const converge = async (): Promise<void> => {
    if (isRestoring) restored = await clearForRestore(context, cluster);
    hasKubeconfig = await publishKubeconfig(context, surroundings);
    hasCustomKubeconfig = await publishCustomKubeconfig(context, surroundings);
    hasKubeadmin = await publishKubeadminPassword(context, surroundings);
    await handDown(
      context,
      surroundings,
      checks.every(({ status }) => status === 'True'),
    );
  };
  const error = await failureOf(converge());

  const report = clusterReport({
    cluster,
    checks,
    namespace: surroundings.namespace,
    release: surroundings.wanted,
    hasKubeconfig,
    hasCustomKubeconfig,
    hasKubeadmin,
    leftOut: surroundings.inputs.leftOut,
    error,
    controlPlane: controlPlaneFor(caches, cluster),
    revision: context.revision,
    restored,
  });
  const available = findCondition(await writeStatus(context, caches.clusters, cluster, report), 'Available');
  if (available && available.status !== (findCondition(cluster, 'Available')?.status ?? 'False')) {
    if (available.status === 'True') events.record(cluster, 'Normal', 'Available', available.message);
    else if (available.reason !== asleepCondition)
      events.record(cluster, 'Warning', 'Unavailable', available.message);
  }
  if (error) throw error;
  const record = { namespace: controlPlaneNamespace(cluster.metadata), name: restoreRecord.name };
  if (isRestoring && !restored && caches.configMaps.get(record)) return { requeueAfterMs: clearingCheckMs };
  const conflict =
    checks.some(({ reason }) => reason === 'Conflict') ||
    surroundings.conflicts.length + surroundings.unstartable.length > 0;
  const untilExpiry = untilValidityChanges(cluster.spec, (name) => {
    const secret = userObjects.secrets.get({ namespace: cluster.metadata.namespace, name });
    return secret ? textsOf(secret) : {};
  });
  return {
    requeueAfterMs: untilPauseEnds(
      cluster.spec,
      Math.min(conflict ? namespaceCheckMs : expiryCheckMs, untilExpiry),
    ),
  };
}

/** Adds our finalizer and fills in the two IDs, which is the only change that we ever make to a spec. */
async function adopt({ caches, client, signal }: Context, cluster: HostedCluster): Promise<HostedCluster> {
  const { metadata, spec } = cluster;
  if (spec.clusterID && spec.infraID)
    return caches.clusters.observe(
      await addFinalizer(client, hostedClusters, cluster, finalizer, { signal }),
    );
  const finalizers = [...new Set([...(metadata.finalizers ?? []), finalizer])];
  const patch = {
    metadata: { resourceVersion: metadata.resourceVersion, finalizers },
    spec: {
      clusterID: spec.clusterID || randomUUID(),
      infraID: spec.infraID || randomName(metadata.name, maxInfraIDLength),
    },
  };
  return caches.clusters.observe(await client.patch(hostedClusters, metadata, patch, { signal }));
}
