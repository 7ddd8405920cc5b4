// Fulfils the Machines of the Local platform.
import { isDeepStrictEqual } from 'node:util';
import { findCondition, stampConditions, type Verdict } from '../../api/conditions.ts';
import { machines, type Machine } from '../../api/machine.ts';
import { drainFinalizer, group, labels } from '../../api/names.ts';
import { Controller, keyOf, refOf } from '../../kube/controller.ts';
import { addFinalizer, removeFinalizer } from '../../kube/finalizers.ts';
import { Informer } from '../../kube/informer.ts';
import { crds } from '../../kube/resources.ts';
import { abortController, onAbort } from '../../kube/waiting.ts';
import type { MachineRecord } from '../machine-records.ts';
import type { Daemon } from './context.ts';
import { MachineFleet } from './machine-fleet.ts';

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
    const { uid, deletionTimestamp, finalizers = [] } = machine?.metadata ?? {};
    const isDraining = finalizers.includes(drainFinalizer) && finalizers.includes(finalizer);
    const living = deletionTimestamp && !isDraining ? undefined : uid;
    for (const record of fleet.list().filter((each) => keyOf(each) === key && each.uid !== living)) {
      await fleet.remove(record);
    }
    if (!informer || !machine || !isLocal(machine)) return;
    if (!living) {
      await removeFinalizer(client, machines, machine, finalizer);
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
      watch.informer.onChange(({ metadata }) => controller.enqueue(keyOf(metadata)));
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
    providerID: `local://${record.uid}`,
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
    metadata: { name: record.name, namespace: record.namespace, uid: record.uid },
    status: wanted,
  };
}
