import type { EndpointSlice } from 'kubernetes-types/discovery/v1.d.ts';
import type { ControlPlaneState } from '../../api/control-plane-state.ts';
import type { HostedControlPlane } from '../../api/hosted-control-plane.ts';
import { isStopped } from '../../api/sleep.ts';
import { activatorName, detourSlices, entrancesOf, isDetour } from '../../control-plane/activator.ts';
import { certificates } from '../../control-plane/certificates.ts';
import { componentsOf } from '../../control-plane/components.ts';
import { etcd } from '../../control-plane/components/etcd.ts';
import { kubeApiserver } from '../../control-plane/components/kube-apiserver.ts';
import { kubeControllerManager } from '../../control-plane/components/kube-controller-manager.ts';
import { kubeScheduler } from '../../control-plane/components/kube-scheduler.ts';
import { router } from '../../control-plane/components/router.ts';
import type { ControlPlane } from '../../control-plane/control-plane.ts';
import { readCertificate } from '../../control-plane/credentials.ts';
import { ownedBy } from '../../control-plane/ownership.ts';
import { endpointURL, publishedServices } from '../../control-plane/publishing.ts';
import { systemNamespace } from '../../guest/node-daemon.ts';
import { Client } from '../../kube/client.ts';
import { hasReadyPod, isServing, isRunning } from '../../kube/readiness.ts';
import { leases, type Stored } from '../../kube/resources.ts';
import { serviceNameLabel } from '../../kube/well-known-labels.ts';
import type { Caches } from '../caches.ts';
import type { Context } from '../context.ts';
import { apiServerPod } from '../guest/api-service.ts';
import { guestRequestLimits } from '../guest/guests.ts';
import { podsIn, secretsIn, workloadIn } from '../lookup.ts';

// The order in which a control plane's pods stop for sleep, and start after it. At no moment is a client refused:
// each Service leads to the activator before its own pods go, and until they are back.

/** These serve the others, or the clients, to the last. */
const lastToStop = [router.name, kubeApiserver.name, etcd.name];
const leaseHolders = [kubeControllerManager.name, kubeScheduler.name];

export function isMeantToStop(
  { spec }: HostedControlPlane,
  state: ControlPlaneState,
  component: string,
): boolean {
  if (spec.departure) return component !== etcd.name || spec.departure === 'Detached';
  return isStopped(state) && (component !== etcd.name || state.run?.mode === 'Stopped');
}

export function hasStopped(caches: Caches, namespace: string | undefined, component: string): boolean {
  return (
    !workloadIn(caches, namespace, component)?.spec?.replicas &&
    podsIn(caches, namespace, component).length === 0
  );
}

export function activatorAddresses({ caches, namespace }: Context): string[] {
  return podsIn(caches, namespace, activatorName)
    .filter(isServing)
    .flatMap(({ status }) => (status?.podIPs ?? []).flatMap(({ ip }) => ip ?? []))
    .toSorted();
}

function slicesOf(caches: Caches, namespace: string, service: string): Stored<EndpointSlice>[] {
  return caches.entrances
    .list(namespace)
    .filter(({ metadata }) => metadata.labels?.[serviceNameLabel] === service);
}

function isDetoured(caches: Caches, namespace: string, service: string): boolean {
  return slicesOf(caches, namespace, service).some(isDetour);
}

function servesItself(caches: Caches, namespace: string, service: string): boolean {
  const component = service === publishedServices.APIServer.name ? kubeApiserver.name : router.name;
  return (
    hasReadyPod(workloadIn(caches, namespace, component)) &&
    slicesOf(caches, namespace, service).some(
      (slice) => !isDetour(slice) && slice.endpoints?.some(({ conditions }) => conditions?.ready),
    )
  );
}

/** They are clients of the API server too, and would wake it again. */
function haveClientsStopped(caches: Caches, { namespace, spec, state }: ControlPlane): boolean {
  return componentsOf(spec, state).every(
    ({ name }) => lastToStop.includes(name) || hasStopped(caches, namespace, name),
  );
}

export async function keepDetours(context: Context, controlPlane: ControlPlane): Promise<void> {
  const { activator, applier, caches, signal } = context;
  const { namespace, state } = controlPlane;
  const isWanted = (name: string): boolean =>
    isStopped(state)
      ? isDetoured(caches, namespace, name) || haveClientsStopped(caches, controlPlane)
      : isDetoured(caches, namespace, name) && !servesItself(caches, namespace, name);
  const addresses = activatorAddresses(context);
  const slices = entrancesOf(controlPlane)
    .filter(isWanted)
    .flatMap((name) => {
      const service = caches.services.get({ namespace, name });
      // While the activator restarts, the slices stay as the record that it is wanted.
      if (!service || addresses.length === 0) return slicesOf(caches, namespace, name).filter(isDetour);
      return detourSlices(service, addresses, activator.portOf(namespace)).map((each) =>
        ownedBy(controlPlane, each),
      );
    });
  for (const slice of slices) if (!slice.metadata.uid) await applier.apply(slice, signal);
  if (caches.entrances.list(namespace).some(isDetour))
    await applier.prune(slices, { namespace, owns: isDetour }, signal);
}

export function mayStop(caches: Caches, controlPlane: ControlPlane, component: string): boolean {
  const { namespace } = controlPlane;
  if (!lastToStop.includes(component) || !workloadIn(caches, namespace, component)?.spec?.replicas)
    return true;
  if (component === etcd.name) return hasStopped(caches, namespace, kubeApiserver.name);
  return (
    haveClientsStopped(caches, controlPlane) &&
    entrancesOf(controlPlane).every((name) => isDetoured(caches, namespace, name))
  );
}

/** One ready pod of what it needs will do, or a lost zone would keep a cluster asleep. */
export function mayStartAgain(
  caches: Caches,
  { namespace, spec, state }: ControlPlane,
  component: string,
): boolean {
  if (component === etcd.name) return true;
  // Its pod takes as long to start as etcd does to elect a leader.
  if (component === kubeApiserver.name)
    return spec.etcd.unmanaged !== undefined || podsIn(caches, namespace, etcd.name).some(isRunning);
  // Outside a wake-up it was scaled down by hand, or for a move, and only a Lease is worth waiting for.
  if (!state.run && !leaseHolders.includes(component)) return true;
  // Their network policy would drop what the Service sent to the activator.
  const { name } = publishedServices.APIServer;
  return (
    hasReadyPod(workloadIn(caches, namespace, kubeApiserver.name)) && !isDetoured(caches, namespace, name)
  );
}

/**
 * A program that finds another's Lease waits out its whole term, however old it is. Call this only when no pod of the
 * component can be running. A failure costs no more than that wait.
 */
export async function dropLease(
  { caches, pods, signal }: Context,
  object: HostedControlPlane,
  component: string,
): Promise<void> {
  const pod = apiServerPod(caches, object);
  if (!pod || !leaseHolders.includes(component)) return;
  const identity = readCertificate(secretsIn(caches, object.metadata.namespace ?? ''), certificates.operator);
  const connection = {
    server: endpointURL(pod),
    tlsServerName: publishedServices.APIServer.name,
    ...identity,
  };
  const client = new Client(connection, { ...guestRequestLimits, timeoutMs: 2000, dialler: pods });
  await client
    .delete(leases, { namespace: systemNamespace, name: component }, { signal })
    .catch(() => undefined);
  client.close();
}
