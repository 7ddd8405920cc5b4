import { isDeepStrictEqual } from 'node:util';
import type { HostedControlPlane } from '../../api/hosted-control-plane.ts';
import { labels } from '../../api/names.ts';
import { inShard } from '../../api/shard.ts';
import { isStopped } from '../../api/sleep.ts';
import {
  activatorName,
  activatorObjects,
  activatorSecret,
  isDetour,
  sleeperNames,
} from '../../control-plane/activator.ts';
import { certificates } from '../../control-plane/certificates.ts';
import { publicationOf } from '../../control-plane/control-plane.ts';
import { keyPairIn, linkSecret } from '../../control-plane/link-secret.ts';
import { endpointsOf } from '../../control-plane/publishing.ts';
import type { Controller } from '../../kube/controller.ts';
import { isRunning } from '../../kube/readiness.ts';
import type { KubeObject } from '../../kube/resources.ts';
import { locationsOf } from '../../release/image-rewriting.ts';
import type { Sleeper } from '../../sleep/activator-protocol.ts';
import type { Caches } from '../caches.ts';
import type { Context } from '../context.ts';
import { controllerOf } from '../controller-of.ts';
import { apiServerPod } from '../guest/api-service.ts';
import { controlPlaneIn, podsIn, secretsIn } from '../lookup.ts';
import { managementOf } from '../rendering-input.ts';

const reconnectMs = 500;

/** Runs the activator while any cluster may sleep, and tells it of those that do. It has one key. */
export function activatorController(context: Context): Controller {
  const { activator, caches } = context;
  const controller = controllerOf(context, {
    name: 'activator',
    workers: 1,
    restMs: 10,
    reconcile: (_, current) => reconcile(current),
  });
  const enqueue = (): void => controller.enqueue(activatorName);
  const relevant = (object: HostedControlPlane | undefined): unknown =>
    object?.status?.sleep && [object.metadata.generation, object.status.state];
  caches.controlPlanes.onChange((object, previous, deleted) => {
    if (deleted || !isDeepStrictEqual(relevant(object), relevant(previous))) enqueue();
  });
  caches.entrances.onChange((slice) => isDetour(slice) && enqueue());
  for (const cache of [caches.pods, caches.secrets, caches.deployments, caches.networkPolicies]) {
    cache.onLaterChange(({ metadata: { namespace = '' } }) => {
      if (namespace === context.namespace || isSleeper(caches, namespace)) enqueue();
    });
  }
  activator.on('lost', () => setTimeout(enqueue, reconnectMs).unref());
  enqueue();
  return controller;
}

function isSleeper(caches: Caches, namespace: string): boolean {
  return (
    controlPlaneIn(caches, namespace)?.status?.state?.run !== undefined ||
    caches.entrances.list(namespace).some(isDetour)
  );
}

async function reconcile(context: Context): Promise<undefined> {
  const { activator, applier, caches, namespace, ownImage, registryOverrides = [], signal } = context;
  const members = caches.controlPlanes.list().filter(({ status }) => status?.sleep ?? status?.state?.run);
  const sleepers = members.filter(({ metadata }) => isSleeper(caches, metadata.namespace ?? ''));
  const detoured = caches.entrances.list().filter(isDetour);
  activator.keepPorts(new Set([...sleepers, ...detoured].map(({ metadata }) => metadata.namespace ?? '')));

  const identity = members.length > 0 && (await linkSecret(activatorSecret, secretsIn(caches, namespace)));
  const hosts = podsIn(caches, namespace, activatorName).flatMap(({ status }) =>
    // One that is stopping still holds connections.
    identity && status?.containerStatuses?.[0]?.started ? (status.podIP ?? []) : [],
  );
  activator.send(
    hosts,
    keyPairIn(identity || undefined),
    sleepers.flatMap((each) => sleeperOf(context, each) ?? []),
  );

  const [image] = locationsOf(ownImage, { registryOverrides });
  const objects = identity ? activatorObjects(image, identity, managementOf(context)) : [];
  for (const object of objects) await applier.apply(inShard(context.shard, object), signal);
  const owns = ({ metadata }: KubeObject): boolean => metadata.labels?.[labels.component] === activatorName;
  await applier.prune(objects, { namespace, owns }, signal);
}

function sleeperOf({ activator, caches }: Context, object: HostedControlPlane): Sleeper | undefined {
  const {
    metadata: { namespace = '' },
    spec,
    status: { state = {} } = {},
  } = object;
  const endpoints = endpointsOf(publicationOf(object));
  if (!endpoints) return undefined;
  const { ignored, ofNodes } = sleeperNames({ endpoints, namespace, spec, state });
  const serving = keyPairIn(secretsIn(caches, namespace)(certificates.apiServer.secret));
  return {
    id: namespace,
    port: activator.portOf(namespace),
    ignored,
    screen: state.run?.keepsNodes && serving.key ? { names: ofNodes, ...serving } : undefined,
    target: isStopped(state) ? undefined : apiServerPod(caches, object),
    starting: isStopped(state) ? undefined : apiServerPod(caches, object, isRunning),
  };
}
