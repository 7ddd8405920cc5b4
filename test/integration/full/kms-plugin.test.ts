import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm, stat, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createLocalJWKSet, jwtVerify } from 'jose';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { kmsReport, kmsReportPath, type KmsConfig } from '../../../src/api/kms-protocol.ts';
import { createServiceAccountKey } from '../../../src/pki/certificates.ts';
import { cacheFolder } from '../../../src/sandbox/tools/folders.ts';
import { ensureTools } from '../../../src/sandbox/tools/toolbox.ts';
import { startApiServer, type ApiServer } from '../../support/api-server.ts';
import { freePort, startDaemon, type Daemon } from '../../support/daemon.ts';
import { eventually } from '../../support/eventually.ts';
import { startKeyProtect, type KeyProtect } from '../../support/key-protect.ts';
import { expectLeastPrivilege, policyFor } from '../../support/aws-policy.ts';
import { startMoto, type Moto } from '../../support/moto.ts';

const issuer = 'https://kubernetes.default.svc';
const providers = ['aws', 'ibm'];
const password = 'correct-horse-battery';

let folder: string;
let moto: Moto;
let kmsKeyARN: string;
let keyProtect: KeyProtect;
let crkID: string;
let etcd: Daemon;
let etcdUrl: string;
let healthPort: number;
let plugin: ChildProcess;
let pluginLog = '';
let api: ApiServer;

const socketOf = (name: string): string => join(folder, `${name}.sock`);
const ask = (path: string): Promise<Response> => fetch(`http://127.0.0.1:${healthPort}${path}`);
const report = async () => kmsReport.parse(await (await ask(kmsReportPath)).json());
const allWork = providers.map((name) => ({ name, works: true }));

async function startPlugin(): Promise<void> {
  const flags = [
    `--config=${folder}/config.json`,
    `--health-port=${healthPort}`,
    '--allow-cidr=127.0.0.1/32',
  ];
  plugin = spawn(process.execPath, ['--import=tsx', 'src/servers/kms-plugin/main.ts', ...flags]);
  plugin.stderr.on('data', (chunk) => (pluginLog += chunk));
  await eventually(async () => expect(await report(), pluginLog).toEqual(allWork), 90_000);
}

/** Takes effect when the API server next starts. */
function encryptWith(first: string): Promise<void> {
  const kms = [first, ...providers.filter((name) => name !== first)].map((name) => ({
    kms: { apiVersion: 'v2', name, endpoint: `unix://${socketOf(name)}` },
  }));
  const config = {
    apiVersion: 'apiserver.config.k8s.io/v1',
    kind: 'EncryptionConfiguration',
    resources: [{ resources: ['secrets'], providers: kms }],
  };
  return writeFile(join(folder, 'encryption.json'), JSON.stringify(config));
}

const store = (name: string) =>
  api.kubectl(['create', 'secret', 'generic', name, `--from-literal=p=${password}`]);
const read = async (name: string) =>
  atob(await api.kubectl(['get', 'secret', name, '-o=jsonpath={.data.p}']));

async function inEtcd(name: string): Promise<string> {
  const body = JSON.stringify({ key: btoa(`/registry/secrets/default/${name}`) });
  const reply = await fetch(`${etcdUrl}/v3/kv/range`, { method: 'POST', body });
  return atob(JSON.parse(await reply.text()).kvs[0].value);
}

/** One for Secrets alone, whose address the test knows. */
async function startEtcd(): Promise<Daemon> {
  const tools = await ensureTools({ cache: cacheFolder(), set: 'api-server' });
  const urls = [`--listen-client-urls=${etcdUrl}`, `--advertise-client-urls=${etcdUrl}`];
  const args = [
    `--data-dir=${folder}/etcd`,
    ...urls,
    '--listen-peer-urls=http://127.0.0.1:0',
    '--unsafe-no-fsync',
  ];
  return startDaemon(tools.path('etcd'), args, async () => (await fetch(`${etcdUrl}/health`)).text());
}

beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), 'kms-'));
  [healthPort, etcdUrl] = [await freePort(), `http://127.0.0.1:${await freePort()}`];
  [moto, keyProtect, etcd] = await Promise.all([startMoto(), startKeyProtect(), startEtcd()]);
  crkID = await keyProtect.createKey();
  const { region, roleARN } = moto;
  const { url, instanceID, apiKey } = keyProtect;
  kmsKeyARN = await moto.createKey();
  const aws = { arn: kmsKeyARN, region, roleARN, endpoint: moto.url, stsEndpoint: moto.url };
  const ibm = { crkID, instanceID, correlationID: 'test', url, iamURL: url, apiKey };
  const config: KmsConfig = {
    keys: [
      { name: 'aws', socket: socketOf('aws'), key: { provider: 'AWS', ...aws } },
      { name: 'ibm', socket: socketOf('ibm'), key: { provider: 'IBMCloud', ...ibm } },
    ],
    issuer,
    signingKeyFile: join(folder, 'signing.key'),
    ca: `${moto.ca}\n${keyProtect.ca}`,
  };
  const signing = createServiceAccountKey();
  await writeFile(config.signingKeyFile, signing.key);
  await writeFile(join(folder, 'signing.pub'), signing.publicKey);
  await writeFile(join(folder, 'config.json'), JSON.stringify(config));
  await startPlugin();
  await encryptWith('aws');
  api = await startApiServer({
    extraArgs: [
      `--encryption-provider-config=${folder}/encryption.json`,
      `--etcd-servers-overrides=/secrets#${etcdUrl}`,
      `--service-account-key-file=${folder}/signing.pub`,
    ],
  });
});

afterAll(async () => {
  plugin?.kill('SIGKILL');
  await Promise.all([api?.stop(), etcd?.stop(), moto?.stop(), keyProtect?.stop()]);
  await rm(folder, { recursive: true, force: true });
});

test('STS is offered a token that verifies with the keys that the API server publishes', async () => {
  const keys = createLocalJWKSet(JSON.parse(await api.kubectl(['get', '--raw=/openid/v1/jwks'])));
  expect(moto.webIdentityTokens).toHaveLength(1);
  const { payload } = await jwtVerify(moto.webIdentityTokens[0], keys, { issuer, audience: 'openshift' });
  expect(payload.sub).toBe('system:serviceaccount:kube-system:kms-provider');
});

test.each(providers)(
  'a Secret stored through %s is ciphertext in etcd, and reads after both programs are killed',
  async (name) => {
    await store(name);
    const stored = await inEtcd(name);
    expect(stored).toMatch(new RegExp(`^k8s:enc:kms:v2:${name}:`));
    expect(stored).not.toContain(password);
    expect(stored).not.toContain(btoa(password));

    plugin.kill('SIGKILL');
    await once(plugin, 'close');
    await encryptWith('ibm');
    await startPlugin();
    await api.restart();
    expect(await read(name)).toBe(password);
    expect((await stat(socketOf(name))).mode & 0o777).toBe(0o660);
  },
);

test('an outage shows in the report, stops neither reads nor writes, and passes', async () => {
  moto.outage = keyProtect.outage = true;
  const failing = [
    { name: 'aws', works: false, problem: 'AWS KMS answered HTTP 503' },
    { name: 'ibm', works: false, problem: 'Key Protect answered HTTP 503' },
  ];
  await eventually(async () => expect(await report()).toEqual(failing), 90_000);
  await eventually(
    () => expect(api.kubectl(['get', '--raw=/readyz'])).rejects.toThrow('kms-providers failed'),
    60_000,
  );
  expect([(await ask('/healthz')).status, (await ask('/readyz')).status]).toEqual([200, 200]);
  await store('during');
  expect(await read('aws')).toBe(password);

  keyProtect.rotateKey(crkID);
  moto.outage = keyProtect.outage = false;
  await eventually(async () => expect(await report()).toEqual(allWork));
  await eventually(() => api.kubectl(['get', '--raw=/readyz']));
  expect(pluginLog).not.toContain(keyProtect.apiKey);
});

test("the API server takes up a root key's new version, and still reads what the old one wrapped", async () => {
  const keyID = async (name: string) => new RegExp(`${crkID}#[\\da-f-]{36}`).exec(await inEtcd(name))[0];
  await store('after');
  expect(await keyID('after')).not.toBe(await keyID('during'));
  await api.restart();
  expect([await read('during'), await read('after')]).toEqual([password, password]);
});

test('on SIGTERM the plug-in serves until the API server has gone', async () => {
  const closed = once(plugin, 'close');
  plugin.kill('SIGTERM');
  await eventually(() => expect(pluginLog).toContain('shutting down'));
  expect(await report()).toEqual(allWork);
  await api.stop();
  expect(await closed).toEqual([0, null]);
});

test('the KMS policy allows every call that was made above, and no other action', () => {
  expectLeastPrivilege(moto.calls, [moto.roleARN], policyFor('kms-provider', { infraID: 'kms', kmsKeyARN }));
});
