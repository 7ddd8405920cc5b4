import { labels, sharedRouterNamespace } from '../../api/names.ts';
import { router, routerIdentity, routerTable } from '../../control-plane/components/router.ts';
import type { Controller } from '../../kube/controller.ts';
import type { Pod } from '../../kube/resources.ts';
import { sendTable } from '../../router/admin.ts';
import { routerPorts } from '../../router/haproxy-config.ts';
import { parseTableFile, type Table } from '../../router/table.ts';
import type { Context } from '../context.ts';
import { controllerOf } from '../controller-of.ts';
import { secretsIn } from '../lookup.ts';
import { keepSharedRouter, onSharedRouterChange } from './shared.ts';

/** Keeps the shared router, and tells every running router of changes to its table. Its key is the router's namespace. */
export function routerController(context: Context): Controller {
  const { caches } = context;
  const controller = controllerOf(context, {
    name: 'router',
    // A router that does not answer holds a worker for seconds.
    workers: 64,
    restMs: 200,
    reconcile: async (namespace, current) => {
      const table =
        namespace === sharedRouterNamespace ? await keepSharedRouter(current) : ownTable(context, namespace);
      if (table.length > 0) await tellPods(current, namespace, table);
      return undefined;
    },
  });
  // A container that restarts reads the mounted table, which the kubelet may not have brought up to date.
  caches.pods.onChange((pod) => isRouter(pod) && controller.enqueue(pod.metadata.namespace ?? ''));
  caches.configMaps.onChange(
    ({ metadata }) => metadata.name === routerTable.name && controller.enqueue(metadata.namespace ?? ''),
  );
  onSharedRouterChange(caches, () => controller.enqueue(sharedRouterNamespace));
  controller.enqueue(sharedRouterNamespace);
  return controller;
}

function ownTable({ caches }: Context, namespace: string): Table {
  const { name, key } = routerTable;
  return parseTableFile(caches.configMaps.get({ namespace, name })?.data?.[key] ?? '');
}

function isRouter({ metadata }: Pod): boolean {
  return metadata.labels?.[labels.component] === router.name;
}

async function tellPods({ caches, pods, signal }: Context, namespace: string, table: Table): Promise<void> {
  const identity = routerIdentity(secretsIn(caches, namespace));
  const hosts = caches.pods
    .list(namespace)
    .filter(
      (pod) =>
        isRouter(pod) &&
        pod.status?.conditions?.some(({ type, status }) => type === 'Ready' && status === 'True'),
    )
    .flatMap(({ status }) => status?.podIP ?? []);
  const results = await Promise.allSettled(
    hosts.map((host) =>
      sendTable(
        { host, port: routerPorts.admin, dialler: pods, identity, path: routerTable.path },
        table,
        signal,
      ),
    ),
  );
  const failure = results.find((result) => result.status === 'rejected');
  if (failure) throw failure.reason;
}
