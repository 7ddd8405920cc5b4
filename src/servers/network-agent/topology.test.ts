import { expect, test } from 'vitest';
import { routeCommands } from './overlay.ts';
import { topologyOf } from './topology.ts';

const node = (name, address, podCIDR) => ({
  metadata: { name },
  spec: { podCIDR },
  status: { addresses: [{ type: 'InternalIP', address }] },
});
const self = node('self', '192.0.2.1', '10.132.0.0/24');
const topology = (...others) => topologyOf([self, ...others], 'self', '10.132.0.0/14');

test('there is no topology until this node has a pod range', () => {
  expect(topologyOf([node('self', '192.0.2.1', undefined)], 'self', '10.132.0.0/14')).toBeUndefined();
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
    node('e', '192.0.2.6', '10.132.3.0/24'),
  );
  expect(others).toEqual([{ address: '192.0.2.6', podCIDR: '10.132.3.0/24' }]);
});

test("a departed node's route is removed, and the others' are not", () => {
  const current = {
    mac: '02:68:0a:84:00:00',
    addresses: ['10.132.0.0'],
    gateways: ['10.132.1.0', '10.132.2.0'],
  };
  const commands = routeCommands(topology(node('a', '192.0.2.2', '10.132.1.0/24')), 1450, current);
  expect(commands.filter((each) => /flush|delete|set \S+ address/.test(each))).toEqual([
    'route flush via 10.132.2.0 dev hs-vxlan',
    'neighbour flush to 10.132.2.0 dev hs-vxlan nud all',
  ]);
});

test('of two nodes with one range, the older keeps it', () => {
  const [young, old] = ['2026', '2025'].map((creationTimestamp, index) => ({
    ...node('', `192.0.2.${index + 2}`, '10.132.1.0/24'),
    metadata: { name: `n${index}`, creationTimestamp },
  }));
  expect(topology(young, old).others).toEqual([{ address: '192.0.2.3', podCIDR: '10.132.1.0/24' }]);
});
