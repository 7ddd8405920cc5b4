// One cluster in FIPS mode, with the CLI's encryption, the OAuth server, and a rule on images.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { connect as connectTcp } from 'node:net';
import { join } from 'node:path';
import { connect } from 'node:tls';
import { expect, inject, test } from 'vitest';
import { Client } from '../../src/kube/client.ts';
import { loadConnection } from '../../src/kube/kubeconfig.ts';
import { eventually } from '../support/eventually.ts';
import { machineIDs } from '../support/fleet.ts';
import { Hosted } from '../support/hosted.ts';
import { webPod } from '../support/sandbox-workloads.ts';
import { scenario } from '../support/scenario.ts';
import { accepts } from '../support/tls-probe.ts';

const cluster = new Hosted('audited');
const { sandbox } = cluster;
const repositories = [
  { name: 'busybox' },
  { name: 'busybox:old', policy: { simple: { requirements: [{ type: 'reject' }] } } },
];
let ports;

scenario([cluster], async () => {
  await cluster.createWith(1, { spec: { imagePolicy: { repositories } } }, '--fips');
  const { controlPlaneEndpoint, state } = (await cluster.object()).status;
  ports = Object.entries(state.nodePorts).map(([name, port]) => ({
    name,
    host: controlPlaneEndpoint.host,
    port,
  }));
});

test('a rule of the HostedCluster admits one image and denies others, even without the webhook', async () => {
  await cluster.start(webPod('web'));
  const run = (image) => cluster.kubectl(['run', 'other', `--image=${image}`]);
  await expect(run('busybox:old')).rejects.toThrow('the rule rejects it');
  await cluster.kubectl(['delete', 'mutatingwebhookconfiguration', 'image-admission-config']);
  await expect(run('nginx')).rejects.toThrow('matches no repository');
});

test('a webhook that has been narrowed to nothing is put back', async () => {
  const webhook = ['mutatingwebhookconfiguration', 'image-admission-config'];
  const patch = [
    { op: 'add', path: '/webhooks/0/matchConditions/-', value: { name: 'never', expression: 'false' } },
  ];
  await eventually(() =>
    cluster.kubectl(['patch', ...webhook, '--type=json', `-p=${JSON.stringify(patch)}`]),
  );
  await eventually(async () =>
    expect(await cluster.kubectl(['get', ...webhook, '-o=json'])).not.toContain('never'),
  );
});

test('a Secret is ciphertext in etcd', async () => {
  await cluster.kubectl(['create', 'secret', 'generic', 'launch', '--from-literal=code=open-sesame']);
  const stored = await cluster.stored('/registry/secrets/default/launch');
  expect(stored).toMatch(/^k8s:enc:aescbc:v1:/);
  expect(stored).not.toContain('open-sesame');
});

test('kubeadmin logs in with the generated password, and stock kubectl uses the result', async () => {
  const kubeconfig = join(process.env.HYPERSHIFT_TEST_TMP, 'kubeadmin.kubeconfig');
  const { name } = (await cluster.object()).status.kubeadminPassword;
  const input = atob(
    await sandbox.kubectl(['get', 'secret', '-n=clusters', name, '-o=jsonpath={.data.password}']),
  );
  await eventually(() =>
    sandbox.hypershift(
      ['login', `--name=${cluster.name}`, '-u', 'kubeadmin', '--password-stdin', `--write-to=${kubeconfig}`],
      { input },
    ),
  );
  expect(await sandbox.kubectl(['auth', 'whoami'], { kubeconfig })).toContain('kube:admin');
  expect(await sandbox.kubectl(['auth', 'can-i', '*', '*'], { kubeconfig })).toBe('yes\n');
});

test('every published port refuses ChaCha20, and status says what is not in FIPS mode', async () => {
  expect(ports).toHaveLength(4);
  for (const { name, ...where } of ports) {
    expect(await accepts({ ...where, ciphers: 'TLS_AES_128_GCM_SHA256' }), name).toBe(true);
    expect(await accepts({ ...where, ciphers: 'TLS_CHACHA20_POLY1305_SHA256' }), name).toBe(false);
    expect(
      await accepts({ ...where, ciphers: 'ECDHE-ECDSA-CHACHA20-POLY1305', maxVersion: 'TLSv1.2' }),
      name,
    ).toBe(false);
  }
  await cluster.condition('FIPSMode', 'True', 'fips=1 is NOT set');
  await cluster.condition('AllSettingsApplied', 'True');
});

/** Resolves when the server has hung up. */
async function hangUp(socket, bytes?) {
  socket.on('error', () => undefined).resume();
  if (bytes) socket.write(bytes);
  await new Promise((resolve) => socket.once('close', resolve));
}

async function secure(where) {
  const socket = connect({ ...where, rejectUnauthorized: false });
  await once(socket, 'secureConnect');
  return socket;
}

async function expectSurvival(abuse) {
  await Promise.all(
    ports.filter(({ name }) => name !== 'APIServer').flatMap(({ host, port }) => abuse({ host, port })),
  );
  for (const { host, port } of ports) expect(await accepts({ host, port })).toBe(true);
  const restarts = await cluster.controlPlaneKubectl(
    'get',
    'pods',
    '-l=app in (kube-apiserver,ignition-server,oauth-openshift)',
    '-o=jsonpath={..restartCount}',
  );
  expect(restarts).toMatch(/^[0 ]+$/);
}

test('our public servers hang up on malformed and oversized requests', () =>
  expectSurvival((where) => [
    hangUp(connectTcp(where), 'GET / HTTP/1.1\r\n\r\n'),
    ...[
      `\0${randomBytes(500).toString('hex')}\r\n\r\n`,
      `GET / HTTP/1.1\r\nx: ${'x'.repeat(1 << 20)}\r\n\r\n`,
    ].map(async (bytes) => hangUp(await secure(where), bytes)),
  ]));

test.runIf(inject('isFullSuite'))('and on slow ones (in the full suite)', () =>
  expectSurvival((where) => [
    hangUp(connectTcp(where)),
    ...['GET / HT', 'POST /oauth/token HTTP/1.1\r\nhost: a\r\ncontent-length: 99\r\n\r\na'].map(
      async (bytes) => hangUp(await secure(where), bytes),
    ),
  ]),
);

test.runIf(inject('isFullSuite'))(
  'after a CA rotation logs and exec work on the same machine, and the old certificate is refused (in the full suite)',
  async () => {
    const clientCA = await cluster.secret('system-admin-signer', 'ca.crt');
    const [{ cert, key }, machines] = [
      await loadConnection({ kubeconfig: cluster.kubeconfig }),
      await machineIDs(cluster),
    ];
    await sandbox.hypershift(['rotate', 'ca', `--name=${cluster.name}`, '--grace-period=0s', '--wait']);
    await cluster.saveKubeconfig();
    expect(await cluster.fetchFrom('web', 'http://127.0.0.1:8080/')).toBe('web');
    expect(await cluster.kubectl(['logs', '-n=kube-system', 'daemonset/konnectivity-agent'])).toContain(
      '"fipsProvider":false',
    );
    expect(await machineIDs(cluster)).toEqual(machines);
    expect(
      await cluster.kubectl([
        'get',
        'configmap',
        '-n=kube-system',
        'extension-apiserver-authentication',
        '-o=jsonpath={.data.client-ca-file}',
      ]),
    ).not.toContain(clientCA.trim());

    const client = new Client({ ...(await loadConnection({ kubeconfig: cluster.kubeconfig })), cert, key });
    await expect(client.request({ path: '/api' }).finally(() => client.close())).rejects.toMatchObject({
      code: 401,
    });
  },
);
