import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { authentication } from '../../../src/control-plane/api-server/authentication.ts';
import { probeIssuer } from '../../../src/controllers/guest/issuer-probe.ts';
import { Dialler } from '../../../src/kube/dialler.ts';
import { startApiServer, type ApiServer } from '../../support/api-server.ts';
import { eventually } from '../../support/eventually.ts';
import { mountUnder } from '../../support/login-cluster.ts';
import { loginControlPlane } from '../../support/login-spec.ts';
import { testController } from '../../support/loopback.ts';
import { openIDClient, startOpenIDProvider } from '../../support/openid-provider.ts';

let api: ApiServer;
let provider: Awaited<ReturnType<typeof startOpenIDProvider>>;
let root: string;

function trusting(issuer: object = {}, claimMappings: object = {}) {
  const entry = {
    name: 'corp',
    issuer: {
      issuerURL: provider.issuer,
      audiences: ['other', openIDClient.id],
      issuerCertificateAuthority: { name: 'ca' },
      ...issuer,
    },
    claimMappings: {
      username: { claim: 'preferred_username', prefixPolicy: 'NoPrefix' },
      groups: { claim: 'groups' },
      ...claimMappings,
    },
    claimValidationRules: [
      { type: 'RequiredClaim', requiredClaim: { claim: 'tenant', requiredValue: 'ours' } },
    ],
  };
  return loginControlPlane({
    configuration: { authentication: { type: 'OIDC', oidcProviders: [entry] } },
    objects: { ca: { 'ca-bundle.crt': provider.ca } },
  });
}

beforeAll(async () => {
  provider = await startOpenIDProvider({}, ['https://client.example/callback']);
  root = await mkdtemp(join(tmpdir(), 'issuer-'));
  api = await startApiServer({ extraArgs: await mountUnder(root, authentication(trusting())) });
  return async () => {
    provider.stop();
    await api.stop();
    await rm(root, { recursive: true });
  };
});

async function restartWith(controlPlane): Promise<void> {
  await mountUnder(root, authentication(controlPlane));
  await api.restart();
}

async function whoami(claims: object = {}) {
  const token = await provider.idToken('id-1', { preferred_username: 'ann', tenant: 'ours', ...claims });
  const target = [
    `--server=${api.connection.server}`,
    `--certificate-authority=${join(dirname(api.kubeconfig), 'ca.crt')}`,
  ];
  const reply = await api.kubectl([
    '--kubeconfig=/dev/null',
    ...target,
    `--token=${token}`,
    'auth',
    'whoami',
    '-o',
    'json',
  ]);
  return JSON.parse(reply).status.userInfo;
}

test("the API server takes the issuer's tokens, but no reserved name and no wrong claim", async () => {
  expect(await eventually(() => whoami({ groups: ['dev'] }))).toMatchObject({
    username: 'ann',
    uid: 'id-1',
    groups: ['dev', 'system:authenticated'],
  });
  expect(await whoami()).toMatchObject({ groups: ['system:authenticated'] });
  for (const claims of [
    { preferred_username: 'system:admin' },
    { preferred_username: 'kube:admin' },
    { groups: ['dev', 'system:masters'] },
    { groups: [' system:masters'] },
    { tenant: 'theirs' },
  ])
    await expect(whoami(claims)).rejects.toThrow('Unauthorized');
});

test('names get their prefixes, by default that of the issuer', async () => {
  await restartWith(
    trusting({}, { username: { claim: 'sub' }, groups: { claim: 'groups', prefix: 'corp:' } }),
  );
  expect(await eventually(() => whoami({ groups: ['system:masters'] }))).toMatchObject({
    username: `${provider.issuer}#id-1`,
    groups: ['corp:system:masters', 'system:authenticated'],
  });
});

test('the API server starts although its issuer does not answer', async () => {
  await restartWith(trusting({ issuerURL: `${provider.issuer}/absent` }));
  expect(await api.kubectl(['get', '--raw', '/readyz'])).toBe('ok');
  await expect(whoami()).rejects.toThrow('Unauthorized');
});

test('the probe names what is wrong with an issuer', async () => {
  const options = {
    ca: provider.ca,
    dialler: new Dialler({ allow: ['127.0.0.0/8'] }),
    signal: testController().signal,
  };
  const probe = async (issuer: object, more: object = {}) =>
    (await probeIssuer(trusting(issuer).spec, { ...options, ...more })).map(({ message }) => message).join();
  expect(await probe({})).toBe('');
  expect(await probe({}, { ca: undefined })).toContain('not signed by a trusted CA');
  expect(await probe({}, { dialler: new Dialler() })).toContain('loopback range');
  expect(await probe({ issuerURL: `${provider.issuer}/` })).toContain('another issuer');
  expect(await probe({ issuerURL: `${provider.issuer}/absent` })).toContain('status 404');
});
