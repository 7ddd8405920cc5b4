import { expect, test } from 'vitest';
import { clusterDomain, infraProblems, subnetRanges } from './options.ts';
import { domainPrefixOf, infraOutput } from './output.ts';

const options = { infraID: 'demo-1', name: 'demo', baseDomain: 'example.com' };
const many = (count: number) => Array.from({ length: count }, (_, index) => `n${index}`);

test('options at their limits have no problem', () => {
  const tags = Object.fromEntries(many(47).map((key) => [key, 'é 1_.:/=+-@']));
  expect(
    infraProblems({ ...options, baseDomain: 'Example.com.', zones: many(8), vpcCIDR: '10.0.2.0/23', tags }),
  ).toEqual([]);
});

test.each([
  [{ infraID: 'demo*' }, 'must consist of lower-case letters'],
  [{ name: '' }, 'must consist of lower-case letters'],
  [{ baseDomain: 'a..b' }, 'around each dot'],
  [{ baseDomain: `${'a.'.repeat(124)}com` }, 'with its prefix, must have at most 253 characters'],
  [{ baseDomainPrefix: '-' }, 'around each dot'],
  [{ zones: ['a', 'b', 'a'] }, 'names a twice'],
  [{ zones: many(9) }, 'the most is 8'],
  [{ vpcCIDR: '10.0.0.0' }, 'is not a CIDR'],
  [{ vpcCIDR: '10.0.0.1/16' }, 'has host bits set'],
  [{ vpcCIDR: 'fd00::/16' }, 'is not an IPv4 range'],
  [{ vpcCIDR: '10.0.0.0/15' }, 'larger than a VPC can be'],
  [{ vpcCIDR: '10.0.0.0/24' }, 'too small'],
  [{ tags: { 'AWS:x': '' } }, 'which AWS reserves'],
  [{ tags: { 'kubernetes.io/cluster/demo-1': 'shared' } }, 'is set by HyperShift'],
  [{ tags: { a: 'b,c' } }, 'may hold only'],
  [{ tags: { a: 'b'.repeat(257) } }, 'at most 256'],
  [{ tags: Object.fromEntries(many(48).map((key) => [key, ''])) }, 'the most is 47'],
])('a wrong option is named (%#)', (change, words) => {
  expect(infraProblems({ ...options, ...change })).toEqual([
    { path: Object.keys(change)[0], message: expect.stringContaining(words) },
  ]);
});

test.each([
  ['', 'demo.example.com', undefined],
  ['none', 'example.com', ''],
  ['dev', 'dev.example.com', 'dev'],
])('the prefix %j gives the zone %s, and the spec agrees', (baseDomainPrefix, domain, inSpec) => {
  expect(clusterDomain({ ...options, baseDomainPrefix })).toBe(domain);
  const ids = {
    vpcID: 'vpc-1',
    zones: [{ name: 'a', subnetID: 'subnet-1' }],
    publicZoneID: 'Z1',
    privateZoneID: 'Z2',
  };
  const json = {
    ...options,
    ...ids,
    region: 'us-east-1',
    machineCIDR: '10.0.0.0/16',
    Name: 'demo',
    baseDomainPrefix,
  };
  expect(domainPrefixOf(infraOutput.parse(json))).toBe(inSpec);
});

test('public subnets come from the lower half of the VPC, and private ones from the upper', () => {
  expect(subnetRanges('10.0.0.0/16', ['a', 'b'])).toEqual([
    { zone: 'a', public: '10.0.0.0/20', private: '10.0.128.0/20' },
    { zone: 'b', public: '10.0.16.0/20', private: '10.0.144.0/20' },
  ]);
  expect(subnetRanges('192.168.2.0/23', many(8))[7]).toEqual({
    zone: 'n7',
    public: '192.168.2.224/27',
    private: '192.168.3.224/27',
  });
});

test('a zone with a subnet keeps its place, even if it is no longer asked for', () => {
  const existing = [
    { zone: 'a', cidr: '10.0.0.0/20' },
    { zone: 'b', cidr: '10.0.160.0/20' },
  ];
  const ranges = subnetRanges('10.0.0.0/16', ['c', 'b', 'd'], existing);
  expect(ranges.map((zone) => zone.public)).toEqual(['10.0.16.0/20', '10.0.32.0/20', '10.0.48.0/20']);
  expect(() => subnetRanges('10.0.0.0/16', many(7), existing)).toThrow('has no room for n6');
});
