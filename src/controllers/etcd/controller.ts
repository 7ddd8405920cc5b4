import { Controller } from '../../kube/controller.ts';
import type { Context } from '../context.ts';
import { controlPlaneIn } from '../lookup.ts';
import { checkExternal } from './external.ts';

/** Talks to each control plane's etcd. Its key is the control-plane namespace. */
export function etcdController(context: Context): Controller {
  const { caches, log } = context;
  const controller = new Controller({
    name: 'etcd',
    log,
    // An etcd that does not answer holds a worker for seconds, and must delay no other.
    workers: 256,
    reconcile: async (namespace, signal) => {
      const object = controlPlaneIn(caches, namespace);
      if (object?.spec.etcd.managementType !== 'Unmanaged') return undefined;
      return checkExternal({ ...context, signal }, object);
    },
  });
  caches.namespaces.onChange(({ metadata }) => controller.enqueue(metadata.name));
  caches.controlPlanes.onChange(({ metadata }, previous) => {
    if (metadata.generation !== previous?.metadata.generation) controller.enqueue(metadata.namespace ?? '');
  });
  return controller;
}
