import { parseArgs } from 'node:util';
import { Client } from '../../kube/client.ts';
import { Controller } from '../../kube/controller.ts';
import { Informer } from '../../kube/informer.ts';
import { loadConnection } from '../../kube/kubeconfig.ts';
import { runProgram } from '../../kube/program.ts';
import { nodes, type Node } from '../../kube/resources.ts';
import { configureHost } from './host-network.ts';
import { topologyOf } from './topology.ts';

// Nothing reports a route or rule that someone else removed, so they are set again now and then.
const repairIntervalMs = 60_000;

function networkFields({ apiVersion, kind, metadata, spec, status }: Node): Node {
  const { name, uid, resourceVersion, creationTimestamp } = metadata;
  return {
    apiVersion,
    kind,
    metadata: { name, uid, resourceVersion, creationTimestamp },
    spec: { podCIDR: spec?.podCIDR },
    status: { addresses: status?.addresses },
  };
}

function sameNetwork(a: Node, b: Node | undefined): boolean {
  return JSON.stringify([a.spec, a.status]) === JSON.stringify([b?.spec, b?.status]);
}

runProgram('network-agent', async ({ log, signal }) => {
  const { values } = parseArgs({
    options: { 'pod-cidr': { type: 'string' }, 'cni-folder': { type: 'string' } },
  });
  const { 'pod-cidr': clusterCIDR, 'cni-folder': cniFolder } = values;
  const nodeName = process.env.NODE_NAME;
  if (!clusterCIDR || !cniFolder || !nodeName)
    throw new Error('--pod-cidr, --cni-folder and NODE_NAME are required');

  const cache = new Informer(new Client(await loadConnection()), nodes, {
    log,
    signal,
    transform: networkFields,
  });
  const controller = new Controller({
    name: 'network',
    log,
    reconcile: async (_key, deadline) => {
      const topology = topologyOf(cache.list(), nodeName, clusterCIDR);
      if (!topology) {
        log.info('waiting for this node to be given an address and a pod range');
        return undefined;
      }
      await configureHost(topology, { clusterCIDR, cniFolder }, deadline);
      return { requeueAfterMs: repairIntervalMs };
    },
  });
  await cache.waitForSync(signal);
  cache.onChange((node, previous, deleted) => {
    if (deleted || !sameNetwork(node, previous)) controller.enqueue(nodeName);
  });
  await controller.run(signal);
});
