import { expect, test } from 'vitest';
import { parseReference } from '../../oci/reference.ts';
import { identityMatches } from './identity.ts';
import { bestMatch } from './matching.ts';

const digest = `sha256:${'a'.repeat(64)}`;
const winner = (image: string, ...names: string[]): string | undefined =>
  bestMatch(
    names.map((name) => ({ name })),
    parseReference(image),
  )?.rule.name;

test.for([
  ['*', 'icr.io/team/app:1', true],
  ['icr.io/team/app', 'icr.io/team/app:1', true],
  ['icr.io/team/app', `icr.io/team/app@${digest}`, true],
  ['icr.io/team/app:1', `icr.io/team/app:1@${digest}`, true],
  ['icr.io/team/app:*', `icr.io/team/app@${digest}`, true],
  ['icr.io/team/app', 'ICR.io/team/app', true],
  ['icr.io/team/app', 'icr.io/team/app2', false],
  ['icr.io/team/app:1', 'icr.io/team/app:10', false],
  ['*.icr.io/*', 'us.icr.io/team/app', true],
  ['*.icr.io/*', 'example.com/us.icr.io/app', false],
  ['*.icr.io/*', 'docker.io/us.icr.io/app', false],
  ['icr.io/a*a', 'icr.io/a', false],
  ['docker.io/library/*', 'busybox', true],
  ['busybox', 'index.docker.io/library/busybox:1', true],
  ['busybox', 'example.com/busybox', false],
])('the rule %s and the image %s match: %s', ([name, image, expected]) => {
  expect(winner(image, name) === name).toBe(expected);
});

test('an exact name wins, then the longest pattern, then the first', () => {
  expect(winner('icr.io/a/b:1', 'icr.io/a/b:1*', 'icr.io/a/b:1')).toBe('icr.io/a/b:1');
  expect(winner('icr.io/a/b:1', '*', 'icr.io/a/*', 'icr.io/**********')).toBe('icr.io/a/*');
  expect(winner('icr.io/a/b:1', 'icr.io/*/b', 'icr.io/a/*')).toBe('icr.io/*/b');
  expect(winner('busybox:1', 'docker.io/library/*', 'busybox')).toBe('busybox');
});

const remap = { type: 'remapIdentity', prefix: 'mirror.io/copy', signedPrefix: 'icr.io' };

test.for([
  [undefined, 'icr.io/app:1', 'icr.io/app:1', true],
  [undefined, 'busybox', 'docker.io/library/busybox:latest', true],
  [undefined, 'icr.io/app:2', 'icr.io/app:1', false],
  [undefined, 'icr.io/app:latest', 'icr.io/app', false],
  [undefined, `icr.io/app@${digest}`, 'icr.io/app:1', true],
  [undefined, `icr.io/app:2@${digest}`, 'icr.io/app:1', false],
  [undefined, `icr.io/other@${digest}`, 'icr.io/app:1', false],
  [{ type: 'matchExact' }, `icr.io/app:1@${digest}`, 'icr.io/app:1', true],
  [{ type: 'matchExact' }, `icr.io/app@${digest}`, 'icr.io/app:1', false],
  [{ type: 'matchExact' }, `icr.io/app@${digest}`, `icr.io/app@${digest}`, true],
  [{ type: 'matchRepository' }, 'icr.io/app:2', 'icr.io/app:1', true],
  [{ type: 'matchRepository' }, 'quay.io/app:1', 'icr.io/app:1', false],
  [{ type: 'matchExactReference', dockerReference: 'icr.io/app:1' }, 'quay.io/x:9', 'icr.io/app:1', true],
  [{ type: 'matchExactReference', dockerReference: 'icr.io/app:1' }, 'icr.io/app:2', 'icr.io/app:2', false],
  [{ type: 'matchExactRepository', dockerRepository: 'icr.io/app' }, 'quay.io/x:9', 'icr.io/app:1', true],
  [{ type: 'matchExactRepository', dockerRepository: 'icr.io/app' }, 'quay.io/x:9', 'quay.io/x:9', false],
  [remap, 'mirror.io/copy/app:1', 'icr.io/app:1', true],
  [remap, 'mirror.io/copy/app:2', 'icr.io/app:1', false],
  [remap, 'mirror.io/copycat/app:1', 'icr.iocat/app:1', false],
  [remap, 'quay.io/app:1', 'quay.io/app:1', true],
])('under the identity %j, %s may be signed as %s: %s', ([identity, image, signed, expected]) => {
  expect(identityMatches(identity, parseReference(image), signed)).toBe(expected);
});
