import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { policyFacts } from '../../src/servers/network-agent/policy/members.ts';
import { deletePolicyTable, replacePolicyTable } from '../../src/servers/network-agent/policy/table.ts';
import { findProgram } from '../../src/sandbox/tools/host-programs.ts';
import { eventually } from '../support/eventually.ts';
import { addressesAt, connect, Host, type Place } from '../support/pod-namespaces.ts';
import { sandboxTools } from '../support/registry.ts';

const { tools, missing } = await sandboxTools();
const obstacle =
  missing ??
  (process.getuid?.() === 0 ? undefined : 'needs root') ??
  (existsSync('/proc/sys/net/bridge') ? undefined : 'needs the kernel module br_netfilter');

const families = ['IPv4', 'IPv6'] as const;
const thisNode = { name: 'node', podCIDRs: ['10.0.1.0/24', 'fd00:1::/64'] };
const places: Record<string, Place> = {
  node: [1, 1],
  web: [1, 2],
  db: [1, 3],
  guest: [1, 4],
  far: [2, 2],
  outside: [2, 9],
  // A Service in front of web.
  service: [9, 1],
};
const hosts: Record<string, Host> = {};

const named = (containerPort, protocol = 'TCP') => ({ ports: [{ name: 'main', containerPort, protocol }] });
const pod = (name, namespace, spec) => ({
  metadata: { name, namespace, labels: { app: name } },
  spec: { nodeName: 'node', containers: [], ...spec },
  status: { podIPs: addressesAt(places[name]).map((ip) => ({ ip })) },
});
const allPods = [
  pod('web', 'shop', { containers: [named(80)] }),
  pod('db', 'shop', { initContainers: [named(82), { ...named(81), restartPolicy: 'Always' }] }),
  pod('guest', 'other', { containers: [named(80, 'UDP')] }),
  pod('far', 'other', { nodeName: 'another', containers: [named(82)] }),
];
const namespaces = ['shop', 'other'].map((name) => ({ metadata: { name, labels: { team: name } } }));
const app = (name) => ({ matchLabels: { app: name } });
const denyAll = { podSelector: {}, policyTypes: ['Ingress', 'Egress'] };

function enforce(specs, pods = allPods) {
  const policies = specs.map((spec, index) => ({ metadata: { name: `p${index}`, namespace: 'shop' }, spec }));
  const cluster = { policies, pods: pods.map(policyFacts), namespaces };
  hosts.node.nft(families.map((family) => replacePolicyTable(family, cluster, thisNode)).join(''));
}

/** `web db:81/udp` is tried in both families. The default is TCP port 80. In place of a name, an address will do. */
function attemptsOf(flow: string) {
  const [, from, to, port = 80, protocol = 'tcp'] = /^(\w+) (\w+|\[.+\])(?::(\d+))?(?:\/(\w+))?$/.exec(flow);
  return (places[to] ? addressesAt(places[to]) : [to.slice(1, -1)]).map((host) => ({
    name: `${flow} at ${host}`,
    outcome: hosts[from].attempt({ host, port: Number(port), protocol }),
  }));
}

/** Nothing tells of a dropped packet, so denied attempts start first and are judged after the allowed ones end. */
async function expectTraffic({ allowed, denied = [] }: { allowed: string[]; denied?: string[] }) {
  const [toDrop, toAnswer] = [denied, allowed].map((flows) => flows.flatMap(attemptsOf));
  const outcomes = (attempts, limit) =>
    Promise.all(
      attempts.map(async ({ name, outcome }) => `${name}: ${await Promise.race([outcome, limit])}`),
    );
  try {
    const answers = await outcomes(toAnswer, sleep(10_000, 'dropped', { ref: false }));
    expect(answers).toEqual(toAnswer.map(({ name }) => `${name}: answered`));
    expect(await outcomes(toDrop, sleep(60, 'dropped'))).toEqual(
      toDrop.map(({ name }) => `${name}: dropped`),
    );
  } finally {
    for (const host of Object.values(hosts)) host.closeAttempts();
  }
}

beforeEach(({ skip }) => skip(obstacle !== undefined, obstacle));
beforeAll(async () => {
  if (obstacle) return;
  const around = ['web', 'db', 'guest', 'far', 'outside'];
  await Promise.all(
    ['node', ...around].map(async (name) => (hosts[name] = await Host.start(tools, [80, 81, 82, 83]))),
  );
  connect(
    hosts.node,
    around.map((name) => [hosts[name], places[name]]),
  );
  for (const [index, ip] of ['ip', 'ip6'].entries()) {
    const [service, web] = [places.service, places.web].map((place) => addressesAt(place)[index]);
    hosts.node.nft(`table ${ip} services {
      chain prerouting { type nat hook prerouting priority dstnat; ${ip} daddr ${service} dnat to ${web}; }
      chain postrouting { type nat hook postrouting priority srcnat; ${ip} saddr ${web} ${ip} daddr ${web} masquerade; }
    }\n`);
  }
});
afterAll(() => Object.values(hosts).forEach((host) => host.stop()));

test('an isolated pod is cut off, except from its node and itself, until the table is removed', async () => {
  const denied = [
    'db web',
    'guest web',
    'guest web/udp',
    'far web',
    'outside web',
    'guest service',
    'web guest',
    'web far',
    'web outside/udp',
    'web node',
    'guest [fe80::2%eth0]',
    'web [fe80::4%eth0]',
    'web [fe80::1%eth0]',
  ];
  enforce([denyAll]);
  const allowed = [
    'node web',
    'node node',
    'web service',
    'guest far',
    'far guest',
    'guest node',
    'far node',
  ];
  await expectTraffic({ allowed, denied });
  hosts.node.nft(families.map(deletePolicyTable).join(''));
  await expectTraffic({ allowed: denied });
});

test("a pod selector stays in the policy's namespace, and replies need no rule", async () => {
  const podSelector = { matchExpressions: [{ key: 'app', operator: 'In', values: ['db', 'guest'] }] };
  enforce([{ ...denyAll, podSelector: app('web'), ingress: [{ from: [{ podSelector }] }] }]);
  // Neighbours must be found anew, with the rules in place.
  for (const name of ['node', 'web', 'db']) hosts[name].ip('neighbour flush all');
  await expectTraffic({
    allowed: ['db web', 'db web/udp', 'db service', 'guest db', 'node web'],
    denied: ['guest web', 'guest service', 'web db'],
  });
});

test('a namespace selector takes all its pods, or those that a pod selector beside it picks', async () => {
  const namespaceSelector = { matchExpressions: [{ key: 'team', operator: 'NotIn', values: ['shop'] }] };
  enforce([
    { podSelector: app('web'), ingress: [{ from: [{ namespaceSelector }] }] },
    { podSelector: app('db'), ingress: [{ from: [{ namespaceSelector, podSelector: app('far') }] }] },
  ]);
  await expectTraffic({
    allowed: ['guest web', 'far web', 'far db', 'web outside'],
    denied: ['db web', 'outside web', 'guest db', 'web db'],
  });
});

test('policies add up, and both ends must allow a connection', async () => {
  enforce([
    denyAll,
    { podSelector: app('web'), policyTypes: ['Egress'], egress: [{ ports: [{ port: 80 }, { port: 81 }] }] },
    { podSelector: app('db'), ingress: [{ ports: [{ port: 81 }] }] },
    { podSelector: app('db'), ingress: [{ ports: [{ port: 82 }] }] },
  ]);
  await expectTraffic({
    allowed: ['web db:81', 'guest db:81', 'guest db:82', 'web node'],
    denied: ['web db:80', 'web db:82', 'web node:82'],
  });
});

test('a block allows its addresses, less its exceptions, even if they overlap', async () => {
  const peers = [
    { ipBlock: { cidr: '0.0.0.0/0', except: ['10.0.2.0/29', '10.0.2.2/32', '10.0.2.0/30', '10.0.1.0/24'] } },
    { ipBlock: { cidr: '::/0', except: ['fd00:2::/125', 'fd00:2::2/128', 'fd00:1::/64', 'fd00:1::/64'] } },
    { ipBlock: { cidr: 'nonsense' } },
  ];
  const everywhere = ['0.0.0.0/0', '::/0'].map((cidr) => ({ ipBlock: { cidr } }));
  enforce([
    { podSelector: app('web'), ingress: [{ from: peers }], egress: [{ to: peers }] },
    { podSelector: app('db'), ingress: [{ from: everywhere }] },
  ]);
  await expectTraffic({
    allowed: ['outside web', 'web outside', 'far db'],
    denied: ['far web', 'web far', 'db web', 'web node'],
  });
});

test('ports are opened by protocol, singly, in ranges or all at once', async () => {
  const overlapping = [{ port: 81, endPort: 82 }, { port: 82 }, { protocol: 'UDP', port: 80 }];
  enforce([
    { podSelector: app('web'), ingress: [{ ports: overlapping }] },
    { podSelector: app('db'), ingress: [{ ports: [{ protocol: 'UDP' }] }] },
  ]);
  await expectTraffic({
    allowed: ['far web:81', 'far web:82', 'far web:80/udp', 'far db:83/udp'],
    denied: ['far web:80', 'far web:83', 'far web:81/udp', 'far db:83'],
  });
});

// Node has no SCTP sockets and a kernel may have no SCTP, so Perl sends bare headers and nft notes what arrives.
test.skipIf(!findProgram('perl', process.env, []))('SCTP is a protocol of its own (needs perl)', async () => {
  const ports = [{ protocol: 'SCTP', port: 82 }, { protocol: 'UDP', port: 80 }, { port: 81 }];
  enforce([{ podSelector: app('web'), ingress: [{ ports }] }]);
  for (const [index, ip] of ['ip', 'ip6'].entries()) {
    hosts.web.nft(`table ${ip} arrivals {
      set ports { type inet_service; flags dynamic; }
      chain input { type filter hook input priority filter; meta l4proto 132 add @ports { th dport }; }
    }\n`);
    const script = `my (undef, $to) = Socket::getaddrinfo($ARGV[0], '', { flags => Socket::AI_NUMERICHOST });
      socket(my $raw, $to->{family}, Socket::SOCK_RAW, 132) or die $!;
      send($raw, pack('nnNN', 5000, $_, 0, 0), 0, $to->{addr}) or die $! for 80, 81, 83, 82;`;
    hosts.far.run(['perl', '-MSocket', '-e', script, addressesAt(places.web)[index]]);
    await eventually(
      () => expect(hosts.web.nft(`list set ${ip} arrivals ports\n`)).toContain('{ 82 }'),
      5000,
    );
  }
  await expectTraffic({ allowed: ['far web:81'], denied: ['far web:82', 'far web:82/udp'] });
});

test("for ingress, a port's name means what it does in each selected pod, sidecars included", async () => {
  enforce([{ podSelector: {}, ingress: [{ ports: [{ port: 'main' }, { port: 'absent' }] }] }]);
  await expectTraffic({
    allowed: ['far web:80', 'far db:81'],
    denied: ['far web:81', 'far web:80/udp', 'far db:80', 'far db:82'],
  });
});

test("for egress, a port's name means what it does in each destination", async () => {
  const ports = [{ port: 'main' }];
  enforce([
    { podSelector: app('web'), policyTypes: ['Egress'], egress: [{ ports }] },
    { podSelector: app('db'), policyTypes: ['Egress'], egress: [{ ports, to: [{ podSelector: {} }] }] },
  ]);
  await expectTraffic({
    allowed: ['web db:81', 'web far:82', 'db web:80', 'db service:80'],
    denied: ['web db:80', 'web far:80', 'web guest:80', 'web outside:80', 'db far:82'],
  });
});

test('a pod that is not known yet waits, and its first connection then goes through', async () => {
  const unrelated = [{ podSelector: app('db') }];
  enforce(
    unrelated,
    allPods.filter(({ metadata }) => metadata.name !== 'guest'),
  );
  await expectTraffic({
    allowed: ['web far', 'node guest'],
    denied: ['guest web', 'guest far', 'guest node', 'web guest', 'far guest'],
  });
  const early = attemptsOf('guest far');
  enforce(unrelated);
  expect(await Promise.all(early.map(({ outcome }) => outcome))).toEqual(['answered', 'answered']);
});
