// One file, because an API server takes longer to start than all of these take to run.
import { randomUUID } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { Applier } from '../../src/kube/applier.ts';
import { Client } from '../../src/kube/client.ts';
import type { Connection } from '../../src/kube/connection.ts';
import { Dialler } from '../../src/kube/dialler.ts';
import { isApiError, messageOf } from '../../src/kube/errors.ts';
import { EventRecorder } from '../../src/kube/events.ts';
import { addFinalizer, removeFinalizer } from '../../src/kube/finalizers.ts';
import { Informer } from '../../src/kube/informer.ts';
import { loadConnection } from '../../src/kube/kubeconfig.ts';
import { runAsLeader } from '../../src/kube/leader-election.ts';
import {
  configMaps,
  deployments,
  events,
  leases,
  manifest,
  namespaces,
  serviceAccounts,
  type ConfigMap,
  type Deployment,
  type KubeObject,
  type Resource,
} from '../../src/kube/resources.ts';
import { untilAborted } from '../../src/kube/waiting.ts';
import { toYaml } from '../../src/kube/yaml.ts';
import { startApiServer, type ApiServer } from '../support/api-server.ts';
import { capturedLog } from '../support/captured-log.ts';
import { eventually } from '../support/eventually.ts';
import { folderWith, startRelay, testController } from '../support/loopback.ts';

let api: ApiServer;
let admin: Client;
let namespace: string;

beforeAll(async () => {
  api = await startApiServer();
  admin = new Client(api.connection);
  await admin.request({ path: '/version' });
});
afterAll(async () => {
  admin?.close();
  await api?.stop();
});
beforeEach(async () => {
  namespace = randomUUID();
  await admin.create(namespaces, manifest(namespaces, { metadata: { name: namespace } }));
});

type ClientOptions = ConstructorParameters<typeof Client>[1];

function clientOf(connection: Partial<Connection>, options?: ClientOptions): Client {
  const client = new Client({ ...api.connection, ...connection }, options);
  onTestFinished(() => client.close());
  return client;
}

async function relayedClient(options?: ClientOptions) {
  const relay = await startRelay(Number(new URL(api.connection.server).port));
  return { relay, client: clientOf({ server: `https://127.0.0.1:${relay.port}` }, options) };
}

function configMap(
  name: string,
  data: Record<string, string> = {},
  labels?: Record<string, string>,
): ConfigMap {
  return manifest(configMaps, { metadata: { name, namespace, labels }, data });
}

function inform<T extends KubeObject>(client: Client, resource: Resource<T>, options: object = {}) {
  const { log, text } = capturedLog();
  const informer = new Informer(client, resource, {
    log,
    signal: testController().signal,
    namespace,
    ...options,
  });
  const holds = (...names: string[]) =>
    eventually(() => expect(informer.list().map(({ metadata }) => metadata.name)).toEqual(names));
  return { informer, holds, text };
}

describe('the client', () => {
  test('creates, reads, patches, updates and deletes', async () => {
    const ref = { namespace, name: 'a' };
    await admin.create(configMaps, configMap('a'), { dryRun: true });
    expect(await admin.get(configMaps, ref)).toBeUndefined();
    const created = await admin.create(configMaps, configMap('a', { one: '1', two: '2' }));
    await expect(admin.create(configMaps, configMap('a'))).rejects.toMatchObject({
      code: 409,
      reason: 'AlreadyExists',
    });
    const patched = await admin.patch(configMaps, ref, { data: { one: null } });
    expect(patched.data).toEqual({ two: '2' });
    await expect(admin.update(configMaps, created)).rejects.toMatchObject({ code: 409, reason: 'Conflict' });
    expect((await admin.update(configMaps, { ...patched, data: { three: '3' } })).data).toEqual({
      three: '3',
    });
    expect(await admin.delete(configMaps, ref, { uid: randomUUID() })).toBe(false);
    expect(await admin.delete(configMaps, ref, { uid: created.metadata.uid })).toBe(true);
    expect(await admin.delete(configMaps, ref)).toBe(false);
  });

  test('never lets a name address a whole collection', async () => {
    for (const name of ['', '.', '..', 'a/..']) {
      await expect(admin.delete(configMaps, { namespace, name })).rejects.toThrow('cannot be the name');
    }
  });

  test("applies over another manager's field, keeps odd text intact and refuses unknown fields", async () => {
    const text = 'yes \u0085 \u007f \u2028 \ufeff 😀 \t\n';
    await admin.apply(configMaps, configMap('a', { text: 'theirs', kept: '1' }), { fieldManager: 'other' });
    expect((await admin.apply(configMaps, configMap('a', { text }))).data).toEqual({ text, kept: '1' });
    await expect(admin.apply(configMaps, { ...configMap('a'), datum: {} })).rejects.toThrow(
      /cannot apply ConfigMap .*datum/,
    );
  });

  test('sends hundreds of writes at once, and lists them across pages with their kind', async () => {
    await Promise.all(
      Array.from({ length: 510 }, (_, index) => admin.create(configMaps, configMap(`n${index}`))),
    );
    const listed = await admin.list(configMaps, { namespace, fieldSelector: 'metadata.name!=n0' });
    expect(new Set(listed.map(({ metadata }) => metadata.name)).size).toBe(509);
    expect(listed[0]).toMatchObject({ apiVersion: 'v1', kind: 'ConfigMap' });
  });

  test("checks the server's certificate as the connection says", async () => {
    const version = (connection: Partial<Connection>) => clientOf(connection).request({ path: '/version' });
    await expect(version({ ca: undefined })).rejects.toThrow('not signed by');
    await expect(version({ tlsServerName: 'other.invalid' })).rejects.toThrow('set tls-server-name');
    await version({ tlsServerName: 'localhost' });
    await version({ ca: undefined, insecureSkipTlsVerify: true });
  });

  test('goes through its dialler', async () => {
    const version = (dialler: Dialler) => clientOf({}, { dialler }).request({ path: '/version' });
    await expect(version(new Dialler())).rejects.toThrow('loopback');
    await version(new Dialler({ allow: ['127.0.0.1/32'] }));
  });
});

describe('a kubeconfig', () => {
  async function login(user: object, files: Record<string, string> = {}) {
    const config = toYaml({
      'current-context': 'c',
      clusters: [
        { name: 'c', cluster: { server: api.connection.server, 'certificate-authority': 'ca.crt' } },
      ],
      users: [{ name: 'c', user }],
      contexts: [{ name: 'c', context: { cluster: 'c', user: 'c' } }],
    });
    const { ca = '', cert = '', key = '' } = api.connection;
    const folder = await folderWith({ config, 'ca.crt': ca, 'tls.crt': cert, 'tls.key': key, ...files });
    const client = clientOf(await loadConnection({ kubeconfig: join(folder, 'config'), env: process.env }));
    const path = '/apis/authentication.k8s.io/v1/selfsubjectreviews';
    const whoAmI = async () =>
      JSON.parse(await client.request({ method: 'POST', path, body: {} })).status.userInfo;
    return { folder, whoAmI };
  }

  async function tokenFor(name: string): Promise<string> {
    await admin.create(serviceAccounts, manifest(serviceAccounts, { metadata: { name, namespace } }));
    const path = `/api/v1/namespaces/${namespace}/serviceaccounts/${name}/token`;
    return JSON.parse(await admin.request({ method: 'POST', path, body: {} })).status.token;
  }

  test('with a token file picks up a new token when the old one is refused', async () => {
    const { folder, whoAmI } = await login({ tokenFile: 'token' }, { token: 'expired' });
    await expect(whoAmI()).rejects.toThrow('does not accept the credentials');
    await writeFile(join(folder, 'token'), `${await tokenFor('robot')}\r\n`);
    expect((await whoAmI()).username).toBe(`system:serviceaccount:${namespace}:robot`);
  });

  test("with an exec plug-in follows it from a certificate to a token, and drops the certificate's connection", async () => {
    const apiVersion = 'client.authentication.k8s.io/v1';
    const reply = (status: object) => JSON.stringify({ apiVersion, kind: 'ExecCredential', status });
    const { cert: clientCertificateData, key: clientKeyData } = api.connection;
    const { folder, whoAmI } = await login(
      { exec: { apiVersion, command: './login' } },
      {
        login: '#!/bin/sh\ncat "$0.json"\n',
        'login.json': reply({
          clientCertificateData,
          clientKeyData,
          expirationTimestamp: '2020-01-01T00:00:00Z',
        }),
      },
    );
    expect((await whoAmI()).username).toBe('admin');
    await writeFile(join(folder, 'login.json'), reply({ token: await tokenFor('robot') }));
    expect((await whoAmI()).username).toContain('robot');
  });

  test('can impersonate', async () => {
    const certificate = { 'client-certificate': 'tls.crt', 'client-key': 'tls.key' };
    const { whoAmI } = await login({ ...certificate, as: 'ann', 'as-groups': ['a', 'b'] });
    expect(await whoAmI()).toMatchObject({ username: 'ann', groups: ['a', 'b', 'system:authenticated'] });
  });
});

describe('an informer', () => {
  test('replays its cache, then reports each change once, whatever other handlers throw', async () => {
    await admin.create(configMaps, configMap('a', { v: '1' }, { ours: 'true' }));
    await admin.create(configMaps, configMap('unselected'));
    const { informer, text } = inform(admin, configMaps, { labelSelector: 'ours' });
    await informer.waitForSync();
    expect(informer.get({ namespace, name: 'a' })?.metadata).not.toHaveProperty('managedFields');

    const seen: unknown[] = [];
    informer.onChange(() => {
      throw new Error('a bug');
    });
    informer.onChange((object, previous, deleted) =>
      seen.push([previous?.data?.['v'], object.data?.['v'], deleted]),
    );
    informer.observe(await admin.patch(configMaps, { namespace, name: 'a' }, { data: { v: '2' } }));
    expect(informer.list(namespace)[0]?.data).toEqual({ v: '2' });
    await admin.delete(configMaps, { namespace, name: 'a' });
    await eventually(() =>
      expect(seen).toEqual([
        [undefined, '1', false],
        ['1', '2', false],
        ['2', '2', true],
      ]),
    );
    expect(text()).toContain('a bug');
  });

  test.each(['reset', 'silence'] as const)('misses nothing across a %s', async (fault) => {
    const { client, relay } = await relayedClient({ pingIntervalMs: 200 });
    const { informer, holds } = inform(client, configMaps);
    await informer.waitForSync();
    await admin.create(configMaps, configMap('before'));
    await holds('before');
    relay[fault]();
    await admin.delete(configMaps, { namespace, name: 'before' });
    await admin.create(configMaps, configMap('after'));
    await holds('after');
  });

  test('keeps its cache and says why during an outage, then lists again', async () => {
    await admin.create(configMaps, configMap('before'));
    const { client, relay } = await relayedClient();
    const { informer, holds } = inform(client, configMaps);
    let lists = 0;
    informer.onSync(() => lists++);
    await holds('before');
    const targets = relay.targets.splice(0);
    const accepted = relay.accepted;
    relay.reset();
    await admin.delete(configMaps, { namespace, name: 'before' });
    await eventually(() => expect(relay.accepted).toBeGreaterThan(accepted + 1));
    expect(messageOf(informer.lastError)).toContain('configmaps at https://127.0.0.1');
    await holds('before');
    relay.targets = targets;
    await holds();
    expect([lists, informer.lastError]).toEqual([2, undefined]);
  });

  test('among more than a connection can carry still hears of changes, and leaves requests room', async () => {
    const { client, relay } = await relayedClient();
    const informers = Array.from({ length: 120 }, () => inform(client, configMaps));
    await Promise.all(informers.map(({ informer }) => informer.waitForSync()));
    await client.create(configMaps, configMap('a'));
    for (const { holds } of informers) await holds('a');
    expect(relay.accepted).toBeLessThanOrEqual(4);
  });

  test('stops following beyond its limit', async () => {
    const { informer, holds } = inform(admin, configMaps, { maxObjects: 1 });
    await admin.create(configMaps, configMap('a'));
    await holds('a');
    await admin.create(configMaps, configMap('b'));
    await eventually(() => expect(messageOf(informer.lastError)).toBe('there are more than 1 configmaps'));
    await holds('a');
  });

  test('that may not list says so, and stops its waiters when it ends', async () => {
    const stop = testController();
    const nobody = clientOf({ headers: { 'impersonate-user': 'nobody' } });
    const { informer } = inform(nobody, configMaps, { signal: stop.signal });
    await eventually(() => expect(isApiError(informer.lastError, 403)).toBe(true));
    stop.abort(new Error('ended'));
    await expect(informer.waitForSync()).rejects.toThrow('ended');
  });
});

describe('an applier', () => {
  function deployment(nodeSelector: Record<string, string>, cpu = '0.5'): Deployment {
    const labels = { app: 'a' };
    const containers = [{ name: 'a', image: 'a', env: [], resources: { requests: { cpu } } }];
    const template = { metadata: { labels }, spec: { nodeSelector, containers } };
    return manifest(deployments, {
      metadata: { name: 'a', namespace },
      spec: { selector: { matchLabels: labels }, template },
    });
  }

  /** Counted by the server, because an apply that changes nothing leaves no other trace. */
  async function appliesDuring(work: () => Promise<unknown>): Promise<number> {
    const count = async () => {
      const pattern = /^apiserver_request_total\{.*resource="deployments".*verb="APPLY".* (\d+)$/gm;
      const lines = (await admin.request({ path: '/metrics' })).matchAll(pattern);
      return [...lines].reduce((sum, line) => sum + Number(line[1]), 0);
    };
    const before = await count();
    await work();
    return (await count()) - before;
  }

  async function setUp() {
    const { informer } = inform(admin, deployments);
    await informer.waitForSync();
    const edit = async (patch: object, subresource?: string) =>
      informer.observe(await admin.patch(deployments, { namespace, name: 'a' }, patch, { subresource }));
    return { informer, edit, applier: new Applier(admin, [informer]) };
  }

  test("writes nothing for a settled object, despite rewritten values, status and others' annotations", async () => {
    const { applier, edit } = await setUp();
    const applies = await appliesDuring(async () => {
      await applier.apply(deployment({}));
      await applier.apply(deployment({}));
      await edit({ status: { replicas: 1 } }, 'status');
      await edit({ metadata: { annotations: { theirs: 'yes' } } });
      expect((await applier.apply(deployment({}))).status?.replicas).toBe(1);
    });
    expect(applies).toBe(1);
  });

  test('writes nothing after a restart', async () => {
    const { applier, informer } = await setUp();
    await applier.apply(deployment({}, '1'));
    expect(await appliesDuring(() => new Applier(admin, [informer]).apply(deployment({}, '1')))).toBe(0);
  });

  test('repairs changed and added values, and removes a field that is no longer desired', async () => {
    const { applier, edit, informer } = await setUp();
    const selectorAfter = async (by: Applier, desired: Record<string, string>) =>
      (await by.apply(deployment(desired, '1'))).spec?.template.spec?.nodeSelector;
    await selectorAfter(applier, { zone: 'a' });
    for (const [by, nodeSelector] of [
      [applier, { zone: 'b' }],
      [applier, { extra: 'x' }],
      [new Applier(admin, [informer]), { zone: null }],
    ] as const) {
      await edit({ spec: { template: { spec: { nodeSelector } } } });
      expect(await selectorAfter(by, { zone: 'a' })).toEqual({ zone: 'a' });
    }
    expect(await selectorAfter(applier, {})).toBeUndefined();
  });

  test('prunes only what it owns and no longer wants', async () => {
    const { informer, holds } = inform(admin, configMaps);
    const applier = new Applier(admin, [informer]);
    await informer.waitForSync();
    const ours = (name: string) => configMap(name, {}, { ours: 'true' });
    for (const object of [ours('kept'), ours('stale'), configMap('theirs')]) await applier.apply(object);
    await applier.prune([ours('kept')], {
      namespace,
      owns: (live) => live.metadata.labels?.['ours'] === 'true',
    });
    await holds('kept', 'theirs');
    await expect(applier.apply(deployment({}))).rejects.toThrow('no informer');
  });
});

test("finalizers set from a stale copy keep each other's entries, and never touch a namesake", async () => {
  const stale = await admin.create(configMaps, configMap('a'));
  await Promise.all(['a.io/a', 'b.io/b'].map((name) => addFinalizer(admin, configMaps, stale, name)));
  const held = await addFinalizer(admin, configMaps, stale, 'a.io/a');
  expect(held.metadata.finalizers?.toSorted()).toEqual(['a.io/a', 'b.io/b']);

  await admin.delete(configMaps, held.metadata);
  for (const name of ['a.io/a', 'b.io/b', 'b.io/b']) await removeFinalizer(admin, configMaps, held, name);
  const namesake = await addFinalizer(
    admin,
    configMaps,
    await admin.create(configMaps, configMap('a')),
    'a.io/a',
  );
  await removeFinalizer(admin, configMaps, held, 'a.io/a');
  expect(await admin.get(configMaps, held.metadata)).toEqual(namesake);
});

test('an event is written once however often it repeats, and a failure to write is only logged', async () => {
  const object = await admin.create(configMaps, configMap('a'));
  const { log, text } = capturedLog();
  const recorder = new EventRecorder(admin, 'tester', log);
  for (const reason of ['Same', 'Same', 'Same', 'Other'])
    recorder.record(object, 'Warning', reason, 'x'.repeat(5000));
  recorder.record({ ...object, metadata: { name: 'a', namespace: 'absent' } }, 'Normal', 'Lost', '');
  await eventually(async () => {
    const found = await admin.list(events, {
      namespace,
      fieldSelector: `involvedObject.uid=${object.metadata.uid}`,
    });
    expect(found.map(({ reason = '' }) => reason).toSorted()).toEqual(['Other', 'Same']);
    expect(text()).toContain('dropped an event');
  });
});

describe('leader election', () => {
  const lease = () => ({ namespace, name: 'leader' });

  function candidate(identity: string, leaseSeconds: number, client = admin) {
    const stop = testController();
    const { log, text } = capturedLog();
    const state = { leading: false };
    const result = runAsLeader(
      { client, log, lease: lease(), identity, signal: stop.signal, leaseSeconds },
      async (signal) => {
        state.leading = true;
        await untilAborted(signal);
        state.leading = false;
      },
    ).then(() => 'released', messageOf);
    return { stop, state, result, text, leads: () => eventually(() => expect(state.leading).toBe(true)) };
  }

  const heldBy = (holderIdentity: string, leaseDurationSeconds: number) =>
    admin.apply(
      leases,
      manifest(leases, { metadata: lease(), spec: { holderIdentity, leaseDurationSeconds } }),
    );

  test('one candidate leads at a time, and a clean stop hands over', async () => {
    const first = candidate('first', 4);
    await first.leads();
    const second = candidate('second', 4);
    await eventually(() => expect(second.text()).toContain('held by first'));
    expect(second.state.leading).toBe(false);
    first.stop.abort();
    expect(await first.result).toBe('released');
    await second.leads();
    second.stop.abort();
    await second.result;
    expect((await admin.get(leases, lease()))?.spec).toMatchObject({
      holderIdentity: '',
      leaseTransitions: 1,
    });
  });

  test('a process that was killed takes its own lease straight back', async () => {
    await heldBy('pod', 3600);
    await candidate('pod', 3600).leads();
  });

  test('a leader that is cut off stops before another starts', async () => {
    const { client, relay } = await relayedClient();
    const first = candidate('first', 2, client);
    await first.leads();
    relay.targets = [];
    relay.silence();
    await candidate('second', 4).leads();
    expect(first.state.leading).toBe(false);
    expect(await first.result).toContain('not renewed in time');
  });

  test('a leader whose lease was taken stops', async () => {
    const first = candidate('first', 4);
    await first.leads();
    await heldBy('usurper', 3600);
    expect(await first.result).toContain('usurper holds it now');
    expect(first.state.leading).toBe(false);
  });

  test("a leader's failure releases the lease and is passed on", async () => {
    const options = {
      client: admin,
      log: capturedLog().log,
      lease: lease(),
      identity: 'a',
      signal: testController().signal,
    };
    await expect(runAsLeader(options, () => Promise.reject(new Error('a bug')))).rejects.toThrow('a bug');
    expect((await admin.get(leases, lease()))?.spec?.holderIdentity).toBe('');
  });
});
