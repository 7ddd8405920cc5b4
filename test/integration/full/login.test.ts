import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readFile, stat } from 'node:fs/promises';
import { request } from 'node:https';
import { connect as connectTcp } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { connect } from 'node:tls';
import { hashSync } from 'bcryptjs';
import { chromium, type Page } from 'playwright-core';
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { customResourceDefinitions } from '../../../src/api/crds.ts';
import { certificates } from '../../../src/control-plane/certificates.ts';
import { tokenReviewRoute } from '../../../src/control-plane/direct-routes.ts';
import { renderKubeconfig } from '../../../src/kube/kubeconfig.ts';
import { parseYaml, toYamlDocuments } from '../../../src/kube/yaml.ts';
import { createSigner, issueCertificate } from '../../../src/pki/certificates.ts';
import { sampleCluster } from '../../support/api-objects.ts';
import type { ApiServer } from '../../support/api-server.ts';
import { startCli } from '../../support/cli.ts';
import { untilEstablished } from '../../support/conditions.ts';
import { eventually } from '../../support/eventually.ts';
import { runWithInput, startLoginCluster, type LoginCluster } from '../../support/login-cluster.ts';
import { htpasswdProvider } from '../../support/login-spec.ts';
import { folderWith } from '../../support/loopback.ts';
import { openIDClient, startOpenIDProvider } from '../../support/openid-provider.ts';
import { outsideProgram } from '../../support/outside-programs.ts';

let cluster: LoginCluster;
beforeAll(async () => {
  cluster = await startLoginCluster();
  return () => cluster.stop();
});
beforeEach(() =>
  cluster.api
    .kubectl(['delete', '--raw', '/api/v1/namespaces/hypershift-oauth/secrets'])
    .then(() => undefined),
);

const newKubeconfig = async (): Promise<string> => join(await folderWith(), 'config');
const admin = (...args: string[]) => runWithInput(args, cluster.api.kubeconfig);
const records = (): Promise<string> =>
  cluster.api.kubectl([
    'get',
    'secrets',
    '-n',
    'hypershift-oauth',
    '-o',
    'go-template={{range .items}}{{.metadata}} {{base64decode .data.record}}{{end}}',
  ]);

async function logIn(username: string, password: string, ...flags: string[]) {
  const kubeconfig = await newKubeconfig();
  const args = ['login', ...cluster.target, '-u', username, '--password-stdin', ...flags];
  return { kubeconfig, ...(await runWithInput(args, kubeconfig, `${password}\r\n`)) };
}

async function installCluster(api: ApiServer, kubeconfig: string): Promise<void> {
  await api.kubectl(['apply', '--server-side', '-f', '-'], toYamlDocuments(customResourceDefinitions()));
  await untilEstablished(api);
  await api.kubectl(['create', 'namespace', 'clusters']);
  await api.kubectl(['create', '-f', '-'], JSON.stringify(sampleCluster()));
  await api.kubectl([
    '-n',
    'clusters',
    'create',
    'secret',
    'generic',
    'admin',
    `--from-literal=kubeconfig=${kubeconfig}`,
  ]);
  const status = JSON.stringify({ status: { kubeconfig: { name: 'admin' } } });
  await api.kubectl([
    '-n',
    'clusters',
    'patch',
    'hostedcluster/example',
    '--subresource=status',
    '--type=merge',
    '-p',
    status,
  ]);
}

async function whoami(kubeconfig: string, ...flags: string[]) {
  return JSON.parse(await cluster.kubectl(kubeconfig, ...flags, 'auth', 'whoami', '-o', 'json')).status
    .userInfo;
}

async function tokenIn(kubeconfig: string): Promise<string> {
  return parseYaml(await readFile(kubeconfig, 'utf8')).users.at(-1).user.token;
}

async function ask(url: string, { body, ...options } = {}) {
  const outgoing = request(url, {
    ca: cluster.ca,
    agent: false,
    method: body === undefined ? 'GET' : 'POST',
    ...options,
  });
  const [reply] = await once(outgoing.end(body), 'response');
  outgoing.on('error', () => undefined);
  return { status: reply.statusCode, headers: reply.headers, body: await text(reply) };
}

/** Asks as the API server does, without its cache. */
function review(port: number, token: string, identity = cluster.reviewer) {
  return ask(`https://127.0.0.1:${port}/tokenreview`, {
    servername: tokenReviewRoute.asked.host,
    cert: identity['tls.crt'],
    key: identity['tls.key'],
    body: JSON.stringify({ spec: { token } }),
  });
}
const accepts = async (port: number, token: string): Promise<boolean> =>
  JSON.parse((await review(port, token)).body).status.authenticated;

const verifier = 'v'.repeat(43);
function authorizeURL(issuer: string, fields: object = {}): string {
  const query = new URLSearchParams({
    client_id: 'openshift-challenging-client',
    response_type: 'code',
    redirect_uri: `${issuer}/oauth/token/implicit`,
    code_challenge: createHash('sha256').update(verifier).digest('base64url'),
    code_challenge_method: 'S256',
    ...fields,
  });
  return `${issuer}/oauth/authorize?${query.toString()}`;
}
const challenge = (issuer: string, auth?: string) =>
  ask(authorizeURL(issuer), { auth, headers: { 'x-csrf-token': '1' } });
const codeFor = async (issuer: string, auth: string) =>
  new URL((await challenge(issuer, auth)).headers.location).searchParams.get('code');
function exchangeAt(issuer: string, code: string, code_verifier = verifier) {
  const form = {
    grant_type: 'authorization_code',
    code,
    code_verifier,
    redirect_uri: `${issuer}/oauth/token/implicit`,
  };
  return ask(`${issuer}/oauth/token`, {
    auth: 'openshift-challenging-client:',
    body: new URLSearchParams(form).toString(),
  });
}

const file = (...users: string[]) => ({
  htpasswd: users.map((user) => `${user}:${hashSync(`${user}-pw`, 4)}`).join('\r\n'),
});
const withUsers = (users: string[], tokenConfig?: object) => async () => ({
  configuration: { oauth: { identityProviders: [htpasswdProvider('staff')], tokenConfig } },
  objects: { staff: file(...users) },
});

describe('with a password', () => {
  test('kubeadmin is an administrator, is added to a kubeconfig that loses nothing, and logs out', async () => {
    const { reviewPort } = await cluster.serve();
    const before = {
      'current-context': 'other',
      extensions: [{ name: 'tool', extension: { on: 'yes' } }],
      clusters: [{ name: 'other', cluster: { server: 'https://other.example' } }],
      users: [
        {
          name: 'other',
          user: {
            exec: {
              command: 'helper',
              apiVersion: 'client.authentication.k8s.io/v1',
              interactiveMode: 'Never',
            },
          },
        },
      ],
      contexts: [{ name: 'other', context: { cluster: 'other', user: 'other' } }],
    };
    const kubeconfig = join(await folderWith({ config: JSON.stringify(before) }), 'config');
    const args = ['login', ...cluster.target, '-u', 'kubeadmin', '--password-stdin'];
    expect((await runWithInput(args, kubeconfig, 'guess')).stderr).toContain(
      'user name or password is wrong',
    );
    expect(await runWithInput(args, kubeconfig, cluster.password)).toMatchObject({ code: 0, stderr: '' });

    expect(await whoami(kubeconfig)).toMatchObject({ username: 'kube:admin' });
    expect(await cluster.kubectl(kubeconfig, 'auth', 'can-i', '*', '*')).toBe('yes\n');
    const after = parseYaml(await readFile(kubeconfig, 'utf8'));
    expect(after.extensions).toEqual(before.extensions);
    for (const section of ['clusters', 'users', 'contexts'])
      expect(after[section][0]).toEqual(before[section][0]);
    expect((await stat(kubeconfig)).mode & 0o777).toBe(0o600);
    const token = await tokenIn(kubeconfig);
    expect(await records()).toContain('kube:admin');
    expect(await records()).not.toContain(token.slice('sha256~'.length));

    expect(await runWithInput(['logout'], kubeconfig)).toMatchObject({ code: 0, stderr: '' });
    expect(await readFile(kubeconfig, 'utf8')).not.toContain(token);
    expect(await accepts(reviewPort, token)).toBe(false);
  });

  test("kubeadmin's tokens outlive a restart, but neither a new password nor a first provider", async () => {
    const first = await cluster.serve();
    const token = await tokenIn((await logIn('kubeadmin', cluster.password)).kubeconfig);
    await first.stop();
    expect(await accepts((await cluster.serve()).reviewPort, token)).toBe(true);
    expect(
      await accepts((await cluster.serve(async () => ({ kubeadminPassword: 'another' }))).reviewPort, token),
    ).toBe(false);
    expect(await accepts((await cluster.serve(withUsers(['ann']))).reviewPort, token)).toBe(false);
    expect((await logIn('kubeadmin', cluster.password)).stderr).toContain('is wrong');
  });

  test('--name finds the cluster through the management cluster, which stays the current context', async () => {
    const { api } = cluster;
    await cluster.serve(withUsers(['ann']));
    // One API server plays both clusters.
    await installCluster(api, renderKubeconfig([{ name: 'admin', ...api.connection, ca: cluster.ca }]));
    const kubeconfig = join(await folderWith({ config: await readFile(api.kubeconfig) }), 'config');
    const args = ['login', '--name', 'example', '-u', 'ann', '--password-stdin'];
    const [context] = /--context .*/.exec((await runWithInput(args, kubeconfig, 'ann-pw')).stdout);
    expect(await whoami(kubeconfig)).toMatchObject({ username: 'admin' });
    expect(await whoami(kubeconfig, ...context.split(' '))).toMatchObject({ username: 'ann' });
    expect((await admin('token', 'list', '--name', 'example')).stdout).toContain('ann');
  });

  test('a service account works while the OAuth server is down', async () => {
    await (await cluster.serve()).stop();
    await cluster.api.kubectl(['create', 'serviceaccount', 'app']);
    const token = (await cluster.api.kubectl(['create', 'token', 'app'])).trim();
    expect(await whoami('/dev/null', ...cluster.target, `--token=${token}`)).toMatchObject({
      username: 'system:serviceaccount:default:app',
    });
  });

  test("an administrator lists and revokes a user's tokens, and kubectl is then refused", async () => {
    await cluster.serve(withUsers(['ann', 'bob']), 2);
    const [ann, bob] = [await logIn('ann', 'ann-pw'), await logIn('bob', 'bob-pw')];
    expect(await whoami(ann.kubeconfig)).toMatchObject({ username: 'ann' });
    await expect(cluster.kubectl(ann.kubeconfig, 'get', 'secrets', '-n', 'hypershift-oauth')).rejects.toThrow(
      'Forbidden',
    );
    expect((await admin('token', 'list', '--user', 'ann')).stdout).toMatch(
      /^ID .*\n[\da-f]{12} +ann +staff .*\n$/,
    );
    expect((await admin('token', 'revoke')).stderr).toContain('give --user');
    expect((await admin('token', 'revoke', '--user', 'ann')).stdout).toBe('Revoked 1 token.\n');
    await eventually(() => expect(whoami(ann.kubeconfig)).rejects.toThrow('Unauthorized'));
    expect(await whoami(bob.kubeconfig)).toMatchObject({ username: 'bob' });
    const [id] = /^[\da-f]{12}/m.exec((await admin('token', 'list')).stdout);
    expect((await admin('token', 'revoke', id)).stdout).toBe('Revoked 1 token.\n');
  });

  test("a user's 201st token revokes the oldest, and nobody else's", async () => {
    const { issuer } = await cluster.serve(withUsers(['ann', 'bob']));
    const [ann, bob] = [await logIn('ann', 'ann-pw'), await logIn('bob', 'bob-pw')];
    const again = async () => exchangeAt(issuer, await codeFor(issuer, 'ann:ann-pw'));
    for (let count = 1; count < 200; count++) await again();
    expect(await whoami(ann.kubeconfig)).toMatchObject({ username: 'ann' });
    await again();
    await eventually(() => expect(whoami(ann.kubeconfig)).rejects.toThrow('Unauthorized'));
    expect((await admin('token', 'list', '--user', 'ann')).stdout.match(/ ann /g)).toHaveLength(200);
    expect(await whoami(bob.kubeconfig)).toMatchObject({ username: 'bob' });
  });

  test('a token ends at its greatest age, and its record is then deleted', async () => {
    const { reviewPort } = await cluster.serve(
      withUsers(['ann'], { accessTokenMaxAgeSeconds: 12, accessTokenInactivityTimeout: '8s' }),
    );
    const token = await tokenIn((await logIn('ann', 'ann-pw')).kubeconfig);
    await eventually(async () => expect(await accepts(reviewPort, token)).toBe(false));
    // Use kept it alive beyond the inactivity timeout.
    const { created, used, expires } = JSON.parse(/\{"login".*?"idleSeconds":8\}/.exec(await records())[0]);
    expect([expires - created, used - created > 8000]).toEqual([12_000, true]);
    await eventually(() => expect(Date.now()).toBeGreaterThan(expires + 2000));
    await cluster.serve(withUsers(['ann']));
    await eventually(async () => expect(await records()).not.toContain('"login"'));
  });

  test('a token ends when it is not used, or when its user leaves the file', async () => {
    const { reviewPort } = await cluster.serve(withUsers(['ann'], { accessTokenInactivityTimeout: '5s' }));
    const idle = await tokenIn((await logIn('ann', 'ann-pw')).kubeconfig);
    await eventually(async () => expect((await admin('token', 'list')).stdout).not.toContain('ann'));
    expect(await accepts(reviewPort, idle)).toBe(false);

    await cluster.serve(withUsers(['ann']));
    const token = await tokenIn((await logIn('ann', 'ann-pw')).kubeconfig);
    expect(await accepts(reviewPort, token)).toBe(true);
    expect(await accepts((await cluster.serve(withUsers(['bob']))).reviewPort, token)).toBe(false);
  });

  test('replicas share the count of failures, for known and unknown names alike', async () => {
    const { issuer } = await cluster.serve(withUsers(['ann', 'bob']), 2);
    for (const name of ['ann', 'nobody']) {
      const replies = await Promise.all(Array.from({ length: 8 }, () => challenge(issuer, `${name}:guess`)));
      expect(replies.map(({ status }) => status).toSorted((a, b) => a - b)).toEqual([
        401, 401, 401, 401, 401, 429, 429, 429,
      ]);
      expect(await challenge(issuer, `${name}:ann-pw`)).toMatchObject({
        status: 429,
        headers: { 'retry-after': expect.any(String) },
      });
    }
    expect((await challenge(issuer, 'bob:bob-pw')).status).toBe(302);
    await eventually(async () => expect((await challenge(issuer, 'ann:ann-pw')).status).toBe(302));
  });

  test("no provider takes another's user, unless both say add or an administrator maps it", async () => {
    const methods = { first: 'claim', claims: 'claim', adds: 'add', joins: 'add', looks: 'lookup' };
    await cluster.serve(async () => ({
      configuration: {
        oauth: {
          identityProviders: Object.entries(methods).map(([name, mappingMethod]) =>
            htpasswdProvider(name, 'users', { mappingMethod }),
          ),
        },
      },
      objects: { users: file('ann', 'bob') },
    }));
    const outcome = async (user: string, provider: string): Promise<string> => {
      const { stdout, stderr } = await logIn(user, `${user}-pw`, '--provider', provider);
      return stdout + stderr;
    };
    expect((await logIn('ann', 'ann-pw')).stderr).toContain('Choose an identity provider: first, claims');
    expect(await outcome('ann', 'first')).toContain('Logged in as ann');
    for (const provider of ['claims', 'adds'])
      expect(await outcome('ann', provider)).toContain('belongs to another identity');
    for (const provider of ['adds', 'joins'])
      expect(await outcome('bob', provider)).toContain('Logged in as bob');
    expect(await outcome('bob', 'claims')).toContain('belongs to another identity');

    expect(await outcome('ann', 'looks')).toContain('No administrator has mapped');
    expect(
      (await admin('user', 'map', 'system:admin', '--provider', 'looks', '--id', 'ann')).stderr,
    ).toContain('reserved');
    await admin('user', 'map', 'anna', '--provider', 'looks', '--id', 'ann');
    expect(await outcome('ann', 'looks')).toContain('Logged in as anna');
    expect((await admin('user', 'list')).stdout).toMatch(/^bob +adds:bob, joins:bob$/m);
    expect((await admin('user', 'delete', 'ann')).stdout).toContain('Revoked 1 token');
    expect(await outcome('ann', 'claims')).toContain('Logged in as ann');
  });

  test('a code works once, on any replica, and only with its verifier', async () => {
    const { issuer } = await cluster.serve(withUsers(['ann']), 2);
    expect(await challenge(issuer)).toMatchObject({
      status: 401,
      headers: { 'www-authenticate': 'Basic realm="openshift"' },
    });
    const newCode = () => codeFor(issuer, 'ann:ann-pw');
    const exchange = (code: string, proof?: string) => exchangeAt(issuer, code, proof);
    expect(await exchange(await newCode(), 'w'.repeat(43))).toMatchObject({
      status: 400,
      body: expect.stringContaining('invalid_grant'),
    });
    const code = await newCode();
    const replies = await Promise.all([exchange(code), exchange(code), exchange(code)]);
    expect(replies.filter(({ status }) => status === 200).map(({ body }) => JSON.parse(body))).toEqual([
      {
        access_token: expect.stringMatching(/^sha256~/),
        token_type: 'Bearer',
        expires_in: expect.closeTo(86_400, -2),
        scope: 'user:full',
      },
    ]);
  });
});

describe('with an OpenID provider', () => {
  const markup = '<img src=x onerror=alert(1)> & "Co"';
  const accounts = {
    ann: { preferred_username: 'ann', name: 'Ann A', groups: ['dev', 'ops'], iam_id: 'IBMid-1' },
    twin: { preferred_username: 'ann' },
    odd: { preferred_username: '<b>odd</b>' },
    root: { preferred_username: 'system:admin' },
    first: { preferred_username: 'kube:admin' },
    master: { preferred_username: 'master', groups: ['system:masters'] },
    unverified: { email: 'boss@example.com', email_verified: false },
  };
  let browser;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: outsideProgram('chromium') });
  });
  afterAll(() => browser.close());

  async function newPage(): Promise<Page> {
    const context = await browser.newContext({ ignoreHTTPSErrors: true });
    onTestFinished(() => context.close());
    // The provider's own pages ask for a web font.
    await context.route(
      (url) => url.hostname !== '127.0.0.1',
      (route) => route.abort(),
    );
    return context.newPage();
  }

  const withProvider =
    (name: string, more = (_issuer: string) => ({})) =>
    async (issuer: string) => {
      const provider = await startOpenIDProvider(accounts, [
        `${issuer}/oauth2callback/${encodeURIComponent(name)}`,
      ]);
      onTestFinished(provider.stop);
      const claims = {
        preferredUsername: ['preferred_username', 'email'],
        name: ['name'],
        groups: ['groups'],
      };
      const block = {
        issuer: provider.issuer,
        clientID: openIDClient.id,
        clientSecret: { name: 'client' },
        ca: { name: 'ca' },
        extraScopes: ['profile'],
        claims,
      };
      return {
        configuration: {
          oauth: { identityProviders: [{ name, type: 'OpenID', openID: block }, htpasswdProvider('staff')] },
        },
        objects: {
          client: { clientSecret: `${openIDClient.secret}\n` },
          ca: { 'ca.crt': provider.ca },
          staff: file('bob'),
        },
        ...more(provider.issuer),
      };
    };

  async function signIn(page: Page, account: string): Promise<void> {
    await page.getByRole('link', { name: markup, exact: true }).click();
    await page.locator('[name=login]').fill(account);
    await page.locator('[name=password]').fill('any');
    await page.getByRole('button', { name: 'Sign-in' }).click();
    await page.getByRole('button', { name: 'Continue' }).click();
  }

  async function startLogin() {
    const kubeconfig = await newKubeconfig();
    const cli = startCli(['login', ...cluster.target, '--no-browser'], kubeconfig);
    const page = await newPage();
    await page.goto(await eventually(() => /^https:.*$/m.exec(cli.stdout)[0]));
    return { kubeconfig, cli, page };
  }

  test('a browser logs in across two replicas, and kubectl shows the user and groups', async () => {
    await cluster.serve(withProvider(markup), 2);
    const { kubeconfig, cli, page } = await startLogin();
    expect(await page.getByRole('link').allTextContents()).toEqual([markup, 'staff']);
    expect(await page.locator('img').count()).toBe(0);
    await signIn(page, 'ann');
    expect(await cli.outcome).toMatchObject({ code: 0, stderr: '' });
    await page.getByText('You can close this page').waitFor();
    expect(await whoami(kubeconfig)).toMatchObject({
      username: 'ann',
      groups: ['dev', 'ops', 'system:authenticated:oauth', 'system:authenticated'],
    });
    expect((await admin('user', 'list')).stdout).toContain('Ann A');
  });

  test('the form keeps a typed name as text, and then logs in', async () => {
    await cluster.serve(withProvider(markup));
    const { kubeconfig, cli, page } = await startLogin();
    await page.getByRole('link', { name: 'staff' }).click();
    const submit = async (name: string): Promise<void> => {
      await page.getByLabel('User name').fill(name);
      await page.getByLabel('Password').fill('bob-pw');
      await page.getByRole('button').click();
    };
    await submit(`">${markup}`);
    expect(await page.getByRole('alert').textContent()).toBe('The user name or password is wrong.');
    expect([await page.getByLabel('User name').inputValue(), await page.locator('img').count()]).toEqual([
      `">${markup}`,
      0,
    ]);
    // The content security policy lets the page's own style through.
    expect(await page.evaluate("getComputedStyle(document.querySelector('main')).maxWidth")).toBe('480px');
    await submit('bob');
    expect((await cli.outcome).code).toBe(0);
    expect(await whoami(kubeconfig)).toMatchObject({ username: 'bob' });
  });

  test('the token page shows the name as text, a token that works, and the overridden URL', async () => {
    const annotations = {
      'oauth.hypershift.openshift.io/login-url-override': 'https://api.example.com:31000',
    };
    const { issuer } = await cluster.serve(withProvider(markup, () => ({ annotations })));
    const page = await newPage();
    await page.goto(issuer);
    await signIn(page, 'odd');
    const token = await page.locator('#token').textContent();
    expect(await page.getByRole('heading').textContent()).toBe('Logged in as <b>odd</b>');
    expect(await page.locator('#command').textContent()).toContain('--server=https://api.example.com:31000');
    expect(await whoami('/dev/null', ...cluster.target, `--token=${token}`)).toMatchObject({
      username: '<b>odd</b>',
    });
  });

  test('reserved names, a taken name and an unverified address are refused', async () => {
    const annotationsOf = (issuer: string) => ({
      annotations: {
        'idpoverrides.hypershift.openshift.io/corp': JSON.stringify({
          urls: { authorize: `${issuer}/auth`, token: `${issuer}/token` },
          challenge: true,
        }),
      },
    });
    await cluster.serve(withProvider('corp', annotationsOf));
    const as = (account: string) => logIn(account, openIDClient.password, '--provider', 'corp');
    expect((await as('ann')).stdout).toContain('Logged in as ann');
    expect((await as('twin')).stderr).toContain('"ann" belongs to another identity');
    expect((await as('root')).stderr).toContain('"system:admin" is reserved');
    expect((await as('first')).stderr).toContain('"kube:admin" is reserved');
    expect((await as('master')).stderr).toContain('"system:masters" is reserved');
    expect((await as('unverified')).stderr).toContain('not verified your email');
    expect((await logIn('ann', 'guess', '--provider', 'corp')).stderr).toContain('password is wrong');
  });

  test('idpoverrides replaces discovery and the claims, in the browser too', async () => {
    const overrides = (issuer: string) => ({
      urls: { authorize: `${issuer}/auth`, token: `${issuer}/token`, userInfo: `${issuer}/me` },
      claims: { id: ['iam_id'], preferredUsername: ['name'], email: null },
    });
    await cluster.serve(
      withProvider(markup, (issuer) => ({
        annotations: {
          [`idpoverrides.hypershift.openshift.io/${markup}`]: JSON.stringify(overrides(issuer)),
        },
      })),
    );
    const { cli, page } = await startLogin();
    await signIn(page, 'ann');
    expect((await cli.outcome).stdout).toContain('Logged in as Ann A');
    expect((await admin('user', 'list')).stdout).toContain(':IBMid-1');
  });

  test("a callback needs its browser's cookie, its state and its provider's path", async () => {
    const { issuer } = await cluster.serve(withProvider('corp'));
    const begun = await ask(
      authorizeURL(issuer, {
        client_id: 'openshift-cli-client',
        redirect_uri: 'http://127.0.0.1:1/callback',
        idp: 'corp',
      }),
    );
    const state = new URL(begun.headers.location).searchParams.get('state');
    const headers = { cookie: begun.headers['set-cookie'][0].split(';')[0] };
    const answer = async (path: string, options = {}) =>
      (await ask(`${issuer}/oauth2callback/${path}`, options)).body;
    expect(await answer(`corp?code=c&state=${state}`)).toContain('another browser');
    expect(await answer('corp?code=c&state=other', { headers })).toContain('not the login that was begun');
    expect(await answer(`staff?code=c&state=${state}`, { headers })).toContain(
      'not the login that was begun',
    );
  });
});

describe('the server', () => {
  test("serves a user's certificate for its host, and publishes what clients must trust", async () => {
    const signer = await createSigner('public-ca');
    const { cert, key } = await issueCertificate(signer, {
      commonName: 'named',
      hosts: ['login.example.com'],
      usages: ['server'],
    });
    const { port } = await cluster.serve(async () => ({
      host: 'login.example.com',
      configuration: {
        apiServer: { servingCerts: { namedCertificates: [{ servingCertificate: { name: 'named' } }] } },
      },
      objects: { named: { 'tls.crt': cert, 'tls.key': key, 'ca.crt': signer.cert } },
    }));
    const ca = await cluster.api.kubectl([
      'get',
      'configmap',
      'oauth-server',
      '-n',
      'kube-public',
      '-o',
      'jsonpath={.data.ca\\.crt}',
    ]);
    const { body } = await ask(`https://127.0.0.1:${port}/.well-known/oauth-authorization-server`, {
      ca,
      servername: 'login.example.com',
    });
    expect(JSON.parse(body).issuer).toBe(`https://login.example.com:${port}`);
  });

  test('reviews tokens for the API server alone', async () => {
    const { issuer, reviewPort } = await cluster.serve();
    expect(await accepts(reviewPort, 'anything')).toBe(false);
    expect((await review(reviewPort, 'anything', await cluster.issue(certificates.scheduler))).status).toBe(
      403,
    );
    await expect(review(reviewPort, 'anything', {})).rejects.toThrow(
      /certificate required|hang up|ECONNRESET/,
    );
    expect((await ask(`${issuer}/tokenreview`, { body: '{}' })).status).toBe(404);
  });

  test('reviews tokens while costly hashes wait, and turns a flood of passwords away', async () => {
    const { issuer, reviewPort } = await cluster.serve(async () => ({
      configuration: { oauth: { identityProviders: [htpasswdProvider('staff')] } },
      objects: { staff: { htpasswd: `slow:$2y$14$${'a'.repeat(53)}\n${file('ann').htpasswd}` } },
    }));
    const token = await tokenIn((await logIn('ann', 'ann-pw')).kubeconfig);
    const statuses: number[] = [];
    for (let guess = 0; guess < 50; guess++)
      challenge(issuer, `name-${guess}:guess`).then(
        ({ status }) => statuses.push(status),
        () => undefined,
      );
    await eventually(() => expect(statuses).toContain(429));
    for (let count = 0; count < 20; count++) expect(await accepts(reviewPort, token)).toBe(true);
    expect(statuses.length).toBeLessThan(50);
  });

  test('closes the connection after the 1,024th as it arrives, and serves again once they end', async () => {
    const { loginPort: port } = await cluster.serve(withUsers(['ann']));
    const sockets = [];
    while (sockets.length <= 1024) {
      sockets.push(connectTcp(port, '127.0.0.1').resume());
      await once(sockets.at(-1), 'connect');
    }
    await eventually(() => expect(sockets.findIndex(({ closed }) => closed)).toBe(1024));
    for (const socket of sockets) socket.destroy();
    expect(await logIn('ann', 'ann-pw')).toMatchObject({ code: 0 });
  });

  test('refuses malformed and oversized requests, drops slow ones, and goes on serving', async () => {
    const { issuer, loginPort: port } = await cluster.serve(withUsers(['ann']));
    /** Sends this much and no more, and gives what comes back until the server closes the connection. */
    const raw = (bytes: string) =>
      new Promise<string>((done) => {
        let received = '';
        const socket = connect({ host: '127.0.0.1', port, ca: cluster.ca }, () => socket.write(bytes));
        socket
          .on('data', (chunk) => (received += chunk))
          .on('error', () => undefined)
          .on('close', () => done(received));
      });
    const post = 'POST /oauth/token HTTP/1.1\r\nHost: x\r\n';
    const slow = Promise.all([
      raw(post),
      raw(`${post}Content-Length: 100\r\n\r\ncode=`),
      once(connectTcp(port, '127.0.0.1').resume(), 'close'),
    ]);

    expect(await raw('\0\u00ff not http\r\n\r\n')).toMatch(/^HTTP\/1.1 400/);
    expect(await raw('OPTIONS * HTTP/1.1\r\nHost: x\r\nConnection: close\r\n\r\n')).toMatch(/^HTTP\/1.1 400/);
    expect(await raw(`${post}X: ${'x'.repeat(17_000)}\r\n\r\n`)).toMatch(/^HTTP\/1.1 431/);
    expect(await raw(`${post}Content-Length: 9000000000\r\n\r\n`)).toMatch(/^HTTP\/1.1 413/);
    expect(await raw(`${post}Transfer-Encoding: chunked\r\n\r\n5000\r\n${'x'.repeat(0x5000)}\r\n`)).toMatch(
      /^HTTP\/1.1 413/,
    );
    const loopback = { client_id: 'openshift-cli-client', redirect_uri: 'http://127.0.0.1:1/callback' };
    for (const [url, options, status] of [
      [authorizeURL(issuer, { ...loopback, redirect_uri: 'http://127.0.0.1.example.com/callback' }), {}, 400],
      [authorizeURL(issuer, { ...loopback, code_challenge_method: 'plain' }), {}, 400],
      [authorizeURL(issuer, { ...loopback, response_type: 'token' }), {}, 400],
      [authorizeURL(issuer, { ...loopback, scope: 'user:info' }), {}, 400],
      [`${authorizeURL(issuer, loopback)}&state=a&state=b`, {}, 400],
      [
        authorizeURL(issuer, loopback),
        { body: 'username=ann&password=ann-pw', headers: { origin: 'https://example.com' } },
        403,
      ],
      [authorizeURL(issuer), { auth: 'ann:ann-pw' }, 400],
      [authorizeURL(issuer), { auth: `ann:${'x'.repeat(2000)}`, headers: { 'x-csrf-token': '1' } }, 400],
      [`${issuer}/oauth2callback/%ff%`, { headers: { cookie: '=;;=' } }, 400],
      [`${issuer}/oauth/token`, { body: '%ff=&__proto__=1' }, 400],
      [
        `${issuer}/oauth/token`,
        {
          body: 'grant_type=password&client_id=openshift-cli-client&client_secret=x&username=ann&password=ann-pw',
        },
        400,
      ],
      [`${issuer}/oauth/token`, {}, 405],
    ])
      expect([url, (await ask(url, options)).status]).toEqual([url, status]);

    const timedOut = expect.stringMatching(/^HTTP\/1.1 408/);
    expect((await slow).slice(0, 2)).toEqual([timedOut, timedOut]);
    expect((await logIn('ann', 'ann-pw')).code).toBe(0);
  });
});
