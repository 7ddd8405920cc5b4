import type { Family } from '../../../api/addresses.ts';
import type { Client } from '../../../kube/client.ts';
import { Controller, type Result } from '../../../kube/controller.ts';
import type { Logger } from '../../../kube/log.ts';
import { ClusterWatch } from './cluster-watch.ts';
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
  loadRules: (text: string, signal: AbortSignal) => Promise<void>;
}

/** Keeps this node's policy tables current. Until it knows the whole cluster, it leaves those that it finds. */
export function policyController(options: Options): Controller {
  const { client, log, signal, nodeName, families, repairIntervalMs } = options;
  const controller = new Controller({ name: 'network-policy', log, workers: 1, restMs, reconcile });
  const watch = new ClusterWatch({ client, log, signal, onChange: () => controller.enqueue(nodeName) });
  let loaded: { text: string; repairAt: number } | undefined;

  function wantedRules(): string | undefined {
    const cluster = watch.read();
    if (cluster === 'no policies') return families.map(deletePolicyTable).join('');
    const podCIDRs = options.podCIDRs();
    if (cluster === 'not in sync' || !podCIDRs) return undefined;
    return families
      .map((family) => replacePolicyTable(family, cluster, { name: nodeName, podCIDRs }))
      .join('');
  }

  async function reconcile(_key: string, deadline: AbortSignal): Promise<Result> {
    const text = wantedRules();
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
