import { describe, expect, test } from 'vitest';
import { sampleCluster } from '../../test/support/api-objects.ts';
import { htpasswdProvider, loginControlPlane } from '../../test/support/login-spec.ts';
import { parseHtpasswd } from '../api/login-htpasswd.ts';
import { readIssuer } from '../api/login-issuer.ts';
import { oauthServerUser } from '../api/login-names.ts';
import { identityProviderProblems, unappliedLogin } from '../api/login.ts';
import { authentication } from './api-server/authentication.ts';
import { certificates } from './certificates.ts';
import { oauthServer } from './components/oauth-server.ts';
import { generateKubeadminPassword, runsOAuth } from './login-modes.ts';
import { loginInputOf, oauthSettingsOf } from './login-settings.ts';

const hash = '{SHA}W6ph5Mm5Pz8GgiULbPgzG37mj9g=';
const objects = {
  staff: { htpasswd: `ann:${hash}` },
  bad: { htpasswd: 'ann' },
  client: { clientSecret: 's' },
};
const block = { issuer: 'https://id.example.com', clientID: 'c', clientSecret: { name: 'client' } };
const openID = (more: object = {}) => ({ name: 'corp', type: 'OpenID', openID: { ...block, ...more } });
const oauthOf = (...identityProviders: object[]) => ({ oauth: { identityProviders } });
const served = (configuration: object, annotations?: Record<string, string>): string[] =>
  oauthSettingsOf(loginControlPlane({ configuration, annotations, objects })).settings.providers.map(
    ({ name }) => name,
  );

describe('identity providers', () => {
  test.each([
    ['.openID.issuer', openID({ issuer: 'http://id.example.com' })],
    ['.openID.clientID', openID({ clientID: '' })],
    ['.openID.urls.token', openID({ urls: { authorize: 'https://id.example.com/auth' } })],
    ['.openID.extraAuthorizeParameters', openID({ extraAuthorizeParameters: { redirect_uri: 'x' } })],
    ['.name', htpasswdProvider('staff')],
    ['.name', htpasswdProvider('kube:admin', 'staff')],
    ['.type', { name: 'directory', type: 'LDAP' }],
  ])('one with a wrong %s is reported and left out', (field, provider) => {
    const configuration = oauthOf(htpasswdProvider('staff'), provider);
    expect(identityProviderProblems(sampleCluster({ configuration })).map(({ path }) => path)).toEqual([
      `spec.configuration.oauth.identityProviders[1]${field}`,
    ]);
    expect(served(configuration)).toEqual(['staff']);
  });

  test.each([htpasswdProvider('absent'), htpasswdProvider('bad'), openID({ ca: { name: 'absent' } })])(
    'one whose object is missing or wrong is left out, and brings no kubeadmin back',
    (provider) => {
      expect([served({}), served(oauthOf(provider))]).toEqual([['kube:admin'], []]);
      expect(loginInputOf(loginControlPlane({ configuration: oauthOf(provider) })).hasKubeadmin).toBe(false);
    },
  );

  test.each([
    ['{', 'must be a JSON object'],
    ['{"claims":{"id":"iam_id"}}', 'claims.id'],
  ])('the overrides %s leave their provider out', (text, message) => {
    const annotations = { 'idpoverrides.hypershift.openshift.io/corp': text };
    const configuration = oauthOf(openID());
    expect(identityProviderProblems(sampleCluster({ configuration }, { annotations }))).toEqual([
      { path: expect.stringContaining('idpoverrides'), message: expect.stringContaining(message) },
    ]);
    expect([served(configuration), served(configuration, annotations)]).toEqual([['corp'], []]);
  });

  test('the server dials out only for OpenID, and has no token for the management cluster', () => {
    const render = (provider: object) =>
      oauthServer.render(loginControlPlane({ configuration: oauthOf(provider), objects }));
    expect([htpasswdProvider('staff'), openID()].map((each) => render(each).dialsOut)).toEqual([false, true]);
    expect(render(openID()).serviceAccount).toBeUndefined();
    expect(certificates.oauthClient.commonName).toBe(oauthServerUser);
  });

  test('what is not acted on is listed', () => {
    const cluster = sampleCluster({ configuration: oauthOf(openID(), { name: 'hub', type: 'GitHub' }) });
    expect(unappliedLogin(cluster, true)).toEqual(['spec.configuration.oauth.identityProviders[1]']);
    expect(unappliedLogin(cluster, false)).toEqual([expect.stringContaining('it needs an address')]);
    expect(unappliedLogin(sampleCluster(), false)).toEqual([]);
  });
});

describe('an htpasswd file', () => {
  test('may have a byte order mark, CRLF, blank lines and comments', () => {
    expect([...parseHtpasswd(`\uFEFFann:${hash}\r\n\r\n# staff\r\nbob:${hash}:Bob\r\n`)]).toEqual([
      ['ann', hash],
      ['bob', hash],
    ]);
  });

  test.each([
    ['bob:hunter2', 'the hash is not bcrypt, apr1 or SHA-1. Make it with htpasswd -B'],
    ['hunter2', 'it is not USER:HASH'],
    [`ann:${hash}`, 'the name is on an earlier line too'],
    [`kubeadmin:${hash}`, 'the name is reserved for the first administrator'],
    [`bob:$2y$31$${'a'.repeat(53)}`, 'the bcrypt cost must be from 4 to 14'],
  ])('is refused for the line %s, which is not quoted', (line, message) => {
    expect(() => parseHtpasswd(`ann:${hash}\n${line}`)).toThrow(new Error(`line 2: ${message}`));
  });
});

describe('an outside issuer', () => {
  const issuer = { issuerURL: 'https://id.example.com', audiences: ['cluster'] };
  const rule = { requiredClaim: { claim: 'a', requiredValue: 'b' } };
  const trusting = (entry: object) =>
    loginControlPlane({ configuration: { authentication: { type: 'OIDC', oidcProviders: [entry] } } });

  test('takes the place of the OAuth server', () => {
    const controlPlane = trusting({ issuer });
    expect(runsOAuth(controlPlane.spec, controlPlane.state)).toBe(false);
    expect(authentication(controlPlane).flags).toEqual([expect.stringMatching(/^--authentication-config=/)]);
  });

  test.each([
    ['issuer.issuerURL', { issuer: { ...issuer, issuerURL: 'https://id.example.com/?a' } }],
    ['issuer.issuerURL', { issuer: { ...issuer, issuerURL: sampleCluster().spec.issuerURL } }],
    ['issuer.audiences', { issuer: { ...issuer, audiences: ['a', 'a'] } }],
    [
      'claimMappings.username',
      { issuer, claimMappings: { username: { claim: 'sub', prefixPolicy: 'Prefix' } } },
    ],
    ['claimValidationRules', { issuer, claimValidationRules: [rule, rule] }],
    ['claimValidationRules[0].type', { issuer, claimValidationRules: [{ ...rule, type: 'CEL' }] }],
    ['oidcProviders[0]', { issuer, userValidationRules: [{ expression: 'false' }] }],
  ])('with a wrong %s is reported, and never reaches the API server', (field, entry) => {
    const controlPlane = trusting(entry);
    expect(readIssuer(controlPlane.spec).problems.map(({ path }) => path.endsWith(field))).toEqual([true]);
    expect(authentication(controlPlane).flags).toEqual([]);
  });

  test('at an address that may not be dialled is left out', () => {
    const controlPlane = trusting({ issuer: { ...issuer, issuerURL: 'https://192.0.2.7' } });
    expect(
      authentication({ ...controlPlane, dialRanges: { allow: [], deny: ['192.0.2.0/24'] } }).flags,
    ).toEqual([]);
  });
});

test('an issuer on port 443 is written without it, as in the callback URL in status', () => {
  expect(loginInputOf(loginControlPlane({ port: 443 })).issuer).toBe('https://127.0.0.1');
});

test("kubeadmin's password has 23 characters, and is new each time", () => {
  expect(generateKubeadminPassword()).toMatch(/^\w{5}(-\w{5}){3}$/);
  expect(generateKubeadminPassword()).not.toBe(generateKubeadminPassword());
});
