import fc from 'fast-check';
import { expect, test } from 'vitest';
import { damagedText, forAll, nestedLists, refusalOf } from '../../test/support/properties.ts';
import { parseYaml, parseYamlDocuments, toYaml, toYamlDocuments } from './yaml.ts';

test('scalars are read as Kubernetes reads them', () => {
  expect(parseYaml('[0644, yes, off, 1e3, .5]')).toEqual([420, true, false, 1000, 0.5]);
  for (const text of ['2026-01-01', '12:30', 'e5', '.', '1.34.3']) expect(parseYaml(text)).toBe(text);
});

test('the tags of sets and ordered maps are ignored, as Kubernetes does', () => {
  expect(parseYaml('[!!set {a}, !!omap [b: 1]]')).toEqual([{ a: null }, [{ b: 1 }]]);
});

test('anchors and merge keys work', () => {
  expect(parseYaml('a: &a { k: 1 }\nb: { <<: *a, m: 2 }')).toEqual({ a: { k: 1 }, b: { k: 1, m: 2 } });
});

test('strings that either version of YAML would misread are quoted', () => {
  for (const text of ['on', 'yes', 'y', 'n', 'off', '1_000', '0b11', '0o755', '0644', '1e3', 'null', '']) {
    expect(toYaml(text), text).toMatch(/^["']/);
  }
});

test('what is written reads back the same', () => {
  const scalar = fc.oneof(fc.string(), fc.stringMatching(/^[\d.e_:+\n -]{1,5}$/), fc.integer(), fc.boolean());
  const documents = fc.array(fc.record({ key: scalar, list: fc.array(scalar) }));
  fc.assert(
    fc.property(documents, (values) => {
      expect(parseYamlDocuments(toYamlDocuments(values))).toEqual(values);
    }),
    { seed: 1, numRuns: 150 },
  );
});

test('a byte order mark, CRLF and empty documents change nothing', () => {
  expect(parseYaml('\uFEFF---\r\na: |\r\n  one\r\n  two\r\n\r\n---\r\n\r\n')).toEqual({ a: 'one\ntwo\n' });
});

test.each([
  'a: "s3cret\\q"',
  'a: *s3cret',
  'a: [s3cret',
  'a: |s3cret\n',
  'a: 1\ns3cret\nb: 2',
  'a: s3cret\n---\nb: 1',
])('the error for %j does not quote it', (text) => {
  expect(() => parseYaml(text)).toThrow(/YAML/);
  expect(() => parseYaml(text)).not.toThrow(/s3cret/);
});

const nestings = {
  lists: nestedLists,
  maps: (levels) => `${'{a: '.repeat(levels)}1${'}'.repeat(levels)}`,
  dashes: (levels) => `${'- '.repeat(levels)}a\n`,
};

test.each(Object.keys(nestings))('256 levels of %s are read and written, and no more', (form) => {
  const deepest = parseYaml(nestings[form](256));
  expect(JSON.stringify(parseYaml(toYaml(deepest)))).toBe(JSON.stringify(deepest));
  for (const levels of [257, 50_000])
    expect(() => parseYaml(nestings[form](levels))).toThrow('nested more than 256 levels deep');
});

const chain = (count, link) =>
  Array.from({ length: count }, (_, index) => `- &a${index + 1} ${link(`*a${index}`)}\n`).join('');

test.each([
  ['keys within keys', `${'? '.repeat(50_000)}a`, 'nested more than 256'],
  ['maps that lists imply', `${'[a: '.repeat(200)}1${']'.repeat(200)}`, 'nested more than 256'],
  ['aliases that nest', `- &a0 x\n${chain(300, (alias) => `[${alias}]`)}`, 'nested more than 256'],
  ['aliases that double', `- &a0 x\n${chain(60, (alias) => `[${alias}, ${alias}]`)}`, 'more than 64 MiB'],
  ['aliases of empty lists', `- &a0 []\n${chain(60, (alias) => `[${alias}, ${alias}]`)}`, 'more than 64 MiB'],
  [
    'merges that double',
    `- &a0 {}\n${chain(60, (alias) => `{<<: [${alias}, ${alias}]}`)}`,
    'more than 64 MiB',
  ],
  ['aliases of a long text', `[&a ${'x'.repeat(100_000)}${', *a'.repeat(700)}]`, 'more than 64 MiB'],
  ['too many aliases', `[&a x${', *a'.repeat(10_000)}]`, 'over 10000 anchors'],
  ['a map as a key', 'name: {{ .Values.name }}', 'stands as a key'],
  ['an alias within its anchor', '&a {b: [*a]}', 'refers to itself'],
])('a document with %s is refused', (_, text, cause) => {
  expect(() => parseYaml(text)).toThrow(cause);
});

test('damaged YAML is read, or refused without being quoted', () => {
  const valid = 'a: &a { key: "s3cret" }\nb:\n  <<: *a\n  list:\n    - !!str s3cret\n    - |\n      s3cret\n';
  return forAll(
    damagedText(valid),
    async (text) => {
      const message = (await refusalOf(() => parseYamlDocuments(text))) ?? 'invalid YAML';
      expect(message).toMatch(/^invalid YAML(?!.*s3cret)/);
    },
    300,
  );
});
