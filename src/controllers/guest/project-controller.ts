// The OpenShift API server gives each project a finalizer that guards nothing, and that only OpenShift's controller
// manager removes. We remove it at once, so that none is left behind if a later release has no such server.
import type { Controller } from '../../kube/controller.ts';
import { Informer } from '../../kube/informer.ts';
import { type Namespace, namespaces } from '../../kube/resources.ts';
import type { Context } from '../context.ts';
import { controllerOf } from '../controller-of.ts';
import { isHeld } from '../hold.ts';
import { controlPlaneIn } from '../lookup.ts';
import type { Guest } from './guests.ts';

const finalizer = 'openshift.io/origin';
const maxObjects = 50_000;

const isMarked = ({ spec }: Namespace): boolean => spec?.finalizers?.includes(finalizer) ?? false;

function trim(object: Namespace): Namespace {
  const {
    apiVersion,
    kind,
    metadata: { name, uid, resourceVersion },
  } = object;
  return {
    apiVersion,
    kind,
    metadata: { name, uid, resourceVersion },
    ...(isMarked(object) && { spec: { finalizers: [finalizer] } }),
  };
}

/** Its key is the control-plane namespace. */
export function projectController(context: Context): Controller {
  const { caches, guests, log } = context;
  // Each ends with its connection.
  const watches = new WeakMap<Guest, Informer<Namespace>>();

  function watch(guest: Guest, key: string): Informer<Namespace> {
    const options = { log: log.child({ guest: key }), signal: guest.signal, maxObjects, transform: trim };
    const informer = new Informer(guest.client, namespaces, options);
    informer.onChange((object) => isMarked(object) && controller.enqueue(key));
    watches.set(guest, informer);
    return informer;
  }

  const controller: Controller = controllerOf(context, {
    name: 'guest-projects',
    workers: 256,
    reconcile: async (key, { signal }) => {
      const [object, guest] = [controlPlaneIn(caches, key), guests.get(key)];
      if (!object || !guest || isHeld(context, object)) return undefined;
      const informer = watches.get(guest) ?? (object.spec.openShiftAPI ? watch(guest, key) : undefined);
      for (const each of informer?.list().filter(isMarked) ?? []) await release(guest, each, signal);
      return undefined;
    },
  });
  caches.controlPlanes.onChange(
    ({ metadata, spec }) => spec.openShiftAPI && controller.enqueue(metadata.namespace ?? ''),
  );
  guests.on('opened', (key) => controller.enqueue(key));
  return controller;
}

async function release({ client }: Guest, { metadata }: Namespace, signal: AbortSignal): Promise<void> {
  const live = await client.get(namespaces, metadata, { signal });
  if (!live || !isMarked(live)) return;
  const finalizers = live.spec?.finalizers?.filter((each) => each !== finalizer);
  await client.update(namespaces, { ...live, spec: { finalizers } }, { subresource: 'finalize', signal });
}
