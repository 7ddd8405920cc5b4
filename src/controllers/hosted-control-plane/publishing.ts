// Applies what publishes a control plane, and reads back the ports and addresses that it was given.
import { isIP } from 'node:net';
import type { ControlPlaneState } from '../../api/control-plane-state.ts';
import type { HostedControlPlane } from '../../api/hosted-control-plane.ts';
import { exposureOf, isVital, needsRouter, servicesOf } from '../../api/publishing.ts';
import { dnsSubdomainProblem } from '../../api/syntax.ts';
import { tableConfigMap } from '../../control-plane/components/router.ts';
import { ownerOf, publicationOf } from '../../control-plane/control-plane.ts';
import { ownedBy } from '../../control-plane/ownership.ts';
import { publishedObjects, routes, type Route } from '../../control-plane/published-objects.ts';
import { chooseRouter, publishedServices, routerServices } from '../../control-plane/publishing.ts';
import { ownBackends } from '../../control-plane/router-backends.ts';
import { sharedRouter } from '../../control-plane/shared-router.ts';
import { isKind, services, type KubeObject, type Service } from '../../kube/resources.ts';
import { privateLinkObstacles, usesPrivateLink } from '../../platforms/aws/private-link.ts';
import { tableOf } from '../../router/table.ts';
import type { Caches } from '../caches.ts';
import type { Context } from '../context.ts';
import { failureOf } from '../verdicts.ts';

function objectsOf(
  caches: Caches,
  object: HostedControlPlane,
  state: ControlPlaneState,
): (Service | Route)[] {
  const family = caches.apiEndpoints.list()[0]?.addressType === 'IPv6' ? 'IPv6' : 'IPv4';
  const privateLink = usesPrivateLink(object.spec);
  return publishedObjects({ ...publicationOf(object, state), family, privateLink }).map((each) =>
    ownedBy(ownerOf(object), each.object, each.component),
  );
}

/** Applies the table of its own router, which holds the addresses of the Services. Returns all that publishes it. */
export async function keepTable(
  { applier, caches, signal }: Context,
  object: HostedControlPlane,
  state: ControlPlaneState,
): Promise<KubeObject[]> {
  if (state.router !== 'Own') return objectsOf(caches, object, state);
  const owner = ownerOf(object);
  const backends = ownBackends(publicationOf(object, state), (name) =>
    caches.services.get({ namespace: owner.namespace, name }),
  );
  return [
    ...objectsOf(caches, object, state),
    await applier.apply(ownedBy(owner, tableConfigMap(tableOf(backends)), 'router'), signal),
  ];
}

/**
 * Returns the record with the router that was chosen, and the ports and addresses that are known so far. The
 * cluster works without OAuth, so a failure to publish that is returned and not thrown.
 */
export async function publish(
  context: Context,
  object: HostedControlPlane,
  recorded: ControlPlaneState,
): Promise<{ state: ControlPlaneState; failure: Error | undefined }> {
  const { applier, caches, signal } = context;
  const { namespace } = object.metadata;
  const serviceNamed = (name: string): Service | undefined => caches.services.get({ namespace, name });
  const router = chooseRouter(object.spec, recorded.router, {
    shared: context.sharedRouter ?? false,
    openShift: caches.routes !== undefined,
    own: serviceNamed(routerServices.public) !== undefined,
  });
  const { router: _, ...rest } = recorded;
  const state = { ...rest, ...(router && { router }) };
  // While a load balancer is made again, what was last known of it stands.
  const addresses = { ...state.addresses };
  const note = (name: string, live: Service | Route | undefined): void => {
    const moved = newAddress(live, addresses[name]);
    if (moved) addresses[name] = moved;
  };
  if (router === 'Shared') note(routerServices.public, caches.services.get(sharedRouter));
  let failure: Error | undefined;
  for (const each of objectsOf(caches, object, { ...state, addresses })) {
    const applying = applier.apply(each, signal).then((live) => note(each.metadata.name, live));
    if (each.metadata.name === publishedServices.OAuthServer.name)
      failure = (await failureOf(applying)) ?? failure;
    else await applying;
  }

  const nodePorts = servicesOf(object.spec)
    .filter((name) => exposureOf(object.spec, name) === 'NodePort')
    .map(
      (name) => [name, serviceNamed(publishedServices[name].name)?.spec?.ports?.[0]?.nodePort ?? 0] as const,
    );
  const found = {
    ...(nodePorts.length > 0 && { nodePorts: Object.fromEntries(nodePorts) }),
    ...(Object.keys(addresses).length > 0 && { addresses }),
  };
  return { state: { ...state, ...found }, failure };
}

/** Names first, since they outlast addresses. These end up in certificates and configuration files. */
function addressesOf(live: Service | Route | undefined): string[] {
  if (!live) return [];
  const ingress = isKind(services, live) ? (live.status?.loadBalancer?.ingress ?? []) : [];
  const reported = isKind(routes, live)
    ? (live.status?.ingress ?? []).filter(isAdmitted).map(({ host }) => host)
    : [...ingress.map(({ hostname }) => hostname), ...ingress.map(({ ip }) => ip)];
  return reported
    .map((each) => each?.toLowerCase() ?? '')
    .filter((each) => isIP(each) || !dnsSubdomainProblem(each));
}

/** The address to go by, if the one on record is no longer among those reported. */
function newAddress(live: Service | Route | undefined, recorded = ''): string | undefined {
  const reported = addressesOf(live);
  return reported.includes(recorded) ? undefined : reported[0];
}

function isAdmitted({ conditions = [] }: { conditions?: { type: string; status: string }[] }): boolean {
  return conditions.some(({ type, status }) => type === 'Admitted' && status === 'True');
}

/** Each object that the cluster depends on, and what exists of it. That leaves out a router that carries only OAuth. */
function vitalObjects(
  caches: Caches,
  object: HostedControlPlane,
  state: ControlPlaneState,
): [wanted: Service | Route, live: Service | Route | undefined][] {
  const spec = {
    ...object.spec,
    services: object.spec.services.filter(({ service }) => isVital(service)),
  };
  return objectsOf(
    caches,
    { ...object, spec },
    { ...state, router: needsRouter(spec) ? state.router : undefined },
  ).map((wanted) => [
    wanted,
    (isKind(routes, wanted) ? caches.routes : caches.services)?.get(wanted.metadata),
  ]);
}

/** A sentence for each thing that keeps clients from the control plane. */
export function publishingObstacles(
  caches: Caches,
  object: HostedControlPlane,
  state: ControlPlaneState,
): string[] {
  const own = vitalObjects(caches, object, state).flatMap(([wanted, live]) => {
    if (!live) return `${wanted.kind} ${wanted.metadata.name} is not published`;
    const needsAddress = !isKind(services, wanted) || wanted.spec?.type === 'LoadBalancer';
    return needsAddress && addressesOf(live).length === 0 ? awaited(live) : [];
  });
  if (own.length === 0) own.push(...privateLinkObstacles(object));
  if (state.router !== 'Shared' || !needsRouter(object.spec)) return own;
  const shared = caches.services.get(sharedRouter);
  if (shared && addressesOf(shared).length === 0) return [...own, awaited(shared)];
  const isUp = shared && caches.deployments.get(sharedRouter)?.status?.readyReplicas;
  return isUp ? own : [...own, `The shared router in namespace ${sharedRouter.namespace} has no ready pod`];
}

/** Whether something that publishes it is gone, or has another address than the one on record. */
export function isDisplaced(caches: Caches, object: HostedControlPlane): boolean {
  const state = object.status?.state ?? {};
  const existing = vitalObjects(caches, object, state).map(([, live]) => live);
  const hasMoved = (live: Service | Route | undefined): boolean =>
    newAddress(live, state.addresses?.[live?.metadata.name ?? '']) !== undefined;
  return (
    existing.some((live) => !live || hasMoved(live)) ||
    (state.router === 'Shared' && hasMoved(caches.services.get(sharedRouter)))
  );
}

function awaited({ kind, metadata: { namespace, name } }: KubeObject): string {
  const what =
    kind === routes.kind ? `Route ${name} has not been admitted` : `Service ${name} has no load balancer yet`;
  return `${what}; see kubectl describe ${kind.toLowerCase()} -n ${namespace} ${name}`;
}
