import { isPaused, keepsOffCloud } from '../../../api/halt.ts';
import type { HostedCluster } from '../../../api/hosted-cluster.ts';
import { untilPauseEnds } from '../../../api/pause.ts';
import { keyFingerprint, serviceAccountFields, serviceAccountKey } from '../../../control-plane/keys.ts';
import { contentHash } from '../../../kube/content-hash.ts';
import type { Controller, Result } from '../../../kube/controller.ts';
import { keyOf, refOf } from '../../../kube/keys.ts';
import type { KubeObject } from '../../../kube/resources.ts';
import { secretValue } from '../../../kube/secret-data.ts';
import { backoffMs } from '../../../kube/waiting.ts';
import type { Context } from '../../context.ts';
import { controllerOf } from '../../controller-of.ts';
import { clusterKeyOf, controlPlaneFor, secretsIn } from '../../lookup.ts';
import type { ClusterAccess } from '../cluster-access.ts';
import { provision } from './provision.ts';
import { tearDown } from './teardown.ts';

// AWS has no watch, so this is how soon drift is repaired.
const driftCheckMs = 10 * 60_000;

/** The last look at AWS. Events that change nothing it depends on cause no other before it is due. */
interface Look {
  inputs: string;
  failures: number;
  dueAt: number;
}

/** Makes and removes what a cluster as a whole has in AWS. One key does both, so neither overtakes the other. */
export function awsClusterController(context: Context, access: ClusterAccess): Controller {
  const { caches, userObjects } = context;
  const looks = new Map<string, Look>();
  const controller = controllerOf(context, {
    name: 'aws-cluster',
    // They mostly wait, and a cluster whose endpoint is silent holds one.
    workers: 256,
    timeoutMs: 300_000,
    restMs: 200,
    reconcile: async (key, current) => {
      const cluster = caches.clusters.get(refOf(key));
      if (cluster?.spec.platform.aws && !cluster.metadata.deletionTimestamp)
        return reconcile(current, access, cluster, looks);
      looks.delete(key);
      if (!cluster?.spec.platform.aws || keepsOffCloud(cluster)) return undefined;
      return tearDown(current, access, cluster);
    },
  });
  const enqueueOwner = (object: KubeObject): void => {
    const key = clusterKeyOf(object);
    if (key && caches.clusters.get(refOf(key))?.spec.platform.aws) controller.enqueue(key);
  };
  caches.clusters.onChange((cluster, before, deleted) => {
    if (cluster.spec.platform.aws && (deleted || !before || requestOf(cluster) !== requestOf(before)))
      controller.enqueue(keyOf(cluster.metadata));
  });
  caches.controlPlanes.onChange(enqueueOwner);
  caches.namespaces.onChange(enqueueOwner);
  caches.secrets.onChange((each) => each.metadata.name.startsWith(serviceAccountKey) && enqueueOwner(each));
  // The credentials that a deletion waits for.
  userObjects.on('change', ({ metadata: { namespace } }) => {
    for (const { metadata, spec } of caches.clusters.list(namespace))
      if (metadata.deletionTimestamp && spec.platform.aws) controller.enqueue(keyOf(metadata));
  });
  return controller;
}

function requestOf({ metadata }: HostedCluster): string {
  return contentHash([metadata.generation, metadata.deletionTimestamp, metadata.annotations]);
}

async function reconcile(
  context: Context,
  access: ClusterAccess,
  cluster: HostedCluster,
  looks: Map<string, Look>,
): Promise<Result> {
  const controlPlane = controlPlaneFor(context.caches, cluster);
  if (!controlPlane) return undefined;
  if (isPaused(cluster)) return { requeueAfterMs: untilPauseEnds(cluster.spec, driftCheckMs) };
  const { namespace = '', uid, generation } = controlPlane.metadata;
  const keys = secretsIn(context.caches, namespace)(serviceAccountKey);
  if (!keys) return undefined;

  const key = keyOf(cluster.metadata);
  const trusted = secretValue(keys, serviceAccountFields.bundle);
  const inputs = contentHash([uid, generation, keyFingerprint(serviceAccountKey, keys), trusted]);
  let look = looks.get(key);
  if (look?.inputs !== inputs || look.dueAt <= Date.now()) {
    const isSettled = await provision(context, { access, cluster, controlPlane });
    const failures = isSettled ? 0 : (look?.inputs === inputs ? look.failures : 0) + 1;
    look = {
      inputs,
      failures,
      dueAt: Date.now() + (isSettled ? driftCheckMs : backoffMs(failures, 500, 30_000)),
    };
    looks.set(key, look);
  }
  return { requeueAfterMs: look.dueAt - Date.now() };
}
