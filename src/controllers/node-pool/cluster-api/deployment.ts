// A pool's MachineDeployment, machine templates and MachineHealthCheck.
import { annotations, managedBy } from '../../../api/names.ts';
import { withinBounds } from '../../../api/node-group.ts';
import { covers } from '../../../kube/applier.ts';
import type { Informer } from '../../../kube/informer.ts';
import type { KubeObject } from '../../../kube/resources.ts';
import {
  type CapiMachine,
  capiMachines,
  coreGroup,
  type MachineDeployment,
  machineDeployments,
  type MachineTemplate,
} from '../../../platforms/cluster-api/kinds.ts';
import {
  autoscalerBound,
  machineDeployment,
  machineHealthCheck,
  machineTemplate,
} from '../../../platforms/cluster-api/pool-objects.ts';
import type { Watched } from '../../cluster-api-watches.ts';
import type { Context } from '../../context.ts';
import { clusterOfObject } from '../../lookup.ts';
import { newNodeOf } from '../autoscaling.ts';
import type { Goal, Scope } from '../back-end.ts';
import { ownedByPool } from '../revision.ts';
import { revisionObjectName } from '../token-secret.ts';
import { deleteEach, objectsOf, templatesOf } from './objects.ts';

const pausedAnnotation = `${coreGroup}/paused`;
const undrained = {
  [`machine.${coreGroup}/exclude-node-draining`]: 'true',
  [`machine.${coreGroup}/exclude-wait-for-node-volume-detach`]: 'true',
};

export async function keepDeployment(
  context: Context,
  watched: Watched,
  scope: Scope,
  goal: Goal,
): Promise<void> {
  const { pool, object, controlPlane, repair } = goal;
  const { provider, caches, applier } = watched;
  const apply = <T extends KubeObject>(desired: T): Promise<T> =>
    applier.apply(ownedByPool(controlPlane, pool, desired), context.signal);

  const before = objectsOf(watched, scope);
  let [deployment] = before.deployments;
  if (deployment?.metadata.deletionTimestamp) return;
  // Without a new template, the pool still scales on the last.
  const machine = provider.machine(pool, object);
  if ('spec' in machine) {
    const template = ownedByPool(controlPlane, pool, machineTemplate(provider, pool, machine.spec));
    await apply(template);
    deployment = await apply(deploymentFor(watched, scope, goal, template));
  }
  if (!deployment) return;
  await resize(context, watched, deployment, goal);

  if (repair) await apply(machineHealthCheck(pool, controlPlane.spec.infraID, repair));
  else await deleteEach(context, caches.healthChecks, before.healthChecks);

  const used = templatesOf(objectsOf(watched, scope)).map(({ infrastructureRef }) => infrastructureRef.name);
  const unused = before.templates.filter(({ metadata }) => !used.includes(metadata.name));
  await deleteEach(context, caches.templates, unused);
}

function deploymentFor(
  watched: Watched,
  scope: Scope,
  goal: Goal,
  template: MachineTemplate,
): MachineDeployment {
  const { pool, controlPlane, revision } = goal;
  const userDataSecret = revisionObjectName('user-data', pool.metadata.name, revision.id);
  // A deployment that is held makes no MachineSet, not even its first.
  const hasOldSet = objectsOf(watched, scope).sets.some(({ spec }) => {
    const { bootstrap, infrastructureRef } = spec.template.spec;
    return bootstrap.dataSecretName !== userDataSecret || infrastructureRef.name !== template.metadata.name;
  });
  return machineDeployment(pool, {
    infraID: controlPlane.spec.infraID,
    template,
    userDataSecret,
    version: revision.version,
    replicas: goal.replicas,
    held: !goal.mayRoll && hasOldSet,
    autoscaledNode: goal.autoscaled ? newNodeOf(pool) : undefined,
  });
}

async function resize(
  { client, signal }: Context,
  { caches }: Watched,
  deployment: MachineDeployment,
  { pool, replicas }: Goal,
): Promise<void> {
  const { metadata, spec } = deployment;
  // The autoscaler may have chosen again since the goal was set.
  const { autoScaling } = pool.spec;
  const wanted = autoScaling ? withinBounds(chosenSize(deployment) ?? replicas, autoScaling) : replicas;
  if (spec.replicas === wanted && !metadata.annotations?.[annotations.sizeBeforeSleep]) return;
  const patch = {
    metadata: {
      annotations: { [annotations.sizeBeforeSleep]: null },
      ...(autoScaling && { resourceVersion: metadata.resourceVersion }),
    },
    spec: { replicas: wanted },
  };
  caches.deployments.observe(await client.patch(machineDeployments, metadata, patch, { signal }));
}

export function chosenSize({ metadata, spec }: MachineDeployment): number | undefined {
  return Number(metadata.annotations?.[annotations.sizeBeforeSleep]) || spec.replicas;
}

export async function emptyDeployment(context: Context, watched: Watched, scope: Scope): Promise<void> {
  const { client, signal } = context;
  await setPaused(context, watched, scope, false);
  const { deployments, machines } = objectsOf(watched, scope);
  for (const machine of machines) await spareDrain(context, watched, machine);
  for (const deployment of deployments) {
    const { metadata, spec } = deployment;
    if (spec.replicas === 0 && metadata.annotations?.[annotations.sizeBeforeSleep]) continue;
    // Without its bounds, the autoscaler does not grow it again for the pods that are now pending.
    const bounds = { [`${autoscalerBound}-min-size`]: null, [`${autoscalerBound}-max-size`]: null };
    const notes = { ...bounds, [annotations.sizeBeforeSleep]: String(chosenSize(deployment) ?? 0) };
    const patch = { metadata: { annotations: notes }, spec: { replicas: 0 } };
    watched.caches.deployments.observe(await client.patch(machineDeployments, metadata, patch, { signal }));
  }
}

/** The annotation's value tells our pause from an administrator's, which is left alone. */
export async function setPaused(
  { client, signal }: Context,
  watched: Watched,
  scope: Scope,
  isPaused: boolean,
): Promise<void> {
  const objects = objectsOf(watched, scope);
  const patch = { metadata: { annotations: { [pausedAnnotation]: isPaused ? managedBy : null } } };
  const set = async <T extends KubeObject>(cache: Informer<T>, list: T[]): Promise<void> => {
    for (const { metadata } of list)
      if (metadata.annotations?.[pausedAnnotation] === (isPaused ? undefined : managedBy))
        cache.observe(await client.patch(cache.resource, metadata, patch, { signal }));
  };
  await set(watched.caches.deployments, objects.deployments);
  await set(watched.caches.healthChecks, objects.healthChecks);
}

/** Returns whether the pool's machines are gone. */
export async function removeDeployment(context: Context, watched: Watched, scope: Scope): Promise<boolean> {
  const { caches } = watched;
  // The manager does not even delete what is paused.
  await setPaused(context, watched, scope, false);
  const { deployments, sets, machines, healthChecks, templates } = objectsOf(watched, scope);
  await deleteEach(context, caches.healthChecks, healthChecks);
  for (const machine of machines) {
    const cluster = clusterOfObject(context.caches, machine);
    if (!cluster || cluster.metadata.deletionTimestamp) await spareDrain(context, watched, machine);
  }
  // Each goes only after what it made, so we delete a lower kind only if that has lost its owner.
  if (deployments.length > 0) await deleteEach(context, caches.deployments, deployments);
  else if (sets.length > 0) await deleteEach(context, caches.sets, sets);
  else if (machines.length > 0) await deleteEach(context, caches.machines, machines);
  else await deleteEach(context, caches.templates, templates);
  return deployments.length + sets.length + machines.length === 0;
}

/** When the whole cluster goes or sleeps, evicted pods have nowhere to run, and a disruption budget would hold it for ever. */
async function spareDrain(
  { client, signal }: Context,
  watched: Watched,
  machine: CapiMachine,
): Promise<void> {
  const patch = { annotations: undrained };
  if (covers(machine.metadata, patch)) return;
  watched.caches.machines.observe(
    await client.patch(capiMachines, machine.metadata, { metadata: patch }, { signal }),
  );
}
