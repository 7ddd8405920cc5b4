// A real scheduler and controller manager produce each fault. An image that cannot be pulled needs a kubelet: see test/e2e.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { hostedClusters } from '../../src/api/hosted-cluster.ts';
import { renderKubeconfig } from '../../src/kube/kubeconfig.ts';
import { microTime } from '../../src/kube/lease-lock.ts';
import { leases, manifest, nodes, secrets, storageClasses } from '../../src/kube/resources.ts';
import { parseYaml } from '../../src/kube/yaml.ts';
import { run } from '../../src/sandbox/linux/run.ts';
import { scratchPath } from '../support/backups.ts';
import { BareManagement } from '../support/bare-management.ts';
import { addNode } from '../support/bare-nodes.ts';
import { runCli } from '../support/cli.ts';
import { freePort } from '../support/daemon.ts';
import { eventually } from '../support/eventually.ts';

const management = new BareManagement({ scheduler: true });
const hypershift = (...args: string[]) => runCli(args, management.server.kubeconfig);
const causesOf = async (name) =>
  JSON.parse((await hypershift('status', `--name=${name}`, '-o=json')).stdout).causes;
const create = async (name, ...flags) =>
  expect(
    await hypershift('create', 'cluster', 'none', `--name=${name}`, '--machine-cidr=192.0.2.0/24', ...flags),
  ).toMatchObject({ code: 0 });
const onNodePort = '--external-api-server-address=192.0.2.1';

function untilCause(name, expected) {
  return eventually(async () => expect((await causesOf(name))[0]).toMatchObject(expected));
}

test('an operator that is not running is the root of everything', async () => {
  await addNode(management.client, 'only', {});
  await create('plain', onNodePort);
  // The operator of these tests holds no lease.
  await untilCause('plain', { kind: 'OperatorDown', object: 'Deployment hypershift/operator' });
  const spec = { holderIdentity: 'outside', leaseDurationSeconds: 3600, renewTime: microTime() };
  await management.client.create(
    leases,
    manifest(leases, { metadata: { namespace: 'hypershift', name: 'hypershift-operator' }, spec }),
  );
});

test('an unbound volume is named, and not the pod that waits for it', async () => {
  await untilCause('plain', {
    kind: 'UnboundVolume',
    problem: expect.stringContaining('none is the default'),
  });
  await create('classless', onNodePort, '--etcd-storage-class=gold');
  await untilCause('classless', {
    kind: 'UnboundVolume',
    object: 'PersistentVolumeClaim clusters-classless/data-etcd-0',
  });

  const { stdout, code } = await hypershift('status', '--name=classless');
  expect(stdout).toMatch(/^├─ ✗ control plane.*\n│  ├─ ✗ etcd .*\n│  │  └─ ✗ pod etcd-0 +Pending$/m);
  expect(stdout).toMatch(
    /^Root cause: .*data-etcd-0\n.*there is no storage class "gold"\nNext step: +Create that class/m,
  );
  expect([code, (await hypershift('status', '--name=classless', '--detailed-exit-codes')).code]).toEqual([
    0, 7,
  ]);
});

test('a pending load balancer is named', async () => {
  await create('balanced', '--expose-through-load-balancer');
  await untilCause('balanced', {
    kind: 'PendingLoadBalancer',
    object: expect.stringMatching(/^Service clusters-balanced\//),
    next: expect.stringContaining('MetalLB'),
  });
});

test('an unschedulable pod is named, with the remedy for why', async () => {
  const lazy = {
    metadata: { name: 'lazy' },
    provisioner: 'example.com/lazy',
    volumeBindingMode: 'WaitForFirstConsumer',
  };
  await management.client.create(storageClasses, manifest(storageClasses, lazy));
  await create('picky', onNodePort, '--etcd-storage-class=lazy', '--node-selector=disk=ssd');
  await untilCause('picky', {
    kind: 'Unschedulable',
    object: 'Pod clusters-picky/etcd-0',
    next: expect.stringContaining('nodeSelector'),
  });
  await management.client.patch(nodes, { name: 'only' }, { metadata: { labels: { disk: 'ssd' } } });
  await eventually(async () =>
    expect((await causesOf('picky')).map(({ kind }) => kind)).not.toContain('Unschedulable'),
  );
});

test('-o yaml says what -o json does, and each kind of failure has its code when asked', async () => {
  const [json, yaml] = await Promise.all(
    ['json', 'yaml'].map((format) => hypershift('status', '--name=classless', `-o=${format}`)),
  );
  expect(parseYaml(yaml.stdout)).toEqual(JSON.parse(json.stdout));

  const variant = (change) => {
    const file = scratchPath('kubeconfig');
    writeFileSync(file, renderKubeconfig([{ name: 'other', ...management.server.connection, ...change }]));
    return `--kubeconfig=${file}`;
  };
  const failures = [
    [2, 'status', '--nonsense'],
    [3, 'status', '--name=absent'],
    [4, 'status', variant({ cert: undefined, key: undefined, token: 'wrong' })],
    [5, 'status', variant({ server: `https://127.0.0.1:${await freePort()}` })],
    [6, 'install', '--wait-until-available', '--timeout=2s'],
  ];
  for (const [code, ...args] of failures)
    expect((await hypershift(...args, '--detailed-exit-codes')).code, args.join(' ')).toBe(code);
  expect((await hypershift('status', '--name=absent')).code).toBe(1);
});

test('bash completes commands, flags, choices and the names of clusters', async () => {
  const complete = async (...words) => {
    const script =
      'hypershift() { "$NODE" bin/hypershift "$@"; }; eval "$(hypershift completion bash)"; COMP_WORDS=(hypershift "$@"); COMP_CWORD=$#; _hypershift; echo "${COMPREPLY[*]}"';
    return (
      await run(['bash', '-c', script, 'bash', ...words], {
        env: { PATH: process.env.PATH, NODE: process.execPath, KUBECONFIG: management.server.kubeconfig },
      })
    ).trim();
  };
  expect(await complete('create', 'cluster', '')).toBe('aws help ibmcloud local none');
  expect(await complete('status', '--na')).toBe('--name --namespace');
  expect(await complete('status', '-o', '')).toBe('json text yaml');
  expect(await complete('sleep', 'cluster', '--name', '=', 'p')).toBe('picky plain');
  expect(await complete('status', '-n', 'default', '--name', '')).toBe('');
});

test("a dump has the objects and events, and no Secret's content", async () => {
  const proxy = { httpProxy: 'http://ann:swordfish@proxy.example:3128' };
  await management.client.patch(
    hostedClusters,
    { namespace: 'clusters', name: 'plain' },
    { spec: { configuration: { proxy } } },
  );
  const folder = scratchPath('dump');
  const dump = () => hypershift('dump', 'cluster', '--name=plain', `--artifact-dir=${folder}`);
  expect(await dump()).toMatchObject({ code: 0 });
  const all = await run(['tar', '-xzOf', join(folder, 'hypershift-dump.tar.gz')]);
  for (const part of [
    'Root cause:',
    'kind: HostedCluster',
    'kind: StatefulSet',
    'FailedScheduling',
    'ca.key',
    'proxy.example',
  ])
    expect(all).toContain(part);

  const held = (await management.client.list(secrets, { namespace: 'clusters-plain' })).flatMap(({ data }) =>
    Object.values(data).filter(({ length }) => length > 16),
  );
  expect(held.length).toBeGreaterThan(30);
  for (const secret of ['swordfish', 'PRIVATE KEY', 'clusters-picky', ...held, ...held.map(atob)])
    expect(all.includes(secret), secret.slice(0, 12)).toBe(false);
  expect((await dump()).stderr).toContain('Give another folder');
});
