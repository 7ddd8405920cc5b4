import { expect, test } from 'vitest';
import { damagedText, forAll } from '../../test/support/properties.ts';
import { tryReference } from '../oci/reference.ts';
import {
  activeImagePolicy,
  imagePolicyProblems,
  portierisAnnotation,
  readImagePolicy,
} from './image-policy.ts';

const cluster = (imagePolicy?: object, annotations = {}) => ({
  metadata: { name: 'example', annotations },
  spec: { imagePolicy },
});
const problems = (...args: Parameters<typeof cluster>): string[] =>
  imagePolicyProblems(cluster(...args)).map(({ path, message }) => `${path} ${message}`);
const signedBy = (more: object) => ({
  simple: { requirements: [{ type: 'signedBy', keySecret: 'keys', ...more }] },
});
const annotated = { [portierisAnnotation]: ' icr.io/portieris:1\n' };

test.for([
  [undefined, false],
  [{}, false],
  [{ enabled: true }, true],
  [{ repositories: [{ name: '*' }] }, true],
  [{ enabled: false, repositories: [{ name: '*' }] }, false],
  [{ portierisImage: 'portieris' }, true],
])('with %j admission is on: %s', ([imagePolicy, expected]) => {
  expect(activeImagePolicy({ imagePolicy }) !== undefined).toBe(expected);
});

test("upstream's annotation is read into the field, which wins", () => {
  expect(readImagePolicy(cluster(undefined, annotated))).toEqual({ portierisImage: 'icr.io/portieris:1' });
  expect(readImagePolicy(cluster({ portierisImage: 'mine' }, annotated))).toEqual({ portierisImage: 'mine' });
});

test('Portieris is refused together with rules, or with a malformed image', () => {
  expect(problems({ repositories: [{ name: '*' }] }, annotated)).toEqual([
    expect.stringContaining('cannot be enforced by Portieris'),
  ]);
  expect(problems({ portierisImage: 'a b' })).toEqual([
    expect.stringMatching(/^spec.imagePolicy.portierisImage .* is not an image name/),
  ]);
});

test.for<[object, string]>([
  [{ cosing: {} }, ' has the unknown field "cosing"'],
  [{ cosign: {} }, '.cosign.keySecret is required'],
  [signedBy({ keySecret: '' }), '.simple.requirements[0].keySecret is required when type is signedBy'],
  [signedBy({ type: 'sigstoreSigned' }), '.simple.requirements[0].type must be one of signedBy'],
  [signedBy({ keySecretNamespace: 'other' }), '.simple.requirements[0].keySecretNamespace must be unset'],
  [
    signedBy({ signedIdentity: { type: 'remapIdentity', prefix: 'icr.io' } }),
    '.simple.requirements[0].signedIdentity.signedPrefix is required',
  ],
  [{ simple: { storeURL: 'file:///signatures' } }, '.simple.storeURL must be an http or https URL'],
  [{ simple: { storeURL: 'https://me:secret@example.com' } }, '.simple.storeURL must hold no credentials'],
  [
    { simple: { storeURL: 'http://example.com', storeSecret: 'login' } },
    '.simple.storeSecret needs a storeURL that starts with https',
  ],
])('the policy %j is refused with its path', ([policy, expected]) => {
  expect(problems({ repositories: [{ name: '*', policy }] })).toEqual([
    expect.stringContaining(`spec.imagePolicy.repositories[0].policy${expected}`),
  ]);
});

test('a name that could never match, or is given twice, is refused', () => {
  const repositories = ['https://icr.io/*', 'icr.io/*', 'icr.io/*'].map((name) => ({
    name,
    policy: signedBy({}),
  }));
  expect(problems({ repositories })).toEqual([
    expect.stringContaining('[0].name must be an image name'),
    expect.stringContaining('[2].name is given twice'),
  ]);
});

test("a damaged Portieris annotation is an image's name, or is reported by its key", () =>
  forAll(damagedText('icr.io/portieris:v1'), (text) => {
    const found = problems(undefined, { [portierisAnnotation]: text });
    expect(found.length).toBe(tryReference(text.trim()) ? 0 : 1);
    for (const problem of found) expect(problem).toContain(portierisAnnotation);
  }));

test('over 200 rules are refused', () => {
  const repositories = Array.from({ length: 201 }, (_, index) => ({ name: `quay.io/team${index}/*` }));
  expect(problems({ repositories: repositories.slice(1) })).toEqual([]);
  expect(problems({ repositories })).toEqual(['spec.imagePolicy.repositories must have at most 200 rules']);
});
