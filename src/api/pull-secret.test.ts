import { expect, test } from 'vitest';
import { damagedText, forAll, nestedLists } from '../../test/support/properties.ts';
import { pullSecretProblem } from './pull-secret.ts';

const auth = Buffer.from('user:hunter2').toString('base64');

test.each([
  '{"auths":{}}',
  `\uFEFF{"auths":{"quay.io":{"auth":"${auth}","email":"a@example.com"}}}\r\n\r\n`,
  '{"auths":{"quay.io":{"username":"user","password":"hunter2"}},"credsStore":"desktop"}',
])('%j is a pull secret', (text) => {
  expect(pullSecretProblem(text)).toBeUndefined();
});

test.each([
  ['\n', 'is empty'],
  ['{"auths": hunter2', 'not valid JSON'],
  ['{\n"auths": {"hunter2": {}},\n}', 'not valid JSON at line 3'],
  ['["hunter2"]', 'no "auths"'],
  ['{"quay.io":{"auth":"hunter2"}}', 'no "auths"'],
  ['{"auths":{"hunter2":"hunter2"}}', 'not an object'],
  ['{"auths":{"quay.io":{"auth":"user:hunter2"}}}', 'USER:PASSWORD in base64'],
  ['{"auths":{"quay.io":{"username":"hunter2"}}}', 'no "password"'],
  ['{"auths":{"quay.io":{"password":"hunter2"}}}', 'no "username"'],
  ['{"auths":{"quay.io":{}},"credsStore":"hunter2"}', 'credential helper'],
])('%j is refused without being quoted', (text, cause) => {
  expect(pullSecretProblem(text)).toContain(cause);
  expect(pullSecretProblem(text)).not.toContain('hunter2');
});

test('a damaged pull secret is never quoted', () =>
  forAll(damagedText('{"auths":{"hunter2.io":{"username":"hunter2","password":"hunter2"}}}'), (text) => {
    expect(pullSecretProblem(text) ?? '').not.toContain('hunter');
  }));

test('deep nesting, and half a million line breaks in place of base64, are refused', () => {
  expect(pullSecretProblem(`{"auths":{},"more":${nestedLists(50_000)}}`)).toContain('nested more than 256');
  const auths = { 'quay.io': { auth: `${'\n'.repeat(500_000)}!` } };
  expect(pullSecretProblem(JSON.stringify({ auths }))).toContain('USER:PASSWORD in base64');
});
