import { expect, test } from 'vitest';
import { encryptionProblem } from './encryption-configuration.ts';

const secret = (letter, bytes = 32) => btoa(letter.repeat(bytes));
const key = (name, type = 'aescbc', value = secret(name)) => ({
  [type]: { keys: [{ name, secret: value }] },
});
const [a, b, identity] = [key('a'), key('b'), { identity: {} }];
const config = (byResource) =>
  JSON.stringify({
    apiVersion: 'apiserver.config.k8s.io/v1',
    kind: 'EncryptionConfiguration',
    resources: Object.entries(byResource).map(([resource, providers]) => ({
      resources: [resource],
      providers,
    })),
  });
const secrets = (...providers) => config({ secrets: providers });

test.each([
  ['a new key', secrets(a), secrets(b, a), []],
  ['dropping a retired key', secrets(b, a), secrets(b), ['a']],
  ['dropping plain text once it is retired', secrets(a, identity), secrets(a), ['identity']],
  [
    'another resource that stays readable',
    secrets(a),
    config({ secrets: [a], configmaps: [a, identity] }),
    [],
  ],
  ['a wildcard that covers the old resource', secrets(a), config({ '*.*': [a, identity] }), []],
])('%s is accepted', (_, before, after, retired) => {
  expect(encryptionProblem(after, before, retired)).toBeUndefined();
});

test.each([
  ['dropping a key', secrets(b, a), secrets(b), [], 'secrets that are stored with "a"'],
  ['retiring the key that writes', secrets(a, b), secrets(b), ['a'], '"a"'],
  ['another value under one name', secrets(a), secrets(key('a', 'aescbc', secret('x'))), [], '"a"'],
  ['another cipher under one name', secrets(a), secrets(key('a', 'aesgcm')), [], '"a"'],
  ['dropping plain text', secrets(a, identity), secrets(a), [], '"identity"'],
  ['dropping a resource', config({ secrets: [a], configmaps: [b] }), secrets(a), [], 'configmaps'],
  [
    'a new resource without plain text',
    secrets(a),
    config({ secrets: [a], pods: [a] }),
    ['identity'],
    'pods',
  ],
  [
    'an exception to a wildcard',
    config({ '*.apps': [a] }),
    config({ 'deployments.apps': [b], '*.apps': [a] }),
    [],
    'deployments.apps',
  ],
])('%s is refused', (_, before, after, retired, named) => {
  expect(encryptionProblem(after, before, retired)).toMatch(new RegExp(`^would leave unreadable .*${named}`));
});

test.each([
  [secrets({ kms: { name: 'vault' } }), 'needs a plug-in'],
  [secrets(key('a', 'secretbox', secret('a', 16))), 'must be 32 bytes'],
  [secrets({ ...a, ...identity }), 'exactly one provider'],
  [secrets({ [secret('a')]: {} }), 'unknown field'],
  [`secret: ${secret('a')}: [`, 'line 1'],
  ['', 'not an EncryptionConfiguration'],
])('one that cannot be used is refused without quoting a key: %#', (text, problem) => {
  expect(encryptionProblem(text, undefined, [])).toContain(problem);
  expect(encryptionProblem(text, undefined, [])).not.toContain(secret('a').slice(0, 12));
});
