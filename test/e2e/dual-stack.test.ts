// A cluster in which no range, address or port is the default.
import { expect, test } from 'vitest';
import { cidrContains, hostPort } from '../../src/api/addresses.ts';
import { eventually } from '../support/eventually.ts';
import { Hosted } from '../support/hosted.ts';
import { callAPIFromPod, largeBytes, probePod, probeURL, seenAs, valuesAt } from '../support/network-pods.ts';
import { webService } from '../support/sandbox-workloads.ts';
import { scenario } from '../support/scenario.ts';

const cluster = new Hosted('dual-stack');
const networking = {
  clusterNetwork: [
    { cidr: '10.64.0.0/16', hostPrefix: 25 },
    { cidr: 'fd10:64::/56', hostPrefix: 72 },
  ],
  serviceNetwork: [{ cidr: '10.65.0.0/20' }, { cidr: 'fd10:65::/112' }],
  apiServer: { advertiseAddress: '10.66.0.1', port: 2040 },
};
let nodes: string[];

const podIPs = (name) => valuesAt(cluster, `pod/${name}`, '.status.podIPs[*].ip');
const nodeIPs = (name) =>
  valuesAt(cluster, `node/${name}`, '.status.addresses[?(@.type=="InternalIP")].address');

scenario([cluster], async () => {
  await cluster.createWith(2, { spec: { networking } });
  nodes = await cluster.nodeNames();
  await cluster.start(
    probePod('client', { nodeName: nodes[0] }),
    probePod('web', { nodeName: nodes[1] }),
    probePod('host', { nodeName: nodes[1], hostNetwork: true }),
    webService('web', { ipFamilyPolicy: 'RequireDualStack', type: 'NodePort' }),
    webService('web6', { ipFamilies: ['IPv6'], selector: { app: 'web' } }),
  );
});

test('logs and exec work', async () => {
  await eventually(async () => expect(await cluster.kubectl(['logs', 'web'])).toBe('web has started\n'));
  expect(await eventually(() => cluster.kubectl(['exec', 'client', '--', 'hostname']))).toBe('client\n');
  await cluster.condition('AllSettingsApplied', 'True');
});

test('nodes, pods and Services have addresses from both ranges', async () => {
  const ranges = await valuesAt(cluster, `node/${nodes[1]}`, '.spec.podCIDRs[*]');
  expect(ranges).toEqual([
    expect.stringMatching(/^10\.64\..*\/25$/),
    expect.stringMatching(/^fd10:64:.*\/72$/),
  ]);
  expect((await podIPs('web')).map((ip, index) => cidrContains(ranges[index], ip))).toEqual([true, true]);
  expect(await valuesAt(cluster, 'service/web', '.spec.clusterIPs[*]')).toEqual([
    expect.stringMatching(/^10\.65\./),
    expect.stringMatching(/^fd10:65::/),
  ]);
});

test('a pod finds Services of either family, and outside names, through DNS', async () => {
  cluster.sandbox.addOutsideName('outside.dual-stack.test', (await nodeIPs(nodes[1]))[0]);
  expect(await cluster.kubectl(['exec', 'client', '--', 'cat', '/etc/resolv.conf'])).toContain(
    'nameserver 10.65.0.10',
  );
  expect(await cluster.fetchFrom('client', 'http://web/')).toBe('web');
  expect(await cluster.fetchFrom('client', 'http://web6/')).toBe('web');
  expect(await cluster.fetchFrom('client', probeURL('outside.dual-stack.test'))).toBe('host');
});

test.each([
  ['IPv4', 0],
  ['IPv6', 1],
])('%s crosses between nodes, and is masqueraded only when it leaves the pods', async (_, family) => {
  const [client, web] = [(await podIPs('client'))[family], (await podIPs('web'))[family]];
  const [near, far] = [(await nodeIPs(nodes[0]))[family], (await nodeIPs(nodes[1]))[family]];
  expect(await seenAs(cluster, 'client', web)).toBe(client);
  expect(await seenAs(cluster, 'client', far)).toBe(near);
  expect(await cluster.fetchFrom('client', probeURL(web, '/large'))).toHaveLength(largeBytes);

  const [nodePort] = await valuesAt(cluster, 'service/web', '.spec.ports[0].nodePort');
  expect(await cluster.fetchFrom('host', `http://${hostPort(near, Number(nodePort))}/`)).toBe('web');
});

test('the API server reaches an IPv6 Service through the agents of both nodes', async () => {
  const call = () => cluster.kubectl(['get', '--raw=/api/v1/namespaces/default/services/web6:80/proxy/']);
  await eventually(async () => expect([await call(), await call()]).toEqual(['web\n', 'web\n']));
});

test('a pod reaches the API server by name, by Service address and on the advertised port', async () => {
  const authorities = ['kubernetes.default.svc:443', '10.65.0.1:443', '10.66.0.1:2040'];
  expect(await callAPIFromPod(cluster, authorities)).toEqual(authorities);
});
