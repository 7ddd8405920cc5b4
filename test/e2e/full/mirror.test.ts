// A cluster whose release, control plane, nodes and workload all come from one registry with a password.
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { registryPort } from '../../../src/sandbox/network/address-plan.ts';
import { eventually } from '../../support/eventually.ts';
import { Hosted } from '../../support/hosted.ts';
import { preparePrivateRegistry, type PrivateRegistry } from '../../support/private-registry.ts';
import { webPod, webService } from '../../support/sandbox-workloads.ts';
import { scenario } from '../../support/scenario.ts';

const cluster = new Hosted('mirrored');
const { sandbox } = cluster;
// No such host exists, and each node's own mirror settings hide the sandbox's registry from it.
const release = 'releases.invalid/acme/release:1.34.3';
const olderScheduler = 'registry.k8s.io/kube-scheduler:v1.33.4';
const undo: (() => unknown)[] = [];
let mirror: PrivateRegistry;
let stopMirror: () => void;

afterAll(() => Promise.all(undo.map((each) => each())));

scenario([cluster], async () => {
  const { router } = sandbox.addresses;
  const folder = await mkdtemp(join(process.env.HYPERSHIFT_TEST_TMP ?? '', 'mirror-'));
  mirror = await preparePrivateRegistry(folder, router, 5443);
  stopMirror = sandbox.serve('router', [sandbox.tool('docker-registry'), ...mirror.args]);
  undo.push(stopMirror, () => rm(folder, { recursive: true }));

  // What the management cluster's administrator does for a registry with a CA of its own.
  const node = await sandbox.kubectl(['get', 'nodes', '-o=jsonpath={.items[0].metadata.name}']);
  const trust = join(sandbox.folder({ node }), 'root/etc/containerd/certs.d', mirror.host);
  await mkdir(trust);
  undo.push(() => rm(trust, { recursive: true }));
  await writeFile(join(trust, 'ca.crt'), mirror.ca);

  const origin = `${router}:${registryPort}`;
  const hosts = ['registry.k8s.io', 'docker.io', 'hypershift.internal', 'releases.invalid'];
  const overrides = `--registry-overrides=${hosts.map((host) => `${host}=${origin}`).join(',')}`;
  const version = (await sandbox.hypershift(['--version'])).trim();
  await sandbox.hypershift([
    'release',
    'build',
    `--to=${origin}/acme/release:1.34.3`,
    `--image=hypershift=hypershift.internal/hypershift:${version}`,
    '--without=aws-cloud-controller-manager',
    overrides,
  ]);
  const sources = await sandbox.hypershift([
    'release',
    'mirror',
    release,
    `--to=${mirror.host}/offline`,
    '--extra-image=busybox',
    `--extra-image=${olderScheduler}`,
    overrides,
    ...mirror.flags,
  ]);
  await writeFile(join(folder, 'sources.yaml'), sources);

  await cluster.create(
    1,
    `--release-image=${release}`,
    `--pull-secret=${mirror.pullSecretFile}`,
    `--additional-trust-bundle=${mirror.caFile}`,
    `--image-content-sources=${join(folder, 'sources.yaml')}`,
  );
});

const allImages = '-o=jsonpath={.items[*].spec.containers[*].image} {.items[*].spec.initContainers[*].image}';

test('every image of the control plane and of the nodes comes from the mirror, by digest', async () => {
  const ours = [
    await cluster.controlPlaneKubectl('get', 'pods', allImages),
    await cluster.kubectl(['get', 'pods', '--namespace=kube-system', allImages]),
  ].flatMap((text) => text.trim().split(/\s+/));
  expect(ours.length).toBeGreaterThan(10);
  for (const image of ours) expect(image).toMatch(new RegExp(`^${mirror.host}/offline/.*@sha256:`));

  const [machine = ''] = await cluster.nodeNames();
  const pulled = await sandbox.exec({ machine }, ['ctr', '--namespace=k8s.io', 'images', 'list', '--quiet']);
  expect(pulled.split('\n').filter((name) => name.includes('/pause'))).toEqual([
    expect.stringContaining(`${mirror.host}/offline/registry.k8s.io/pause@`),
  ]);
  await cluster.condition('ValidReleaseImage', 'True', 'Kubernetes 1.34.3, read from sha256:');
  await cluster.condition('AllSettingsApplied', 'True');
});

test('a workload that names Docker Hub runs from the mirror, with DNS and exec', async () => {
  await cluster.start(webPod('web'), webService('web'));
  expect(await cluster.fetchFrom('web', 'http://web.default.svc.cluster.local')).toBe('web');
});

test('an image that an annotation overrides is mirrored too, and runs', async () => {
  const annotations = { 'hypershift.openshift.io/image-overrides': `kube-scheduler=${olderScheduler}` };
  await cluster.patch({ metadata: { annotations } });
  await eventually(
    async () =>
      expect(await cluster.controlPlaneKubectl('logs', 'deployment/kube-scheduler')).toContain(
        'version="v1.33.4"',
      ),
    90_000,
  );
});

test('without the mirror, a new release is a condition, and the cluster and its workload go on', async () => {
  stopMirror();
  await cluster.patch({ spec: { release: { image: 'releases.invalid/acme/release:1.34.4' } } });
  await cluster.condition(
    'ValidReleaseImage',
    'False',
    `cannot reach ${mirror.host}: it refused the connection`,
  );
  await cluster.condition('Available', 'True');
  expect(await cluster.fetchFrom('web', 'http://web.default.svc.cluster.local')).toBe('web');

  await cluster.patch({ spec: { release: { image: release } } });
  await cluster.condition('ValidReleaseImage', 'True', 'read from sha256:');
});
