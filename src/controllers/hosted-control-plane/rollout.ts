import { findCondition } from '../../api/conditions.ts';
import type { HostedControlPlane } from '../../api/hosted-control-plane.ts';
import { labels } from '../../api/names.ts';
import type { Component } from '../../control-plane/component.ts';
import { awaitedBy, componentsOf } from '../../control-plane/components.ts';
import { etcd } from '../../control-plane/components/etcd.ts';
import { credentialSecrets } from '../../control-plane/credentials.ts';
import { isolationPolicies } from '../../control-plane/network-policies.ts';
import { isOwnedBy, ownedBy } from '../../control-plane/ownership.ts';
import { renderComponent } from '../../control-plane/render.ts';
import { isRolledOut } from '../../kube/readiness.ts';
import { isKind, networkPolicies, type KubeObject } from '../../kube/resources.ts';
import type { Context } from '../context.ts';
import { secretsIn } from '../lookup.ts';
import { renderingInput } from '../rendering-input.ts';
import { keepTable } from './publishing.ts';
import { externalEtcdCondition } from './status.ts';

/** Applies credentials and components, and prunes what is no longer rendered. Returns whether none had to wait. */
export async function applyControlPlane(context: Context, object: HostedControlPlane): Promise<boolean> {
  const { applier, caches, signal } = context;
  const controlPlane = renderingInput(context, object);
  if (!controlPlane)
    throw new Error('the release or a referenced object has not been copied to the namespace');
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
  const rolledOut = new Set<Component>(hasExternalEtcd(object) ? [etcd] : []);
  const initialized = object.status?.initialized;
  let waiting = false;
  for (const { component, objects, workload } of rendered) {
    desired.push(...objects, workload);
    // In order, because a RoleBinding is refused until its Role exists.
    for (const each of objects) if (!policies.includes(each)) await applier.apply(each, signal);
    // A workload that was deleted comes back whatever the state of those that it needs.
    const isLost =
      initialized && !caches.deployments.get({ ...workload.metadata, namespace: controlPlane.namespace });
    if (!isLost && !awaitedBy(component, initialized).every((need) => rolledOut.has(need))) {
      waiting = true;
      continue;
    }
    const live = await applier.apply(workload, signal);
    // Nothing may write to etcd before its volume is on record.
    if (isRolledOut(live) && (component !== etcd || controlPlane.state.volumes)) rolledOut.add(component);
  }

  const owns = (live: KubeObject): boolean =>
    isOwnedBy(controlPlane, live) && live.metadata.labels?.[labels.component] !== undefined;
  // Until then, an earlier pod may still mount what is no longer rendered.
  if (!initialized || components.every((each) => rolledOut.has(each)))
    await applier.prune(desired, { namespace: controlPlane.namespace, owns }, signal);
  return !waiting;
}

/** Whether the external etcd of this very spec has answered, so that a mistyped one never reaches the API server. */
function hasExternalEtcd(object: HostedControlPlane): boolean {
  const probe = findCondition(object, externalEtcdCondition);
  return probe?.status === 'True' && probe.observedGeneration === object.metadata.generation;
}
