import fc from 'fast-check';
import { expect, test } from 'vitest';
import { apiServiceAddress, dnsAddress } from './addresses.ts';
import { controlPlaneNamespace, randomName } from './names.ts';

const label = /^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$/;
const name = fc.stringMatching(/^[a-z0-9]([-a-z0-9]{0,28}[a-z0-9])?(\.[a-z0-9][-a-z0-9]{0,30}[a-z0-9])?$/, {
  size: 'max',
});

test('every name derived from an accepted one is a DNS label', () => {
  fc.assert(
    fc.property(fc.stringMatching(label, { size: 'max' }), name, (namespace, cluster) => {
      expect(controlPlaneNamespace({ namespace, name: cluster })).toMatch(label);
      expect(randomName(cluster, 63)).toMatch(label);
      expect(randomName(cluster, 27).length).toBeLessThanOrEqual(27);
    }),
    { seed: 1 },
  );
});

test('long names that differ only at the end get different namespaces', () => {
  const [a, b] = ['a', 'b'].map((end) =>
    controlPlaneNamespace({ namespace: 'clusters', name: 'x'.repeat(62) + end }),
  );
  expect(a).not.toBe(b);
});

test('the API and DNS addresses come from the service range', () => {
  expect([apiServiceAddress('10.95.0.0/16'), dnsAddress('10.95.0.0/16')]).toEqual([
    '10.95.0.1',
    '10.95.0.10',
  ]);
  expect(dnsAddress('192.168.7.240/28')).toBe('192.168.7.250');
});
