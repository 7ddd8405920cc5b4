// A cluster with no IPv4 range, whose nodes can reach the control plane only over IPv6.
import { writeFile } from 'node:fs/promises';
import { afterAll, expect, test } from 'vitest';
import { ipv6Twin, machineIPv6CIDR } from '../../../src/sandbox/network/address-plan.ts';
import { eventually } from '../../support/eventually.ts';
import { Hosted } from '../../support/hosted.ts';
import {
  callAPIFromPod,
  largeBytes,
  probePod,
  probeURL,
  seenAs,
  valuesAt,
} from '../../support/network-pods.ts';
import { webService } from '../../support/sandbox-workloads.ts';
import { scenario } from '../../support/scenario.ts';

const cluster = new Hosted('ipv6');
const { sandbox } = cluster;
const [managementNode] = sandbox.addresses.nodes.addresses;
const front = ipv6Twin(sandbox.addresses.machines.gateway);
const apiName = 'api.ipv6.test';
const ports = { APIServer: 30_061, Konnectivity: 30_062, Ignition: 30_063 };
let nodes: string[];
let stopFront: (() => void) | undefined;

const podIPs = (name) => valuesAt(cluster, `pod/${name}`, '.status.podIPs[*].ip');
const nodeIPs = (name) =>
  valuesAt(cluster, `node/${name}`, '.status.addresses[?(@.type=="InternalIP")].address');

/** The management cluster has only IPv4, so a proxy on the router stands in for a dual-stack load balancer. */
async function publishOverIPv6(): Promise<void> {
  const listeners = Object.values(ports).map(
    (port) => `listen port-${port}\n  bind [${front}]:${port}\n  server node ${managementNode}:${port}\n`,
  );
  const defaults = 'defaults\n  mode tcp\n  timeout connect 5s\n  timeout client 1h\n  timeout server 1h\n';
  const config = `${process.env.HYPERSHIFT_TEST_TMP}/ipv6-front.cfg`;
  await writeFile(config, `global\n  maxconn 200\n${defaults}${listeners.join('')}`);
  stopFront = sandbox.serve('router', [sandbox.tool('haproxy'), '-db', '-f', config]);
  // The operator must reach the API server too, so that alone is published by a name with both addresses.
  sandbox.addOutsideName(apiName, managementNode, front);
  await sandbox.exec('router', [
    'nft',
    `table ip only-ipv6 { chain forward { type filter hook forward priority -1; iifname "machines" tcp dport { ${Object.values(ports).join(', ')} } reject with tcp reset; }; }`,
  ]);
}

afterAll(async () => {
  stopFront?.();
  await sandbox.exec('router', ['nft', 'delete table ip only-ipv6']);
});

scenario([cluster], async () => {
  await publishOverIPv6();
  const services = Object.entries(ports).map(([service, port]) => ({
    service,
    servicePublishingStrategy: {
      type: 'NodePort',
      nodePort: { address: service === 'APIServer' ? apiName : front, port },
    },
  }));
  const networking = {
    clusterNetwork: [{ cidr: 'fd01::/48' }],
    serviceNetwork: [{ cidr: 'fd02::/112' }],
    machineNetwork: [{ cidr: machineIPv6CIDR }],
  };
  await cluster.createWith(2, { spec: { networking, services } });
  // The host does not use the sandbox's name server.
  const name = (await cluster.kubectl(['config', 'view', '-o=jsonpath={.clusters[0].name}'])).trim();
  const server = [`--server=https://${managementNode}:${ports.APIServer}`, `--tls-server-name=${apiName}`];
  await cluster.kubectl(['config', 'set-cluster', name, ...server]);

  nodes = await cluster.nodeNames();
  await cluster.start(
    probePod('client', { nodeName: nodes[0] }),
    probePod('web', { nodeName: nodes[1] }),
    probePod('host', { nodeName: nodes[1], hostNetwork: true }),
    webService('web'),
  );
});

test('nodes, pods and Services have only IPv6 addresses, and logs and exec work', async () => {
  expect(await nodeIPs(nodes[0])).toEqual([expect.stringMatching(/^fd68:7973::/)]);
  expect(await podIPs('web')).toEqual([expect.stringMatching(/^fd01:/)]);
  expect(await valuesAt(cluster, 'service/web', '.spec.clusterIPs[*]')).toEqual([
    expect.stringMatching(/^fd02::/),
  ]);
  await eventually(async () => expect(await cluster.kubectl(['logs', 'web'])).toBe('web has started\n'));
  expect(await eventually(() => cluster.kubectl(['exec', 'client', '--', 'hostname']))).toBe('client\n');
  await cluster.condition('AllSettingsApplied', 'True');
});

test('pods on different nodes talk over an IPv6 underlay', async () => {
  const [[client], [web], [near], [far]] = await Promise.all([
    podIPs('client'),
    podIPs('web'),
    ...nodes.map(nodeIPs),
  ]);
  expect(await seenAs(cluster, 'client', web)).toBe(client);
  expect(await seenAs(cluster, 'client', far)).toBe(near);
  expect(await cluster.fetchFrom('client', probeURL(web, '/large'))).toHaveLength(largeBytes);
});

test('DNS answers for Services and for outside names', async () => {
  sandbox.addOutsideName('outside.ipv6.test', (await nodeIPs(nodes[1]))[0]);
  expect(await cluster.fetchFrom('client', 'http://web/')).toBe('web');
  expect(await cluster.fetchFrom('client', probeURL('outside.ipv6.test'))).toBe('host');
});

test('pods reach the API server, and the API server reaches pods', async () => {
  const authorities = ['kubernetes.default.svc:443', '[fd02::1]:443', '[fd00::1]:6443'];
  expect(await callAPIFromPod(cluster, authorities)).toEqual(authorities);
  expect(await cluster.kubectl(['get', '--raw=/api/v1/namespaces/default/services/web:80/proxy/'])).toBe(
    'web\n',
  );
});
