import { isDeepStrictEqual } from 'node:util';
import { type AwsEndpointService, awsEndpointServices } from '../../../api/aws-endpoint-service.ts';
import { isDetached } from '../../../api/halt.ts';
import { controlPlaneNamespace } from '../../../api/names.ts';
import { madeBy } from '../../../api/shard.ts';
import { endpointRecordsName } from '../../../control-plane/published-objects.ts';
import { routerServices } from '../../../control-plane/publishing.ts';
import { Applier } from '../../../kube/applier.ts';
import { Informer } from '../../../kube/informer.ts';
import type { KubeObject } from '../../../kube/resources.ts';
import { privateLinkSecretName } from '../../../platforms/aws/operator-secrets.ts';
import type { Context, Runnable } from '../../context.ts';
import { controllerOf } from '../../controller-of.ts';
import { isHeld } from '../../hold.ts';
import { namespaceOfPool } from '../../lookup.ts';
import type { ClusterAccess } from '../cluster-access.ts';
import { operatorAccess } from '../operator-access.ts';
import { removeServices } from './endpoint-service.ts';
import { reconcile } from './reconcile.ts';

const removalCheckMs = 2000;

/** Connects each private cluster's VPC to its control plane. Its key is the control-plane namespace. */
export function privateLinkControllers(context: Context, access: ClusterAccess): Runnable[] {
  const { client, log } = context;
  const labelSelector = madeBy(context.shard);
  const links = new Informer(client, awsEndpointServices, { log, signal: context.signal, labelSelector });
  const linkApplier = new Applier(client, [links]);
  // A tenant may abandon what is in its own account, but the endpoint service would pin our load balancer.
  const departed = new Map<string, AwsEndpointService>();

  const controller = controllerOf(context, {
    name: 'aws-private-link',
    workers: 16,
    reconcile: async (namespace, current) => {
      await links.waitForSync(current.signal);
      const link = departed.get(namespace);
      const provider = link && (await operatorAccess(current, privateLinkSecretName));
      if (provider && (await removeServices(provider.aws, link)).length > 0)
        return { requeueAfterMs: removalCheckMs };
      if (link) departed.delete(namespace);
      return reconcile({ ...current, access, links, linkApplier }, namespace);
    },
  });
  links.onChange((link, previous, deleted) => {
    const { namespace = '' } = link.metadata;
    if (deleted && link.metadata.name === routerServices.private && !isDetached(link))
      departed.set(namespace, link);
    if (deleted || isChanged(link, previous)) controller.enqueue(namespace);
  });
  watchInputs(context, (namespace = '') => controller.enqueue(namespace));
  return [controller];
}

function isChanged({ metadata }: KubeObject, previous: KubeObject | undefined): boolean {
  return metadata.generation !== previous?.metadata.generation || metadata.uid !== previous?.metadata.uid;
}

/** Each reconciliation calls AWS, so a change of status alone, or of a pool's size, starts none. */
function watchInputs(context: Context, enqueue: (namespace: string | undefined) => void): void {
  const { caches } = context;
  const held = new Set<string | undefined>();
  caches.controlPlanes.onChange((object, previous, deleted) => {
    const { namespace } = object.metadata;
    // A pause that lapses changes only the status.
    const wasHeld = held.delete(namespace);
    if (!deleted && isHeld(context, object)) held.add(namespace);
    if (deleted || isChanged(object, previous) || wasHeld !== held.has(namespace)) enqueue(namespace);
  });
  caches.namespaces.onChange(({ metadata }, previous) => !previous && enqueue(metadata.name));
  caches.clusters.onChange(({ metadata }, previous) => {
    if (metadata.deletionTimestamp && !previous?.metadata.deletionTimestamp)
      enqueue(controlPlaneNamespace(metadata));
  });
  caches.pools.onChange((pool, previous, deleted) => {
    if (deleted || !isDeepStrictEqual(pool.spec.platform.aws?.subnet, previous?.spec.platform.aws?.subnet))
      enqueue(namespaceOfPool(pool));
  });
  caches.services.onChange(({ metadata }) => {
    if ([routerServices.private, endpointRecordsName].includes(metadata.name)) enqueue(metadata.namespace);
  });
  caches.secrets.onChange(({ metadata: { namespace, name } }) => {
    if (namespace !== context.namespace || name !== privateLinkSecretName) return;
    for (const { metadata } of caches.controlPlanes.list()) enqueue(metadata.namespace);
  });
}
