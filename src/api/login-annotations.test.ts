import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sampleCluster } from '../../test/support/api-objects.ts';
import { damagedText, damagedValue, forAll, nestedLists } from '../../test/support/properties.ts';
import { readLoginAnnotations } from './login-annotations.ts';

const key = 'idpoverrides.hypershift.openshift.io/corp';
const openID = { issuer: 'https://id.example', clientID: 'cluster' };
const overrides = { urls: { token: 'https://id.example/token' }, claims: { id: ['sub'] }, challenge: true };

function read(text) {
  const oauth = { identityProviders: [{ name: 'corp', type: 'OpenID', openID }] };
  const { configuration, problems } = readLoginAnnotations(
    sampleCluster({ configuration: { oauth } }, { annotations: { [key]: text } }),
  );
  return { provider: configuration.oauth.identityProviders[0].openID, problems };
}

test('any overrides become the fields of their provider', () => {
  const claims = fc.record(
    { id: fc.array(fc.string()), groups: fc.array(fc.string()) },
    { requiredKeys: [] },
  );
  return forAll(fc.record({ claims, challenge: fc.boolean() }, { requiredKeys: [] }), (given) => {
    expect(read(JSON.stringify(given))).toEqual({ provider: { ...openID, ...given }, problems: [] });
  });
});

test('damaged overrides either apply, or are reported and leave the provider unusable', () => {
  const values = damagedValue(overrides).map((value) => JSON.stringify(value));
  return forAll(
    fc.oneof(values, damagedText(JSON.stringify(overrides))),
    (text) => {
      const { provider, problems } = read(text);
      expect(problems.map(({ path }) => path)).toEqual(provider ? [] : [`metadata.annotations["${key}"]`]);
    },
    200,
  );
});

test('overrides that are nested too deeply are reported as that', () => {
  expect(read(nestedLists(50_000)).problems).toMatchObject([
    { message: 'is nested more than 256 levels deep' },
  ]);
});
