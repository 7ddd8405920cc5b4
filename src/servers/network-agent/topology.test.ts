import { expect, test } from 'vitest';
import { routeCommands } from './overlay.ts';
import { topologyOf } from './topology.ts';

const clusterCIDRs = ['10.132.0.0/14', 'fd01::/48'];
const node = (name, addresses, ...podCIDRs) => ({
  metadata: { name },
  spec: { podCIDRs },
  status: { addresses: [addresses].flat().map((address) => ({ type: 'InternalIP', address })) },
});
const self = node('self', ['192.0.2.1', '2001:db8::1'], '10.132.0.0/24', 'fd01::/64');
const topology = (...others) => topologyOf([self, ...others], 'self', clusterCIDRs);
const newDevice = { mac: '', addresses: [], gateways: [] };

test('there is no topology until this node has a pod range', () => {
  expect(topologyOf([node('self', '192.0.2.1')], 'self', clusterCIDRs)).toBeUndefined();
});

test("a node cannot put a command, or a route outside the pods' range, on other nodes", () => {
  const { others } = topology(
    node('a', '192.0.2.2\nlink delete eth0', '10.132.1.0/24'),
    node('b', '192.0.2.3', '10.132.2.0/24\nlink delete eth0'),
    node('c', '192.0.2.4', '0.0.0.0/0'),
    node('d', '192.0.2.5', '10.132.0.0/1'),
    node('f', '192.0.2.7', '10.132.4.5/24'),
    node('g', '192.0.2.8', '10.132.0.0/14'),
    node('h', '192.0.2.9', '10.132.0.0/24'),
    node('i', 'fe80::1%eth0', '10.132.5.0/24'),
    node('e', '192.0.2.6', '10.132.3.0/24'),
  );
  expect(others).toEqual([{ addresses: ['192.0.2.6'], podCIDRs: ['10.132.3.0/24'] }]);
});

test.each(['::/0', 'fd01::/48', 'fd01::/64', 'fd02::/64', 'fd01:0:0:1::5/64', 'fd01:0:0:1::%x/64'])(
  'a node whose second range is %s is reached on its first alone',
  (second) => {
    const { others } = topology(node('a', '192.0.2.2', '10.132.1.0/24', second));
    expect(others).toEqual([{ addresses: ['192.0.2.2'], podCIDRs: ['10.132.1.0/24'] }]);
  },
);

test('both ranges of a node are reached over the first family that it shares with this one', () => {
  const peers = topology(
    node('a', ['2001:db8::2', '192.0.2.2'], '10.132.1.0/24', 'fd01:0:0:1::/64'),
    node('b', '2001:DB8:0::3', '10.132.2.0/24', 'fd01:0:0:2::/64'),
  );
  const routes = routeCommands(peers, 1430, newDevice).flatMap(
    (each) => /^route replace (\S+) .* dst (\S+)/.exec(each)?.slice(1).join(' at ') ?? [],
  );
  expect(routes).toEqual([
    '10.132.1.0/24 at 192.0.2.2',
    'fd01:0:0:1::/64 at 192.0.2.2',
    '10.132.2.0/24 at 2001:db8::3',
    'fd01:0:0:2::/64 at 2001:db8::3',
  ]);
});

test("a departed node's route is removed, and the others' are not", () => {
  const current = {
    mac: '02:68:0a:84:00:00',
    addresses: ['10.132.0.0', 'fd01::1'],
    gateways: ['10.132.1.0', '10.132.2.0'],
  };
  const commands = routeCommands(topology(node('a', '192.0.2.2', '10.132.1.0/24')), 1450, current);
  expect(commands.filter((each) => /flush|delete|set \S+ address/.test(each))).toEqual([
    'route flush table all via 10.132.2.0 dev hs-vxlan',
    'neighbour flush to 10.132.2.0 dev hs-vxlan nud all',
  ]);
});

test('of two nodes with one range, the older keeps it', () => {
  const [young, old] = ['2026', '2025'].map((creationTimestamp, index) => ({
    ...node('', `192.0.2.${index + 2}`, '10.132.1.0/24'),
    metadata: { name: `n${index}`, creationTimestamp },
  }));
  expect(topology(young, old).others).toEqual([{ addresses: ['192.0.2.3'], podCIDRs: ['10.132.1.0/24'] }]);
});
