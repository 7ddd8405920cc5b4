import pino from 'pino';
import { expect, onTestFinished, test, vi } from 'vitest';
import { untilAborted } from '../../../kube/waiting.ts';
import { ClusterWatch } from './cluster-watch.ts';
import { policyController } from './controller.ts';
import { membersOf, policyFacts } from './members.ts';
import { planIsolation } from './plan.ts';
import { addressesIn } from './ranges.ts';
import { replacePolicyTable } from './table.ts';

const node = { name: 'here', podCIDRs: ['10.0.0.0/24'] };
const pod = (name, ip, { metadata, spec, status } = {}) => ({
  metadata: { name, uid: name, namespace: 'a', labels: { app: name }, ...metadata },
  spec: { nodeName: 'here', containers: [], ...spec },
  status: { podIPs: ip && [{ ip }], ...status },
});
const policy = (spec, namespace = 'a') => ({ metadata: { name: 'policy', namespace }, spec });
const web = pod('web', '10.0.0.2');
const table = (policies, pods = [web], namespaces = []) =>
  replacePolicyTable('IPv4', { policies, pods, namespaces }, node);

test.each([
  ['10.0.0.9/24', [], ['10.0.0.0-10.0.0.255']],
  ['10.0.0.0/24', ['10.0.0.0/26', '10.0.0.0/25', '10.0.0.254/32'], ['10.0.0.128-10.0.0.253', '10.0.0.255']],
  ['10.0.0.0/24', ['9.0.0.0/8', '11.0.0.0/8'], ['10.0.0.0-10.0.0.255']],
  ['10.0.0.0/24', ['0.0.0.0/0'], []],
  ['10.0.0.0/24', ['nonsense'], []],
  ['010.0.0.0/8', [], []],
  ['10.0.0.0/33', [], []],
  ['::/0', [], []],
])('in IPv4, %s except %j allows %j', (cidr, except, allowed) => {
  expect(addressesIn({ cidr, except }, 'IPv4')).toEqual(allowed);
});

test.each([
  [{}, ['ingress']],
  [{ egress: [{}] }, ['ingress', 'egress']],
  [{ policyTypes: ['Egress'], ingress: [{}] }, ['egress']],
  [{ policyTypes: ['Ingress'], egress: [{}] }, ['ingress']],
])('%j isolates %j', (spec, directions) => {
  const plan = planIsolation({ policies: [policy(spec)], pods: [web], namespaces: [] }, 'here', 'IPv4');
  expect(Object.keys(plan).filter((each) => plan[each].get('10.0.0.2').length > 0)).toEqual(directions);
});

test('host-network and finished pods are no members, and an address has one owner', () => {
  const created = (creationTimestamp, more) => ({ metadata: { creationTimestamp, ...more } });
  const pods = [
    pod('host', '10.0.0.3', { spec: { hostNetwork: true } }),
    pod('done', '10.0.0.4', { status: { phase: 'Succeeded' } }),
    pod('old', '10.0.0.5', created('2024')),
    pod('young', '10.0.0.5', created('2025')),
    pod('leaving', '10.0.0.5', created('2026', { deletionTimestamp: '2026' })),
    pod('remote', '10.0.0.5', { ...created('2027'), spec: { nodeName: 'there' } }),
  ];
  for (const given of [pods, pods.toReversed().map(policyFacts)])
    expect(membersOf(given, 'here', 'IPv4').map(({ labels }) => labels.app)).toEqual(['young']);
});

test('a policy that selects no local pod leaves no trace', () => {
  const pods = [web, pod('far', '10.0.1.2', { spec: { nodeName: 'there' } })];
  const ingress = [{ from: [{ podSelector: {} }] }];
  const others = [
    policy({ podSelector: { matchLabels: { app: 'far' } }, ingress }),
    policy({ ingress }, 'b'),
  ];
  expect(table(others, pods)).toBe(table([], pods));
});

test('policies share the set of their peers, whatever the order of the caches', () => {
  const names = ['a', 'b', 'c'];
  const lists = [
    names.map((name) => policy({ ingress: [{ from: [{ namespaceSelector: {} }] }] }, name)),
    names.map((namespace, index) => pod('web', `10.0.0.${index + 2}`, { metadata: { namespace } })),
    names.map((name) => ({ metadata: { name } })),
  ];
  expect(table(...lists).match(/^ {2}set /gm)).toHaveLength(1);
  expect(table(...lists.map((list) => list.toReversed()))).toBe(table(...lists));
});

test("no object's text reaches nft, and what cannot be parsed allows nothing", () => {
  const bad = '\nflush ruleset';
  const ingress = [
    { from: [{ ipBlock: { cidr: `10.0.0.0/8${bad}` } }, {}] },
    { ports: [{ protocol: bad }, { port: 70_000 }, { port: 80, endPort: bad }, { port: 90, endPort: 80 }] },
  ];
  expect(table([policy({ ingress })], [web, pod('odd', `10.0.0.3${bad}`)])).toBe(table([policy({})]));
  const containers = [{ ports: [{ name: bad, containerPort: bad }] }];
  const pods = [pod(bad, '10.0.0.2', { spec: { containers } })];
  expect(table([policy({ ingress: [{ ports: [{ port: bad }] }] })], pods)).not.toContain('flush');
});

/** Lists answer when the test says so. `watches` has those that are open. */
function scriptedCluster() {
  const [lists, watches] = [new Map(), new Map()];
  const stop = new AbortController();
  onTestFinished(() => stop.abort());
  const client = {
    async *pages({ plural }) {
      yield { items: await new Promise((resolve) => lists.set(plural, resolve)), resourceVersion: '1' };
    },
    async watch({ plural }, { onEvent, signal }) {
      watches.set(plural, onEvent);
      await untilAborted(signal);
      watches.delete(plural);
    },
  };
  let version = 1;
  return {
    options: { client, log: pino({ level: 'silent' }), signal: stop.signal },
    lists,
    watches,
    list: async (plural, items) => {
      await vi.waitFor(() => lists.get(plural)(items), { interval: 5, timeout: 10_000 });
      await vi.waitUntil(() => watches.has(plural), { interval: 5, timeout: 10_000 });
    },
    send: (plural, type, object) => {
      const resourceVersion = String(++version);
      const metadata = { ...object.metadata, resourceVersion };
      watches.get(plural)({ type, resourceVersion, object: { ...object, metadata } });
    },
  };
}

test('pods are watched only while there is a policy, and only changes that matter are reported', async () => {
  const { options, lists, watches, list, send } = scriptedCluster();
  const onChange = vi.fn();
  const watch = new ClusterWatch({ ...options, onChange });
  await list('networkpolicies', []);
  expect([watch.read(), ...lists.keys()]).toEqual(['no policies', 'networkpolicies']);

  send('networkpolicies', 'ADDED', policy({}));
  expect(watch.read()).toBe('not in sync');
  await Promise.all([list('pods', [web]), list('namespaces', [])]);
  onChange.mockClear();
  send('pods', 'MODIFIED', pod('web', '10.0.0.2', { status: { phase: 'Running', conditions: [] } }));
  expect(onChange).not.toHaveBeenCalled();
  send('pods', 'ADDED', pod('new', '10.0.0.3'));
  send('pods', 'MODIFIED', pod('web', '10.0.0.2', { status: { phase: 'Failed' } }));
  send('pods', 'DELETED', pod('new', '10.0.0.3'));
  expect(onChange).toHaveBeenCalledTimes(3);

  send('networkpolicies', 'DELETED', policy({}));
  expect(watch.read()).toBe('no policies');
  await expect.poll(() => [...watches.keys()]).toEqual(['networkpolicies']);
});

function startController({ options }, repairIntervalMs) {
  const loads = [];
  const podCIDRs = vi.fn(() => node.podCIDRs);
  const loadRules = async (text) => void loads.push(text);
  const settings = { nodeName: 'here', families: ['IPv4'], repairIntervalMs, podCIDRs, loadRules };
  const controller = policyController({ ...options, ...settings, resultFolder: '/nonexistent' });
  void controller.run(options.signal);
  const runOnce = async () => {
    podCIDRs.mockClear();
    controller.enqueue('here');
    await vi.waitUntil(() => podCIDRs.mock.calls.length > 0, 10_000);
  };
  return { loads, runOnce };
}

test('rules are loaded once every cache is in sync, and again only when they change', async () => {
  const cluster = scriptedCluster();
  const { loads, runOnce } = startController(cluster, 60_000);
  await runOnce();
  await cluster.list('networkpolicies', [policy({})]);
  await cluster.list('namespaces', []);
  await runOnce();
  expect(loads).toEqual([]);
  await cluster.list('pods', [web]);
  await runOnce();
  await runOnce();
  expect(loads).toEqual([table([policy({})])]);
  cluster.send('networkpolicies', 'DELETED', policy({}));
  await expect.poll(() => loads[1], { timeout: 10_000 }).toMatch(/delete table ip hypershift-policy\n$/);
});

test('rules that have not changed are loaded again at the repair interval', async () => {
  const cluster = scriptedCluster();
  const { loads } = startController(cluster, 10);
  await cluster.list('networkpolicies', []);
  await expect.poll(() => loads.length, { timeout: 10_000 }).toBeGreaterThan(1);
});
