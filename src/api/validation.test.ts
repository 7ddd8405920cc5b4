import fc from 'fast-check';
import { expect, test } from 'vitest';
import { nodePortService, sampleCluster, samplePool } from '../../test/support/api-objects.ts';
import { validateHostedCluster, validateNodePool } from './validation.ts';

function problems(spec: object, metadata?: object): string[] {
  return validateHostedCluster(sampleCluster(spec, metadata)).map(
    ({ path, message }) => `${path}: ${message}`,
  );
}

const ranges = (...cidrs: string[]): object[] => cidrs.map((cidr) => ({ cidr }));

test.each([
  {},
  { apiServer: { port: 443 } },
  { apiServer: { port: 1024 } },
  { serviceNetwork: ranges('10.95.0.0/16'), machineNetwork: ranges('192.168.0.0/24') },
  { serviceNetwork: ranges('172.31.0.0/16', 'fd02::/112') },
  { serviceNetwork: ranges('172.20.0.0/16'), apiServer: { advertiseAddress: '172.21.0.1' } },
  { clusterNetwork: [{ cidr: '10.0.0.0/25', hostPrefix: 27 }] },
])('the networks %j are valid', (networking) => {
  expect(problems({ networking })).toEqual([]);
});

test.each([
  [{ serviceNetwork: ranges('10.0.0.0') }, /serviceNetwork\[0].cidr: .* is not a CIDR/],
  [{ serviceNetwork: ranges('010.0.0.0/16') }, /is not a CIDR/],
  [{ serviceNetwork: ranges('10.0.0.0/33') }, /is not a CIDR/],
  [{ serviceNetwork: ranges('10.0.0.1/16') }, /host bits set; the range is 10.0.0.0\/16/],
  [{ serviceNetwork: ranges('10.0.0.0/29') }, /from 12 to 28/],
  [{ serviceNetwork: ranges('11.0.0.0/8') }, /from 12 to 28/],
  [{ serviceNetwork: ranges('10.133.0.0/16') }, /overlaps 10.132.0.0\/14, the range for pods/],
  [{ serviceNetwork: ranges('127.0.0.0/16') }, /loopback/],
  [{ serviceNetwork: ranges('10.1.0.0/16', '10.2.0.0/16') }, /\[1].cidr: .* other IP family/],
  [{ serviceNetwork: ranges('172.20.0.0/16') }, /serviceNetwork\[0].cidr: .* holds 172.20.0.1/],
  [{ machineNetwork: ranges('10.0.0.0/8') }, /machineNetwork\[0].cidr: .* overlaps/],
  [{ clusterNetwork: ranges('10.0.0.0/26') }, /smaller than the \/24/],
  [{ clusterNetwork: [{ cidr: '10.0.0.0/16', hostPrefix: 32 }] }, /at most 30/],
  [{ apiServer: { advertiseAddress: '172.31.0.5' } }, /advertiseAddress: .* the range for Services/],
  [{ apiServer: { advertiseAddress: 'api' } }, /not an IPv4 address/],
  [{ apiServer: { port: 8091 } }, /port: 8091 is taken/],
  [{ apiServer: { port: 8092 } }, /port: 8092 is taken/],
  [{ apiServer: { port: 9444 } }, /port: 9444 is taken/],
  [{ apiServer: { port: 10250 } }, /port: 10250 is taken/],
  [{ apiServer: { port: 80 } }, /port: 80 is a privileged port/],
  [{ apiServer: { allowedCIDRBlocks: ['0.0.0.0/0', 'all'] } }, /allowedCIDRBlocks\[1]/],
])('the networks %j have one problem', (networking, problem) => {
  expect(problems({ networking })).toEqual([expect.stringMatching(problem)]);
});

test("on IBM Cloud, machines may share the pods' range", () => {
  const networking = { machineNetwork: ranges('10.132.0.0/14') };
  expect(problems({ networking, platform: { type: 'IBMCloud' } })).toEqual([]);
});

test.each([
  'https://a.example',
  'a.example:443',
  '[::1]',
  '10.0.0.256',
  '0.0.0.0',
  '127.0.0.1',
  'localhost',
  'api.LocalHost',
  '10.132.0.1',
])('%s is not an address for node ports', (address) => {
  const services = [nodePortService('APIServer', { address })];
  expect(problems({ services })).toEqual([expect.stringContaining('nodePort.address')]);
});

test('the issuer of tokens must be an https URL', () => {
  expect(problems({ issuerURL: 'http://example.com' })).toEqual([
    expect.stringMatching(/^spec.issuerURL: .*https/),
  ]);
});

test('two services cannot ask for one node port', () => {
  const nodePort = { address: 'Nodes.example.com', port: 30000 };
  const services = [nodePortService('APIServer', nodePort), nodePortService('Ignition', nodePort)];
  expect(problems({ services })).toEqual([expect.stringMatching(/services\[1].*also the port of APIServer/)]);
});

test('a name is refused with the rule or the limit that it breaks', () => {
  expect(problems({}, { name: `1.${'a'.repeat(61)}` })).toEqual([]);
  expect(problems({}, { name: 'a'.repeat(64) })).toEqual([expect.stringContaining('at most 63')]);
  expect(problems({}, { name: 'a.-b' })).toEqual([expect.stringContaining('around each dot')]);
});

test("a pool's labels and taints must be ones that a Node can carry", () => {
  const pool = samplePool({
    nodeLabels: { 'example.com/role': '', 'a b': 'c' },
    taints: [{ key: 'gpu', value: 'yes!', effect: 'NoSchedule' }],
  });
  expect(validateNodePool(pool).map(({ path }) => path)).toEqual(['spec.nodeLabels', 'spec.taints[0]']);
});

test('no text in an address field makes validation throw', () => {
  const address = fc.oneof(fc.ipV4(), fc.ipV4Extended(), fc.ipV6(), fc.string({ minLength: 1 }));
  const cidr = fc.tuple(address, fc.nat(130)).map((parts) => parts.join('/'));
  const survives = fc.property(cidr, cidr, address, (first, second, host) => {
    problems({
      networking: { clusterNetwork: ranges(first, second), apiServer: { advertiseAddress: host } },
      services: [nodePortService('APIServer', { address: host })],
    });
  });
  fc.assert(survives, { seed: 1, numRuns: 200 });
});

test("a sidecar's port is taken only where the spec asks for the sidecar", () => {
  const networking = { apiServer: { port: 8093 } };
  expect(problems({ networking, controllerAvailabilityPolicy: 'SingleReplica' })).toEqual([]);
  expect(problems({ networking, controllerAvailabilityPolicy: 'HighlyAvailable' })).toEqual([
    expect.stringContaining('8093 is taken by the etcd gate'),
  ]);
});
