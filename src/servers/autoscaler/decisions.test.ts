import fc from 'fast-check';
import { expect, test } from 'vitest';
import { hostLabel } from '../../kube/well-known-labels.ts';
import { requestsOf } from './resources.ts';
import { scaleDown } from './scale-down.ts';
import { scaleUp } from './scale-up.ts';
import { settingsOf } from './settings.ts';
import { workloadOf } from './workload.ts';
import { worldOf } from './world.ts';

const minute = 60_000;
const now = 1000 * minute;
const room = (cpu) => ({ cpu: String(cpu), memory: '100Gi', pods: '110' });

function group(name, { cpu = 4, replicas = 0, status, ...spec } = {}) {
  return {
    metadata: { name },
    spec: {
      min: 0,
      max: 10,
      replicas,
      revision: 'r',
      updating: false,
      labels: { pool: name },
      taints: [],
      ...spec,
    },
    status: { template: cpu ? { revision: 'r', labels: {}, room: room(cpu) } : undefined, ...status },
  };
}

function member(name, { ageMinutes = 60, joined = true, annotations } = {}) {
  const creationTimestamp = new Date(now - ageMinutes * minute).toISOString();
  const status = joined ? { stage: 'Ready', nodeName: name } : {};
  const node = {
    metadata: { name, annotations, labels: { [hostLabel]: name, pool: 'a' } },
    status: { allocatable: room(4), conditions: [{ type: 'Ready', status: 'True' }] },
  };
  return {
    machine: { metadata: { name, creationTimestamp }, spec: { nodePoolName: 'a', revision: 'r' }, status },
    node: joined ? node : [],
  };
}

let count = 0;
function pod(cpu, { owner = 'ReplicaSet', ports, ...spec } = {}) {
  return workloadOf({
    metadata: {
      name: `p${count++}`,
      namespace: 'default',
      labels: { app: 'web' },
      ownerReferences: owner ? [{ kind: owner, controller: true }] : [],
    },
    spec: { containers: [{ ports, resources: { requests: { cpu: String(cpu) } } }], ...spec },
    status: { conditions: [{ type: 'PodScheduled', reason: 'Unschedulable' }] },
  });
}
const times = (number, make) => Array.from({ length: number }, make);

function decide({ groups, members = [], pods = [], budgets = [], settings = {}, unneededFor = 11 }) {
  const machines = members.map(({ machine }) => machine);
  const world = worldOf(
    { now, groups, pods, budgets, machines, nodes: members.flatMap(({ node }) => node) },
    settingsOf(settings),
  );
  scaleUp(world, () => 0);
  scaleDown(world, new Map(machines.map(({ metadata }) => [metadata.name, now - unneededFor * minute])));
  return world.groups.map(({ status }) => status);
}
const sizes = (input) => decide(input).map(({ replicas }) => replicas);

test('a pool grows by what the pods need, within its maximum, and not again for the same pods', () => {
  fc.assert(
    fc.property(
      fc.array(fc.integer({ min: 1, max: 5 }), { maxLength: 25 }),
      fc.integer({ min: 1, max: 12 }),
      (cpus, max) => {
        const pods = cpus.map((cpu) => pod(cpu));
        const needed = cpus.filter((cpu) => cpu <= 4).reduce((sum, cpu) => sum + cpu, 0) / 4;
        const [status] = decide({ groups: [group('a', { max })], pods });
        expect(status.replicas).toBeGreaterThanOrEqual(Math.min(needed, max));
        expect(status.replicas).toBeLessThanOrEqual(Math.min(Math.ceil(2 * needed), max));
        expect(sizes({ groups: [group('a', { max, status })], pods })).toEqual([status.replicas]);
      },
    ),
    { seed: 1 },
  );
});

test('it takes the pool that fits and wastes least, within maxNodesTotal', () => {
  const taints = [{ key: 'gpu', effect: 'NoSchedule' }];
  const groups = [
    group('tiny', { cpu: 1 }),
    group('large', { cpu: 16 }),
    group('tainted', { cpu: 3, taints }),
    group('a'),
  ];
  expect(sizes({ groups, pods: [pod(3)] })).toEqual([0, 0, 0, 1]);
  expect(sizes({ groups, pods: [pod(3, { tolerations: [{ operator: 'Exists' }] })] })).toEqual([0, 0, 1, 0]);
  expect(sizes({ groups, pods: [pod(3, { nodeSelector: { pool: 'large' } })] })).toEqual([0, 1, 0, 0]);
  expect(
    sizes({ groups, pods: [pod(99), pod(1, { priority: -11 }), { ...pod(1), volumeTerms: [[]] }] }),
  ).toEqual([0, 0, 0, 0]);
  expect(
    sizes({ groups: [group('a')], pods: times(5, () => pod(4)), settings: { maxNodesTotal: 3 } }),
  ).toEqual([3]);
});

test('pods that must be apart each get a node', () => {
  const term = { topologyKey: hostLabel, labelSelector: { matchLabels: { app: 'web' } } };
  for (const rule of [
    { affinity: { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [term] } } },
    {
      topologySpreadConstraints: [{ ...term, maxSkew: 1, minDomains: 3, whenUnsatisfiable: 'DoNotSchedule' }],
    },
    { ports: [{ hostPort: 80, protocol: 'TCP' }] },
  ])
    expect(sizes({ groups: [group('a')], pods: times(3, () => pod(0.1, rule)) })).toEqual([3]);
});

test('of a pool that has never had a node, one is made to measure, unless a known pool will do', () => {
  const pods = times(5, () => pod(4));
  expect(sizes({ groups: [group('a', { cpu: 0 })], pods })).toEqual([1]);
  expect(sizes({ groups: [group('a', { cpu: 0 }), group('b')], pods })).toEqual([0, 5]);
  const [{ template }] = decide({
    groups: [group('a', { cpu: 0, replicas: 1 })],
    members: [member('m')],
    pods: [pod(0.5, { owner: 'DaemonSet', nodeName: 'm' })],
  });
  expect(template.room).toMatchObject({ cpu: '3500m', pods: '109' });
});

test('a machine that never joins is given up, and another pool is tried', () => {
  const groups = [group('a', { replicas: 1 }), group('b', { cpu: 16 })];
  const waiting = (ageMinutes) =>
    decide({ groups, members: [member('m', { joined: false, ageMinutes })], pods: [pod(3)] });
  expect(waiting(14)).toMatchObject([{ replicas: 1 }, { replicas: 0 }]);
  expect(waiting(16)).toMatchObject([{ replicas: 0, surplus: ['m'] }, { replicas: 1 }]);
});

const busy = pod(2.5, { nodeName: 'busy' });
const shrinking = {
  groups: [group('a', { replicas: 2 })],
  members: [member('busy'), member('idle')],
  pods: [busy, pod(1, { nodeName: 'idle' })],
};

test('a little-used node goes when its pods fit elsewhere, but never both of two', () => {
  expect(decide(shrinking)).toMatchObject([{ replicas: 1, surplus: ['idle'] }]);
  expect(sizes({ ...shrinking, pods: ['busy', 'idle'].map((nodeName) => pod(1, { nodeName })) })).toEqual([
    1,
  ]);
  const [status] = decide({ ...shrinking, pods: ['busy', 'idle'].map((nodeName) => pod(1, { nodeName })) });
  expect(sizes({ ...shrinking, groups: [group('a', { replicas: 2, status })] })).toEqual([1]);
});

test.each(
  Object.entries({
    'it has not been unneeded for long': { unneededFor: 9 },
    'the pool is at its minimum': { groups: [group('a', { replicas: 2, min: 2 })] },
    'the only room is on a machine that has not joined': {
      groups: [...shrinking.groups, group('b', { replicas: 1, min: 1 })],
      pods: [busy, pod(1.9, { nodeName: 'idle' })],
    },
    'the pool is rolling': { groups: [group('a', { replicas: 2, updating: true })] },
    'a node was just added': {
      groups: [
        group('a', { replicas: 2, status: { lastScaleUpTime: new Date(now - minute).toISOString() } }),
      ],
    },
    'its pod fits nowhere else': { pods: [busy, pod(1.9, { nodeName: 'idle' })] },
    'its pod has no controller': { pods: [busy, pod(1, { nodeName: 'idle', owner: '' })] },
    'a pending pod needs the room': { pods: [...shrinking.pods, pod(1.5)] },
    'a budget has no room': {
      budgets: [
        { metadata: { namespace: 'default' }, spec: { selector: {} }, status: { disruptionsAllowed: 0 } },
      ],
    },
    'it is marked to stay': {
      members: [
        member('busy'),
        member('idle', { annotations: { 'cluster-autoscaler.kubernetes.io/scale-down-disabled': 'true' } }),
      ],
    },
    'the cluster only scales up': { settings: { scaling: 'ScaleUpOnly' } },
  }),
)('it stays when %s', (_, change) => {
  expect(sizes({ ...shrinking, ...change })[0]).toBe(2);
});

test("a pod's requests count its sidecars, its largest init container and its overhead", () => {
  const wanting = (cpu, more) => ({ resources: { requests: { cpu } }, ...more });
  const spec = {
    initContainers: [wanting('1', { restartPolicy: 'Always' }), wanting('3')],
    containers: [wanting('2')],
    overhead: { cpu: '100m' },
  };
  expect(requestsOf(spec).cpu).toBe(4100);
});
