// Placement and hardening on running pods: first as given at creation, then changed.
import { afterAll, expect, test } from 'vitest';
import { componentTraits } from '../../../src/api/components.ts';
import { labels } from '../../../src/api/names.ts';
import { pods } from '../../../src/kube/resources.ts';
import { eventually } from '../../support/eventually.ts';
import { Hosted, slowMs } from '../../support/hosted.ts';
import { scenario } from '../../support/scenario.ts';

const cluster = new Hosted('placed');
const { sandbox } = cluster;
const optional = new Set([
  'cloud-controller-manager',
  'capi-provider',
  'cluster-api',
  'cluster-autoscaler',
  'openshift-apiserver',
  'router',
]);
const names = [...componentTraits.keys()].filter((name) => !optional.has(name)).toSorted();
const toleration = { key: 'example.com/reserved', operator: 'Exists' };
const MiB = 2 ** 20;

const annotated = (values) =>
  Object.fromEntries(Object.entries(values).map(([key, value]) => [`hypershift.openshift.io/${key}`, value]));

const atCreation = {
  metadata: {
    annotations: annotated({
      'kube-apiserver-gogc': '70',
      'image-overrides': 'kube-scheduler=registry.k8s.io/kube-scheduler:v1.33.4',
    }),
  },
  spec: {
    labels: { team: 'red' },
    nodeSelector: { 'topology.kubernetes.io/region': 'sandbox' },
    controlPlane: {
      defaults: { securityContext: { runAsUser: 2000 } },
      components: {
        etcd: { extraArgs: ['--max-request-bytes=200000'] },
        'kube-apiserver': {
          resources: { limits: { memory: '1000Mi' } },
          extraArgs: ['--default-not-ready-toleration-seconds=77', '--cors-allowed-origins='],
        },
        'ignition-server': {
          resources: { limits: { memory: '200Mi' } },
          probes: { startup: { initialDelaySeconds: 8 } },
        },
      },
    },
  },
};

scenario([cluster], async () => {
  await sandbox.kubectl(['taint', 'nodes', '--all', `${toleration.key}=yes:NoSchedule`]);
  await cluster.beginWith(0, atCreation);
});
afterAll(() => sandbox.kubectl(['taint', 'nodes', '--all', `${toleration.key}-`]));

async function podsByComponent(labelSelector?: string) {
  const all = await (await cluster.management()).list(pods, { namespace: cluster.namespace, labelSelector });
  const live = all.filter(({ metadata }) => !metadata.deletionTimestamp);
  return Object.fromEntries(live.map((pod) => [pod.metadata.labels[labels.component], pod]));
}

const podIDs = async () => Object.values(await podsByComponent()).map(({ metadata }) => metadata.uid);

/** Waits until each component's pod has been replaced, and the cluster has settled. */
async function untilReplaced(before: string[]) {
  await eventually(
    async () => expect((await podIDs()).filter((id) => before.includes(id))).toEqual([]),
    slowMs,
  );
  await cluster.condition('Progressing', 'False');
  await cluster.condition('Available', 'True');
}

async function goRuntime() {
  const metrics = await cluster.kubectl(['get', '--raw=/metrics']);
  const read = (name) => Number(new RegExp(`^${name} (.*)$`, 'm').exec(metrics)[1]);
  return { limit: read('go_gc_gomemlimit_bytes') / MiB, percent: read('go_gc_gogc_percent') };
}

async function insideIgnitionServer() {
  const script = `JSON.stringify({
    user: process.getuid(),
    limit: process.constrainedMemory() / ${MiB},
    heap: v8.getHeapStatistics().heap_size_limit / ${MiB} })`;
  const { metadata } = (await podsByComponent())['ignition-server'];
  return JSON.parse(await cluster.controlPlaneKubectl('exec', metadata.name, '--', 'node', '-p', script));
}

/** What the hosted cluster's admission makes of a pod. */
async function admitted() {
  const { spec } = JSON.parse(
    await cluster.kubectl(['run', 'probe', '--image=busybox:1', '--dry-run=server', '-o=json']),
  );
  const { tolerationSeconds } = spec.tolerations.find(({ key }) => key.endsWith('/not-ready'));
  return [tolerationSeconds, spec.containers[0].imagePullPolicy];
}

async function schedulerLog() {
  return cluster.controlPlaneKubectl('logs', (await podsByComponent())['kube-scheduler'].metadata.name);
}

const storeLarge = () =>
  sandbox.apply(
    [{ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'large' }, data: { x: 'x'.repeat(300_000) } }],
    cluster,
  );

test('a pod lands on a tainted node only with the toleration', async () => {
  await cluster.condition('EtcdAvailable', 'False', 'untolerated taint');
  await cluster.condition('IgnitionEndpointAvailable', 'False', 'untolerated taint');

  await cluster.patch({
    spec: { controlPlane: { components: { 'ignition-server': { tolerations: [toleration] } } } },
  });
  await cluster.condition('IgnitionEndpointAvailable', 'True');
  expect((await podsByComponent()).etcd.spec.nodeName).toBeUndefined();

  await cluster.patch({ spec: { tolerations: [toleration] } });
  await cluster.condition('Available', 'True');
  await cluster.condition('Progressing', 'False');
  await cluster.condition('AllSettingsApplied', 'True');
  await cluster.saveKubeconfig();
});

test('the programs run as the spec and the annotations asked at creation', async () => {
  const running = await podsByComponent('team=red');
  expect(Object.keys(running).toSorted()).toEqual(names);
  expect(await goRuntime()).toEqual({ limit: 900, percent: 70 });
  const { heap, ...rest } = await insideIgnitionServer();
  expect(rest).toEqual({ user: 2000, limit: 200 });
  expect(heap).toBeGreaterThanOrEqual(140);
  expect(heap).toBeLessThan(200);
  expect(await admitted()).toEqual([77, 'IfNotPresent']);
  await expect(storeLarge()).rejects.toThrow('too large');
  expect(await schedulerLog()).toContain('v1.33.4');

  const { conditions, containerStatuses } = running['ignition-server'].status;
  const readyAt = conditions.find(({ type }) => type === 'Ready').lastTransitionTime;
  expect(
    Date.parse(readyAt) - Date.parse(containerStatuses[0].state.running.startedAt),
  ).toBeGreaterThanOrEqual(8000);
});

test('a malformed annotation is reported, and holds back the rest of the edit', async () => {
  const before = await podIDs();
  await cluster.kubectl(['create', 'configmap', 'kept']);
  await cluster.patch({
    metadata: { annotations: annotated({ 'kube-apiserver-gomemlimit': '1Gi' }) },
    spec: { labels: { team: 'blue' } },
  });
  await cluster.condition(
    'ValidConfiguration',
    'False',
    'kube-apiserver-gomemlimit"]: must be a whole number',
  );
  expect(await podIDs()).toEqual(before);
});

test('the programs follow a change, and etcd keeps its data under another user', async () => {
  const before = await podIDs();
  await cluster.patch({
    metadata: {
      annotations: annotated({
        'kube-apiserver-gomemlimit': '700MiB',
        'kube-apiserver-gogc': null,
        'image-overrides': null,
      }),
    },
    spec: {
      controlPlane: {
        defaults: { securityContext: { runAsUser: 3000 } },
        components: {
          etcd: null,
          'kube-apiserver': {
            extraArgs: [
              '--enable-admission-plugins=AlwaysPullImages',
              '--enable-admission-plugins=NamespaceExists',
            ],
          },
          'ignition-server': { resources: { limits: { memory: '400Mi' } }, probes: null },
        },
      },
    },
  });
  await untilReplaced(before);

  expect(Object.keys(await podsByComponent('team=blue')).toSorted()).toEqual(names);
  expect(await goRuntime()).toEqual({ limit: 700, percent: 100 });
  const { heap, ...rest } = await insideIgnitionServer();
  expect(rest).toEqual({ user: 3000, limit: 400 });
  expect(heap).toBeGreaterThanOrEqual(280);
  expect(heap).toBeLessThan(400);
  expect(await admitted()).toEqual([300, 'Always']);
  await storeLarge();
  expect(await schedulerLog()).toContain('v1.34.3');
  expect(await cluster.kubectl(['get', 'configmap', 'kept', '-o=name'])).toContain('kept');
});

test('a new restart date replaces the pod of every component', async () => {
  const before = await podIDs();
  expect(before).toHaveLength(names.length);
  await cluster.patch({ metadata: { annotations: annotated({ 'restart-date': '2030-01-31T08:00:00Z' }) } });
  await untilReplaced(before);
  expect(await cluster.kubectl(['get', 'configmap', 'kept', '-o=name'])).toContain('kept');
});
