import type { ControlPlaneState } from '../../api/control-plane-state.ts';
import type { HostedControlPlane } from '../../api/hosted-control-plane.ts';
import { isDetour } from '../../control-plane/activator.ts';
import { etcd } from '../../control-plane/components/etcd.ts';
import { memberCount } from '../../control-plane/etcd-members.ts';
import { dnsAnnotations } from '../../control-plane/published-objects.ts';
import type { Informer } from '../../kube/informer.ts';
import { type Deployment, services, type StatefulSet } from '../../kube/resources.ts';
import type { Context } from '../context.ts';
import { isMeantToStop } from './power.ts';

/**
 * Stops a control plane that is moving away. It scales what is there and renders nothing, so it works on an earlier
 * operator's too, and a rollback finds only drift to repair.
 */
export async function depart(
  context: Context,
  object: HostedControlPlane,
  state: ControlPlaneState,
): Promise<void> {
  const { applier, caches, client, signal } = context;
  const { namespace } = object.metadata;
  const scale = async <T extends Deployment | StatefulSet>(
    cache: Informer<T>,
    replicas: number,
  ): Promise<void> => {
    for (const { metadata, spec } of cache.list(namespace))
      if (spec?.replicas !== replicas)
        cache.observe(await client.patch(cache.resource, metadata, { spec: { replicas } }, { signal }));
  };
  await scale(caches.deployments, 0);
  await scale(
    caches.statefulSets,
    isMeantToStop(object, state, etcd.name) ? 0 : memberCount(object.spec, state),
  );
  await applier.prune([], { namespace, owns: isDetour }, signal);

  // external-dns gives a name to another cluster only once its owner has let go.
  const patch = { metadata: { annotations: { [dnsAnnotations.hostname]: null } } };
  for (const { metadata } of caches.services.list(namespace))
    if (metadata.annotations?.[dnsAnnotations.hostname])
      caches.services.observe(await client.patch(services, metadata, patch, { signal }));
}
