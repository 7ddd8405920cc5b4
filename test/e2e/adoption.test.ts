// A cluster that kubeadm made and joined a worker to is adopted by the steps in docs/external-etcd.md.
import { writeFileSync } from 'node:fs';
import { afterAll, expect, inject, test } from 'vitest';
import { manifest, secrets } from '../../src/kube/resources.ts';
import { encodeData } from '../../src/kube/secret-data.ts';
import { createServiceAccountKey, createSigner, issueCertificate } from '../../src/pki/certificates.ts';
import { inNetworkOf } from '../../src/sandbox/namespaces.ts';
import { eventually } from '../support/eventually.ts';
import { documentedCommands, unmanagedEtcd } from '../support/external-etcd.ts';
import { Hosted, slowMs } from '../support/hosted.ts';
import { KubeadmControlPlane, kubeadmRanges } from '../support/kubeadm.ts';
import { bridgeNetwork, fitAddons, kubeadmMachine } from '../support/kubeadm-worker.ts';
import { folderWith } from '../support/loopback.ts';
import { sandboxTools } from '../support/registry.ts';
import { webPod, webService, Workloads } from '../support/sandbox-workloads.ts';
import { scenario } from '../support/scenario.ts';

const cluster = new Hosted('adopted');
const { sandbox } = cluster;
const { router } = sandbox.addresses;
const elsewhere = new Workloads(sandbox);
const { tools } = await sandboxTools();
const old = new KubeadmControlPlane(tools, router, (command) => inNetworkOf(sandbox.pid('router'), command));
let stopBalancer;
let before;

const get = (what, path, ...flags) => old.kubectl('get', what, `-o=jsonpath=${path}`, ...flags);
const ownAddons = () =>
  old.kubectl(
    'get',
    '-n=kube-system',
    ...'ds/kube-proxy ds/own-cni deploy/coredns svc/kube-dns cm/coredns cm/kube-proxy'.split(' '),
    '-o=jsonpath={range .items[*]}{.metadata.uid} {.metadata.generation} {.spec} {.data}{end}',
  );
const readySince = () => get('node/worker', '{.status.conditions[?(@.type=="Ready")].lastTransitionTime}');
const webContainer = () => get('pod/web', '{.status.containerStatuses[0].containerID}');
const whoIs = (...credentials) =>
  sandbox.kubectl(
    [
      `--server=https://${old.endpoint}`,
      `--certificate-authority=${old.path('pki/ca.crt')}`,
      ...credentials,
      'auth',
      'whoami',
      '-o=jsonpath={.status.userInfo.username}',
    ],
    { kubeconfig: '/dev/null' },
  );
const apiServerPods = () =>
  cluster.controlPlaneKubectl(
    'get',
    'pods',
    '-l=app=kube-apiserver',
    '-o=jsonpath={.items[*].metadata.name}',
  );
const replaceSecret = async (name, values) =>
  (await cluster.management()).apply(
    secrets,
    manifest(secrets, { metadata: { namespace: 'clusters', name }, data: encodeData(values) }),
  );

afterAll(async () => {
  stopBalancer?.();
  await old.stop();
  await elsewhere.deleteNamespace();
  await sandbox.kubectl([
    'delete',
    'secrets',
    '-n=clusters',
    'old-etcd',
    'old-ca',
    'old-sa',
    'old-encryption',
    '--ignore-not-found',
  ]);
  await sandbox.kubectl(['delete', 'configmap', '-n=clusters', 'staff-ca', '--ignore-not-found']);
});

scenario([cluster], async () => {
  await elsewhere.createNamespace();
  await elsewhere.start(...kubeadmMachine('worker'));
  await old.start();
  // Until there is another, so that a failure leaves this cluster's state behind too.
  writeFileSync(cluster.kubeconfig, old.read('admin.conf'));
  await fitAddons(old);
  await elsewhere.kubectl('wait', '--for=condition=Provisioned', '--timeout=120s', 'machine/worker');
  await sandbox.exec({ machine: 'worker', namespace: elsewhere.namespace }, [
    ...(await old.joinCommand()),
    '--ignore-preflight-errors=all',
  ]);

  const script =
    'echo started; mkdir /tmp/www; echo web > /tmp/www/index.html; exec httpd -f -p 8080 -h /tmp/www';
  await cluster.start(
    bridgeNetwork(),
    webService('web'),
    webPod('web', {}, { command: ['sh', '-c', script] }),
  );
  await old.kubectl('create', 'secret', 'generic', 'kept', '--from-literal=password=from-before');
  expect(await cluster.fetchFrom('web', 'http://web.default.svc.cluster.local')).toBe('web');
  before = {
    token: (await old.kubectl('create', 'token', 'default')).trim(),
    addons: await ownAddons(),
    readySince: await readySince(),
    container: await webContainer(),
  };
});

test('the hosted control plane takes over from the running one', async () => {
  const namespace = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'clusters' } };
  await sandbox.apply([namespace]);
  const commands = await documentedCommands('old-ca');
  await sandbox.onHost([
    'sh',
    '-ec',
    `cd "$0"; PATH="$1:$PATH"; export KUBECACHEDIR="$0/cache"\n${commands}`,
    old.path(''),
    tools.binFolder,
  ]);
  await cluster.createWith(0, {
    spec: {
      etcd: { ...unmanagedEtcd(old.etcd.url, 'old-etcd', '/registry'), managed: null },
      serviceAccountSigningKey: { name: 'old-sa' },
      secretEncryption: null,
      adoption: {
        certificateAuthority: { name: 'old-ca' },
        encryptionConfiguration: { name: 'old-encryption' },
        apiServerNames: [router],
      },
      networking: {
        networkType: 'Other',
        allocateNodeCIDRs: 'Enabled',
        clusterNetwork: [{ cidr: kubeadmRanges.pods }],
        serviceNetwork: [{ cidr: kubeadmRanges.services }],
      },
    },
  });
  await cluster.condition('DataPlaneConnectionAvailable', 'True');
  await cluster.condition('AllSettingsApplied', 'True');

  await old.retire();
  const { host, port } = (await cluster.object()).status.controlPlaneEndpoint;
  const config = `global\n  maxconn 100\nlisten api\n  mode tcp\n  timeout connect 5s\n  timeout client 1h\n  timeout server 1h\n  bind ${old.endpoint}\n  server hosted ${host}:${port}\n`;
  writeFileSync(old.path('haproxy.cfg'), config);
  stopBalancer = sandbox.serve('router', [sandbox.tool('haproxy'), '-db', '-f', old.path('haproxy.cfg')]);
  await eventually(() => old.kubectl('get', '--raw=/readyz'));
  expect(await cluster.controlPlaneKubectl('get', 'pods,services,secrets,pvc,sts', '-o=name')).not.toMatch(
    /\/(data-)?etcd/,
  );
});

test('its objects, client certificates and tokens keep working, and Secrets stay encrypted', async () => {
  expect(await old.kubectl('auth', 'whoami')).toContain('kubernetes-admin');
  expect(atob(await get('secret/kept', '{.data.password}'))).toBe('from-before');
  expect(await whoIs(`--token=${before.token}`)).toBe('system:serviceaccount:default:default');

  await cluster.kubectl(['create', 'secret', 'generic', 'new', '--from-literal=password=from-after']);
  const stored = await old.etcd.etcdctl('root', 'get', '/registry/secrets/default/new');
  expect(stored).toContain('k8s:enc:aescbc:v1:first:');
  expect(stored).not.toContain('from-after');
});

test('its worker runs old pods and new ones, with logs, exec and DNS', async () => {
  expect(await old.kubectl('logs', 'web')).toBe('started\n');
  expect(await old.kubectl('exec', 'web', '--', 'hostname')).toBe('web\n');
  // DNS and kube-proxy learn of this Service only if they reach the new API server.
  await cluster.start(webPod('later'), webService('later'));
  expect(await cluster.fetchFrom('web', 'http://later.default.svc.cluster.local')).toBe('later');
});

test.runIf(inject('isFullSuite'))(
  'a new client Secret, client CA and signing key reach the running API server (in the full suite)',
  async () => {
    const staff = await createSigner('staff');
    const folder = await folderWith({
      ...(await issueCertificate(staff, { commonName: 'alice', usages: ['client'] })),
      'ca-bundle.crt': staff.cert,
    });
    const alice = [`--client-certificate=${folder}/cert`, `--client-key=${folder}/key`];
    await expect(whoIs(...alice)).rejects.toThrow('Unauthorized');

    const first = await apiServerPods();
    await old.etcd.addUser('successor', '/registry');
    await replaceSecret('old-etcd', await old.etcd.clientSecret('successor'));
    await eventually(async () => expect(await apiServerPods()).not.toContain(first), slowMs);
    await old.etcd.etcdctl('root', 'user', 'delete', 'kube-apiserver-etcd-client');
    await eventually(() => cluster.kubectl(['create', 'configmap', 'by-successor']));

    await sandbox.kubectl([
      'create',
      'configmap',
      '-n=clusters',
      'staff-ca',
      `--from-file=${folder}/ca-bundle.crt`,
    ]);
    await replaceSecret('old-sa', {
      key: createServiceAccountKey().key,
      'old-key.pub': old.read('pki/sa.pub'),
    });
    await cluster.patch({ spec: { configuration: { apiServer: { clientCA: { name: 'staff-ca' } } } } });
    await eventually(async () => {
      expect(await whoIs(...alice)).toBe('alice');
      const token = (await old.kubectl('create', 'token', 'default')).trim();
      expect(JSON.parse(Buffer.from(token.split('.')[0], 'base64url')).alg).toBe('ES256');
      for (const each of [token, before.token])
        expect(await whoIs(`--token=${each}`)).toBe('system:serviceaccount:default:default');
    }, slowMs);
  },
);

test.runIf(inject('isFullSuite'))(
  "a pool's machine joins beside the old worker, and kubeadm's tokens are still signed (in the full suite)",
  async () => {
    await sandbox.kubectl(['scale', 'nodepool', '-n=clusters', 'adopted', '--replicas=1']);
    const join = await eventually(() => old.joinCommand());
    const [id] = join[join.indexOf('--token') + 1].split('.');
    await eventually(
      async () =>
        expect(await get('cm/cluster-info', '{.data}', '-n=kube-public')).toContain(`jws-kubeconfig-${id}`),
      slowMs,
    );
    await sandbox.kubectl([
      'wait',
      '-n=clusters',
      'nodepool/adopted',
      '--for=jsonpath={.status.replicas}=1',
      '--timeout=120s',
    ]);
  },
);

test('throughout, the worker stayed Ready and its CNI, DNS and kube-proxy were left alone', async () => {
  await cluster.condition('Progressing', 'False');
  await cluster.condition('Degraded', 'False');
  const renewed = () => get('lease/worker', '{.spec.renewTime}', '-n=kube-node-lease');
  const last = await eventually(renewed);
  await eventually(async () => expect(await renewed()).not.toBe(last));
  expect(await readySince()).toBe(before.readySince);
  expect(await webContainer()).toBe(before.container);
  expect(await ownAddons()).toBe(before.addons);
  expect(await get('daemonsets', '{.items[*].metadata.name}', '-n=kube-system')).toBe(
    'konnectivity-agent kube-apiserver-proxy kube-proxy own-cni',
  );
});
