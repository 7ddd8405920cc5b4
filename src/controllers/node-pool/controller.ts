import { isTrue } from '../../api/conditions.ts';
import { haltOf } from '../../api/halt.ts';
import { hostedClusters } from '../../api/hosted-cluster.ts';
import { finalizer, labels } from '../../api/names.ts';
import { type NodePool, nodePools } from '../../api/node-pool.ts';
import { untilPauseEnds } from '../../api/pause.ts';
import { tokenLifetimeMs } from '../../api/pool-management.ts';
import { pullSecretName } from '../../control-plane/control-plane.ts';
import { checkedSuffix, signers } from '../../control-plane/keys.ts';
import type { Controller, Result } from '../../kube/controller.ts';
import { addFinalizer, removeFinalizer } from '../../kube/finalizers.ts';
import { keyOf, refOf } from '../../kube/keys.ts';
import type { KubeObject } from '../../kube/resources.ts';
import { providerOf } from '../../platforms/cluster-api/providers.ts';
import type { Context } from '../context.ts';
import { controllerOf } from '../controller-of.ts';
import { clusterKeyOf, clusterOfPool, poolKeyOf, poolsIn, poolsOf } from '../lookup.ts';
import { writeStatus, isUnanswered } from '../status.ts';
import { failureOf } from '../verdicts.ts';
import type { BackEnd, Scope } from './back-end.ts';
import { everyBackEnd } from './back-ends.ts';
import { PoolConfigs } from './config.ts';
import { keepMachines, publishRevision } from './converge.ts';
import { isRevocationComplete, prunePool } from './pruning.ts';
import { type Revision, revocationOf, awaitsRevocation } from './revision.ts';
import { poolReport } from './status.ts';
import { surveyOf } from './survey.ts';
import { dueAt } from './tokens.ts';

// The tokens of earlier revisions expire with no event to say so.
const idleCheckMs = 60 * 60 * 1000;

/** The Secrets that a payload or user data is made from. */
const forNodes = [
  pullSecretName,
  ...[signers.root, signers.kubeletClient, signers.ignition].flatMap((name) => [name, name + checkedSuffix]),
];

/** Gives each pool its tokens, config and user data, and the right Machines. */
export function nodePoolController(context: Context): Controller {
  const { caches } = context;
  const configs = new PoolConfigs();
  const controller = controllerOf(context, {
    name: 'node-pool',
    workers: 16,
    restMs: 100,
    reconcile: async (key, current) => {
      const pool = caches.pools.get(refOf(key));
      if (pool) return (await isOwnPool(current, pool)) ? reconcile(current, configs, pool) : undefined;
      // A pool is simply gone if someone removed its finalizer, and its machines must not outlive it.
      await removeAll(current, { poolKey: key, namespace: undefined }, everyBackEnd(current, key));
      return undefined;
    },
  });
  watch(context, (key, isChanged) => controller.enqueue(key, isChanged));
  return controller;
}

/** A pool is in its cluster's shard. One without a cluster is the first operator's to report on. */
async function isOwnPool({ caches, client, shard, signal }: Context, pool: NodePool): Promise<boolean> {
  if (clusterOfPool(caches, pool)) return true;
  const ref = { namespace: pool.metadata.namespace, name: pool.spec.clusterName };
  if (shard || caches.otherClusters.get(ref)) return false;
  // The caches may lag. Should the cluster turn out to be ours, its arrival there brings the pool back.
  return !ref.name || (await client.get(hostedClusters, ref, { signal })) === undefined;
}

function watch(context: Context, enqueueKey: (key: string, isChanged?: boolean) => void): void {
  const { caches, clusterApi, guests, releases, userObjects } = context;
  const enqueue = (pools: NodePool[]): void => pools.forEach(({ metadata }) => enqueueKey(keyOf(metadata)));
  const enqueueCluster = (key: string | undefined): void => enqueue(key ? poolsOf(caches, refOf(key)) : []);
  const enqueueOwner = (object: KubeObject): void => {
    const key = poolKeyOf(object);
    if (key) enqueueKey(key);
    else if (forNodes.includes(object.metadata.name) || object.metadata.labels?.[labels.release])
      enqueueCluster(clusterKeyOf(object));
  };
  caches.pools.onChange((pool) => enqueueKey(keyOf(pool.metadata), isUnanswered(pool)));
  for (const cache of [caches.clusters, caches.otherClusters])
    cache.onChange(({ metadata }) => enqueueCluster(keyOf(metadata)));
  caches.controlPlanes.onChange((object) => enqueueCluster(clusterKeyOf(object)));
  for (const cache of [caches.machines, caches.secrets, caches.configMaps, caches.nodeGroups])
    cache.onChange(enqueueOwner);
  caches.coreConfigs.onChange(({ metadata }) => enqueue(poolsIn(caches, metadata.namespace)));
  userObjects.on('change', ({ metadata: { namespace, name } }) =>
    enqueue(
      caches.pools.list(namespace).filter(({ spec }) => spec.config?.some((each) => each.name === name)),
    ),
  );
  clusterApi.on('change', (object) => {
    const key = poolKeyOf(object);
    if (key) enqueueKey(key);
    else enqueueCluster(clusterKeyOf(object));
  });
  clusterApi.on('sync', () =>
    caches.clusters
      .list()
      .filter(providerOf)
      .forEach(({ metadata }) => enqueueCluster(keyOf(metadata))),
  );
  releases.on('settled', enqueueCluster);
  guests.on('nodes', (namespace) => enqueue(poolsIn(caches, namespace)));
  guests.on('objects', (namespace) => enqueue(poolsIn(caches, namespace).filter(awaitsRevocation)));
}

async function reconcile(context: Context, configs: PoolConfigs, cached: NodePool): Promise<Result> {
  const { caches, client, signal } = context;
  const isLeaving = cached.metadata.deletionTimestamp !== undefined;
  const pool = isLeaving
    ? cached
    : caches.pools.observe(await addFinalizer(client, nodePools, cached, finalizer, { signal }));
  // Its status and Machines are being put back.
  if (!isLeaving && haltOf(clusterOfPool(caches, pool)) === 'Restoring') return undefined;
  const survey = await surveyOf(context, configs, pool);
  const scope = { poolKey: keyOf(pool.metadata), namespace: survey.namespace };
  if (isLeaving && (await removeAll(context, scope, [survey.backEnd]))) {
    await removeFinalizer(client, nodePools, pool, finalizer, { signal });
    return undefined;
  }

  let revision: Revision | undefined;
  let hasRevoked = false;
  const converge = async (): Promise<void> => {
    revision = await publishRevision(context, survey);
    hasRevoked =
      !survey.paused && awaitsRevocation(pool) && isRevocationComplete(context, pool, survey.namespace);
    await keepMachines(context, survey, revision);
  };
  const error = await failureOf(converge());

  // Just after the operator starts, the nodes of a healthy cluster are about to be known.
  if (survey.members || !isTrue(survey.object, 'Available')) {
    await writeStatus(context, caches.pools, pool, {
      ...poolReport({ ...survey, target: revision && survey.target }, error),
      tokensRevoked: hasRevoked ? revocationOf(pool) : pool.status?.tokensRevoked,
    });
  }
  if (error) throw error;
  const next = Math.min(
    survey.diagnosis.dueAt,
    revision ? dueAt(revision.tokens, tokenLifetimeMs(pool.spec)) : Infinity,
  );
  return {
    requeueAfterMs: untilPauseEnds(pool.spec, Math.min(Math.max(next - Date.now(), 100), idleCheckMs)),
  };
}

/** Returns whether nothing of the pool is left. */
async function removeAll(
  context: Context,
  { poolKey, namespace }: Scope,
  backEnds: BackEnd[],
): Promise<boolean> {
  const isGone = (await Promise.all(backEnds.map((each) => each.remove()))).every(Boolean);
  if (isGone) await prunePool(context, poolKey, namespace, () => true);
  return isGone;
}
