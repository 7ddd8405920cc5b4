import fc from 'fast-check';
import { expect, test } from 'vitest';
import { damagedText, damagedValue, forAll, nestedLists, refusalOf } from '../../test/support/properties.ts';
import { configMaps } from './resources.ts';
import { decodeEvent, decodeObject, decodePage, jsonAsYaml } from './wire.ts';
import { parseYaml } from './yaml.ts';

const metadata = { name: 'a', namespace: 'b', resourceVersion: '7' };
const object = { apiVersion: 'v1', kind: 'ConfigMap', metadata, data: { key: 's3cret' } };
const objects = fc.string({ unit: 'binary' }).map((key) => ({ ...object, data: { key } }));
const status = {
  kind: 'Status',
  code: 429,
  reason: 'Busy',
  message: 'wait',
  details: { retryAfterSeconds: 1 },
};

test('an event gives the object that was sent', () =>
  forAll(fc.record({ type: fc.constantFrom('ADDED', 'MODIFIED', 'DELETED'), object: objects }), (event) => {
    expect(decodeEvent(configMaps, JSON.stringify(event))).toEqual({ ...event, resourceVersion: '7' });
  }));

test("an apply's body reads the same as YAML", () =>
  forAll(objects, (sent) => expect(parseYaml(jsonAsYaml(sent))).toEqual(sent)));

test.each([
  ['event', decodeEvent, { type: 'ADDED', object }],
  ['error event', decodeEvent, { type: 'ERROR', object: status }],
  ['object', decodeObject, object],
  ['list', decodePage, { metadata: { resourceVersion: '7', continue: 'next' }, items: [object] }],
])('a damaged %s is read, or refused without being quoted', (_, decode, valid) => {
  const values = damagedValue(valid).map((value) => JSON.stringify(value));
  return forAll(
    fc.oneof(values, damagedText(JSON.stringify(valid))),
    async (text) => {
      expect((await refusalOf(() => decode(configMaps, text))) ?? '').not.toContain('s3cret');
    },
    500,
  );
});

test('the deepest object that Kubernetes stores does not fail a list, and a deeper reply is refused', () => {
  const deep = (levels) => `{"metadata":${JSON.stringify(metadata)},"spec":${nestedLists(levels - 1)}}`;
  expect(decodePage(configMaps, `{"items":[${deep(10_000)}]}`).items.length).toBe(1);
  const cause = "the server's reply is nested more than 10100 levels deep";
  expect(() => decodeObject(configMaps, deep(10_101))).toThrow(cause);
  expect(() => decodePage(configMaps, `{"items":[${deep(50_000)}]}`)).toThrow(cause);
  expect(() => decodeEvent(configMaps, `{"type":"ADDED","object":${deep(50_000)}}`)).toThrow(cause);
});
