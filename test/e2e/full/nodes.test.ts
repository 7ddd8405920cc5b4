import { describe, expect, test } from 'vitest';
import { nodePools } from '../../../src/api/node-pool.ts';
import { canI } from '../../support/can-i.ts';
import { eventually } from '../../support/eventually.ts';
import { Hosted, slowMs } from '../../support/hosted.ts';
import { folderWith } from '../../support/loopback.ts';
import { scenario } from '../../support/scenario.ts';
import { signingRequest } from '../../support/signing-request.ts';

const cluster = new Hosted('nodes');
const { sandbox } = cluster;

scenario([cluster], () => cluster.create(1, '--machine-cidr=198.51.100.0/24'));

const pool = async () =>
  (await cluster.management()).get(nodePools, { namespace: 'clusters', name: 'nodes' });
const untilReplicas = (count) =>
  eventually(async () => expect((await pool()).status.replicas).toBe(count), slowMs);
const asNode = (name) => [
  `--as=system:node:${name}`,
  '--as-group=system:nodes',
  '--as-group=system:authenticated',
];

/** Asks as a kubelet would, and returns the decision. */
async function askForCertificate(node, address) {
  const request = btoa(
    await signingRequest(node, [
      { type: 'dns', value: node },
      { type: 'ip', value: address },
    ]),
  );
  const object = {
    apiVersion: 'certificates.k8s.io/v1',
    kind: 'CertificateSigningRequest',
    metadata: { generateName: 'test-' },
    spec: {
      request,
      signerName: 'kubernetes.io/kubelet-serving',
      usages: ['digital signature', 'server auth'],
    },
  };
  const name = (
    await cluster.kubectl(
      [...asNode(node), 'create', '--validate=false', '-o=name', '-f', '-'],
      JSON.stringify(object),
    )
  ).trim();
  return eventually(async () => {
    const [{ type, message }] = JSON.parse(await cluster.kubectl(['get', name, '-o=json'])).status.conditions;
    return `${type}: ${message}`;
  });
}

test('kubectl scale works both ways, and status.replicas follows', async () => {
  await sandbox.kubectl(['scale', 'nodepool', '--namespace=clusters', 'nodes', '--replicas=2']);
  await untilReplicas(2);
  expect(await cluster.nodeNames()).toHaveLength(2);

  await sandbox.kubectl(['scale', 'nodepool', '--namespace=clusters', 'nodes', '--replicas=1']);
  await sandbox.kubectl([
    'wait',
    'nodepool',
    '--namespace=clusters',
    'nodes',
    '--for=jsonpath={.status.replicas}=1',
    '--timeout=60s',
  ]);
  await eventually(async () => {
    const machines = await cluster.machines();
    expect(machines).toHaveLength(1);
    expect(await cluster.nodeNames()).toEqual([machines[0].status.nodeName]);
    expect((await pool()).status.conditions).toContainEqual(
      expect.objectContaining({ type: 'Ready', status: 'True' }),
    );
  }, slowMs);
});

describe('serving certificates', () => {
  test("a node gets one for its Machine's address, and not for another", async () => {
    const [{ status }] = await cluster.machines();
    const { address } = status.addresses.find(({ type }) => type === 'InternalIP');
    expect(await askForCertificate(status.nodeName, address)).toMatch(/^Approved/);
    expect(await askForCertificate(status.nodeName, '198.51.100.9')).toMatch(
      /^Denied: 198.51.100.9 is not an address of Machine/,
    );
  });

  test('a node without a Machine gets one only inside the machine network, for an address that no other holds', async () => {
    const register = (name, address) => {
      const metadata = { name, labels: { 'hypershift.openshift.io/nodePool': 'nodes' } };
      const status = {
        addresses: [{ type: 'InternalIP', address }],
        conditions: [{ type: 'Ready', status: 'True' }],
      };
      return cluster.kubectl(
        [...asNode(name), 'create', '--validate=false', '-f', '-'],
        JSON.stringify({ apiVersion: 'v1', kind: 'Node', metadata, status }),
      );
    };
    await register('first', '198.51.100.1');
    expect(await askForCertificate('first', '198.51.100.1')).toMatch(/^Approved/);
    await register('second', '198.51.100.1');
    expect(await askForCertificate('second', '198.51.100.1')).toMatch(/^Denied: .* belongs to another node/);
    expect(await askForCertificate('second', '203.0.113.1')).toMatch(
      /^Denied: .* not in spec.networking.machineNetwork/,
    );

    // Both gave themselves the pool's label and said that they were Ready.
    await eventually(async () => expect((await cluster.object()).status.nodeCount).toBe(3));
    expect((await pool()).status.replicas).toBe(1);
    await cluster.kubectl(['delete', 'nodes', 'first', 'second']);
  });
});

test('each identity has only its own permissions', async () => {
  const can = (as, resource, rest) =>
    canI((...call) => cluster.kubectl(...call), as, 'create', resource, rest);

  for (const [secret, allowed] of Object.entries({
    'kube-scheduler-kubeconfig': { resource: 'pods', subresource: 'binding' },
    'kube-controller-manager-kubeconfig': { resource: 'serviceaccounts' },
  })) {
    const folder = await folderWith({ kubeconfig: await cluster.secret(secret, 'kubeconfig') });
    const { host, port } = (await cluster.object()).status.controlPlaneEndpoint;
    const as = [`--kubeconfig=${folder}/kubeconfig`, `--server=https://${host}:${port}`];
    expect([
      await can(as, allowed.resource, allowed),
      await can(as, 'clusterrolebindings', { group: 'rbac.authorization.k8s.io' }),
      await can(as, 'deployments', { group: 'apps' }),
    ]).toEqual([true, false, false]);
  }
});
