import { readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { folderWith } from '../../test/support/loopback.ts';
import { inClusterConnection } from './config/in-cluster.ts';
import { proxyFor } from './config/proxy-settings.ts';
import type { Connection, CredentialSource } from './connection.ts';
import { loadConnection, parseInlineKubeconfig, renderKubeconfig } from './kubeconfig.ts';
import { toYaml } from './yaml.ts';

const pem = (label: string) => `-----BEGIN X-----\n${label}\n-----END X-----\n`;
const server = 'https://api.example:6443';

function config(user: object = {}, cluster: object = {}, name = 'main'): string {
  return toYaml({
    'current-context': name,
    clusters: [{ name, cluster: { server, ...cluster } }],
    users: [{ name, user }],
    contexts: [{ name, context: { cluster: name, user: name } }],
  });
}

async function load(
  text: string,
  files: Record<string, string> = {},
): Promise<Connection & { folder: string }> {
  const folder = await folderWith({ config: text, ...files });
  return { ...(await loadConnection({ kubeconfig: join(folder, 'config'), env: {} })), folder };
}

function sourceOf(connection: Connection | undefined): CredentialSource {
  if (!connection?.credentialSource) throw new Error('the connection has no credential source');
  return connection.credentialSource;
}

describe('finding the kubeconfig', () => {
  test('the flag wins over KUBECONFIG, and that over the home folder', async () => {
    const [flag, listed, home] = ['flag', 'listed', 'home'].map((token) => config({ token }));
    const HOME = await folderWith({ flag: flag!, listed: listed!, '.kube/config': home! });
    const env = { HOME, KUBECONFIG: join(HOME, 'listed') };
    expect((await loadConnection({ env, kubeconfig: join(HOME, 'flag') })).token).toBe('flag');
    expect((await loadConnection({ env })).token).toBe('listed');
    expect((await loadConnection({ env: { HOME, KUBECONFIG: '' } })).token).toBe('home');
  });

  test('having none says where it looked and what to do', async () => {
    const HOME = await folderWith();
    await expect(loadConnection({ env: { HOME } })).rejects.toThrow(`${HOME}/.kube/config: set KUBECONFIG`);
  });

  test('in several files the first entry of a name wins whole, and paths start at its own file', async () => {
    const folder = await folderWith({
      empty: '',
      'a/config':
        'clusters: null\ncurrent-context: ""\nusers: [{ name: main, user: { client-certificate: crt, client-key: ../key } }]',
      'a/crt': pem('cert'),
      key: pem('key'),
      'b/config': config({ token: 'shadowed' }, { 'certificate-authority': 'ca' }),
      'b/ca': pem('ca'),
      c: config({ token: 'other' }, {}, 'other'),
    });
    const paths = ['absent', 'empty', 'a/config', 'b/config', 'c'].map((path) => join(folder, path));
    const env = { KUBECONFIG: `:${paths.join(':')}:` };
    expect(await loadConnection({ env })).toEqual({
      server,
      ca: pem('ca'),
      cert: pem('cert'),
      key: pem('key'),
    });
    expect((await loadConnection({ env, context: 'other' })).token).toBe('other');
    await expect(loadConnection({ env, context: 'typo' })).rejects.toThrow(
      'no context "typo" (it has "main", "other")',
    );
  });

  test("a pod's token is read again once it is refused, and kept while its file is away", async () => {
    const folder = await folderWith({ token: 'first\n', 'ca.crt': pem('ca'), namespace: 'system' });
    const env = { KUBERNETES_SERVICE_HOST: 'fd00::1', KUBERNETES_SERVICE_PORT: '443' };
    const connection = await inClusterConnection(env, folder);
    expect(connection).toMatchObject({ server: 'https://[fd00::1]:443', ca: pem('ca'), namespace: 'system' });

    const source = sourceOf(connection);
    const first = await source.get();
    await writeFile(join(folder, 'token'), 'second');
    source.invalidate(first);
    expect([first.token, (await source.get()).token]).toEqual(['first', 'second']);
    await rm(join(folder, 'token'));
    source.invalidate({ token: 'second' });
    expect((await source.get()).token).toBe('second');
    expect(await inClusterConnection(env, folder)).toBeUndefined();
  });
});

describe('reading one', () => {
  test('what is rendered reads back, with a byte order mark and CRLF too', () => {
    const entry = {
      server,
      ca: pem('ca'),
      cert: pem('cert'),
      key: pem('key'),
      token: 'yes',
      tlsServerName: 'api',
    };
    const text = renderKubeconfig([
      { name: 'on', ...entry },
      { name: 'second', server: 'https://b', ca: '' },
    ]);
    expect(parseInlineKubeconfig(text)).toEqual(entry);
    expect(parseInlineKubeconfig(`\uFEFF${text.replaceAll('\n', '\r\n')}\r\n\r\n`)).toEqual(entry);
  });

  test("an OIDC provider's current token is used", async () => {
    expect(
      (await load(config({ 'auth-provider': { name: 'oidc', config: { 'id-token': 'jwt' } } }))).token,
    ).toBe('jwt');
  });

  test.each([
    ['users:\n- name: a\n\tuser: { token: s3cret }', /config: invalid YAML at line 3/],
    [Buffer.from(config({ token: 's3cret' })).toString('base64'), 'still base64-encoded'],
    ['kind: Secret\ndata: { key: s3cret }', 'this is not a kubeconfig'],
    ['users: [{ name: a }, { name: a }]', 'two users are named "a"'],
    ['', 'it is empty'],
    ['contexts: [{ name: a }]', 'no current-context'],
    ['kind:\u00a0Config\nusers: []', 'a no-break space'],
    ['```yaml\nusers: []\n```', 'a Markdown fence'],
    [config({ token: ['s3cret'] }), 'users[0].user.token: '],
    [config({ token: 's3cret\nmore' }), 'holds a line break'],
    [config({ 'client-key-data': 'DATA+OMITTED' }), 'add --raw'],
    [config({ 'client-key-data': pem('s3cret') }), 'must be base64-encoded'],
    [config({ 'client-key': pem('s3cret') }), 'where a path belongs'],
    [config({ 'client-certificate-data': btoa(pem('s3cret')) }), 'no client-key'],
    [config({ 'auth-provider': { name: 'gcp' } }), 'exec plug-in'],
    [config({ exec: { command: 'login' } }), 'exec.apiVersion'],
    [config({}, { 'certificate-authority': 'absent.crt' }), 'absent.crt: no such file'],
    [config({}, { 'proxy-url': 'ftp://me:s3cret@proxy' }), 'proxy-url must be'],
    [config({}, { server: 'https://' }), 'server is not a URL'],
    [
      config({}, { 'certificate-authority-data': btoa(pem('ca')), 'insecure-skip-tls-verify': true }),
      'remove one',
    ],
  ])('mistake %# is explained without quoting a secret', async (text, explanation) => {
    await expect(load(text)).rejects.toThrow(explanation);
    await expect(load(text)).rejects.not.toThrow('s3cret');
  });

  test.each([
    ['exec', config({ exec: { command: 'login' } })],
    ['tokenFile', config({ tokenFile: 'token' })],
    ['client-certificate, client-key', config({ 'client-certificate': 'crt', 'client-key': 'key' })],
    ['auth-provider', config({ 'auth-provider': { name: 'oidc' } })],
    ['certificate-authority', config({}, { 'certificate-authority': 'ca' })],
    ['proxy-url', config({}, { 'proxy-url': 'http://proxy.example' })],
  ])('one from a Secret may not have %s', (fields, text) => {
    expect(() => parseInlineKubeconfig(text)).toThrow(
      `only inline credentials are allowed; remove ${fields}`,
    );
  });
});

describe('an exec plug-in', () => {
  const apiVersion = 'client.authentication.k8s.io/v1';
  const reply = (status: object) => JSON.stringify({ apiVersion, kind: 'ExecCredential', status });

  async function plugin(script: string, settings: object = {}) {
    const exec = { apiVersion, command: './login', ...settings };
    const connection = await load(config({ exec }), { login: `#!/bin/sh\n${script}\n` });
    return { source: sourceOf(connection), folder: connection.folder };
  }
  // The shell's pid makes each run's token a new one.
  const printing = (status: object) => `echo '${reply({ token: "'$$'", ...status })}'`;

  test('runs once for many callers, and again only when its own token is refused', async () => {
    const { source } = await plugin(printing({}));
    const [first, ...others] = await Promise.all([source.get(), source.get(), source.get()]);
    expect([...others, await source.get()]).toEqual([first, first, first]);
    source.invalidate(first);
    const second = await source.get();
    expect(second.token).not.toBe(first.token);
    source.invalidate(first);
    expect(await source.get()).toEqual(second);
  });

  test('runs again when its token has expired', async () => {
    const { source } = await plugin(printing({ expirationTimestamp: '2020-01-01T00:00:00+01:00' }));
    expect((await source.get()).token).not.toBe((await source.get()).token);
  });

  test("gets its arguments as they are, its environment and the cluster's details", async () => {
    const script = `printf '%s\\n' "$1" "$PROFILE" "$KUBERNETES_EXEC_INFO" > "$0.seen"; ${printing({})}`;
    const settings = {
      args: ['$(a) b'],
      env: [{ name: 'PROFILE', value: 'prod' }],
      provideClusterInfo: true,
    };
    const { source, folder } = await plugin(script, { ...settings, interactiveMode: 'Never' });
    await source.get();
    const info = { apiVersion, kind: 'ExecCredential', spec: { interactive: false, cluster: { server } } };
    expect(await readFile(join(folder, 'login.seen'), 'utf8')).toBe(
      `$(a) b\nprod\n${JSON.stringify(info)}\n`,
    );
  });

  test.each([
    ['exit 3', {}, 'failed with exit code 3'],
    ['echo s3cret', {}, /did not print a valid ExecCredential as JSON$/],
    [`echo '${reply({ clientCertificateData: 'cert' })}'`, {}, 'together with its key'],
    [printing({}), { apiVersion: `${apiVersion}beta1` }, 'but the kubeconfig asks for'],
    ['', { command: './absent', installHint: 'Get it from IT' }, /not installed.*\nGet it from IT/],
  ])('failure %# is explained', async (script, settings, explanation) => {
    await expect((await plugin(script, settings)).source.get()).rejects.toThrow(explanation);
  });
});

describe('the proxy', () => {
  test.each([
    ['https://api.example.com', '', true],
    ['https://api.example.com', 'other, EXAMPLE.com', false],
    ['https://example.com', '.example.com', true],
    ['https://api.example.com', '*.example.com', false],
    ['https://notexample.com', 'example.com', true],
    ['https://example.com:6443', 'example.com:443', true],
    ['https://example.com', 'example.com:443', false],
    ['https://10.1.2.3:6443', '10.0.0.0/8', false],
    ['https://[fd00::1]:6443', 'fd00:0::1', false],
    ['https://anything', '*', false],
    ['https://127.0.0.1:6443', '', false],
    ['http://api.example.com', '', false],
  ])('for %s with no_proxy=%j is used: %s', (url, exempt, used) => {
    const proxy = proxyFor(url, undefined, { HTTPS_PROXY: 'proxy:3128', no_proxy: exempt });
    expect(proxy).toBe(used ? 'http://proxy:3128' : undefined);
  });

  test('in the kubeconfig wins over the environment', () => {
    expect(proxyFor(server, 'socks5://mine', { HTTPS_PROXY: 'theirs', NO_PROXY: '*' })).toBe('socks5://mine');
  });
});
