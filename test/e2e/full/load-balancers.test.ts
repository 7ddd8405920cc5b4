// The other ways to publish: by load balancer, in a mix, and privately.
import { describe, expect, test } from 'vitest';
import { renderKubeconfig } from '../../../src/kube/kubeconfig.ts';
import { registryPort } from '../../../src/sandbox/network/address-plan.ts';
import { publishedBy } from '../../support/api-objects.ts';
import { eventually } from '../../support/eventually.ts';
import { Hosted, slowMs } from '../../support/hosted.ts';
import { expectWorkloadsWork, managementPod, openServices, useCustomName } from '../../support/published.ts';
import { scenario } from '../../support/scenario.ts';

const namesOf = async (cluster) => (await openServices(cluster)).map(({ metadata }) => metadata.name);

describe('a load balancer for each service', () => {
  const cluster = new Hosted('balanced');
  scenario([cluster], () => cluster.create(1, '--expose-through-load-balancer'));
  const allow = (allowedCIDRBlocks) =>
    cluster.patch({ spec: { networking: { apiServer: { allowedCIDRBlocks } } } });
  const call = () => cluster.kubectl(['get', '--raw=/livez', '--request-timeout=2s']);

  test('carries nodes, DNS, logs, exec and calls from pods', () => expectWorkloadsWork(cluster));

  test("opens only its published ports, and an API server that dials out still cannot reach the management cluster's", async () => {
    const { sandbox, namespace } = cluster;
    const kubeconfig = renderKubeconfig([{ name: 'audit', server: `https://${sandbox.addresses.router}:1` }]);
    await sandbox.kubectl([
      'create',
      'secret',
      'generic',
      '-n=clusters',
      'balanced-audit',
      `--from-literal=webhook-kubeconfig=${kubeconfig}`,
    ]);
    const [api, dns] = [
      await managementPod(sandbox, namespace, 'kube-apiserver'),
      await managementPod(sandbox, 'kube-system', 'kube-dns'),
    ];
    expect([await dns.reaches(api.address, 6443), await dns.reaches(api.address, 8092)]).toEqual([
      true,
      false,
    ]);
    const { router } = sandbox.addresses;
    expect(await api.reaches(router, registryPort)).toBe(false);

    await cluster.patch({ spec: { auditWebhook: { name: 'balanced-audit' } } });
    await eventually(async () => {
      const dialling = await managementPod(sandbox, namespace, 'kube-apiserver');
      expect([
        await dialling.reaches(router, registryPort),
        await dialling.reaches('10.249.0.1', 443),
      ]).toEqual([true, false]);
    }, slowMs);
    await cluster.patch({ spec: { auditWebhook: null } });
    await sandbox.kubectl(['delete', 'secret', '-n=clusters', 'balanced-audit']);
  });

  test('lets only the allowed ranges through, also if all are of the other family', async () => {
    await allow(['fd00:1::/64']);
    await eventually(() => expect(call()).rejects.toThrow());
    await allow([cluster.sandbox.addresses.subnet]);
    await eventually(call);
    await allow(null);
  });

  test('may change its address: the kubeconfig follows, and the machines that knew the old one are replaced', async () => {
    const [{ metadata }] = await cluster.machines();
    const { host } = (await cluster.object()).status.controlPlaneEndpoint;
    await cluster.controlPlaneKubectl('delete', 'service', 'kube-apiserver');
    await eventually(async () => {
      expect((await cluster.object()).status.controlPlaneEndpoint.host).not.toBe(host);
      await cluster.saveKubeconfig();
      await call();
      const [name, ...others] = await cluster.nodeNames();
      expect([name === metadata.name, others]).toEqual([false, []]);
      await cluster.kubectl(['wait', '--for=condition=Ready', '--timeout=1s', `node/${name}`]);
    }, slowMs);
    await cluster.kubectl(['delete', 'pod', 'web', '--ignore-not-found', '--force']);
    await expectWorkloadsWork(cluster);
  });
});

describe("upstream's default mix, without OpenShift and with no name for the routes", () => {
  const cluster = new Hosted('mixed');
  const services = publishedBy('LoadBalancer api.mixed.test', 'Route', 'Route');
  scenario([cluster], () => cluster.createWith(1, { spec: { services } }));

  test('works through two load balancers', async () => {
    expect(await namesOf(cluster)).toEqual(['kube-apiserver', 'router']);
    await expectWorkloadsWork(cluster);
  });

  test('says so when its name is not in DNS', async () => {
    await cluster.patch({ spec: { pausedUntil: 'true' } });
    await cluster.condition('ReconciliationActive', 'False');
    await eventually(async () => {
      await cluster.controlPlaneKubectl(
        'annotate',
        'service',
        'kube-apiserver',
        'external-dns.alpha.kubernetes.io/hostname-',
      );
      expect(await cluster.controlPlaneKubectl('get', 'service', 'kube-apiserver', '-o=yaml')).not.toContain(
        'api.mixed.test',
      );
    });
    await cluster.condition('ExternalDNSReachable', 'False', 'no address for api.mixed.test');
    await cluster.condition('Available', 'False', 'no address for api.mixed.test');
    await cluster.patch({ spec: { pausedUntil: null } });
    await cluster.condition('ExternalDNSReachable', 'True');
  });
});

describe('a public and private cluster', () => {
  const cluster = new Hosted('both');
  scenario([cluster], () =>
    cluster.create(1, '--endpoint-access=PublicAndPrivate', '--external-dns-domain=example.test'),
  );

  test('has its nodes on the internal load balancer, and shows only the API on the other', async () => {
    expect(await namesOf(cluster)).toEqual(['private-router', 'router']);
    await expectWorkloadsWork(cluster);
    const [{ metadata }] = await cluster.machines();
    const onNode = (...command) => cluster.sandbox.exec({ machine: metadata.name }, command);
    expect(await onNode('cat', '/var/lib/kubelet/kubeconfig')).toContain(
      'https://api.both.hypershift.local:443',
    );
    const ignition = 'ignition-server.apps.both.hypershift.local';
    const subjectAt = (name) =>
      onNode(
        'curl',
        '-sk',
        '-o/dev/null',
        '-w%{certs}',
        '--connect-to',
        `::${name}:`,
        `https://${ignition}/healthz`,
      );
    expect(await subjectAt(ignition)).toMatch(/Subject:.*ignition-server/);
    expect(await subjectAt('api-both.example.test')).toMatch(/Subject:.*kube-apiserver/);
  });

  test('takes a custom name', async () => {
    expect(await useCustomName(cluster, 'custom.both.test', 'api-both.example.test')).toBeDefined();
  });
});

describe('a private cluster', () => {
  const cluster = new Hosted('hidden');
  scenario([cluster], () => cluster.create(1, '--endpoint-access=Private'));

  test('works through its one internal load balancer', async () => {
    expect(await namesOf(cluster)).toEqual(['private-router']);
    await expectWorkloadsWork(cluster);
  });
});
