// No operator runs here: where a command waits for one, the test writes the status.
import { mkdtemp, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { no, stampConditions, type Verdict, yes } from '../../src/api/conditions.ts';
import { hostedClusters } from '../../src/api/hosted-cluster.ts';
import { finalizer } from '../../src/api/names.ts';
import { nodePools } from '../../src/api/node-pool.ts';
import { markedMetadata } from '../../src/cli/marks.ts';
import { Client } from '../../src/kube/client.ts';
import { parseInlineKubeconfig, renderKubeconfig } from '../../src/kube/kubeconfig.ts';
import { manifest, namespaces, nodes, type ObjectRef, secrets } from '../../src/kube/resources.ts';
import { encodeData, secretValue } from '../../src/kube/secret-data.ts';
import { parseYaml, parseYamlDocuments } from '../../src/kube/yaml.ts';
import { hostArchitecture } from '../../src/sandbox/host-architecture.ts';
import { sampleCluster, samplePool } from '../support/api-objects.ts';
import { type ApiServer, startApiServer } from '../support/api-server.ts';
import { type Outcome, runCli, type RunningCli, startCli } from '../support/cli.ts';
import { eventually } from '../support/eventually.ts';

const credentials = JSON.stringify({ auths: { 'quay.io': { auth: btoa('user:hunter2') } } });

let server: ApiServer;
let client: Client;
let pullSecretFile: string;

const start = (line: string): RunningCli => startCli(line.split(' '), server.kubeconfig);
const hypershift = (line: string): Promise<Outcome> => start(line).outcome;
const ref = (name: string): ObjectRef => ({ name, namespace: 'clusters' });
const refusal = (text: string): object => ({ code: 1, stderr: expect.stringContaining(text) });

async function addNode(name: string, ready: string, type: string, address: string): Promise<void> {
  const status = { conditions: [{ type: 'Ready', status: ready }], addresses: [{ type, address }] };
  await client.create(nodes, manifest(nodes, { metadata: { name }, status }));
}

async function report(name: string, verdict: Verdict, rest: object = {}, generation = 1): Promise<void> {
  const status = { conditions: stampConditions([verdict], [], generation), ...rest };
  await client.patch(hostedClusters, ref(name), { status }, { subresource: 'status' });
}

/** The resource version of everything that a create could write. */
async function snapshot(): Promise<unknown[]> {
  const lists = [
    client.list(namespaces),
    client.list(secrets),
    client.list(nodePools),
    client.list(hostedClusters),
  ];
  return (await Promise.all(lists)).flat().map(({ metadata }) => [metadata.name, metadata.resourceVersion]);
}

beforeAll(async () => {
  server = await startApiServer();
  client = new Client(server.connection);
  pullSecretFile = join(await mkdtemp(join(tmpdir(), 'cli-cluster-')), 'pull-secret.json');
  await writeFile(pullSecretFile, `\uFEFF${credentials.replace('{', '{\r\n')}\r\n\r\n`);
  await client.create(namespaces, manifest(namespaces, { metadata: { name: 'clusters' } }));
  await addNode('a-down', 'False', 'ExternalIP', '198.51.100.9');
  await addNode('b-up', 'True', 'InternalIP', '192.0.2.10');
  expect(await hypershift('install')).toMatchObject({ code: 0 });
});

afterAll(async () => {
  client?.close();
  await server?.stop();
});

describe('create cluster', () => {
  test('needs only a name, and makes the namespace, an empty pull secret and a pool', async () => {
    expect(await hypershift('create cluster local --name 1st.eu -n fresh')).toMatchObject({
      code: 0,
      stderr: '',
    });
    const cluster = { name: '1st.eu', namespace: 'fresh' };
    const spec = (await client.get(hostedClusters, cluster))?.spec;
    expect(spec?.platform.type).toBe('Local');
    expect(spec?.services[0]?.servicePublishingStrategy.nodePort).toEqual({ address: '192.0.2.10' });
    expect((await client.get(nodePools, cluster))?.spec).toMatchObject({
      clusterName: '1st.eu',
      replicas: 0,
    });
    const secret = await client.get(secrets, { ...cluster, name: '1st.eu-pull-secret' });
    expect(secretValue(secret, '.dockerconfigjson')).toBe('{"auths":{}}');
    expect(secret?.metadata).toMatchObject(markedMetadata('1st.eu-pull-secret', cluster));
  });

  test('stores its flags, reads a Windows file as a clean one, and warns of what has no effect', async () => {
    await addNode('c-public', 'True', 'ExternalIP', '198.51.100.10');
    const outcome = await hypershift(
      `create cluster none --name flags --pull-secret ${pullSecretFile} --service-cidr 10.95.0.0/16 ` +
        '--network-type OpenShiftSDN --labels a=b,c=d --annotations note=x,y=z --node-pool-replicas -1',
    );
    expect(outcome).toMatchObject({ code: 0, stderr: expect.stringContaining('warning: --network-type') });
    const cluster = await client.get(hostedClusters, ref('flags'));
    expect(cluster).toMatchObject({
      metadata: { labels: { a: 'b', c: 'd' }, annotations: { note: 'x,y=z' } },
      spec: { networking: { serviceNetwork: [{ cidr: '10.95.0.0/16' }] } },
    });
    expect(cluster?.spec.services[0]?.servicePublishingStrategy.nodePort?.address).toBe('198.51.100.10');
    expect(secretValue(await client.get(secrets, ref('flags-pull-secret')), '.dockerconfigjson')).toBe(
      credentials,
    );
    expect(await client.get(nodePools, ref('flags'))).toBeUndefined();
  });

  test.concurrent.for([
    ['--name', 'a'.repeat(64)],
    ['--service-cidr', '10.132.0.0/16'],
    ['--release-image', 'kubernetes:1.2'],
    ['--pull-secret', 'package.json'],
    ['--pull-secret', credentials],
    ['--etcd-storage-size', '8GB'],
    ['--external-api-server-address', 'https://example.com'],
    ['--labels', 'nothing'],
  ] as const)('refuses a bad %s by name, without a server', async ([flag, value], { expect: check }) => {
    const outcome = await runCli(['create', 'cluster', 'local', '--name=bad', flag, value]);
    check(outcome).toMatchObject({ code: 1, stdout: '', stderr: expect.stringMatching(`^error: .*${flag}`) });
    check(outcome.stderr).not.toContain(btoa('user:hunter2'));
  });

  test('changes nothing when the server would refuse the cluster, or a name is taken', async () => {
    await client.create(hostedClusters, sampleCluster({}, ref('eu-west')));
    await client.create(secrets, manifest(secrets, { metadata: ref('users-pull-secret') }));
    await client.create(nodePools, samplePool({}, ref('pooled')));
    await client.create(namespaces, manifest(namespaces, { metadata: { name: 'clusters-taken' } }));
    const huge = ['a', 'b', 'c'].map((key) => `--annotations ${key}=${'x'.repeat(100_000)}`).join(' ');
    const before = await snapshot();
    const cases = {
      'eu-west': 'it already exists',
      'eu.west': 'taken by the cluster clusters/eu-west',
      users: 'Secret clusters/users-pull-secret already exists',
      pooled: 'NodePool clusters/pooled already exists',
      taken: 'namespace clusters-taken already exists',
      [`huge -n unmade ${huge}`]: '--annotations: ',
    };
    for (const [flags, cause] of Object.entries(cases)) {
      expect(await hypershift(`create cluster local --name ${flags}`)).toMatchObject(refusal(cause));
    }
    expect(await snapshot()).toEqual(before);
  });

  test('finishes what an interrupted run began', async () => {
    await hypershift('create cluster local --name again');
    await client.delete(hostedClusters, ref('again'));
    expect(await hypershift('create cluster local --name again --node-pool-replicas 3')).toMatchObject({
      code: 0,
    });
    expect((await client.get(nodePools, ref('again')))?.spec.replicas).toBe(3);
  });

  test('renders objects that apply, and the pull secret only when asked', async () => {
    const line = `create cluster none --name drawn --render --pull-secret ${pullSecretFile}`;
    const [plain, sensitive] = await Promise.all([
      runCli(`${line} --external-api-server-address 192.0.2.1`.split(' ')),
      hypershift(`${line} --render-sensitive`),
    ]);
    const kinds = ['Namespace', 'HostedCluster', 'NodePool'].map((kind) => ({ kind }));
    expect(parseYamlDocuments(plain.stdout)).toMatchObject(kinds);
    expect(plain.stderr).toContain('--render-sensitive');
    expect(sensitive.stdout).toContain(btoa(credentials));
    expect(await client.get(hostedClusters, ref('drawn'))).toBeUndefined();
    await server.kubectl(['apply', '--validate=strict', '-f', '-'], sensitive.stdout);
  });
});

test.for([
  ['cluster', '--external-api-server-address', '192.0.2.1'],
  ['nodepool', '--release-image', 'kubernetes:1.34.3'],
] as const)('create %s --render without a cluster asks for %s', async ([kind, flag, value]) => {
  const args = ['create', kind, 'local', '--name=a', '--render'];
  expect(await runCli(args)).toMatchObject(refusal(`With ${flag}, --render needs no`));
  expect(await runCli([...args, flag, value])).toMatchObject({ code: 0, stderr: '' });
});

test.for(['cluster', 'nodepool'])('a local %s of another architecture is only rendered', async (kind) => {
  const other = hostArchitecture === 'amd64' ? 'arm64' : 'amd64';
  const line = `create ${kind} local --name a --release-image kubernetes:1.34.3 --arch ${other}`;
  expect(await hypershift(line)).toMatchObject(refusal('error: --arch: '));
  expect(await hypershift(`${line} --render`)).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('warning: --arch: '),
  });
});

test('a cluster of your own machines gets a warning unless it has their range', async () => {
  const line = 'create cluster none --name a --render';
  expect((await hypershift(line)).stderr).toMatch(/^warning: without --machine-cidr, .* logs and exec fail/);
  expect(await hypershift(`${line} --machine-cidr 192.168.0.0/24`)).toMatchObject({ code: 0, stderr: '' });
});

describe('waiting', () => {
  test('shows each component, and ends once the current spec is Available and the nodes are ready', async () => {
    const cli = start('create cluster local --name slow --node-pool-replicas 2 --wait');
    await eventually(() => expect(cli.stdout).toContain('node pool slow: 0 of 2 nodes ready\n'));
    const components = [{ name: 'etcd', ready: false, message: '\x1b[2Jpulling\nits image' }];
    await report('slow', no('Available', 'Waiting', 'waiting for etcd'), { components });
    await eventually(() =>
      expect(cli.stdout).toContain('etcd: pulling its image\ncluster slow: waiting for etcd\n'),
    );

    await client.patch(hostedClusters, ref('slow'), { spec: { infraID: 'filled-in' } });
    await report('slow', yes('Available'), { components: [{ name: 'etcd', ready: true }] }, 1);
    await client.patch(nodePools, ref('slow'), { status: { replicas: 2 } }, { subresource: 'status' });
    await eventually(() => expect(cli.stdout).toMatch(/(?=[^]*etcd: ready)(?=[^]*2 of 2 nodes)/));
    expect(cli.stdout).not.toContain('cluster slow: available');

    await report('slow', yes('Available'), {}, 2);
    expect(await cli.outcome).toMatchObject({ code: 0, stderr: '' });
    expect(cli.stdout).not.toContain('\x1b');
  });

  test('says what still blocks when it is interrupted', async () => {
    const cli = start('create cluster local --name stuck --wait');
    await eventually(() => report('stuck', no('Available', 'Waiting', 'no volume for etcd')));
    await eventually(() => expect(cli.stdout).toContain('no volume'));
    cli.interrupt();
    expect(await cli.outcome).toMatchObject(refusal('Still blocking: cluster stuck: no volume for etcd'));
  });

  test('gives up when the cluster is deleted', async () => {
    const cli = start('create cluster local --name doomed --wait');
    await eventually(() => expect(cli.stdout).toContain('cluster doomed: '));
    await client.delete(hostedClusters, ref('doomed'));
    expect(await cli.outcome).toMatchObject(refusal('was deleted'));
  });
});

test("create nodepool takes the cluster's release, and refuses a pool that cannot join or exists", async () => {
  await client.create(hostedClusters, sampleCluster({ release: { image: 'kubernetes:1.33.4' } }, ref('old')));
  const line = 'create nodepool none --cluster-name old --name extra';
  const outcomes = await Promise.all([
    hypershift(`${line} --release-image kubernetes:1.34.3`),
    hypershift(`${line} --replicas -1`),
    hypershift(`${line} --cluster-name absent`),
    hypershift(line.replace('none', 'local')),
  ]);
  expect(outcomes).toMatchObject(['newer', '--replicas: ', 'no HostedCluster', 'platform None'].map(refusal));
  expect(await hypershift(line)).toMatchObject({ code: 0 });
  expect((await client.get(nodePools, ref('extra')))?.spec).toMatchObject({
    replicas: 2,
    release: { image: 'kubernetes:1.33.4' },
  });
  expect(await hypershift(line)).toMatchObject(refusal('already exists'));
});

test('create kubeconfig prints one cluster or merges all, and never passes on a command to run', async () => {
  const entry = { name: 'admin', ...server.connection, ca: server.connection.ca ?? '' };
  const safe = renderKubeconfig([entry]);
  const published = {
    one: safe,
    two: safe,
    tampered: safe.replace('    user:\n', '$&      exec: {command: id}\n'),
  };
  for (const [name, kubeconfig] of Object.entries(published)) {
    await client.create(hostedClusters, sampleCluster({}, ref(name)));
    await client.create(
      secrets,
      manifest(secrets, { metadata: ref(name), data: encodeData({ kubeconfig }) }),
    );
    await report(name, yes('Available'), { kubeconfig: { name } });
  }
  await client.create(hostedClusters, sampleCluster({}, ref('young')));
  const [one, all, tampered, young] = await Promise.all([
    hypershift('create kubeconfig --name one'),
    hypershift('create kubeconfig'),
    hypershift('create kubeconfig --name tampered'),
    hypershift('create kubeconfig --name young'),
  ]);
  expect(parseInlineKubeconfig(one.stdout)).toEqual(parseInlineKubeconfig(safe));
  expect(parseYaml(all.stdout)).toMatchObject({
    contexts: [{ name: 'clusters-one' }, { name: 'clusters-two' }],
  });
  expect(all.stderr).toContain('left out: clusters/young has no kubeconfig yet');
  expect(tampered).toMatchObject({ ...refusal('remove exec'), stdout: '' });
  expect(young).toMatchObject(refusal('has no kubeconfig yet'));
});

test('status lists clusters and shows one, as text without control characters or as JSON', async () => {
  await client.create(hostedClusters, sampleCluster({}, ref('sick')));
  await client.create(nodePools, samplePool({ clusterName: 'sick', replicas: 2 }, ref('sick')));
  const message = 'etcd\x1b[31m is\x9b0m down';
  await report('sick', no('Available', 'Waiting', message), { components: [{ name: 'etcd', ready: false }] });
  const [list, details, json] = await Promise.all([
    hypershift('status'),
    hypershift('status --name sick'),
    hypershift('status --name sick -o json'),
  ]);
  expect(list.stdout).toMatch(/^clusters +sick +None +- +Unavailable +0\/2 +etcd is down$/m);
  expect(details.stdout).toMatch(/^│  └─ ✗ etcd\b[^]*^Available=False +cluster +etcd is down$/m);
  expect(JSON.parse(json.stdout)).toMatchObject({ available: false, message, nodePools: [{ replicas: 2 }] });
  expect(json.stdout).not.toContain('\x9b');
});

describe('destroy cluster', () => {
  test('checks the platform, then waits and shows what is left', async () => {
    await client.create(hostedClusters, sampleCluster({}, { ...ref('held'), finalizers: [finalizer] }));
    expect(await hypershift('destroy cluster local --name held')).toMatchObject(
      refusal('its platform is none'),
    );
    expect((await client.get(hostedClusters, ref('held')))?.metadata.deletionTimestamp).toBeUndefined();

    await report('held', no('HostedClusterDestroyed', 'Waiting', '2 machines are left'));
    expect(await hypershift('destroy cluster none --name held --cluster-grace-period 2s')).toMatchObject(
      refusal(
        'timed out after 2s waiting for clusters/held to be deleted. Still blocking: cluster held: 2 machines',
      ),
    );
    const cli = start('destroy cluster --name held');
    await eventually(() => expect(cli.stdout).toContain('2 machines are left'));
    await client.patch(hostedClusters, ref('held'), { metadata: { finalizers: null } });
    expect(await cli.outcome).toMatchObject({ code: 0, stdout: expect.stringContaining('Destroyed') });
  });

  test('removes what an interrupted create left, and nothing else', async () => {
    await hypershift('create cluster local --name partial');
    await client.delete(hostedClusters, ref('partial'));
    const kept = [ref('partial-own'), markedMetadata('partial-neighbour', ref('neighbour'))];
    for (const metadata of kept) await client.create(secrets, manifest(secrets, { metadata }));

    expect(await hypershift('destroy cluster --name partial')).toMatchObject({ code: 0, stderr: '' });
    expect(await client.get(secrets, ref('partial-pull-secret'))).toBeUndefined();
    expect(await client.get(nodePools, ref('partial'))).toBeUndefined();
    for (const metadata of kept) expect(await client.get(secrets, metadata)).toBeDefined();
  });
});
