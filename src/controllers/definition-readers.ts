// Lets each cluster's Cluster API manager read CRDs, for as long as the cluster has one.
import { isDeepStrictEqual } from 'node:util';
import { nameInShard } from '../api/shard.ts';
import { clusterApiManager } from '../control-plane/components/cluster-api.ts';
import { definitionReaders } from '../install/definition-readers.ts';
import { clusterRoleBindings, serviceAccounts } from '../kube/resources.ts';
import type { Context, Runnable } from './context.ts';
import { controllerOf } from './controller-of.ts';

/** The binding is not watched, so a change that someone else makes lasts this long. */
const recheckMs = 5 * 60_000;

export function definitionReadersController(context: Context): Runnable {
  const { caches, client, shard } = context;
  const binding = nameInShard(definitionReaders, shard);
  const controller = controllerOf(context, {
    name: 'crd-readers',
    workers: 1,
    restMs: 1000,
    async reconcile(name, { signal }) {
      const subjects = caches.controlPlanes
        .list()
        .flatMap(({ spec, metadata }) => (spec.clusterAPI && metadata.namespace) || [])
        .toSorted()
        .map((namespace) => ({ kind: serviceAccounts.kind, name: clusterApiManager.name, namespace }));
      const live = await client.get(clusterRoleBindings, { name }, { signal });
      if (!isDeepStrictEqual(live?.subjects ?? [], subjects))
        await client.patch(clusterRoleBindings, { name }, { subjects }, { signal });
      return { requeueAfterMs: subjects.length > 0 ? recheckMs : undefined };
    },
  });
  caches.controlPlanes.onChange(({ spec }, previous, deleted) => {
    if ((deleted ? undefined : spec.clusterAPI) !== previous?.spec.clusterAPI) controller.enqueue(binding);
  });
  controller.enqueue(binding);
  return controller;
}
