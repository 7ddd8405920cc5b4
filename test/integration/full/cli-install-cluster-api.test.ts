import { once } from 'node:events';
import { mkdtemp, readdir, readFile, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test } from 'vitest';
import { Client } from '../../../src/kube/client.ts';
import { crds, manifest } from '../../../src/kube/resources.ts';
import { parseYamlDocuments, toYamlDocuments } from '../../../src/kube/yaml.ts';
import { capiClusters } from '../../../src/platforms/cluster-api/kinds.ts';
import { type ApiServer, startApiServer } from '../../support/api-server.ts';
import { crdFolder, lacksCrds, skipReason } from '../../support/bare-cluster-api.ts';
import { runCli } from '../../support/cli.ts';

let server: ApiServer;
let client: Client;

beforeEach((context) => context.skip(lacksCrds, skipReason));

beforeAll(async () => {
  server = await startApiServer();
  client = new Client(server.connection);
});

afterAll(async () => {
  client?.close();
  await server?.stop();
});

const hypershift = (...args: string[]) => runCli(args, server.kubeconfig);
const installed = async () =>
  (await client.list(crds)).filter(({ metadata }) => metadata.name.endsWith('cluster.x-k8s.io'));

function definition(plural: string, group: string, stored = 'v1beta2', more = {}): object {
  const schema = { openAPIV3Schema: { type: 'object' } };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.${group}`, ...more },
    spec: {
      group,
      scope: 'Namespaced',
      names: { plural, kind: plural.toUpperCase() },
      conversion: { strategy: 'Webhook', webhook: { conversionReviewVersions: ['v1'] } },
      versions: ['v1beta1', 'v1beta2'].map((name) => ({
        name,
        served: true,
        storage: name === stored,
        schema,
      })),
    },
  };
}

const core = ['clusters', 'machines', 'machinesets', 'machinedeployments', 'machinehealthchecks'].map(
  (plural) => definition(plural, 'cluster.x-k8s.io'),
);
const provider = (prefix: string, stored?: string, more?: object) =>
  ['clusters', 'machines', 'machinetemplates'].map((kind) =>
    definition(prefix + kind, 'infrastructure.cluster.x-k8s.io', stored, more),
  );

test('published components give their CRDs alone, without webhooks', async () => {
  const deployment = { apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name: 'capi-manager' } };
  const marks = {
    labels: { 'cluster.x-k8s.io/v1beta2': 'v1beta1_v1beta2' },
    annotations: { 'cert-manager.io/inject-ca-from': 'capa-system/cert' },
  };
  const releases = {
    'cluster-api': [deployment, ...core, definition('issuers', 'cert-manager.io')],
    'cluster-api-provider-aws': provider('aws', 'v1beta2', marks),
    'cluster-api-provider-ibmcloud': provider('ibmvpc'),
  };
  const mirror = createServer((request, response) => {
    const [, project] =
      /^\/github.com\/kubernetes-sigs\/([^/]+)\/releases\/download\//.exec(request.url) ?? [];
    response.writeHead(releases[project] ? 200 : 404).end(toYamlDocuments(releases[project] ?? []));
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void mirror.close());
  await once(mirror, 'listening');
  const env = { HYPERSHIFT_DOWNLOAD_MIRROR: `http://127.0.0.1:${mirror.address().port}` };
  const render = () => runCli(['install', 'render', '--outputs=crds', '--cluster-api'], undefined, env);

  const { stdout } = await render();
  expect(stdout).not.toMatch(/cert-manager|capi-manager|conversionReviewVersions/);
  const theirs = parseYamlDocuments(stdout).filter(({ spec }) => spec.group.endsWith('cluster.x-k8s.io'));
  expect(theirs.map(({ spec }) => spec.versions.map(({ name }) => name).join())).toEqual(
    Array(11).fill('v1beta2'),
  );
  const contracts = theirs.map(({ metadata }) =>
    Object.entries<string>(metadata.labels).flatMap(([key, value]) =>
      key.startsWith('cluster.') ? `${key}=${value}` : [],
    ),
  );
  expect([contracts[0], contracts[5], contracts[8]]).toEqual([
    [],
    ['cluster.x-k8s.io/v1beta2=v1beta2'],
    ['cluster.x-k8s.io/v1beta1=v1beta2'],
  ]);

  delete releases['cluster-api-provider-aws'];
  expect(await render()).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/--cluster-api: \S+cluster-api-provider-aws\S+ answered 404/),
  });
});

test.each([
  [[], 'has no .yaml file'],
  [[...core.slice(1), ...provider('aws')], 'the CRD clusters.cluster.x-k8s.io is missing'],
  [core, 'there is no CRD of a provider'],
  [[...core, ...provider('aws').slice(1)], 'the CRD awsclusters.infrastructure.cluster.x-k8s.io is missing'],
  [
    [...core, ...provider('aws', 'v1beta1')],
    'stores infrastructure.cluster.x-k8s.io/v1beta1, and must store',
  ],
  [[...core, ...provider('aws', 'none')], /all\.yaml: line \d+: spec\.versions: must store one version/],
  [[...core, ...core], 'all.yaml has the CRD clusters.cluster.x-k8s.io a second time'],
])('a folder that will not do is refused before anything is installed: %#', async (documents, cause) => {
  const folder = await mkdtemp(join(tmpdir(), 'crds-'));
  if (documents.length > 0) await writeFile(join(folder, 'all.yaml'), toYamlDocuments(documents));
  const { code, stderr } = await hypershift('install', `--cluster-api-crds=${folder}`);
  expect(stderr).toMatch(cause);
  expect([code, await client.list(crds)]).toEqual([1, []]);
});

test("the real CRDs are installed only when asked, and another's are left alone", async () => {
  expect(await hypershift('install')).toMatchObject({ code: 0 });
  expect(await installed()).toEqual([]);

  const text = await readFile(join(crdFolder, 'ipam.cluster.x-k8s.io_ipaddresses.yaml'), 'utf8');
  const foreign = await client.create(crds, parseYamlDocuments(text)[0]);
  expect(await hypershift('install', '--cluster-api-crds', crdFolder)).toMatchObject({
    code: 0,
    stderr: expect.stringContaining(`something else installed: the CRD ${foreign.metadata.name}.`),
  });
  expect(await installed()).toHaveLength((await readdir(crdFolder)).length);
  expect((await client.get(crds, foreign.metadata)).metadata).toMatchObject({ generation: 1 });

  const metadata = { namespace: 'default', name: 'theirs' };
  await client.create(capiClusters, manifest(capiClusters, { metadata, spec: { paused: true } }));
  expect(await hypershift('uninstall')).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('clusters.cluster.x-k8s.io still has objects'),
  });
  await client.delete(capiClusters, metadata);
  expect(await hypershift('uninstall')).toMatchObject({ code: 0 });
  expect((await client.list(crds)).map((crd) => crd.metadata.name)).toEqual([foreign.metadata.name]);
}, 120_000);
