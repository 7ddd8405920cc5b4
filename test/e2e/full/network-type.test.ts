// From the Builtin network to another and back, on a running cluster.
import { afterAll, expect, test } from 'vitest';
import { configMaps, daemonSets, manifest } from '../../../src/kube/resources.ts';
import { eventually } from '../../support/eventually.ts';
import { Hosted } from '../../support/hosted.ts';
import { probePod, probeURL, valuesAt } from '../../support/network-pods.ts';
import { webService } from '../../support/sandbox-workloads.ts';
import { scenario } from '../../support/scenario.ts';

const cluster = new Hosted('network-type');
let node: string;

// Its file sorts after the Builtin network's, so the runtime takes it only once that one is gone.
const configFile = '/etc/cni/net.d/20-other.conflist';
const config = {
  cniVersion: '1.0.0',
  name: 'other',
  plugins: [
    {
      type: 'bridge',
      bridge: 'other0',
      isDefaultGateway: true,
      ipam: { type: 'host-local', ranges: [[{ subnet: '10.133.7.0/24' }]] },
    },
  ],
};
const otherNetwork = manifest(daemonSets, {
  metadata: { name: 'other-network', namespace: 'default' },
  spec: {
    selector: { matchLabels: { app: 'other-network' } },
    template: {
      metadata: { labels: { app: 'other-network' } },
      spec: {
        hostNetwork: true,
        tolerations: [{ operator: 'Exists' }],
        terminationGracePeriodSeconds: 0,
        volumes: [{ name: 'cni', hostPath: { path: '/etc/cni/net.d' } }],
        containers: [
          {
            name: 'install',
            image: 'busybox',
            command: ['sh', '-c', `echo '${JSON.stringify(config)}' >${configFile} && exec sleep 3600`],
            volumeMounts: [{ name: 'cni', mountPath: '/etc/cni/net.d' }],
          },
        ],
      },
    },
  },
});
const addon = manifest(configMaps, {
  metadata: { name: 'other-network', namespace: 'clusters' },
  data: { 'network.yaml': JSON.stringify(otherNetwork) },
});

const onNode = (script) =>
  cluster.sandbox.exec({ machine: node, namespace: cluster.namespace }, ['sh', '-c', script]);
const traces = () => onNode('ls /etc/cni/net.d; ip -o link; nft list tables');
const system = (...args) => cluster.kubectl(['--namespace=kube-system', ...args]);

/** Starts a web pod and a client that finds it through DNS, and returns the web pod's address. */
async function runWorkload(name: string): Promise<string> {
  await cluster.start(probePod(name, {}), probePod(`${name}-client`, {}), webService(name));
  expect(await cluster.fetchFrom(`${name}-client`, `http://${name}/`)).toBe(name);
  return (await valuesAt(cluster, `pod/${name}`, '.status.podIP'))[0];
}

afterAll(() =>
  cluster.sandbox.kubectl([
    'delete',
    '--namespace=clusters',
    'configmap/other-network',
    '--ignore-not-found',
  ]),
);

scenario([cluster], async () => {
  await cluster.create(1);
  [node] = await cluster.nodeNames();
});

test('switched off, the Builtin network still carries pods until the node has another', async () => {
  const address = await runWorkload('before');
  await cluster.patch({ spec: { networking: { networkType: 'Calico' } } });
  await cluster.condition('NetworkManifestsSupplied', 'False');
  await eventually(async () => {
    expect(await system('logs', '--selector=k8s-app=network-agent', '--container=hand-over')).toContain(
      'waiting for another network',
    );
  }, 90_000);
  expect(await cluster.fetchFrom('before-client', probeURL(address))).toBe('before');
  expect(await cluster.fetchFrom('before-client', 'http://before/')).toBe('before');
  expect(await traces()).toMatch(/10-hypershift[^]*hs-vxlan[^]*hypershift-network/);
});

test('once another network is there, nothing of the Builtin one is left, and DNS moves over', async () => {
  await cluster.sandbox.apply([addon]);
  await cluster.patch({ spec: { addons: [{ name: addon.metadata.name }] } });
  await cluster.condition('NetworkManifestsSupplied', 'True');
  await eventually(
    async () => expect(await system('get', 'daemonsets,serviceaccounts')).not.toContain('network-agent'),
    90_000,
  );
  expect(await traces()).not.toMatch(/10-hypershift|hs-vxlan|hs-pods|hypershift-network/);
  await eventually(async () => {
    const addresses = await system(
      'get',
      'pods',
      '--selector=k8s-app=kube-dns',
      '-o=jsonpath={.items[*].status.podIP}',
    );
    expect(addresses).toMatch(/^10\.133\.7\.\d+$/);
  }, 90_000);
  await cluster.kubectl(['delete', 'pods', '--all-namespaces', '--field-selector=spec.hostNetwork=false']);
  expect(await runWorkload('during')).toMatch(/^10\.133\.7\./);
});

test('switched on again, it gives new pods their addresses', async () => {
  await cluster.patch({ spec: { addons: null } });
  await eventually(
    async () => expect(await cluster.kubectl(['get', 'daemonsets,pods'])).not.toContain('other-network'),
    90_000,
  );
  await onNode(`rm ${configFile} && ip link delete other0`);
  await cluster.patch({ spec: { networking: { networkType: 'Builtin' } } });
  await eventually(async () => expect(await traces()).toContain('10-hypershift'), 90_000);
  expect(await runWorkload('after')).toMatch(/^10\.132\.0\./);
});
