import { isTrue, unknown } from '../../api/conditions.ts';
import { haltOf, isUnfinished } from '../../api/halt.ts';
import { type Machine, machines } from '../../api/machine.ts';
import { controlPlaneNamespace, drainFinalizer, fetchRecordName, finalizer } from '../../api/names.ts';
import type { Controller } from '../../kube/controller.ts';
import { addFinalizer } from '../../kube/finalizers.ts';
import { keyOf, refOf } from '../../kube/keys.ts';
import type { Context } from '../context.ts';
import { controllerOf } from '../controller-of.ts';
import { controlPlaneIn } from '../lookup.ts';
import { writeStatus } from '../status.ts';
import { finalize } from './deletion.ts';
import { keepDetached } from './detachment.ts';
import { hostnameOf, isNodeOf, kubeletVersionOf } from './node-match.ts';
import { readiness, stageOf } from './progress.ts';

/** Ties each Machine to its node, and drains that. Making and ending the machine itself is its provider's job. */
export function machineController(context: Context): Controller {
  const { caches, guests } = context;
  const controller = controllerOf(context, {
    name: 'machine',
    workers: 256,
    restMs: 100,
    reconcile: async (key, current) => {
      const machine = caches.machines.get(refOf(key));
      if (!machine || (await keepDetached(current, machine))) return undefined;
      if (machine.metadata.deletionTimestamp) return finalize(current, machine);
      await follow(current, machine);
      return undefined;
    },
  });
  const enqueueIn = (namespace = '', nodeName?: string): void => {
    for (const machine of caches.machines.list(namespace)) {
      if (nodeName === undefined || hostnameOf(machine) === nodeName)
        controller.enqueue(keyOf(machine.metadata));
    }
  };
  caches.machines.onChange(({ metadata }) => controller.enqueue(keyOf(metadata)));
  caches.controlPlanes.onChange(({ metadata }) => enqueueIn(metadata.namespace));
  caches.configMaps.onChange(
    ({ metadata }) => metadata.name === fetchRecordName && enqueueIn(metadata.namespace),
  );
  caches.clusters.onChange((cluster, previous) => {
    const hasArrived = previous && isUnfinished(previous) && !isUnfinished(cluster);
    if (cluster.metadata.deletionTimestamp || hasArrived || haltOf(cluster) !== haltOf(previous))
      enqueueIn(controlPlaneNamespace(cluster.metadata));
  });
  guests.on('nodes', enqueueIn).on('joinRequest', enqueueIn);
  return controller;
}

async function follow(context: Context, cached: Machine): Promise<void> {
  const { caches, client, guests, signal } = context;
  const { namespace = '', name, finalizers = [] } = cached.metadata;
  // Earlier operators made Machines without it.
  const machine = finalizers.includes(finalizer)
    ? caches.machines.observe(await addFinalizer(client, machines, cached, drainFinalizer, { signal }))
    : cached;
  const guest = guests.withNodes(namespace);
  // Just after the operator starts, the nodes of a healthy cluster are about to be known.
  if (!guest && isTrue(controlPlaneIn(caches, namespace), 'Available')) return;

  const hostname = hostnameOf(machine) ?? '';
  const named = guest?.nodes.get({ name: hostname });
  const node = named && isNodeOf(machine, named) ? named : undefined;
  const stage = stageOf(machine, {
    node,
    fetchedAt: caches.configMaps.get({ namespace, name: fetchRecordName })?.data?.[name],
    hasRequested: !node && (guest?.joinRequests.list() ?? []).some(({ nodeName }) => nodeName === hostname),
  });
  await writeStatus(context, caches.machines, machine, {
    stage,
    nodeName: guest ? node?.metadata.name : machine.status?.nodeName,
    version: guest ? kubeletVersionOf(node) : machine.status?.version,
    conditions: [
      guest
        ? readiness(machine, named, stage)
        : unknown('Ready', 'StatusUnknown', 'its control plane is not available'),
    ],
  });
}
