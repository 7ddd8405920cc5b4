// One API server is both the management cluster and the hosted one. There are no nodes to run a control plane, so once
// the operator has made one, only the controllers that hand down and apply go on, and the test vouches for its API server.
import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { stampConditions, yes } from '../../src/api/conditions.ts';
import { hostedClusters } from '../../src/api/hosted-cluster.ts';
import { hostedControlPlanes } from '../../src/api/hosted-control-plane.ts';
import { addonsController } from '../../src/controllers/guest/addons/controller.ts';
import { clusterConfigController } from '../../src/controllers/guest/cluster-config-controller.ts';
import { projectController } from '../../src/controllers/guest/project-controller.ts';
import { hostedClusterController } from '../../src/controllers/hosted-cluster/controller.ts';
import { startContext } from '../../src/controllers/operator.ts';
import { Dialler } from '../../src/kube/dialler.ts';
import { configMaps, manifest, namespaces, secrets } from '../../src/kube/resources.ts';
import { secretValue } from '../../src/kube/secret-data.ts';
import { abortController } from '../../src/kube/waiting.ts';
import { toYamlDocuments } from '../../src/kube/yaml.ts';
import { readImageReferences } from '../../src/release/image-references.ts';
import { infoOf } from '../../src/release/release-info.ts';
import { defaultRelease, findRelease } from '../../src/release/releases.ts';
import { BareManagement } from '../support/bare-management.ts';
import { capturedLog } from '../support/captured-log.ts';
import { untilCondition } from '../support/conditions.ts';
import { eventually } from '../support/eventually.ts';
import { payloadImages, payloadReferences } from '../support/release-images.ts';

const management = new BareManagement();
const cluster = { namespace: 'clusters', name: 'guest' };
const controlPlane = { namespace: 'clusters-guest', name: 'guest' };
const { log, text: logged } = capturedLog();
const releaseInfo = join(mkdtempSync(join(tmpdir(), 'guest-addons-')), 'releases.yaml');
const release = { image: 'example.com/release:1' };
const payload = { ...readImageReferences(payloadReferences(payloadImages)), name: 'example.com/payload:1' };
let stop: () => Promise<unknown>;

async function start(): Promise<void> {
  const life = abortController();
  const { client, server } = management;
  const image = 'hypershift:test';
  const settings = {
    client,
    log,
    dialler: new Dialler(),
    namespace: 'hypershift',
    ownImage: image,
    revision: image,
    releaseInfo,
  };
  const context = await startContext(settings, life.signal);
  const controllers = [hostedClusterController, addonsController, clusterConfigController, projectController];
  const running = Promise.all(controllers.map((make) => make(context).run(life.signal)));
  context.guests.open(controlPlane.namespace, server.connection);
  stop = () => (life.abort(), running);
}

const kubectl = (...args: string[]) => management.server.kubectl(args);
const field = (object: string, path: string) => kubectl('get', object, `-o=jsonpath={${path}}`);
const condition = (type, status, text?: string) => management.condition('guest', type, status, text);
const patchSpec = (spec: object) => management.client.patch(hostedClusters, cluster, { spec });
const inDefault = (name: string) => ({ namespace: 'default', name });
const setting = (name: string, data: object = { a: '1' }) =>
  manifest(configMaps, { metadata: { name }, data });
const dataOf = async (name: string) => (await management.client.get(configMaps, inDefault(name)))?.data;
const untilData = (name: string, data: object | undefined) =>
  eventually(async () => expect(await dataOf(name)).toEqual(data));

function supply(manifests: object[] | string): Promise<unknown> {
  const data = { 'all.yaml': typeof manifests === 'string' ? manifests : toYamlDocuments(manifests) };
  return management.client.apply(
    configMaps,
    manifest(configMaps, { metadata: { ...cluster, name: 'addon' }, data }),
  );
}

function definition(group: string, kind: string, plural: string, description = kind): object {
  const schema = {
    openAPIV3Schema: { type: 'object', description, 'x-kubernetes-preserve-unknown-fields': true },
  };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.${group}` },
    spec: {
      group,
      scope: 'Cluster',
      names: { kind, plural },
      versions: [{ name: 'v1', served: true, storage: true, schema }],
    },
  };
}

/** How many applies and deletes of these resources the API server has counted. */
async function writesTo(resources: RegExp): Promise<number> {
  const lines = (await management.client.request({ path: '/metrics' })).split('\n');
  return lines
    .filter((line) => /^apiserver_request_total.*verb="(APPLY|DELETE)"/.test(line))
    .filter((line) => resources.test(/[{,]resource="(\w*)"/.exec(line)[1]))
    .reduce((sum, line) => sum + Number(line.split(' ').at(-1)), 0);
}

async function resetConditions() {
  const conditions = stampConditions([yes('KubeAPIServerAvailable')], [], 1);
  await management.client.patch(
    hostedControlPlanes,
    controlPlane,
    { status: { conditions } },
    { subresource: 'status' },
  );
}

beforeAll(async () => {
  const networkManifests = { OVNKubernetes: toYamlDocuments([setting('ovn'), setting('ovn-tuning')]) };
  writeFileSync(
    releaseInfo,
    toYamlDocuments(
      [{ ...findRelease(defaultRelease), name: release.image, networkManifests }, payload].map((each) =>
        infoOf(each),
      ),
    ),
  );
  await management.restartOperator(undefined, { releaseInfo });
  await management.startedCluster('guest', { release, networking: { networkType: 'Calico' } });
  await management.operator.stop();
  await resetConditions();
  await start();
});
afterAll(() => stop?.());

test('the cluster describes itself, with an Ingress domain although it was given no domain', async () => {
  await condition('ClusterConfigApplied', 'True');
  const { spec } = await management.get(hostedClusters, 'clusters', 'guest');
  const { items } = JSON.parse(
    await kubectl('get', 'infrastructure,network,dns,ingress.config.openshift.io', '-o=json'),
  );
  const clusterNetwork = [{ cidr: '10.132.0.0/14', hostPrefix: 24 }];
  const apiServerURL = expect.stringMatching(/^https:\/\/192.0.2.1:\d+$/);
  expect(items).toMatchObject([
    {
      status: {
        infrastructureName: spec.infraID,
        platform: 'None',
        controlPlaneTopology: 'External',
        apiServerURL,
      },
    },
    { spec: { networkType: 'Calico', clusterNetwork }, status: { serviceNetwork: ['172.31.0.0/16'] } },
    { spec: { baseDomain: 'guest.hypershift.local' } },
    { metadata: { name: 'cluster' }, spec: { domain: 'apps.guest.hypershift.local' } },
  ]);
  expect(await kubectl('get', 'ingress', '-o=name')).toBe('');
});

test('the description follows the spec, and is repaired when it or its CRD is changed', async () => {
  const domain = () => field('ingress.config.openshift.io/cluster', '.spec.domain');
  await patchSpec({ configuration: { ingress: { domain: 'shop.example.com' } } });
  await eventually(async () => expect(await domain()).toBe('shop.example.com'));
  await patchSpec({ configuration: { ingress: { domain: '' } } });
  await kubectl(
    'patch',
    'infrastructure/cluster',
    '--subresource=status',
    '--type=merge',
    '-p={"status":{"platform":"AWS"}}',
  );
  await kubectl('delete', 'crd/ingresses.config.openshift.io', '--wait=false');
  await eventually(async () => {
    expect(await field('crd/ingresses.config.openshift.io', '.metadata.deletionTimestamp')).toBe('');
    expect(await domain()).toBe('apps.guest.hypershift.local');
    expect(await field('infrastructure/cluster', '.status.platform')).toBe('None');
  });
});

test('status says that Calico has no manifests, until an add-on has a pod that could be a network', async () => {
  await condition('NetworkManifestsSupplied', 'False', 'networkType is Calico, and no manifests');
  await supply([setting('first')]);
  await patchSpec({ addons: [{ name: 'addon' }] });
  await condition('NetworkManifestsSupplied', 'Unknown', 'hostNetwork');
  const spec = { hostNetwork: true, containers: [{ name: 'cni', image: 'cni' }] };
  await supply([setting('first'), { apiVersion: 'v1', kind: 'Pod', metadata: { name: 'cni' }, spec }]);
  await condition('NetworkManifestsSupplied', 'True');
});

const widget = { apiVersion: 'example.com/v1', kind: 'Widget', metadata: { name: 'one' }, size: 1 };
const password = {
  apiVersion: 'v1',
  kind: 'Secret',
  metadata: { name: 'login', namespace: 'made' },
  stringData: { word: 'hunter2' },
};
const all = [
  widget,
  password,
  setting('first', { a: '1', b: '2' }),
  definition('example.com', 'Widget', 'widgets'),
  definition('config.openshift.io', 'DNS', 'dnses', 'the real one'),
  { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'made' } },
];

test('objects are applied whatever their order, and drift is repaired', async () => {
  await supply(all);
  await eventually(async () => expect(await field('widget/one', '.size')).toBe('1'));
  expect(secretValue(await management.get(secrets, 'made', 'login'), 'word')).toBe('hunter2');
  await management.client.patch(configMaps, inDefault('first'), { data: { a: 'drifted', theirs: 'stays' } });
  await kubectl('delete', 'widget/one', '--wait=false');
  await untilData('first', { a: '1', b: '2', theirs: 'stays' });
  await eventually(async () => expect(await field('widget/one', '.size')).toBe('1'));
  await condition('AddonsApplied', 'True');
});

test("a new operator writes nothing to a settled cluster, and leaves an add-on's CRD in place of ours", async () => {
  await eventually(async () => {
    const inventory = await management.get(configMaps, controlPlane.namespace, 'addon-inventory');
    expect(JSON.stringify(inventory.data)).not.toContain('Pod');
  });
  await stop();
  const watched =
    /^(widgets|secrets|configmaps|customresourcedefinitions|infrastructures|networks|dnses|ingresses)$/;
  const before = await writesTo(watched);
  // Each controller has made a whole pass once it has put its condition back.
  await resetConditions();
  await start();
  const read = () => management.client.get(hostedControlPlanes, controlPlane);
  for (const type of ['AddonsApplied', 'ClusterConfigApplied']) await untilCondition(read, type, 'True');
  expect(await writesTo(watched)).toBe(before);
  expect(await field('crd/dnses.config.openshift.io', '..description')).toBe('the real one');
});

test('an invalid manifest is named by ConfigMap and line, and nothing is removed', async () => {
  await supply(`${toYamlDocuments([setting('second')])}---\nkind: Secret\nstringData: {word: "hunter2}\n`);
  const { message } = await condition(
    'AddonsApplied',
    'False',
    'ConfigMap addon, key all.yaml: invalid YAML at line',
  );
  expect(message).not.toContain('hunter2');
  expect([await dataOf('first'), await dataOf('second')]).toEqual([
    expect.objectContaining({ a: '1' }),
    undefined,
  ]);
});

test('a refused object is named, the others are applied, and nothing is removed', async () => {
  await supply([
    {
      ...password,
      metadata: { name: 'odd' },
      type: 'kubernetes.io/dockerconfigjson',
      stringData: { '.dockerconfigjson': 'hunter2' },
    },
    { ...widget, kind: 'Gadget' },
    { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: 'kube-proxy', namespace: 'kube-system' } },
    setting('second'),
  ]);
  const { message } = await condition(
    'AddonsApplied',
    'False',
    'Secret default/odd (ConfigMap addon, key all.yaml, line 1): HTTP 422',
  );
  expect(message).toMatch(/Gadget one \(.*line \d+\): there is no such kind in example.com\/v1/);
  expect(message).toMatch(/kube-proxy \(.*\): the operator keeps that object itself/);
  expect([await dataOf('first'), await dataOf('second')]).toMatchObject([{ a: '1' }, { a: '1' }]);
  expect(logged()).not.toContain('hunter2');
});

test('a paused cluster is not changed, and catches up afterwards', async () => {
  await patchSpec({ pausedUntil: 'true' });
  for (const type of ['AddonsApplied', 'ClusterConfigApplied']) await condition(type, 'Unknown', 'paused');
  await management.client.delete(configMaps, inDefault('second'));
  await kubectl('delete', 'network/cluster');
  // Both controllers answer this with a pass.
  const held = await management.get(hostedControlPlanes, controlPlane.namespace, controlPlane.name);
  const conditions = held.status.conditions.filter(({ reason }) => reason !== 'Held');
  await management.client.patch(
    hostedControlPlanes,
    controlPlane,
    { status: { conditions } },
    { subresource: 'status' },
  );
  const read = () => management.client.get(hostedControlPlanes, controlPlane);
  for (const type of ['AddonsApplied', 'ClusterConfigApplied']) await untilCondition(read, type, 'Unknown');
  expect([await dataOf('second'), await kubectl('get', 'networks', '-o=name')]).toEqual([undefined, '']);

  await patchSpec({ pausedUntil: null });
  await untilData('second', { a: '1' });
  await eventually(() => kubectl('get', 'network/cluster'));
});

test('a field or an object that leaves the manifests is removed, but not data, nor what only has our label', async () => {
  const labels = { 'hypershift.openshift.io/kept-by': 'hypershift-addons' };
  await management.client.create(configMaps, {
    ...setting('copy'),
    metadata: { ...inDefault('copy'), labels },
  });
  await supply([setting('first')]);
  await untilData('first', { a: '1', theirs: 'stays' });
  await untilData('second', undefined);

  await patchSpec({ addons: null });
  await untilData('first', undefined);
  await management.gone(secrets, 'made', 'login');
  const { message } = await condition('AddonsApplied', 'True', 'Namespace made');
  expect(message).toContain('CustomResourceDefinition widgets.example.com');
  expect(await kubectl('get', 'widgets', '-o=name')).toBe('');
  expect(await dataOf('copy')).toEqual({ a: '1' });
});

test("the release's network comes and goes with networkType, and an add-on can replace one of its objects", async () => {
  await supply([setting('ovn-tuning', { mtu: '9000' })]);
  await patchSpec({ networking: { networkType: 'OVNKubernetes' }, addons: [{ name: 'addon' }] });
  await untilData('ovn', { a: '1' });
  await untilData('ovn-tuning', { mtu: '9000' });
  await eventually(async () =>
    expect((await condition('NetworkManifestsSupplied', 'True')).reason).toBe('FromRelease'),
  );

  await patchSpec({ networking: { networkType: 'Other' } });
  await untilData('ovn', undefined);
});

test('with an OpenShift payload, status lists what is left out, and a project loses the finalizer that nothing else would remove', async () => {
  await patchSpec({ release: { image: payload.name } });
  await eventually(async () =>
    expect((await management.client.get(hostedClusters, cluster)).status.componentsNotRun).toContain(
      'console',
    ),
  );
  const finalizers = ['kubernetes', 'openshift.io/origin', 'example.com/theirs'];
  await management.client.create(
    namespaces,
    manifest(namespaces, { metadata: { name: 'shop' }, spec: { finalizers } }),
  );
  await eventually(async () =>
    expect(await field('namespace/shop', '.spec.finalizers[*]')).toBe('kubernetes example.com/theirs'),
  );
});
