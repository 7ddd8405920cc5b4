import { findCondition } from '../../api/conditions.ts';
import type { HostedControlPlane } from '../../api/hosted-control-plane.ts';
import { annotations, labels } from '../../api/names.ts';
import { hasSuppliedCertificates } from '../../api/pki-settings.ts';
import { certificatesOf } from '../../control-plane/certificates.ts';
import type { Component } from '../../control-plane/component.ts';
import { awaitedBy, componentsOf } from '../../control-plane/components.ts';
import { etcd } from '../../control-plane/components/etcd.ts';
import type { ControlPlane } from '../../control-plane/control-plane.ts';
import { credentialSecrets } from '../../control-plane/credentials.ts';
import { isolationPolicies } from '../../control-plane/network-policies.ts';
import { isOwnedBy, ownedBy } from '../../control-plane/ownership.ts';
import { renderComponent, type Workload } from '../../control-plane/render.ts';
import { isRolledOut } from '../../kube/readiness.ts';
import { deployments, isKind, type KubeObject, networkPolicies, secrets } from '../../kube/resources.ts';
import type { Caches } from '../caches.ts';
import type { Context } from '../context.ts';
import { podsIn, secretsIn, workloadIn } from '../lookup.ts';
import { requireRenderingInput } from '../rendering-input.ts';
import { isCloudController, isEnding } from './ending.ts';
import { dropLease, hasStopped, isMeantToStop, keepDetours, mayStartAgain, mayStop } from './power.ts';
import { keepTable } from './publishing.ts';
import { externalEtcdCondition } from './status.ts';

export interface Rollout {
  /** No component had to wait. */
  applied: boolean;
  /** The components that have a pod of an earlier rendering, even one that is stopping, or lack a ready one. */
  unsettled: string[];
}

/** Applies credentials and components, and prunes what is no longer rendered. */
export async function applyControlPlane(context: Context, object: HostedControlPlane): Promise<Rollout> {
  const { applier, caches, signal } = context;
  const controlPlane = requireRenderingInput(context, object);
  const findSecret = secretsIn(caches, controlPlane.namespace);

  const credentials = await credentialSecrets(controlPlane, findSecret);
  await Promise.all(credentials.map((secret) => applier.apply(secret, signal)));

  const components = componentsOf(controlPlane.spec, controlPlane.state);
  const rendered = components.map((component) => ({
    component,
    ...renderComponent(component, controlPlane, findSecret),
  }));
  // All before any pod, and those that allow before the one that denies.
  const policies: KubeObject[] = [
    ...rendered.flatMap(({ objects }) => objects.filter((each) => isKind(networkPolicies, each))),
    ...isolationPolicies(controlPlane).map((each) => ownedBy(controlPlane, each, 'isolation')),
  ];
  for (const each of policies) await applier.apply(each, signal);

  const desired: KubeObject[] = [
    ...(await keepTable(context, object, controlPlane.state)),
    ...policies,
    ...credentials,
  ];
  await keepDetours(context, controlPlane);
  const rolledOut = new Set<Component>(hasExternalEtcd(object) ? [etcd] : []);
  const initialized = object.status?.initialized;
  const settled = new Set(rolledOut);
  let waiting = false;
  for (const { component, objects, workload } of rendered) {
    desired.push(...objects, workload);
    // In order, because a RoleBinding is refused until its Role exists.
    for (const each of objects) if (!policies.includes(each)) await applier.apply(each, signal);
    // A deletion stops it, or it would make again the load balancers that are removed.
    if (isCloudController(component.name) && isEnding(caches, object)) continue;
    const live = await applyWorkload(context, { object, controlPlane, rolledOut }, component, workload);
    if (!live) {
      waiting = true;
      continue;
    }
    // Nothing may write to etcd before its volume is on record.
    if (isRolledOut(live) && (component !== etcd || controlPlane.state.volumes)) rolledOut.add(component);
    if (rolledOut.has(component) && !hasEarlierPod(caches, live)) settled.add(component);
  }

  // Those that we once issued are the user's now.
  const usersOwn = hasSuppliedCertificates(controlPlane.spec)
    ? certificatesOf(controlPlane).map(({ secret }) => secret)
    : [];
  const owns = (live: KubeObject): boolean =>
    isOwnedBy(controlPlane, live) &&
    live.metadata.labels?.[labels.component] !== undefined &&
    !(isKind(secrets, live) && usersOwn.includes(live.metadata.name));
  // Until then, an earlier pod may still mount what is no longer rendered.
  if (!initialized || components.every((each) => rolledOut.has(each)))
    await applier.prune(desired, { namespace: controlPlane.namespace, owns }, signal);
  return {
    applied: !waiting,
    unsettled: components.filter((each) => !settled.has(each)).map(({ name }) => name),
  };
}

interface Round {
  object: HostedControlPlane;
  controlPlane: ControlPlane;
  rolledOut: ReadonlySet<Component>;
}

/** Undefined if it must wait. */
async function applyWorkload(
  context: Context,
  { object, controlPlane, rolledOut }: Round,
  component: Component,
  workload: Workload,
): Promise<Workload | undefined> {
  const { applier, caches, client, signal } = context;
  const { namespace, spec, state } = controlPlane;
  const { name } = component;
  // An apply leaves alone a field that it does not set, and this one would hold every rollout for ever.
  if (caches.deployments.get({ namespace, name })?.spec?.paused)
    await client.patch(deployments, { namespace, name }, { spec: { paused: null } }, { signal });
  if (isMeantToStop(object, state, name))
    return mayStop(caches, controlPlane, name) ? applier.apply(withoutPods(workload), signal) : undefined;

  const initialized = object.status?.initialized;
  const live = workloadIn(caches, namespace, name);
  const wasStopped = live?.spec?.replicas === 0;
  // A workload that was deleted comes back whatever the state of those that it needs.
  const isDue = wasStopped
    ? mayStartAgain(caches, controlPlane, name)
    : (initialized && !caches.deployments.get({ namespace, name })) ||
      awaitedBy(component, initialized).every((need) => rolledOut.has(need));
  if (!isDue) return undefined;
  const isRestored = !live && state.restore && spec.etcd.managed;
  if ((wasStopped || isRestored) && hasStopped(caches, namespace, name))
    await dropLease(context, object, name);
  return applier.apply(workload, signal);
}

function withoutPods<T extends Workload>(workload: T): T {
  return { ...workload, spec: { ...workload.spec, replicas: 0 } };
}

/** A workload's status leaves out the pods that are stopping, which still serve. An evicted one does not. */
function hasEarlierPod(caches: Caches, { metadata: { namespace, name }, spec }: Workload): boolean {
  const current = spec?.template.metadata?.annotations?.[annotations.configHash];
  return podsIn(caches, namespace, name).some(
    ({ metadata }) => metadata.annotations?.[annotations.configHash] !== current,
  );
}

/** Whether the external etcd of this very spec has answered, so that a mistyped one never reaches the API server. */
function hasExternalEtcd(object: HostedControlPlane): boolean {
  const probe = findCondition(object, externalEtcdCondition);
  return probe?.status === 'True' && probe.observedGeneration === object.metadata.generation;
}
