import { once } from 'node:events';
import { mkdtemp, readFile, stat, writeFile } from 'node:fs/promises';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { kinds } from '../../src/api/kinds.ts';
import { hostedClusters } from '../../src/api/hosted-cluster.ts';
import { hypershiftDeployments } from '../../src/api/hypershift-deployment.ts';
import { dnsRequest } from '../../src/cli/install/dns-settings.ts';
import { hasSharedRouter } from '../../src/cli/install/shared-router.ts';
import { findOperator } from '../../src/cli/management-cluster.ts';
import { operatorAccess } from '../../src/controllers/aws/operator-access.ts';
import type { Context } from '../../src/controllers/context.ts';
import { parseOperatorFlags } from '../../src/controllers/flags.ts';
import { operatorLabels } from '../../src/install/operator.ts';
import { Client } from '../../src/kube/client.ts';
import { renderKubeconfig } from '../../src/kube/kubeconfig.ts';
import {
  configMaps,
  crds,
  clusterRoleBindings,
  clusterRoles,
  deployments,
  manifest,
  namespaces,
  pods,
  secrets,
  serviceAccounts,
} from '../../src/kube/resources.ts';
import { secretValues } from '../../src/kube/secret-data.ts';
import { parseYamlDocuments, toYaml } from '../../src/kube/yaml.ts';
import {
  oidcConfigMap,
  oidcSecretName,
  privateLinkSecretName,
} from '../../src/platforms/aws/operator-secrets.ts';
import { infoOf, parseReleaseInfo } from '../../src/release/release-info.ts';
import { defaultRelease, findRelease } from '../../src/release/releases.ts';
import { sampleCluster } from '../support/api-objects.ts';
import { type ApiServer, startApiServer } from '../support/api-server.ts';
import { type Outcome, runCli, startCli } from '../support/cli.ts';
import { freePort } from '../support/daemon.ts';
import { sampleDeployment } from '../support/deployments.ts';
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

const externalDNS = { name: 'external-dns', namespace: 'hypershift' };
const dnsSecret = { name: 'external-dns-credentials', namespace: 'hypershift' };
const dnsRole = { name: 'hypershift-external-dns' };
const dnsFlags = (provider: string): string[] => [
  `--external-dns-provider=${provider}`,
  '--external-dns-domain-filter=Example.com.',
];
const awsProfile = (key: string): string =>
  `[default]\naws_access_key_id = id\naws_secret_access_key = ${key}\n`;
const base64 = (text: string): string => Buffer.from(text).toString('base64');
const dnsPod = async () => (await client.get(deployments, externalDNS)).spec.template;
const dnsObjects = async () => {
  const found = await Promise.all([
    client.get(deployments, externalDNS),
    client.get(serviceAccounts, externalDNS),
    client.get(secrets, dnsSecret),
    client.get(clusterRoles, dnsRole),
    client.get(clusterRoleBindings, dnsRole),
  ]);
  return found.flatMap((object) => object?.kind ?? []);
};

async function credentialsFlag(name: string, text: string): Promise<string> {
  await writeFile(join(folder, name), text);
  return `--external-dns-credentials=${join(folder, name)}`;
}

test('rendering needs no cluster, and gives the same objects in each spelling and format', async () => {
  const file = join(folder, 'rendered.json');
  const [yaml, old] = await Promise.all([
    runCli(['install', 'render', '--deny-cidr', '10.0.0.0/8']),
    runCli(['install', '--render', '--deny-cidr=10.0.0.0/8', '--format=json', '--output-file', file]),
  ]);
  expect(old).toEqual({ code: 0, stdout: '', stderr: '' });
  expect(JSON.parse(await readFile(file, 'utf8')).items).toEqual(parseYamlDocuments(yaml.stdout));
  expect(yaml.stdout).toContain('- --deny-cidr=10.0.0.0/8\n');
  expect(parseYamlDocuments((await runCli(['install', 'render', '--outputs=crds'])).stdout)).toHaveLength(
    kinds.length,
  );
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

test('flags with which external-dns could not work are refused, without quoting the credentials', async () => {
  const broken = await credentialsFlag('broken.json', '{"private_key": hunter2}');
  const pasted = join(folder, 'pasted');
  await writeFile(pasted, awsProfile('\u00A0key'));
  const cases: [Parameters<typeof dnsRequest>[0], string][] = [
    [{ externalDnsProvider: 'azure' }, 'azure needs --external-dns-credentials or --external-dns-secret'],
    [{ externalDnsDomainFilter: undefined }, 'needs --external-dns-domain-filter'],
    [{ externalDnsDomainFilter: [''] }, '--external-dns-domain-filter: the domain ""'],
    [{ externalDnsTxtOwnerId: 'a,b' }, '--external-dns-txt-owner-id: "a,b" must be'],
    [{ externalDnsSecret: '' }, '--external-dns-secret: the name ""'],
    [{ externalDnsImage: 'image:' }, '--external-dns-image: "image:" is not an image name'],
    [{ externalDnsGoogleProject: 'my-project' }, 'needs --external-dns-provider google'],
    [{ externalDnsProvider: 'google', externalDnsGoogleProject: 'My Project' }, 'is not a project ID'],
    [{ externalDnsCredentials: pasted }, 'not ASCII in line 3'],
    [{ externalDnsCredentials: 'package.json' }, 'package.json has no [default] profile'],
    [{ externalDnsProvider: 'azure', externalDnsCredentials: 'package.json' }, 'has no "subscriptionId"'],
  ];
  for (const [flags, message] of cases) {
    const request = dnsRequest({
      externalDnsProvider: 'aws',
      externalDnsDomainFilter: ['a.example'],
      ...flags,
    });
    await expect(request).rejects.toThrow(message);
  }
  const outcomes = await Promise.all([
    runCli(['install', '--external-dns-txt-owner-id=a']),
    runCli(['install', 'render', ...dnsFlags('aws')]),
    runCli(['install', ...dnsFlags('google'), broken]),
  ]);
  expect(outcomes).toMatchObject([
    refusal('--external-dns-txt-owner-id needs --external-dns-provider'),
    refusal('needs --external-dns-txt-owner-id'),
    refusal('broken.json is not a JSON object'),
  ]);
  expect(JSON.stringify(outcomes)).not.toContain('hunter2');
});

test('rendering leaves the credentials of external-dns out unless it is asked for them', async () => {
  const key = '{"type": "service_account", "project_id": "my-project", "private_key": "hunter2"}\n';
  const file = join(folder, 'sensitive.yaml');
  const render = [
    ...'install render --outputs=resources --assigned-user-ids --external-dns-txt-owner-id=one'.split(' '),
    '--registry-overrides=registry.k8s.io=mirror.example/k8s',
    ...dnsFlags('google'),
    await credentialsFlag('key.json', `\uFEFF${key.replace('\n', '\r\n')}`),
  ];
  const [plain, sensitive] = await Promise.all([
    runCli(render),
    runCli([...render, '--render-sensitive', '--output-file', file]),
  ]);
  expect(plain.stderr).toContain('Secret hypershift/external-dns-credentials is left out');
  expect(plain.stdout).not.toMatch(/hunter2|kind: Secret|runAsUser/);
  expect(plain.stdout).toContain('image: mirror.example/k8s/external-dns/external-dns:v');
  expect(plain.stdout).toContain('- --google-project=my-project\n');
  expect(sensitive).toEqual({ code: 0, stdout: '', stderr: '' });
  expect(parseYamlDocuments(await readFile(file, 'utf8'))).toContainEqual(
    expect.objectContaining({ kind: 'Secret', data: { credentials: base64(key) } }),
  );
  expect((await stat(file)).mode & 0o077).toBe(0);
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
  expect((await hypershift('version')).stdout).toMatch(/^Operator: example.com\/hypershift:test$/m);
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
    replicas: 2,
    updatedReplicas: 2,
    readyReplicas: 2,
    availableReplicas: 2,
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

test('external-dns runs beside the operator, under an ID of this cluster', async () => {
  const credentials = await credentialsFlag('aws', awsProfile('first'));
  expect(await hypershift('install', ...dnsFlags('aws'), credentials)).toMatchObject({ code: 0, stderr: '' });
  expect((await client.get(secrets, dnsSecret)).data).toEqual({ credentials: base64(awsProfile('first')) });
  const first = await dnsPod();
  const [{ args, env, volumeMounts }] = first.spec.containers;
  const { uid } = (await client.get(namespaces, { name: 'kube-system' })).metadata;
  expect(args).toEqual(
    expect.arrayContaining([
      `--txt-owner-id=${uid}`,
      '--domain-filter=example.com',
      '--annotation-prefix=external-dns.alpha.kubernetes.io/',
    ]),
  );
  expect(args).not.toContain('--source=openshift-route');
  const value = join(volumeMounts[0].mountPath, 'credentials');
  expect(env).toContainEqual({ name: 'AWS_SHARED_CREDENTIALS_FILE', value });
  // The namespace enforces the restricted level.
  await client.create(pods, manifest(pods, { metadata: externalDNS, spec: first.spec }), { dryRun: true });
  const management = { client, signal: AbortSignal.timeout(10_000) };
  expect((await findOperator(management)).metadata.name).toBe('operator');
});

test('external-dns publishes Routes where they are served, and restarts with the new contents of its Secret', async () => {
  const name = 'routes.route.openshift.io';
  const version = {
    name: 'v1',
    served: true,
    storage: true,
    schema: { openAPIV3Schema: { type: 'object' } },
  };
  const names = { kind: 'Route', plural: 'routes' };
  const spec = { group: 'route.openshift.io', scope: 'Namespaced', names, versions: [version] };
  await client.apply(crds, { ...manifest(crds, { metadata: { name } }), spec });
  await eventually(() => client.request({ path: '/apis/route.openshift.io/v1' }));

  const before = (await dnsPod()).metadata.annotations;
  await client.patch(secrets, dnsSecret, { data: { credentials: base64(awsProfile('second')) } });
  const flags = [`--external-dns-secret=${dnsSecret.name}`, '--external-dns-txt-owner-id=other'];
  expect(await hypershift('install', ...dnsFlags('aws'), ...flags)).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(/^warning: the owner ID of external-dns changes from .* to other,.*\n$/),
  });
  const { metadata, spec: pod } = await dnsPod();
  expect(Object.keys(metadata.annotations)).toEqual(Object.keys(before));
  expect(metadata.annotations).not.toEqual(before);
  expect(pod.containers[0].args).toContain('--source=openshift-route');
  expect((await client.get(clusterRoles, dnsRole)).rules.flatMap(({ resources }) => resources)).toEqual([
    'services',
    'routes',
  ]);
  expect(await dnsObjects()).toHaveLength(5);
  await client.delete(crds, { name });
});

test('an install without its flags removes external-dns, and one with --shared-router can be recognized', async () => {
  const signal = AbortSignal.timeout(30_000);
  expect(await hasSharedRouter({ client, signal })).toBe(false);
  expect(await hypershift('install', '--shared-router')).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('external-dns was removed'),
  });
  expect(await dnsObjects()).toEqual([]);
  expect(await hasSharedRouter({ client, signal })).toBe(true);

  await client.create(
    serviceAccounts,
    manifest(serviceAccounts, { metadata: { name: 'tenant', namespace: 'default' } }),
  );
  const token = (await server.kubectl(['create', 'token', 'tenant'])).trim();
  const tenant = new Client({ server: server.connection.server, ca: server.connection.ca, token });
  onTestFinished(() => tenant.close());
  expect(await hasSharedRouter({ client: tenant, signal })).toBe(false);
});

test("a Secret of the user's is neither overwritten nor removed", async () => {
  const data = { credentials: base64(awsProfile('theirs')) };
  await client.create(secrets, manifest(secrets, { metadata: dnsSecret, data }));
  const credentials = await credentialsFlag('aws', awsProfile('ours'));
  expect(await hypershift('install', ...dnsFlags('aws'), credentials)).toMatchObject(
    refusal('Secret hypershift/external-dns-credentials exists and is not ours'),
  );
  expect(await hypershift('install', ...dnsFlags('aws'))).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('without --shared-router'),
  });
  expect((await dnsPod()).spec.volumes).toBeUndefined();
  expect((await client.get(secrets, dnsSecret)).data).toEqual(data);
});

const oidcSecret = { namespace: 'hypershift', name: oidcSecretName };
const privateSecret = { namespace: 'hypershift', name: privateLinkSecretName };
const privateFlags = ['--private-platform=AWS', '--aws-private-region=us-east-1'];
const valuesOf = async (key: typeof oidcSecret) => secretValues(await client.get(secrets, key));

test('the operator is given AWS credentials from a file or by reference, until an install without them', async () => {
  await writeFile(join(folder, 'aws'), awsProfile('hunter2'));
  const flags = [
    '--oidc-storage-provider-s3-bucket-name=issuers',
    '--oidc-storage-provider-s3-region=ca-central-1',
    `--oidc-storage-provider-s3-credentials=${join(folder, 'aws')}`,
    ...privateFlags,
    `--aws-private-secret=${dnsSecret.name}`,
    '--aws-endpoint=https://aws.example',
  ];
  const [rendered, installed] = await Promise.all([
    runCli(['install', 'render', '--outputs=resources', ...flags]),
    hypershift('install', ...flags),
  ]);
  expect(rendered.stderr).toContain(`${oidcSecretName} is left out`);
  expect(rendered.stdout).toContain(`name: ${privateLinkSecretName}`);
  expect(rendered.stdout).not.toContain(oidcSecretName);
  expect(installed).toMatchObject({ code: 0 });
  const place = { region: 'ca-central-1', endpoint: 'https://aws.example' };
  expect(await valuesOf(oidcSecret)).toEqual({
    ...place,
    bucket: 'issuers',
    credentials: awsProfile('hunter2'),
  });
  expect((await client.get(configMaps, oidcConfigMap)).data).toEqual({ ...place, name: 'issuers' });
  const context = { client, namespace: 'hypershift', signal: AbortSignal.timeout(10_000) } as Context;
  expect((await operatorAccess(context, privateLinkSecretName)).aws.access).toMatchObject({
    region: 'us-east-1',
    credentials: { secretAccessKey: 'theirs' },
  });

  expect((await hypershift('install')).stderr).toContain('was removed, since --private-platform AWS');
  expect([await valuesOf(oidcSecret), await valuesOf(privateSecret)]).toEqual([{}, {}]);
  expect(await client.get(configMaps, oidcConfigMap)).toBeUndefined();
});

test("a Secret of the user's under the name that the operator reads must agree with the flags", async () => {
  const install = () =>
    hypershift('install', ...privateFlags, `--aws-private-secret=${privateLinkSecretName}`);
  const data = { credentials: base64(awsProfile('theirs')) };
  await client.create(secrets, manifest(secrets, { metadata: privateSecret, data }));
  expect(await install()).toMatchObject(refusal('its key "region" is not what the flags say'));
  const agreeing = await client.patch(secrets, privateSecret, { data: { region: base64('us-east-1') } });
  expect(await install()).toMatchObject({ code: 0, stderr: '' });
  expect(await client.get(secrets, privateSecret)).toEqual(agreeing);
});

test('uninstall refuses while a cluster exists, and afterwards removes everything', async () => {
  const cluster = await client.create(hostedClusters, sampleCluster({}, { namespace: 'default' }));
  expect(await hypershift('uninstall')).toMatchObject(refusal('hosted clusters exist: default/example'));
  expect(await client.get(deployments, operator)).toBeDefined();

  await client.delete(hostedClusters, cluster.metadata);
  const deployment = await client.create(
    hypershiftDeployments,
    sampleDeployment({}, { namespace: 'default' }),
  );
  expect(await hypershift('uninstall')).toMatchObject(refusal('HypershiftDeployment default/example exists'));

  await client.delete(hypershiftDeployments, deployment.metadata);
  const shared = { name: 'hypershift-sharedingress', labels: operatorLabels };
  await client.create(namespaces, manifest(namespaces, { metadata: shared }));
  expect(await hypershift('uninstall')).toMatchObject({ code: 0, stderr: '' });
  expect(await client.list(crds)).toEqual([]);
  expect(await client.get(deployments, operator)).toBeUndefined();
  expect(await client.get(clusterRoles, { name: 'hypershift-operator' })).toBeUndefined();
  expect((await client.get(namespaces, { name: 'hypershift' }))?.status?.phase).toBe('Terminating');
  expect((await client.get(namespaces, shared))?.status?.phase).toBe('Terminating');
  // The user's own, which only the namespace's deletion takes along.
  expect(await dnsObjects()).toEqual(['Secret']);
  expect(await hypershift('destroy', 'cluster', '--name=example')).toMatchObject({ code: 0 });
});

test('install waits for the namespace of an uninstall, and a time-out says so', async () => {
  expect(await hypershift('install', '--timeout=3s')).toMatchObject(
    refusal('Still blocking: Namespace hypershift: being removed'),
  );
});

test('a namespace that the user made outlives the installation', async () => {
  await client.create(namespaces, manifest(namespaces, { metadata: { name: 'mine' } }));
  const dns = [...dnsFlags('aws'), await credentialsFlag('aws', awsProfile('key'))];
  expect(await hypershift('install', '--namespace=mine', ...dns)).toMatchObject({ code: 0 });
  expect(await hypershift('uninstall')).toMatchObject({ code: 0 });
  expect(await client.list(secrets, { namespace: 'mine' })).toEqual([]);
  expect((await client.get(namespaces, { name: 'mine' }))?.status?.phase).toBe('Active');
});

test.each(['example.com/Upper:1', 'image:', 'image@sha256:1'])('the image %s is refused', async (image) => {
  expect(await runCli(['install', 'render', '--hypershift-image', image])).toMatchObject(
    refusal(`--hypershift-image: "${image}" is not an image name`),
  );
});
