import { once } from 'node:events';
import { mkdtemp, readFile, writeFile } from 'node:fs/promises';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { hostedClusters } from '../../src/api/hosted-cluster.ts';
import { parseOperatorFlags } from '../../src/controllers/flags.ts';
import { Client } from '../../src/kube/client.ts';
import { renderKubeconfig } from '../../src/kube/kubeconfig.ts';
import {
  configMaps,
  crds,
  clusterRoles,
  deployments,
  manifest,
  namespaces,
  pods,
} from '../../src/kube/resources.ts';
import { parseYamlDocuments, toYaml } from '../../src/kube/yaml.ts';
import { infoOf, parseReleaseInfo } from '../../src/release/release-info.ts';
import { defaultRelease, findRelease } from '../../src/release/releases.ts';
import { sampleCluster } from '../support/api-objects.ts';
import { type ApiServer, startApiServer } from '../support/api-server.ts';
import { type Outcome, runCli, startCli } from '../support/cli.ts';
import { freePort } from '../support/daemon.ts';
import { eventually } from '../support/eventually.ts';

let server: ApiServer;
let client: Client;
let folder: string;

beforeAll(async () => {
  server = await startApiServer();
  client = new Client(server.connection);
  folder = await mkdtemp(join(tmpdir(), 'cli-install-'));
});

afterAll(async () => {
  client?.close();
  await server?.stop();
});

const hypershift = (...args: string[]): Promise<Outcome> => runCli(args, server.kubeconfig);
const operator = { name: 'operator', namespace: 'hypershift' };
const refusal = (text: string): object => ({ code: 1, stderr: expect.stringContaining(text) });

test('rendering needs no cluster, and gives the same objects in each spelling and format', async () => {
  const file = join(folder, 'rendered.json');
  const [yaml, old] = await Promise.all([
    runCli(['install', 'render', '--deny-cidr', '10.0.0.0/8']),
    runCli(['install', '--render', '--deny-cidr=10.0.0.0/8', '--format=json', '--output-file', file]),
  ]);
  expect(old).toEqual({ code: 0, stdout: '', stderr: '' });
  expect(JSON.parse(await readFile(file, 'utf8')).items).toEqual(parseYamlDocuments(yaml.stdout));
  expect(yaml.stdout).toContain('- --deny-cidr=10.0.0.0/8\n');
  expect(parseYamlDocuments((await runCli(['install', 'render', '--outputs=crds'])).stdout)).toHaveLength(5);
});

test('a bad flag is refused by name, and a flag for rendering never installs', async () => {
  expect(await hypershift('install', '--allow-cidr', '10.0.0.0')).toMatchObject(refusal('--allow-cidr: '));
  expect(await hypershift('install', '--output-file', 'x')).toMatchObject(refusal('install render'));
});

test.each([
  ['--control-plane-operator-image=Not:an:image', 'is not an image name'],
  ['--registry-overrides=quay.io', 'is not SOURCE=TARGET'],
  ['--release-info=package.json', 'package.json: document 1 is not a release'],
  ['--rollout-batch-size=0', 'must be 1 or more'],
])('%s is refused before it can stop the operator', async (flag, cause) => {
  const { code, stderr } = await runCli(['install', flag]);
  expect([code, stderr]).toEqual([1, expect.stringMatching(`^error: ${flag.split('=')[0]}: .*${cause}`)]);
});

test('a silent or absent API server is an error of one line', async () => {
  const [silentPort, closedPort] = [await freePort(), await freePort()];
  const silent = createServer((socket) => socket.resume().on('error', () => {})).listen(
    silentPort,
    '127.0.0.1',
  );
  onTestFinished(() => void silent.close());
  await once(silent, 'listening');
  const kubeconfig = join(folder, 'kubeconfig');
  const entries = [silentPort, closedPort].map((port) => {
    return { name: `port-${port}`, server: `https://127.0.0.1:${port}`, ca: server.connection.ca ?? '' };
  });
  await writeFile(kubeconfig, renderKubeconfig(entries));
  for (const { name } of entries) {
    const outcome = await runCli([
      'install',
      '--timeout=300ms',
      '--kubeconfig',
      kubeconfig,
      '--context',
      name,
    ]);
    expect(outcome).toMatchObject({ code: 1, stderr: expect.stringMatching(/^error: .*127.0.0.1.*\n$/) });
  }
});

// The tests from here on take one management cluster through its life, in order.

test('without an installation, create says to install', async () => {
  expect(await hypershift('create', 'cluster', 'local', '--name=a')).toMatchObject(
    refusal('hypershift install'),
  );
});

test('install and uninstall change nothing where another HyperShift owns a CRD', async () => {
  const name = 'awsendpointservices.hypershift.openshift.io';
  const version = {
    name: 'v1beta1',
    served: true,
    storage: true,
    schema: { openAPIV3Schema: { type: 'object' } },
  };
  const names = { kind: 'AWSEndpointService', plural: 'awsendpointservices' };
  const spec = { group: 'hypershift.openshift.io', scope: 'Namespaced', names, versions: [version] };
  await client.apply(crds, { ...manifest(crds, { metadata: { name } }), spec });
  await eventually(() => client.request({ path: '/apis/hypershift.openshift.io/v1beta1' }));

  for (const command of ['install', 'uninstall']) {
    expect(await hypershift(command)).toMatchObject(refusal(`another HyperShift owns the CRD ${name}`));
  }
  expect(await client.list(crds)).toHaveLength(1);
  expect(await client.get(namespaces, { name: 'hypershift' })).toBeUndefined();
  await client.delete(crds, { name });
  await eventually(async () => expect(await client.list(crds)).toEqual([]));
});

test('when install returns, the API can be used, and a second install changes nothing', async () => {
  expect(await hypershift('install', '--wait-until-crds-established')).toMatchObject({ code: 0, stderr: '' });
  expect(await client.list(hostedClusters)).toEqual([]);

  const before = await client.get(deployments, operator);
  expect(await hypershift('install')).toMatchObject({ code: 0, stderr: '' });
  expect(await client.get(deployments, operator)).toEqual(before);
  // Applying other content than is stored would be a conflict between field managers.
  await server.kubectl(['apply', '--server-side', '-f', '-'], (await runCli(['install', 'render'])).stdout);
  expect((await hypershift('version')).stdout).toMatch(/^Operator: hypershift.internal\//m);
  expect(await hypershift('install', '--namespace=second')).toMatchObject(
    refusal('already in the namespace'),
  );
});

test("the operator's pod is admitted at the restricted level, and waiting for it says what blocks it", async () => {
  const template = (await client.get(deployments, operator))?.spec?.template;
  const metadata = { ...template?.metadata, ...operator };
  await client.create(pods, manifest(pods, { metadata, spec: template?.spec }));
  const state = { waiting: { reason: 'ImagePullBackOff', message: 'no such image' } };
  const containerStatuses = [
    { name: 'operator', image: 'x', imageID: '', ready: false, restartCount: 0, state },
  ];
  await client.patch(pods, operator, { status: { containerStatuses } }, { subresource: 'status' });

  const waiting = startCli(['install', '--wait-until-available'], server.kubeconfig);
  await eventually(() => expect(waiting.stdout).toContain('operator: ImagePullBackOff: no such image\n'));
  const status = {
    observedGeneration: 1,
    replicas: 1,
    updatedReplicas: 1,
    readyReplicas: 1,
    availableReplicas: 1,
  };
  await client.patch(deployments, operator, { status }, { subresource: 'status' });
  expect(await waiting.outcome).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('operator: available'),
  });
});

test('the operator is given its flags and its file of releases, and restarts when the file changes', async () => {
  const file = join(folder, 'releases.yaml');
  const installWith = async (name: string) => {
    await writeFile(file, toYaml(infoOf({ ...findRelease(defaultRelease), name })));
    const outcome = await hypershift(
      'install',
      `--release-info=${file}`,
      '--control-plane-operator-image=example.com/ours:2',
      '--registry-overrides=a.example=b.example,c.example/x=d.example',
      '--registry-overrides=e.example=f.example',
      '--rollout-batch-size=7',
      '--rollout-timeout=1m30s',
    );
    expect(outcome).toMatchObject({ code: 0, stderr: '' });
    return (await client.get(deployments, operator)).spec.template;
  };
  const first = await installWith('example.com/release:1');
  const [{ args, volumeMounts }] = first.spec.containers;
  const parsed = parseOperatorFlags(args);
  expect(parsed).toMatchObject({
    ownImage: 'example.com/ours:2',
    rolloutBatchSize: 7,
    rolloutTimeoutMs: 90_000,
  });
  expect(parsed.registryOverrides.map(({ source }) => source)).toEqual([
    'a.example',
    'c.example/x',
    'e.example',
  ]);
  const map = { namespace: 'hypershift', name: first.spec.volumes[0].configMap.name };
  const mounted = (await client.get(configMaps, map)).data[
    relative(volumeMounts[0].mountPath, parsed.releaseInfo)
  ];
  expect(await parseReleaseInfo(mounted)).toMatchObject([{ name: 'example.com/release:1' }]);
  expect(await installWith('example.com/release:2')).not.toEqual(first);

  expect(await hypershift('install')).toMatchObject({ code: 0 });
  const [plain] = (await client.get(deployments, operator)).spec.template.spec.containers;
  expect(parseOperatorFlags(plain.args)).toMatchObject({ ownImage: undefined, releaseInfo: undefined });
  expect(await client.get(configMaps, map)).toBeUndefined();
});

test('uninstall refuses while a cluster exists, and afterwards removes everything', async () => {
  const cluster = await client.create(hostedClusters, sampleCluster({}, { namespace: 'default' }));
  expect(await hypershift('uninstall')).toMatchObject(refusal('hosted clusters exist: default/example'));
  expect(await client.get(deployments, operator)).toBeDefined();

  await client.delete(hostedClusters, cluster.metadata);
  expect(await hypershift('uninstall')).toMatchObject({ code: 0, stderr: '' });
  expect(await client.list(crds)).toEqual([]);
  expect(await client.get(deployments, operator)).toBeUndefined();
  expect(await client.get(clusterRoles, { name: 'hypershift-operator' })).toBeUndefined();
  expect((await client.get(namespaces, { name: 'hypershift' }))?.status?.phase).toBe('Terminating');
  expect(await hypershift('destroy', 'cluster', '--name=example')).toMatchObject({ code: 0 });
});

test('install waits for the namespace of an uninstall, and a time-out says so', async () => {
  expect(await hypershift('install', '--timeout=3s')).toMatchObject(
    refusal('Still blocking: Namespace hypershift: being removed'),
  );
});

test('a namespace that the user made outlives the installation', async () => {
  await client.create(namespaces, manifest(namespaces, { metadata: { name: 'mine' } }));
  expect(await hypershift('install', '--namespace=mine')).toMatchObject({ code: 0 });
  expect(await hypershift('uninstall')).toMatchObject({ code: 0 });
  expect((await client.get(namespaces, { name: 'mine' }))?.status?.phase).toBe('Active');
});

test.each(['example.com/Upper:1', 'image:', 'image@sha256:1'])('the image %s is refused', async (image) => {
  expect(await runCli(['install', 'render', '--hypershift-image', image])).toMatchObject(
    refusal(`--hypershift-image: "${image}" is not an image name`),
  );
});
