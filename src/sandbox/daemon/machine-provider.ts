// Fulfils the Machines of the Local platform.
import { isDeepStrictEqual } from 'node:util';
import { findCondition, stampConditions, type Verdict } from '../../api/conditions.ts';
import { isDetached } from '../../api/halt.ts';
import { type Machine, machines } from '../../api/machine.ts';
import { drainFinalizer, group, labels } from '../../api/names.ts';
import { Controller } from '../../kube/controller.ts';
import { addFinalizer, removeFinalizer } from '../../kube/finalizers.ts';
import { Informer } from '../../kube/informer.ts';
import { keyOf, refOf } from '../../kube/keys.ts';
import { crds } from '../../kube/resources.ts';
import { abortController, onAbort } from '../../kube/waiting.ts';
import type { MachineRecord } from '../machine-records.ts';
import type { Daemon } from './context.ts';
import { MachineFleet, providerScheme } from './machine-fleet.ts';

const finalizer = `${group}/local-machine`;

export function provideMachines(daemon: Daemon): Promise<void> {
  const { client, log, signal } = daemon;
  const fleet = new MachineFleet(daemon);
  const controller = new Controller({ name: 'machines', log, workers: 4, reconcile });
  let watch: { informer: Informer<Machine>; stop: AbortController } | undefined;

  async function reconcile(key: string): Promise<undefined> {
    const informer = watch?.informer;
    if (informer?.synced === false) return;
    const machine = informer?.get(refOf(key));
    if (machine && isDetached(machine)) return;
    const { uid, deletionTimestamp, finalizers = [] } = machine?.metadata ?? {};
    const isDraining = finalizers.includes(drainFinalizer) && finalizers.includes(finalizer);
    const living = machine && (!deletionTimestamp || isDraining);
    const own = living ? fleet.recordOf(machine) : undefined;
    for (const record of fleet
      .list()
      .filter((each) => keyOf(each) === key && each !== own && !each.detached)) {
      await fleet.remove(record);
    }
    if (!informer || !machine || !isLocal(machine)) return;
    if (!living) {
      await removeFinalizer(client, machines, machine, finalizer);
      return;
    }

    // It came from another sandbox, and may still be running there.
    if (!own && machine.status?.providerID) {
      const isDown = findCondition(machine, 'Ready')?.status === 'False';
      if (isDown && !deletionTimestamp) await client.delete(machines, machine.metadata, { uid });
      return;
    }

    const claimed = informer.observe(await addFinalizer(client, machines, machine, finalizer));
    const record = fleet.register(claimed);
    // Before booting: the kubelet's serving certificate is approved only for the addresses in the status.
    const addresses = daemon.router.machineAddresses(record.address);
    const update = statusUpdate(claimed, record, addresses, fleet.verdictOn(record));
    if (update) informer.observe(await client.apply(machines, update, { subresource: 'status' }));
    fleet.start(record, claimed, () => controller.enqueue(key));
  }

  function reconsiderAll(): void {
    const objects = watch?.informer.list().map(({ metadata }) => metadata) ?? [];
    for (const ref of [...fleet.list(), ...objects]) controller.enqueue(keyOf(ref));
  }

  // Machines can be watched only while HyperShift is installed. Without their kind, none can exist.
  const name = `${machines.plural}.${group}`;
  const definition = new Informer(client, crds, {
    log,
    signal,
    fieldSelector: `metadata.name=${name}`,
  });
  function followDefinition(): void {
    const current = definition.get({ name });
    if (!current) {
      watch?.stop.abort();
      watch = undefined;
      reconsiderAll();
    } else if (
      !watch &&
      current.status?.conditions?.some(({ type, status }) => type === 'Established' && status === 'True')
    ) {
      const stop = abortController();
      watch = { stop, informer: new Informer(client, machines, { log, signal: stop.signal }) };
      watch.informer.onChange((machine) => {
        // Here, because by the time of its turn a deleted Machine can no longer be read.
        const record = fleet.recordOf(machine);
        if (record) fleet.setDetached(record, isDetached(machine));
        controller.enqueue(keyOf(machine.metadata));
      });
      watch.informer.onSync(reconsiderAll);
    }
  }
  definition.onChange(followDefinition);
  definition.onSync(followDefinition);
  onAbort(signal, () => watch?.stop.abort());
  return controller.run(signal);
}

function isLocal({ metadata }: Machine): boolean {
  return metadata.labels?.[labels.platform] === 'Local' || (metadata.finalizers ?? []).includes(finalizer);
}

/** Our part of a Machine's status, if it is not so already. */
function statusUpdate(
  machine: Machine,
  record: MachineRecord,
  addresses: string[],
  verdict: Verdict,
): Omit<Machine, 'spec'> | undefined {
  const { apiVersion, kind, metadata, status } = machine;
  const wanted: Machine['status'] = {
    providerID: providerScheme + record.uid,
    addresses: [
      { type: 'Hostname', address: record.name },
      ...addresses.map((address) => ({ type: 'InternalIP' as const, address })),
    ],
    conditions: stampConditions([verdict], status?.conditions, metadata.generation),
  };
  const conditions = [findCondition(machine, verdict.type)];
  if (
    isDeepStrictEqual(wanted, { providerID: status?.providerID, addresses: status?.addresses, conditions })
  ) {
    return undefined;
  }
  return {
    apiVersion,
    kind,
    metadata: { name: record.name, namespace: record.namespace, uid: metadata.uid },
    status: wanted,
  };
}
