import fc from 'fast-check';
import { expect, it } from 'vitest';
import { damagedText, forAll, refusalOf } from '../../test/support/properties.ts';
import { formatReference, parseReference } from './reference.ts';

const digest = `sha256:${'a'.repeat(64)}`;

it.each([
  ['busybox', 'docker.io/library/busybox:latest'],
  ['busybox:5000', 'docker.io/library/busybox:5000'],
  ['team/app:V1.2_3', 'docker.io/team/app:V1.2_3'],
  ['index.docker.io/busybox', 'docker.io/library/busybox:latest'],
  ['localhost/app', 'localhost/app:latest'],
  ['host:5000/a/b__c', 'host:5000/a/b__c:latest'],
  ['[fd00::1]:5000/app:1', '[fd00::1]:5000/app:1'],
  [`quay.io/app@${digest}`, `quay.io/app@${digest}`],
  [`quay.io/app:1@${digest}`, `quay.io/app:1@${digest}`],
])('reads %s as a container runtime does', (text, full) => {
  expect(formatReference(parseReference(text))).toBe(full);
});

it.each([
  ['', 'its path'],
  ['App', 'its path'],
  ['quay.io/a/../b', 'its path'],
  ['https://quay.io/app', 'its registry'],
  ['app:', 'its tag'],
  ['app:1\n', 'its tag'],
  ['app@sha256:abc', 'its digest'],
  ['a'.repeat(256), 'longer than 255'],
])('refuses %j and says which part is wrong', (text, part) => {
  expect(() => parseReference(text)).toThrow(part);
});

it('reads its own output as the same reference', () => {
  const names = fc.stringMatching(/^([a-z]{1,5}\.io(:\d{1,4})?\/)?([a-z]{1,5}\/){0,2}[a-z]{1,5}(:\w{1,5})?$/);
  const property = fc.property(names, (name) => {
    const reference = parseReference(name);
    expect(parseReference(formatReference(reference))).toEqual(reference);
  });
  fc.assert(property, { seed: 1 });
});

it('refuses a damaged name by its part, or reads it as one that stays within its repository', () =>
  forAll(
    fc.oneof(...['quay.io:443/a/b-c:v1', '[fd00::1]/app', `app@${digest}`].map(damagedText)),
    async (text) => {
      const refusal = await refusalOf(() => parseReference(text));
      if (refusal) return expect(refusal).toMatch(/ is not an image name: its (registry|path|tag|digest) /);
      const reference = parseReference(text);
      expect(new URL(`https://host/${reference.repository}`).pathname).toBe(`/${reference.repository}`);
      return expect(parseReference(formatReference(reference))).toEqual(reference);
    },
    500,
  ));
