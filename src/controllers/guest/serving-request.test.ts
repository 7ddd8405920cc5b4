import { describe, expect, test } from 'vitest';
import { judgeServingRequest } from './serving-request.ts';

const holder = (name, ip) => ({
  metadata: { name },
  status: {
    addresses: [
      { type: 'Hostname', address: name },
      { type: 'InternalIP', address: ip },
    ],
  },
});
const dns = (value) => ({ type: 'dns', value });
const ip = (value) => ({ type: 'ip', value });

const inventory = {
  machines: [holder('a', '10.0.0.1'), holder('b', '10.0.0.2')],
  nodes: [holder('a', '10.0.0.1'), holder('bare', '10.0.0.7'), holder('other', '10.0.0.8')],
  machineNetwork: ['10.0.0.0/24'],
};

function judge(node, names, { spec, request, ...overrides } = {}) {
  const username = `system:node:${node}`;
  return judgeServingRequest(
    { username, groups: ['system:nodes'], usages: ['digital signature', 'server auth'], ...spec },
    { commonNames: [username], groups: ['system:nodes'], names, ...request },
    { ...inventory, ...overrides },
  );
}

const denied = (text) => ({ decision: 'deny', reason: expect.stringContaining(text) });

describe('a node with a Machine', () => {
  test("gets its Machine's names", () => {
    expect(judge('a', [dns('a'), ip('10.0.0.1')]).decision).toBe('approve');
  });

  test.each([ip('10.0.0.2'), ip('10.0.0.99'), dns('b'), dns('kubernetes.default')])(
    'is denied $value',
    (name) => {
      expect(judge('a', [dns('a'), name])).toEqual(denied(`${name.value} is not an address of Machine a`));
    },
  );

  test('is told by its provider ID from an earlier machine of its name, and cannot name another Machine', () => {
    const machine = (name, address, providerID) => {
      const { metadata, status } = holder(name, address);
      return { metadata, status: { ...status, providerID } };
    };
    const machines = [
      machine('a', '10.0.0.3', 'old'),
      machine('a', '10.0.0.1', 'new'),
      machine('b', '10.0.0.2', 'b'),
    ];
    const claiming = (providerID) => ({
      machines,
      nodes: [{ metadata: { name: 'a' }, spec: { providerID } }],
    });
    expect(judge('a', [ip('10.0.0.1')], { machines, nodes: [] }).decision).toBe('wait');
    expect(judge('a', [ip('10.0.0.1')], claiming('new')).decision).toBe('approve');
    expect(judge('a', [ip('10.0.0.2')], claiming('b'))).toEqual(denied('provider ID'));
  });

  test('gains nothing by writing an address into its own Node', () => {
    expect(judge('a', [ip('10.0.0.9')], { nodes: [holder('a', '10.0.0.9')] }).decision).toBe('deny');
  });
});

describe('a node without a Machine', () => {
  test('gets its own name, and an address in the machine network that it alone holds', () => {
    expect(judge('bare', [dns('bare'), ip('10.0.0.7')]).decision).toBe('approve');
  });

  test.each([
    [ip('10.0.0.8'), 'belongs to another node'],
    [ip('10.0.0.2'), 'belongs to another node'],
    [ip('10.0.1.7'), 'not in spec.networking.machineNetwork'],
    [ip('::ffff:10.0.0.8'), 'not in spec.networking.machineNetwork'],
    [dns('other'), "not the node's name"],
  ])('is denied %o', (name, reason) => {
    expect(judge('bare', [name])).toEqual(denied(reason));
  });

  test('is denied when the cluster has no machine network', () => {
    expect(judge('bare', [ip('10.0.0.7')], { machineNetwork: [] })).toEqual(denied('machineNetwork'));
  });

  test("is left to an adopted cluster's own approver", () => {
    expect(judge('bare', [ip('10.0.0.7')], { machineNetwork: [], adopted: true }).decision).toBe('wait');
  });

  test('waits until its Node shows the address', () => {
    expect(judge('new', [ip('10.0.0.20')]).decision).toBe('wait');
    expect(judge('bare', [ip('10.0.0.20')]).decision).toBe('wait');
  });

  test('waits while a Machine that could be its own has no addresses yet', () => {
    expect(judge('c', [ip('10.9.0.1')], { machines: [{ metadata: { name: 'c' } }] }).decision).toBe('wait');
  });
});

test.each([
  ['from a user who is no node', { spec: { username: 'system:bootstrap:abcdef' } }],
  ['from a user outside the group of nodes', { spec: { groups: ['system:authenticated'] } }],
  ['for client use', { spec: { usages: ['server auth', 'client auth'] } }],
  ["in another node's name", { request: { commonNames: ['system:node:b'] } }],
  ['with a further group', { request: { groups: ['system:nodes', 'system:masters'] } }],
  ['with a URI', { request: { names: [{ type: 'url', value: 'a' }] } }],
  ['with no names', { request: { names: [] } }],
])('a request %s is denied', (_, overrides) => {
  expect(judge('a', [dns('a')], overrides).decision).toBe('deny');
});
