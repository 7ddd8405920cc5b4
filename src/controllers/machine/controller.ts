import { findCondition, isTrue, no, unknown, yes, type Verdict } from '../../api/conditions.ts';
import { machines, type Machine } from '../../api/machine.ts';
import { controlPlaneNamespace, finalizer } from '../../api/names.ts';
import { Controller, keyOf, refOf } from '../../kube/controller.ts';
import { removeFinalizer } from '../../kube/finalizers.ts';
import { isReady } from '../../kube/readiness.ts';
import { nodes, pods, type Node } from '../../kube/resources.ts';
import type { Context } from '../context.ts';
import type { Guest } from '../guest/guests.ts';
import { clusterKeyOf, controlPlaneIn } from '../lookup.ts';
import { writeStatus } from '../status.ts';
import { hostnameOf } from './node-match.ts';

/** Ties each Machine to its node. Making and ending the machine itself is its provider's job. */
export function machineController(context: Context): Controller {
  const { caches, guests, log } = context;
  const controller = new Controller({
    name: 'machine',
    log,
    workers: 256,
    reconcile: async (key, signal) => {
      const machine = caches.machines.get(refOf(key));
      if (machine) await reconcile({ ...context, signal }, machine);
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
  caches.clusters.onChange(
    ({ metadata }) => metadata.deletionTimestamp && enqueueIn(controlPlaneNamespace(metadata)),
  );
  guests.on('nodes', enqueueIn);
  return controller;
}

async function reconcile(context: Context, machine: Machine): Promise<void> {
  const { namespace = '', deletionTimestamp } = machine.metadata;
  const guest = context.guests.withNodes(namespace);
  if (deletionTimestamp) return finalize(context, machine, guest);
  // Just after the operator starts, the nodes of a healthy cluster are about to be known.
  if (!guest && isTrue(controlPlaneIn(context.caches, namespace), 'Available')) return undefined;

  const node = guest?.nodes.get({ name: hostnameOf(machine) ?? '' });
  const nodeName = guest ? node?.metadata.name : machine.status?.nodeName;
  const ready = guest
    ? readiness(machine, node)
    : unknown('Ready', 'StatusUnknown', 'its control plane is not available');
  await writeStatus(context, context.caches.machines, machine, { nodeName, conditions: [ready] });
  return undefined;
}

function readiness(machine: Machine, node: Node | undefined): Verdict {
  if (node) return isReady(node) ? yes('Ready') : no('Ready', 'NodeNotReady', 'its node is not Ready');
  const provisioned = findCondition(machine, 'Provisioned');
  if (provisioned?.status === 'True') return no('Ready', 'WaitingForNode', 'its node has not joined');
  return no(
    'Ready',
    'WaitingForProvider',
    provisioned?.message || `waiting for the ${machine.spec.platform.type} platform's provider`,
  );
}

async function finalize(context: Context, machine: Machine, guest: Guest | undefined): Promise<void> {
  const { caches, client, signal } = context;
  // The provider goes first, or the kubelet would register its node again.
  if (machine.metadata.finalizers?.some((each) => each !== finalizer)) return;

  const cluster = caches.clusters.get(refOf(clusterKeyOf(machine) ?? ''));
  const clusterStays =
    cluster &&
    !cluster.metadata.deletionTimestamp &&
    controlPlaneIn(caches, machine.metadata.namespace ?? '');
  const name = hostnameOf(machine);
  if (clusterStays && name) {
    if (!guest) return;
    await removeNode(guest, name, signal);
  }
  await removeFinalizer(client, machines, machine, finalizer);
}

// Kubernetes would collect the pods by itself, but Services would send traffic to them for another minute.
async function removeNode({ client }: Guest, name: string, signal: AbortSignal): Promise<void> {
  await client.delete(nodes, { name }, { signal });
  for (const { metadata } of await client.list(pods, { fieldSelector: `spec.nodeName=${name}`, signal })) {
    await client.delete(pods, metadata, { uid: metadata.uid, gracePeriodSeconds: 0, signal });
  }
}
