// What the operator says of an etcd that someone else runs.
import { createServer } from 'node:net';
import { join } from 'node:path';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { probe } from '../../src/etcd/probe.ts';
import { Dialler } from '../../src/kube/dialler.ts';
import { deployments } from '../../src/kube/resources.ts';
import { createSigner, issueCertificate, type KeyPair } from '../../src/pki/certificates.ts';
import { run } from '../../src/sandbox/linux/run.ts';
import { cacheFolder } from '../../src/sandbox/tools/folders.ts';
import { ensureTools } from '../../src/sandbox/tools/toolbox.ts';
import { BareManagement } from '../support/bare-management.ts';
import { freePort, startDaemon } from '../support/daemon.ts';
import { folderWith, listen, startRelay } from '../support/loopback.ts';

const management = new BareManagement();
const dialler = new Dialler({ allow: ['127.0.0.0/8'] });
let signer: KeyPair;

beforeAll(async () => {
  signer = await createSigner('etcd');
  await management.restartOperator(undefined, { dialler });
});

async function identity(commonName: string, issuer = signer) {
  return { ca: signer.cert, ...(await issueCertificate(issuer, { commonName, usages: ['client'] })) };
}

async function startEtcd(...flags: string[]) {
  const tools = await ensureTools({ cache: cacheFolder(), set: 'api-server' });
  const serving = await issueCertificate(signer, {
    commonName: 'root',
    hosts: ['127.0.0.1'],
    usages: ['server', 'client'],
  });
  const folder = await folderWith({ ca: signer.cert, cert: serving.cert, key: serving.key });
  const [ca, cert, key] = ['ca', 'cert', 'key'].map((name) => join(folder, name));
  const port = await freePort();
  const url = `https://127.0.0.1:${port}`;
  const args = [
    `--data-dir=${folder}/data`,
    `--listen-client-urls=${url}`,
    `--advertise-client-urls=${url}`,
    '--listen-peer-urls=http://127.0.0.1:0',
    '--client-cert-auth',
    `--trusted-ca-file=${ca}`,
    `--cert-file=${cert}`,
    `--key-file=${key}`,
    '--heartbeat-interval=20',
    '--election-timeout=100',
    ...flags,
  ];
  const etcdctl = (command: string) =>
    run([
      tools.path('etcdctl'),
      `--endpoints=${url}`,
      `--cacert=${ca}`,
      `--cert=${cert}`,
      `--key=${key}`,
      ...command.split(' '),
    ]);
  const daemon = await startDaemon(tools.path('etcd'), args, () => etcdctl('get x'));
  onTestFinished(() => daemon.stop());
  return { url, port, etcdctl };
}

test('the probe names each mistake, and passes for a user who may read only the prefix', async () => {
  const { url, etcdctl } = await startEtcd('--enable-grpc-gateway=false');
  for (const command of [
    'user add root --no-password',
    'user grant-role root root',
    'user add a --no-password',
    'role add a',
    'role grant-permission a --prefix readwrite /a/',
    'user grant-role a a',
    'auth enable',
  ])
    await etcdctl(command);
  const tls = await identity('a');
  const stranger = await createSigner('stranger');
  const cause = async (address: string, prefix: string, changes = {}) =>
    (await probe(address, prefix, { tls, dialler, ...changes }))?.cause;

  expect(await cause(url, '/a')).toBeUndefined();
  expect(await cause(url, '/b')).toContain('may not read /b/');
  expect(await cause(url, '/a', { tls: await identity('nobody') })).toContain('may not read /a/');
  expect(await cause(url, '/a', { tls: await identity('a', stranger) })).toBe(
    'it refuses the client certificate',
  );
  expect(await cause(url, '/a', { tls: { ...tls, ca: stranger.cert } })).toContain(
    'not signed by the given CA',
  );
  expect(await cause(url, '/a', { dialler: new Dialler() })).toContain('loopback');
  expect(await cause(`https://127.0.0.1:${await freePort()}`, '/a')).toBe('connection refused');
  const plain = await listen(createServer((socket) => socket.end('HTTP/1.1 400 secret\r\n\r\n')));
  expect(await cause(`https://127.0.0.1:${plain}`, '/a')).toContain('does not speak TLS');
  expect(
    await cause(management.server.connection.server, '/a', {
      tls: { ...tls, ca: management.server.connection.ca },
    }),
  ).toBe('it does not speak gRPC');
});

test('an etcd that is silent or down is a condition of its own cluster alone, until it answers', async () => {
  const { url, port } = await startEtcd();
  const { ca, cert, key } = await identity('client');
  await management.createSecret(
    'etcd',
    {},
    { 'etcd-client-ca.crt': ca, 'etcd-client.crt': cert, 'etcd-client.key': key },
  );
  const create = (name: string, endpoint: string) =>
    management.createCluster(name, {
      etcd: { managementType: 'Unmanaged', unmanaged: { endpoint, tls: { clientSecret: { name: 'etcd' } } } },
    });
  const silent = `https://127.0.0.1:${await listen(createServer())}`;
  const relay = await startRelay();
  await create('silent', silent);
  await create('down', `https://127.0.0.1:${relay.port}`);
  await create('well', url);
  await create('partly', `${silent},${url}`);
  await create('refused', `${url},https://[::1]:${port}`);

  await management.get(deployments, 'clusters-well', 'kube-apiserver');
  await management.condition('partly', 'UnmanagedEtcdAvailable', 'True', `${silent}: no answer within 3 s`);
  await management.condition(
    'silent',
    'Available',
    'False',
    `Cannot reach etcd at ${silent}: no answer within 3 s`,
  );
  await management.condition('refused', 'UnmanagedEtcdAvailable', 'False', 'refusing to connect');
  await management.condition('down', 'Degraded', 'True', 'it closed the connection');
  const apiServer = { namespace: 'clusters-down', name: 'kube-apiserver' };
  expect(await management.client.get(deployments, apiServer)).toBeUndefined();

  relay.targets = [port];
  await management.condition('down', 'UnmanagedEtcdAvailable', 'True');
  await management.get(deployments, apiServer.namespace, apiServer.name);
});
