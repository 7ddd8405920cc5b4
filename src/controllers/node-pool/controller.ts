import { isTrue } from '../../api/conditions.ts';
import type { HostedControlPlane } from '../../api/hosted-control-plane.ts';
import { machines, type Machine } from '../../api/machine.ts';
import { controlPlaneNamespace, finalizer, labels, maxNameLength, randomName } from '../../api/names.ts';
import { nodePools, type NodePool } from '../../api/node-pool.ts';
import { pausedForMs, untilPauseEnds } from '../../api/pause.ts';
import { pullSecretName } from '../../control-plane/control-plane.ts';
import { Controller, keyOf, refOf } from '../../kube/controller.ts';
import { addFinalizer, removeFinalizer } from '../../kube/finalizers.ts';
import { isReady } from '../../kube/readiness.ts';
import { manifest, type KubeObject } from '../../kube/resources.ts';
import { findPlatform } from '../../platforms/platforms.ts';
import type { Release } from '../../release/releases.ts';
import type { Context } from '../context.ts';
import { clusterKeyOf, controlPlaneFor, poolsOf } from '../lookup.ts';
import { renderingInput } from '../rendering-input.ts';
import { hostnameOf } from '../machine/node-match.ts';
import { writeStatus } from '../status.ts';
import { failureOf } from '../verdicts.ts';
import { checkPool } from './checks.ts';
import { ensureRevision, ownedByPool, poolKeyOf, pruneRevisions } from './revision.ts';
import { isLive, planScaling, wantedReplicas } from './scaling.ts';
import { outdatedSettings, settingsAnnotation } from './settings.ts';
import { poolReport } from './status.ts';

const pauseCheckMs = 6 * 60 * 60 * 1000;

/** Gives each pool its user data and the right number of Machines. */
export function nodePoolController(context: Context): Controller {
  const { caches, guests, log } = context;
  const controller = new Controller({
    name: 'node-pool',
    log,
    workers: 16,
    reconcile: async (key, signal) => {
      const pool = caches.pools.get(refOf(key));
      // A pool is simply gone if someone removed its finalizer, and its machines must not outlive it.
      await (pool
        ? reconcile({ ...context, signal }, pool)
        : removeAll({ ...context, signal }, key, undefined));
      return pool && pausedForMs(pool.spec) > 0
        ? { requeueAfterMs: untilPauseEnds(pool.spec, pauseCheckMs) }
        : undefined;
    },
  });
  const enqueueCluster = (key: string | undefined): void => {
    for (const pool of key ? poolsOf(caches, refOf(key)) : []) controller.enqueue(keyOf(pool.metadata));
  };
  const enqueueOwner = (object: KubeObject): void => {
    const key = poolKeyOf(object);
    if (key) controller.enqueue(key);
    else if (object.metadata.name === pullSecretName || object.metadata.labels?.[labels.release])
      enqueueCluster(clusterKeyOf(object));
  };
  caches.pools.onChange(({ metadata }) => controller.enqueue(keyOf(metadata)));
  caches.clusters.onChange(({ metadata }) => enqueueCluster(keyOf(metadata)));
  caches.controlPlanes.onChange((object) => enqueueCluster(clusterKeyOf(object)));
  for (const cache of [caches.machines, caches.secrets, caches.configMaps]) cache.onChange(enqueueOwner);
  context.releases.on('settled', enqueueCluster);
  guests.on('nodes', (name) => {
    const namespace = caches.namespaces.get({ name });
    enqueueCluster(namespace && clusterKeyOf(namespace));
  });
  return controller;
}

async function reconcile(context: Context, cached: NodePool): Promise<void> {
  const { caches, client, guests, releases } = context;
  const key = keyOf(cached.metadata);
  const clusterRef = { namespace: cached.metadata.namespace, name: cached.spec.clusterName };
  const namespace = controlPlaneNamespace(clusterRef);
  const cluster = caches.clusters.get(clusterRef);
  const controlPlane = cluster && controlPlaneFor(caches, cluster);
  const lookup = releases.lookUpForPool(cached, controlPlane);
  const { release } = lookup;
  const checks = checkPool(cached, cluster, lookup);

  let pool = cached;
  let error: Error | undefined;
  if (pool.metadata.deletionTimestamp) {
    if (await removeAll(context, key, namespace)) return removeFinalizer(client, nodePools, pool, finalizer);
  } else {
    pool = caches.pools.observe(await addFinalizer(client, nodePools, pool, finalizer));
    const valid = checks.every(({ status }) => status === 'True');
    const paused = [pool, cluster].some((each) => each && pausedForMs(each.spec) > 0);
    if (valid && !paused && release && controlPlane && !cluster.metadata.deletionTimestamp)
      error = await failureOf(converge(context, pool, controlPlane, release));
  }

  const nodes = controlPlane && guests.withNodes(namespace)?.nodes.list();
  // Just after the operator starts, the nodes of a healthy cluster are about to be known.
  if (nodes || !isTrue(controlPlane, 'Available')) {
    const current = machinesOf(context, key, namespace);
    const settings = controlPlane && renderingInput(context, controlPlane);
    await writeStatus(
      context,
      caches.pools,
      pool,
      poolReport({
        pool,
        cluster,
        version: release?.version,
        checks,
        nodes,
        error,
        machines: current,
        outdatedSettings: settings ? outdatedSettings(settings, current) : [],
      }),
    );
  }
  if (error) throw error;
  return undefined;
}

async function converge(
  context: Context,
  pool: NodePool,
  object: HostedControlPlane,
  release: Release,
): Promise<void> {
  const { caches, client, events, guests, releases, signal } = context;
  const controlPlane = renderingInput(context, object);
  if (!controlPlane || !isTrue(object, 'DataIntact')) return;
  const key = keyOf(pool.metadata);
  await releases.pinForPool(pool, object, signal);
  const revision = await ensureRevision(context, pool, controlPlane, release);
  const current = machinesOf(context, key, controlPlane.namespace);
  await pruneRevisions(context, key, controlPlane.namespace, [
    revision.id,
    ...current.map(({ spec }) => spec.revision),
  ]);
  // Without the API server we cannot tell which machines are of use, and a new one could not join.
  const nodes = guests.withNodes(controlPlane.namespace)?.nodes;
  if (!nodes || !findPlatform(pool.spec.platform.type)?.hasMachines) return;

  const serves = (machine: Machine): boolean => isReady(nodes.get({ name: hostnameOf(machine) ?? '' }));
  const plan = planScaling(
    wantedReplicas(pool.spec, current.filter(isLive).length),
    current,
    revision.id,
    serves,
  );
  for (const machine of plan.remove) await deleteMachine(context, machine);
  for (let made = 0; made < plan.create; made++) {
    const { clusterName, arch, platform } = pool.spec;
    const machine = manifest(machines, {
      metadata: {
        name: randomName(pool.metadata.name, maxNameLength),
        labels: { [labels.platform]: platform.type },
        annotations: settingsAnnotation(controlPlane, revision.version),
        finalizers: [finalizer],
      },
      spec: {
        clusterName,
        nodePoolName: pool.metadata.name,
        revision: revision.id,
        version: revision.version,
        userDataSecret: { name: revision.userDataSecret },
        arch,
        platform,
      },
    });
    caches.machines.observe(
      await client.create(machines, ownedByPool(controlPlane, pool, machine), { signal }),
    );
    events.record(
      pool,
      'Normal',
      'MachineCreated',
      `Created Machine ${keyOf({ ...machine.metadata, namespace: controlPlane.namespace })}`,
    );
  }
}

function machinesOf({ caches }: Context, poolKey: string, namespace: string | undefined): Machine[] {
  return caches.machines.list(namespace).filter((machine) => poolKeyOf(machine) === poolKey);
}

async function deleteMachine({ caches, client, signal }: Context, { metadata }: Machine): Promise<void> {
  await client.delete(machines, metadata, { uid: metadata.uid, signal });
  // If the next pass still saw it as live, it could choose another machine in its place.
  const deleting = await client.get(machines, metadata, { signal });
  if (deleting) caches.machines.observe(deleting);
}

/** Returns whether nothing of the pool is left. */
async function removeAll(context: Context, poolKey: string, namespace: string | undefined): Promise<boolean> {
  const left = machinesOf(context, poolKey, namespace);
  for (const machine of left.filter(isLive)) await deleteMachine(context, machine);
  if (left.length === 0) await pruneRevisions(context, poolKey, namespace, []);
  return left.length === 0;
}
