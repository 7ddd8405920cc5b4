import { parseArgs } from 'node:util';
import { cniResultFolder } from '../../guest/builtin-network.ts';
import { Client } from '../../kube/client.ts';
import { Controller } from '../../kube/controller.ts';
import { Informer } from '../../kube/informer.ts';
import { loadConnection } from '../../kube/kubeconfig.ts';
import { runProgram } from '../../kube/program.ts';
import { nodes, type Node } from '../../kube/resources.ts';
import { sleep } from '../../kube/waiting.ts';
import { cniFile, configsIn, isOnlyNetwork } from './cni.ts';
import { configureHost, ipv6State, kernelFamilies, loadRules, removeFromHost } from './host-network.ts';
import { policyController } from './policy/controller.ts';
import { topologyOf } from './topology.ts';

// Nothing reports a route or rule that someone else removed, so they are set again now and then.
const repairIntervalMs = 60_000;
const handOverPollMs = 500;

function networkFields({ apiVersion, kind, metadata, spec, status }: Node): Node {
  const { name, uid, resourceVersion, creationTimestamp } = metadata;
  return {
    apiVersion,
    kind,
    metadata: { name, uid, resourceVersion, creationTimestamp },
    spec: { podCIDRs: spec?.podCIDRs },
    status: { addresses: status?.addresses },
  };
}

function sameNetwork(a: Node, b: Node | undefined): boolean {
  return JSON.stringify([a.spec, a.status]) === JSON.stringify([b?.spec, b?.status]);
}

runProgram('network-agent', async ({ log, signal }) => {
  const { values } = parseArgs({
    options: {
      'pod-cidr': { type: 'string' },
      'cni-folder': { type: 'string' },
      'hand-over': { type: 'boolean' },
    },
  });
  const { 'cni-folder': cniFolder, 'hand-over': handOver } = values;
  if (handOver && cniFolder) {
    log.info(`waiting for another network to put its config in ${cniFolder}`);
    while (await isOnlyNetwork(cniFolder)) {
      await sleep(handOverPollMs, signal);
      signal.throwIfAborted();
    }
    return removeFromHost(cniFolder, signal);
  }
  const clusterCIDRs = values['pod-cidr']?.split(',');
  const nodeName = process.env.NODE_NAME;
  if (!clusterCIDRs || !cniFolder || !nodeName)
    throw new Error('--pod-cidr, --cni-folder and NODE_NAME are required');

  const client = new Client(await loadConnection());
  const cache = new Informer(client, nodes, { log, signal, transform: networkFields });
  const controller = new Controller({
    name: 'network',
    log,
    reconcile: async (_key, deadline) => {
      const topology = topologyOf(cache.list(), nodeName, clusterCIDRs);
      if (!topology) {
        log.info('waiting for this node to be given an address and a pod range');
        return undefined;
      }
      await configureHost(topology, { clusterCIDRs, cniFolder }, deadline);
      const [inUse] = await configsIn(cniFolder);
      if (inUse !== cniFile) log.warn(`pods get their network from ${inUse}. Remove it from ${cniFolder}.`);
      return { requeueAfterMs: repairIntervalMs };
    },
  });
  const policies = policyController({
    client,
    log,
    signal,
    nodeName,
    families: kernelFamilies(await ipv6State()),
    repairIntervalMs,
    podCIDRs: () => {
      const self = cache.get({ name: nodeName });
      return self && topologyOf([self], nodeName, clusterCIDRs)?.self.podCIDRs;
    },
    loadRules,
    resultFolder: cniResultFolder,
  });
  await cache.waitForSync(signal);
  cache.onChange((node, previous, deleted) => {
    if (!deleted && sameNetwork(node, previous)) return;
    controller.enqueue(nodeName);
    if (node.metadata.name === nodeName) policies.enqueue(nodeName);
  });
  await Promise.all([controller.run(signal), policies.run(signal)]);
});
