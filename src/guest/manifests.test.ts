import { expect, test } from 'vitest';
import { manifestLimits, readManifests } from './manifests.ts';

const read = (text: string): ReturnType<typeof readManifests> => readManifests([{ origin: 'file', text }]);
const account = (name: string, kind = 'ServiceAccount'): string =>
  `{apiVersion: v1, kind: ${kind}, metadata: {name: ${name}}}\n`;
const many = (count: number, make: (index: number) => string): string =>
  Array.from({ length: count }, (_, index) => make(index)).join('---\n');

test('what kubectl get prints can be applied elsewhere, and each object knows its line', async () => {
  const text = `\uFEFF# saved\r\n---\r\n---\r\napiVersion: v1\r\nkind: List\r\nitems:\r\n- apiVersion: v1\r
  kind: Secret\r\n  metadata: {name: a, uid: x, resourceVersion: "7", labels: null}\r
  data: {one: MQ==}\r\n  stringData: {two: "2"}\r\n  status: {}\r\n---\r\n${account('b')}`;
  expect(await read(text)).toEqual({
    manifests: [
      {
        origin: 'file, line 4, item 1',
        object: {
          apiVersion: 'v1',
          kind: 'Secret',
          metadata: { name: 'a' },
          data: { one: 'MQ==', two: 'Mg==' },
        },
      },
      {
        origin: 'file, line 14',
        object: { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: 'b' } },
      },
    ],
  });
});

test.each([
  ['kind: Pod\nmetadata: {name: a}\n', 'at line 3, apiVersion is missing'],
  ['just some words\n', 'at line 3, the document is not a mapping'],
  ['{apiVersion: v1, kind: Pod, metadata: {generateName: a-}}', 'metadata.name is missing'],
  ['{apiVersion: v1, kind: Pod, metadata: {name: a, labels: {ready: yes}}}', 'labels.ready must be text'],
  ['{apiVersion: v1/../x, kind: Pod, metadata: {name: a}}', 'apiVersion must be like'],
  [account('a/status'), 'no "/"'],
  ['&loop {apiVersion: v1, kind: Pod, metadata: {name: a}, spec: *loop}', 'refers to itself'],
])('%j after a good object gives no object at all', async (text, cause) => {
  expect(await read(`${account('good')}---\n${text}`)).toEqual({ problem: expect.stringContaining(cause) });
});

test('manifests past a limit are refused, also where aliases make them so', async () => {
  const { bytes, objects, kinds } = manifestLimits;
  const expanding = `{apiVersion: v1, kind: Pod, metadata: {name: a}, a: &a ${'x'.repeat(bytes / 16)}, b: [${'*a,'.repeat(20)}]}`;
  const texts = [
    '#'.repeat(bytes + 1),
    expanding,
    many(objects + 1, (index) => account(`a${index}`)),
    many(kinds + 1, (index) => account('a', `Kind${index}`)),
  ];
  for (const text of texts) expect(await read(text)).toEqual({ problem: expect.stringContaining('limit') });
});
