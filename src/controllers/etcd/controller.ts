import { isDeepStrictEqual } from 'node:util';
import { findCondition } from '../../api/conditions.ts';
import type { HostedControlPlane } from '../../api/hosted-control-plane.ts';
import { labels } from '../../api/names.ts';
import { etcd } from '../../control-plane/components/etcd.ts';
import type { Controller } from '../../kube/controller.ts';
import type { KubeObject } from '../../kube/resources.ts';
import type { Context } from '../context.ts';
import { controllerOf } from '../controller-of.ts';
import { controlPlaneIn } from '../lookup.ts';
import { checkExternal } from './external.ts';
import { tendManaged } from './managed.ts';
import { maintenanceMs } from './steps.ts';

/** Talks to each control plane's etcd. Its key is the control-plane namespace. */
export function etcdController(context: Context): Controller {
  const { caches } = context;
  const defragmenting = new Map<string, number>();
  const controller = controllerOf(context, {
    name: 'etcd',
    // An etcd that does not answer holds a worker for seconds, and must delay no other.
    workers: 256,
    timeoutMs: maintenanceMs + 60_000,
    reconcile: async (namespace, current) => {
      const object = controlPlaneIn(caches, namespace);
      if (!object) return void defragmenting.delete(namespace);
      return object.spec.etcd.managementType === 'Managed'
        ? tendManaged(current, object, defragmenting)
        : checkExternal(current, object);
    },
  });
  const enqueue = ({ metadata }: KubeObject): void => controller.enqueue(metadata.namespace ?? metadata.name);
  for (const cache of [caches.namespaces, caches.claims]) cache.onChange(enqueue);
  for (const cache of [caches.statefulSets, caches.pods]) {
    cache.onChange((object) => object.metadata.labels?.[labels.component] === etcd.name && enqueue(object));
  }
  caches.controlPlanes.onChange((object, previous) => {
    if (!previous || !isDeepStrictEqual(relevant(object), relevant(previous))) enqueue(object);
  });
  return controller;
}

function relevant(object: HostedControlPlane): unknown {
  const switches = ['DataIntact', 'ReconciliationActive'].map((type) => findCondition(object, type)?.status);
  return [object.metadata.generation, object.status?.state?.volumes, switches];
}
