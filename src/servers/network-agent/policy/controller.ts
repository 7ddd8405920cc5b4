import { watchFile } from 'node:fs';
import type { Family } from '../../../api/addresses.ts';
import type { Client } from '../../../kube/client.ts';
import { Controller, type Result } from '../../../kube/controller.ts';
import type { Logger } from '../../../kube/log.ts';
import { ClusterWatch } from './cluster-watch.ts';
import { readLocalAddresses, withLocalAddresses } from './local-addresses.ts';
import { deletePolicyTable, replacePolicyTable } from './table.ts';

// A new pod's first packets are dropped until the next run, and TCP tries again after a second.
const restMs = 100;

interface Options {
  client: Client;
  log: Logger;
  /** Ends the watches. */
  signal: AbortSignal;
  nodeName: string;
  families: Family[];
  repairIntervalMs: number;
  /** Undefined until this node has a range. When the answer changes, enqueue the node's name. */
  podCIDRs: () => string[] | undefined;
  /** Where the container runtime keeps the results of CNI plug-ins. */
  resultFolder: string;
  loadRules: (text: string, signal: AbortSignal) => Promise<void>;
}

/** Keeps this node's policy tables current. Until it knows the whole cluster, it leaves those that it finds. */
export function policyController(options: Options): Controller {
  const { client, log, signal, nodeName, families, repairIntervalMs, resultFolder } = options;
  const controller = new Controller({ name: 'network-policy', log, workers: 1, restMs, reconcile });
  const watch = new ClusterWatch({ client, log, signal, onChange: () => controller.enqueue(nodeName) });
  let loaded: { text: string; repairAt: number } | undefined;

  // Polled, since a node has few inotify instances to spare.
  const onResult = (): void => controller.enqueue(nodeName);
  watchFile(resultFolder, { interval: restMs, persistent: false }, onResult);

  async function wantedRules(): Promise<string | undefined> {
    const cluster = watch.read();
    if (cluster === 'no policies') return families.map(deletePolicyTable).join('');
    const podCIDRs = options.podCIDRs();
    if (cluster === 'not in sync' || !podCIDRs) return undefined;
    const { addresses, complete } = await readLocalAddresses(resultFolder);
    if (!complete) onResult();
    const known = { ...cluster, pods: withLocalAddresses(cluster.pods, addresses) };
    return families.map((family) => replacePolicyTable(family, known, { name: nodeName, podCIDRs })).join('');
  }

  async function reconcile(_key: string, deadline: AbortSignal): Promise<Result> {
    const text = await wantedRules();
    if (text === undefined) return undefined;
    if (text !== loaded?.text || performance.now() >= loaded.repairAt) {
      // A load that is cut short may or may not have taken effect.
      loaded = undefined;
      await options.loadRules(text, deadline);
      loaded = { text, repairAt: performance.now() + repairIntervalMs };
    }
    return { requeueAfterMs: loaded.repairAt - performance.now() };
  }

  return controller;
}
