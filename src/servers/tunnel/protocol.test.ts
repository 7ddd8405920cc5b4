import fc from 'fast-check';
import { expect, test } from 'vitest';
import { hostPort } from '../../api/addresses.ts';
import { damagedText, forAll } from '../../../test/support/properties.ts';
import { oneLine, parseTarget } from './protocol.ts';

test("a CONNECT request's target gives back any host and port", () => {
  const host = fc.oneof(fc.domain(), fc.ipV4(), fc.ipV6());
  return forAll(fc.record({ host, port: fc.integer({ min: 1, max: 65_535 }) }), (target) => {
    expect(parseTarget(hostPort(target.host, target.port))).toEqual(target);
  });
});

test('a damaged target is none, or a plain host with a port that exists', () =>
  forAll(
    fc.oneof(damagedText('node-1.example:65530'), damagedText('[fd00::1]:1')),
    (text) => {
      const { host, port } = parseTarget(text) ?? { host: 'none', port: 1 };
      expect(host).toMatch(/^[\w.:-]+$/);
      expect(port >= 1 && port <= 65_535).toBe(true);
    },
    500,
  ));

test("no text of a peer's can end a status line", () =>
  forAll(fc.string({ unit: fc.constantFrom(...'a \r\n\0é\u2028'.split('')) }), (text) => {
    expect(oneLine(text, 5)).toMatch(/^[ -~]{0,5}$/);
  }));
