import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cidrContains } from '../../api/addresses.ts';
import {
  addressPlan,
  chooseSubnet,
  conflictingRoute,
  nextFreeAddress,
  podCIDR,
  serviceCIDR,
} from './address-plan.ts';

const seeds = fc.nat(2 ** 16);

test("a sandbox keeps clear of its own and of hosted clusters' usual ranges", () => {
  const ranges = [podCIDR, serviceCIDR, '10.132.0.0/14', '172.31.0.0/16', '172.20.0.1/32', '10.95.0.0/16'];
  const routes = fc.subarray(['10.0.0.0/8', '172.16.0.0/12']);
  const property = fc.property(seeds, routes, (seed, taken) => {
    expect(conflictingRoute(chooseSubnet(taken, seed), [...ranges, ...taken])).toBeUndefined();
  });
  fc.assert(property, { seed: 1, numRuns: 20 });
});

test('a single routed address rules a subnet out, and a split default route does not', () => {
  expect(chooseSubnet(['0.0.0.0/1', '128.0.0.0/1'], 0)).toBe('10.200.0.0/22');
  expect(chooseSubnet(['10.200.3.9/32'], 0)).toBe('10.200.4.0/22');
  expect(() => chooseSubnet(['10.0.0.0/8', '172.0.0.0/8', '198.0.0.0/8'], 0)).toThrow(
    'already routes every range',
  );
});

test('all of a plan lies in its subnet, and no address has two uses', () => {
  const property = fc.property(seeds, (seed) => {
    const { subnet, router, host, ...segments } = addressPlan(chooseSubnet([], seed));
    const all = [
      router,
      host,
      ...Object.values(segments).flatMap(({ gateway, addresses }) => [gateway, ...addresses]),
    ];
    expect(new Set(all).size).toBe(all.length);
    expect(all.filter((address) => !cidrContains(subnet, address))).toEqual([]);
  });
  fc.assert(property, { seed: 1, numRuns: 5 });
});

test('a freed address is used again only after the others', () => {
  const segment = { cidr: 'the range', gateway: '', addresses: ['a', 'b', 'c'] };
  expect(nextFreeAddress(segment, [], undefined)).toBe('a');
  expect(nextFreeAddress(segment, ['b'], 'a')).toBe('c');
  expect(nextFreeAddress(segment, ['b', 'c'], 'c')).toBe('a');
  expect(() => nextFreeAddress(segment, ['a', 'b', 'c'], 'a')).toThrow(
    'all 3 addresses of the range are in use',
  );
});
