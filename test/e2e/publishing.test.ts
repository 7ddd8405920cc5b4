// One cluster behind a router of its own, and one behind the shared router.
import { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { connect } from 'node:tls';
import { afterAll, describe, expect, inject, test } from 'vitest';
import { hostedControlPlanes } from '../../src/api/hosted-control-plane.ts';
import { labels } from '../../src/api/names.ts';
import { unprivileged } from '../../src/kube/container.ts';
import { manifest, networkPolicies, secrets } from '../../src/kube/resources.ts';
import { encodeData } from '../../src/kube/secret-data.ts';
import { createSigner, issueCertificate } from '../../src/pki/certificates.ts';
import { publishedBy } from '../support/api-objects.ts';
import { eventually } from '../support/eventually.ts';
import { Hosted, slowMs } from '../support/hosted.ts';
import { probePod } from '../support/network-pods.ts';
import {
  expectWorkloadsWork,
  holdStreams,
  managementPod,
  openServices,
  useCustomName,
} from '../support/published.ts';
import { webPod } from '../support/sandbox-workloads.ts';
import { scenario } from '../support/scenario.ts';

const [own, fleet, neighbour] = ['own', 'fleet', 'neighbour'].map((name) => new Hosted(name));
const { sandbox } = own;
const domain = '--external-dns-domain=example.test';
const install = (...flags) => sandbox.hypershift(['install', '--wait-until-available', ...flags]);
const services = publishedBy(
  'Route api-own.example.test',
  'Route',
  'Route ignition-own.example.test',
  'Route oauth-own.example.test',
);

afterAll(() => install());
scenario([own, fleet], async () => {
  await own.beginWith(1, { spec: { services: services.slice(0, 3) } });
  await eventually(async () => expect((await own.object()).status.state.router).toBe('Own'));
  await install('--shared-router');
  await Promise.all([fleet.create(1, domain), own.condition('Available', 'True')]);
  await own.saveKubeconfig();
  await Promise.all([own, fleet].map(expectWorkloadsWork));
});

async function servedAt(name: string, servername = name): Promise<X509Certificate> {
  const socket = connect({
    host: await sandbox.addressOf(name),
    port: 443,
    servername,
    rejectUnauthorized: false,
    timeout: 2500,
  });
  try {
    await once(
      socket.on('timeout', () => socket.destroy(new Error('no answer'))),
      'secureConnect',
    );
    return socket.getPeerX509Certificate();
  } finally {
    socket.on('error', () => undefined).destroy();
  }
}

test('with Route a cluster has one load balancer with one port, and behind the shared router none', async () => {
  const ports = (await openServices(own)).map(({ spec }) => [
    spec.type,
    ...spec.ports.map(({ port }) => port),
  ]);
  expect(ports).toEqual([['LoadBalancer', 443]]);
  expect(await openServices(fleet)).toEqual([]);
  for (const cluster of [own, fleet]) {
    for (const type of ['ExternalDNSReachable', 'AllSettingsApplied', 'DataPlaneConnectionAvailable'])
      await cluster.condition(type, 'True');
  }
});

test("a watch and an exec stay open while a cluster's own router learns a name", async () => {
  const check = await holdStreams(own);
  expect((await servedAt('api-own.example.test', 'oauth-own.example.test')).subject).toBe(
    'CN=kube-apiserver',
  );
  await own.patch({ spec: { services } });
  // It no longer falls to the API server. The OAuth server may start before or after the router learns of it.
  await eventually(async () => {
    const served = await servedAt('api-own.example.test', 'oauth-own.example.test').catch(() => undefined);
    expect([undefined, 'CN=oauth-openshift']).toContain(served?.subject);
  });
  await check();
});

test.runIf(inject('isFullSuite'))(
  'they stay open while a cluster joins the shared router and leaves it (in the full suite)',
  async () => {
    const check = await holdStreams(fleet);
    try {
      await neighbour.begin(-1, domain);
      await eventually(
        async () =>
          expect((await servedAt('ignition-neighbour.example.test')).subject).toBe('CN=ignition-server'),
        slowMs,
      );
      expect(await sandbox.addressOf('api-neighbour.example.test')).toBe(
        await sandbox.addressOf('api-fleet.example.test'),
      );
      await check();
    } finally {
      await neighbour.destroy();
    }
    await check();
  },
);

test.for([own, fleet])(
  'allowedCIDRBlocks keeps others from the API of $name, which stays Available',
  async (cluster) => {
    const name = `api-${cluster.name}.example.test`;
    const allow = (allowedCIDRBlocks) =>
      cluster.patch({ spec: { networking: { apiServer: { allowedCIDRBlocks } } } });
    await allow([sandbox.addresses.machines.cidr]);
    await eventually(() => expect(servedAt(name)).rejects.toThrow());
    const [{ metadata }] = await cluster.machines();
    const curl = ['curl', '--silent', '--insecure', '--max-time', '5', `https://${name}/livez`];
    expect(await sandbox.exec({ machine: metadata.name }, curl)).toBe('ok');
    await eventually(async () => {
      const { metadata: current, status } = await (
        await cluster.management()
      ).get(hostedControlPlanes, cluster);
      const probe = status.conditions.find(({ type }) => type === 'KubeAPIServerReachable');
      expect(probe).toMatchObject({ status: 'True', observedGeneration: current.generation });
    });
    await allow(null);
    await eventually(() => servedAt(name));
  },
);

describe('network policies', () => {
  test("keep a control plane's pods from all that they do not need", async () => {
    const securityContext = {
      runAsUser: 1000,
      runAsNonRoot: true,
      seccompProfile: { type: 'RuntimeDefault' },
    };
    const visitors = ['asks', 'silent'].map((name) =>
      webPod(name, { securityContext }, { command: ['sleep', '600'], securityContext: unprivileged() }),
    );
    visitors[0].metadata.labels[labels.needsManagementAPI] = 'true';
    await sandbox.apply(
      visitors.map((each) => ({ ...each, metadata: { ...each.metadata, namespace: own.namespace } })),
    );
    await own.controlPlaneKubectl('wait', '--for=condition=Ready', '--timeout=60s', 'pod/asks', 'pod/silent');
    // An earlier test has changed their names, which replaces the API servers.
    for (const cluster of [own, fleet]) await cluster.condition('Progressing', 'False');
    const pod = ({ namespace }, name) => managementPod(sandbox, namespace, name);
    const [api, etcd, scheduler, ignition, router] = await Promise.all(
      ['kube-apiserver', 'etcd', 'kube-scheduler', 'ignition-server', 'router'].map((name) => pod(own, name)),
    );
    const [otherAPI, otherScheduler, otherIgnition] = await Promise.all(
      ['kube-apiserver', 'kube-scheduler', 'ignition-server'].map((name) => pod(fleet, name)),
    );
    const shared = await pod({ namespace: 'hypershift-sharedingress' }, 'router');
    const [operator, dns] = [
      await pod({ namespace: 'hypershift' }, 'operator'),
      await pod({ namespace: 'kube-system' }, 'kube-dns'),
    ];
    const [asks, silent] = await Promise.all(['asks', 'silent'].map((name) => pod(own, name)));
    const management = { address: '10.249.0.1' };
    // Each destination with one pod that may reach it, and those that may not.
    const rules = [
      ['etcd', etcd, 2379, api, [scheduler, router, otherAPI, dns]],
      ["etcd's peer port", etcd, 2380, etcd, [api, operator]],
      ['the API server', api, 6443, scheduler, [otherScheduler, shared, dns]],
      ["another cluster's API server", otherAPI, 6443, shared, [scheduler, ignition]],
      ["another cluster's tunnel", otherAPI, 8091, shared, [dns]],
      ["another cluster's Ignition", otherIgnition, 9090, shared, [dns]],
      ["another cluster's scheduler", otherScheduler, 10259, operator, [scheduler, shared]],
      ["the management cluster's API", management, 443, ignition, [api, scheduler, etcd, router, shared]],
      ["the same, for a user's pod", management, 443, asks, [silent]],
      ["etcd's metrics", etcd, 2381, operator, [api, dns]],
      ["a router's control port", router, 9443, operator, [dns]],
      ["the shared router's control port", shared, 9443, operator, [dns]],
    ];
    const check = async ([what, { address }, port, allowed, denied]) => {
      const results = await Promise.all(denied.map((from) => from.reaches(address, port)));
      expect(results, what).toEqual(denied.map(() => false));
      await eventually(async () => expect(await allowed.reaches(address, port), what).toBe(true));
    };
    await Promise.all(rules.map(check));

    const monitoring = 'network.openshift.io/policy-group';
    await sandbox.kubectl(['label', 'namespace', 'kube-system', `${monitoring}=monitoring`]);
    await check(["etcd's metrics, for monitoring", etcd, 2381, dns, []]);
    expect(await dns.reaches(etcd.address, 2379)).toBe(false);
    await sandbox.kubectl(['label', 'namespace', 'kube-system', `${monitoring}-`]);
  });

  test('are enforced in a hosted cluster too, and leave a pod its network from its first moment', async () => {
    const ingress = [{ from: [{ podSelector: { matchLabels: { app: 'friend' } } }] }];
    const policy = manifest(networkPolicies, {
      metadata: { name: 'web' },
      spec: { podSelector: { matchLabels: { app: 'web' } }, ingress },
    });
    const friend = probePod('friend', {});
    // The kubelet reports no address until this hook has ended.
    const command = ['sh', '-c', 'until timeout 2 wget -qO- http://web/; do sleep 0.2; done'];
    friend.spec.containers[0].lifecycle = { postStart: { exec: { command } } };
    await own.start(policy, probePod('stranger', {}));
    const call = () => own.kubectl(['exec', 'stranger', '--', 'timeout', '2', 'wget', '-qO-', 'http://web/']);
    await eventually(() => expect(call()).rejects.toThrow());
    await own.start(friend);
    await own.kubectl(['delete', 'networkpolicy', 'web']);
    expect(await eventually(call)).toBe('web\n');
  });
});

const machineIDs = async (cluster) => (await cluster.machines()).map(({ metadata }) => metadata.uid);

test.runIf(inject('isFullSuite'))(
  "a custom name is set, gets the user's certificate and is cleared, on the same machines (in the full suite)",
  async () => {
    const before = await machineIDs(fleet);
    const usual = 'api-fleet.example.test';
    const signer = await createSigner('company');
    const renew = async (): Promise<string> => {
      const { cert, key } = await issueCertificate(signer, {
        commonName: 'company',
        hosts: ['third.example.test'],
        usages: ['server'],
      });
      const data = encodeData({ 'tls.crt': cert, 'tls.key': key, 'ca.crt': signer.cert });
      await sandbox.apply([
        manifest(secrets, { metadata: { namespace: 'clusters', name: 'company' }, data }),
      ]);
      return new X509Certificate(cert).fingerprint256;
    };
    if (inject('isFullSuite'))
      for (const name of ['first', 'second']) await useCustomName(fleet, `${name}.example.test`, usual);

    const first = await renew();
    const servingCerts = { namedCertificates: [{ servingCertificate: { name: 'company' } }] };
    await fleet.patch({
      spec: { kubeAPIServerDNSName: 'third.example.test', configuration: { apiServer: { servingCerts } } },
    });
    const kubeconfig = await useCustomName(fleet, 'third.example.test', usual);
    expect((await servedAt('third.example.test')).fingerprint256).toBe(first);
    expect((await servedAt(usual)).subject).toBe('CN=kube-apiserver');
    if (inject('isFullSuite')) {
      const second = await renew();
      await eventually(
        async () => expect((await servedAt('third.example.test')).fingerprint256).toBe(second),
        slowMs,
      );
      await eventually(() => sandbox.kubectl(['auth', 'whoami'], { kubeconfig }));
    }

    await fleet.patch({ spec: { kubeAPIServerDNSName: null, configuration: null } });
    await eventually(async () => {
      expect(await sandbox.kubectl(['get', 'secrets', '--all-namespaces', '-o=name'])).not.toMatch(
        /custom-admin|named-certificate/,
      );
      const controlPlane = await (await fleet.management()).get(hostedControlPlanes, fleet);
      expect([controlPlane, await fleet.object()].map(({ status }) => status.customKubeconfig)).toEqual([
        undefined,
        undefined,
      ]);
    }, slowMs);
    await sandbox.kubectl(['delete', 'secret', 'company', '--namespace=clusters']);
    expect(await machineIDs(fleet)).toEqual(before);
    expect(await fleet.fetchFrom('web', 'http://web.default.svc.cluster.local/')).toBe('web');
  },
);
