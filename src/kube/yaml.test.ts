import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseYaml, parseYamlDocuments, toYaml, toYamlDocuments } from './yaml.ts';

test('scalars are read as Kubernetes reads them', () => {
  expect(parseYaml('[0644, yes, off, 1e3, .5]')).toEqual([420, true, false, 1000, 0.5]);
  for (const text of ['2026-01-01', '12:30', 'e5', '.', '1.34.3']) expect(parseYaml(text)).toBe(text);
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
