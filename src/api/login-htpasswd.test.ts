import fc from 'fast-check';
import { expect, test } from 'vitest';
import { damagedText, forAll, refusalOf } from '../../test/support/properties.ts';
import { parseHtpasswd } from './login-htpasswd.ts';

const hashes = [
  `$2y$10$${'s3cret'.padEnd(53, 'a')}`,
  `$apr1$salt$${'s3cret'.padEnd(22, 'a')}`,
  `{SHA}${'s3cret'.padEnd(27, 'a')}=`,
];

test('users come back, whatever ends the lines or stands between them', () => {
  const users = fc.dictionary(fc.stringMatching(/^[\w@.-]{1,8}$/), fc.constantFrom(...hashes));
  return forAll(fc.tuple(users, fc.constantFrom('\n', '\r\n', ' \n\n', '\n# a: b\n')), ([given, end]) => {
    const lines = Object.entries(given);
    expect([...parseHtpasswd(lines.map((line) => line.join(':') + end).join(''))]).toEqual(lines);
  });
});

test('a damaged file is read, or refused by the number of a line and without its text', () =>
  forAll(
    damagedText(hashes.map((hash, index) => `s3cret${index}:${hash}\n`).join('')),
    async (text) => {
      expect((await refusalOf(() => parseHtpasswd(text))) ?? 'line 1: ').toMatch(/^line \d: (?!.*s3cret)/);
    },
    300,
  ));
