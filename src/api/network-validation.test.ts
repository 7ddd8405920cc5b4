import { expect, test } from 'vitest';
import { sampleCluster } from '../../test/support/api-objects.ts';
import { apiServiceAddress, dnsAddress } from './addresses.ts';
import { networkProblems } from './network-validation.ts';
import { unusableRanges, usableRanges } from './range-sizes.ts';

const ranges = (...cidrs) => cidrs.map((cidr) => ({ cidr }));
const ipv6 = { clusterNetwork: ranges('fd01::/48'), serviceNetwork: ranges('fd02::/112') };

function problems(networking, status?) {
  return networkProblems(sampleCluster({ networking }).spec, status).map(
    ({ path, message }) => `${path}: ${message}`,
  );
}

test.each([
  ipv6,
  { ...ipv6, apiServer: { advertiseAddress: 'FD00:0::5' } },
  { ...ipv6, machineNetwork: ranges('192.168.0.0/24', '2001:DB8:0::/64') },
  { clusterNetwork: [{ cidr: 'fd01::/104', hostPrefix: 120 }], serviceNetwork: ranges('fd02::/108') },
  { clusterNetwork: ranges('fd01::/48', '10.0.0.0/16'), serviceNetwork: ranges('fd02::/124', '10.1.0.0/16') },
  { clusterNetwork: ranges('10.0.0.0/16', 'fd01::/48') },
  { machineNetwork: ranges('192.168.0.0/24', '192.168.1.0/24') },
  { networkType: 'Calico', clusterNetwork: ranges('10.0.0.0/16', '10.1.0.0/16') },
])('the networks %j are valid', (networking) => {
  expect(problems(networking)).toEqual([]);
});

test.each([
  [{ serviceNetwork: ranges('fd02::/112') }, /clusterNetwork\[0].cidr: .* is not IPv6/],
  [{ clusterNetwork: ranges('fd01::/48', '10.0.0.0/16') }, /clusterNetwork\[0].cidr: .* is not IPv4/],
  [{ machineNetwork: ranges('2001:db8::/64') }, /machineNetwork: has no IPv4 range/],
  [{ ...ipv6, serviceNetwork: ranges('fd02::/107') }, /from 108 to 124/],
  [{ ...ipv6, serviceNetwork: ranges('fd02::/125') }, /from 108 to 124/],
  [{ ...ipv6, serviceNetwork: ranges('fd02::1/112') }, /the range is fd02::\/112/],
  [{ ...ipv6, serviceNetwork: ranges('::ffff:10.0.0.0/112') }, /IPv4 written as IPv6/],
  [{ ...ipv6, serviceNetwork: ranges('fd00::/112') }, /holds fd00::1/],
  [{ ...ipv6, clusterNetwork: ranges('fd01::/47') }, /more than 65536 .* narrow it to \/48/],
  [{ ...ipv6, clusterNetwork: ranges('fd01::/80') }, /smaller than the \/64/],
  [{ ...ipv6, clusterNetwork: [{ cidr: 'fd01::/120', hostPrefix: 127 }] }, /at most 126/],
  [{ ...ipv6, apiServer: { advertiseAddress: '172.20.0.1' } }, /not an IPv6 address/],
  [{ ...ipv6, apiServer: { advertiseAddress: '::ffff:172.20.0.1' } }, /not an IPv6 address/],
  [{ ...ipv6, apiServer: { advertiseAddress: 'fd00::1%eth0' } }, /not an IPv6 address/],
  [{ ...ipv6, apiServer: { advertiseAddress: 'fe80::1' } }, /link-local/],
  [{ apiServer: { advertiseAddress: 'fd00::1' } }, /not an IPv4 address/],
  [{ clusterNetwork: ranges('10.0.0.0/16', '10.1.0.0/16') }, /clusterNetwork\[1].* other IP family, unless/],
])('the networks %j have one problem', (networking, problem) => {
  expect(problems(networking)).toEqual([expect.stringMatching(problem)]);
});

test('a second range of an unusable size stops a new cluster, and is left out of one that runs', () => {
  const { networking } = sampleCluster({
    networking: {
      clusterNetwork: ranges('10.0.0.0/16', 'fd01::/48'),
      serviceNetwork: ranges('10.1.0.0/16', 'fd02::/64'),
    },
  }).spec;
  expect(problems(networking)).toEqual([expect.stringMatching(/serviceNetwork\[1].* from 108 to 124/)]);
  expect(problems(networking, { state: {} })).toEqual([]);
  expect(usableRanges(networking, 'serviceNetwork')).toEqual(ranges('10.1.0.0/16'));
  expect(unusableRanges(networking)).toEqual(['spec.networking.serviceNetwork[1]']);
});

test("the API server and DNS have an IPv6 range's first and tenth addresses", () => {
  expect([apiServiceAddress('FD02:0::/112'), dnsAddress('fd02::1:fff0/124')]).toEqual([
    'fd02::1',
    'fd02::1:fffa',
  ]);
});
