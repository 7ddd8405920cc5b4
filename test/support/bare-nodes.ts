// Node objects for a real scheduler to choose among. No kubelet stands behind them, so their pods never start.
import type { Client } from '../../src/kube/client.ts';
import { manifest, nodes } from '../../src/kube/resources.ts';

export const zoneLabel = 'topology.kubernetes.io/zone';

export async function addNode(
  client: Client,
  name: string,
  labels: object,
  { taints = [], memory = '64Gi' } = {},
) {
  await client.create(
    nodes,
    manifest(nodes, {
      metadata: { name, labels: { 'kubernetes.io/hostname': name, ...labels } },
      status: {
        capacity: { cpu: '16', memory, pods: '100' },
        conditions: [{ type: 'Ready', status: 'True' }],
      },
    }),
  );
  // Admission gives every new node the not-ready taint.
  await client.patch(nodes, { name }, { spec: { taints } });
}
