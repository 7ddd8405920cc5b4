import { appendFile, cp, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { abortController } from '../../../src/kube/waiting.ts';
import { RegistryPusher } from '../../../src/oci/push.ts';
import { defaultOwnImage } from '../../../src/release/own-image.ts';
import { buildImages } from '../../../src/sandbox/images/stand-ins.ts';
import { registryURL } from '../../../src/sandbox/running.ts';
import { ensureTools } from '../../../src/sandbox/tools/toolbox.ts';
import { eventually } from '../../support/eventually.ts';
import { controlPlanePods, machineIDs, ownImages, podsOnNodes, untilStanding } from '../../support/fleet.ts';
import { Hosted, slowMs } from '../../support/hosted.ts';
import { webPod } from '../../support/sandbox-workloads.ts';
import { scenario } from '../../support/scenario.ts';

// Batches go by name.
const first = new Hosted('fleet-a');
const second = new Hosted('fleet-b');
const { sandbox } = first;
const nextImage = 'hypershift.internal/hypershift:next';

const install = (...flags) => sandbox.hypershift(['install', '--wait-until-available', ...flags]);
const installNext = (...flags) =>
  install(`--hypershift-image=${nextImage}`, '--rollout-batch-size=1', ...flags);
const everyPod = () => Promise.all([controlPlanePods(first), controlPlanePods(second), podsOnNodes(first)]);
let before;

/** Our image, with every program changed. */
async function publishNextImage() {
  const distFolder = join(process.env.HYPERSHIFT_TEST_TMP, 'next-dist');
  const programs = join(distFolder, 'image');
  await cp('dist/image', programs, { recursive: true });
  for (const name of await readdir(programs)) await appendFile(join(programs, name), '// next\n');
  const { cache } = sandbox.state;
  const { signal } = abortController();
  const images = await buildImages(
    { tools: await ensureTools({ cache, set: 'sandbox' }), cache, distFolder },
    signal,
  );
  await new RegistryPusher(registryURL(sandbox.state)).push(
    'hypershift',
    'next',
    images.get(defaultOwnImage),
    signal,
  );
}

scenario([first, second], async () => {
  await Promise.all([first.create(1), second.create(0), publishNextImage()]);
  await first.start(webPod('web'));
  await first.kubectl(['rollout', 'status', 'daemonset', '--namespace=kube-system']);
  await first.condition('DataPlaneConnectionAvailable', 'True');
  before = await everyPod();
});
afterAll(async () => {
  await sandbox.hypershift(['rollout', 'resume']);
  await install();
});

test('restarting the operator restarts no pod', async () => {
  await sandbox.kubectl(['delete', 'pods', '--namespace=hypershift', '--all']);
  // The repair of these shows that the new process has been through both control planes, and the nodes' objects.
  for (const cluster of [first, second]) {
    await cluster.controlPlaneKubectl('delete', 'rolebinding', 'ignition-server');
    await eventually(() => cluster.controlPlaneKubectl('get', 'rolebinding', 'ignition-server'), slowMs);
  }
  await first.kubectl(['delete', 'clusterrolebinding', 'hypershift:kube-proxy']);
  await eventually(() => first.kubectl(['get', 'clusterrolebinding', 'hypershift:kube-proxy']), slowMs);
  expect(await everyPod()).toEqual(before);
});

test('while the rollout is paused a new operator restarts nothing, and pools still scale', async () => {
  await sandbox.hypershift(['rollout', 'pause']);
  await installNext('--control-plane-operator-image=busybox', '--rollout-timeout=10s');
  await Promise.all([first, second].map((cluster) => untilStanding(cluster, 'RolloutPaused')));
  expect(await sandbox.hypershift(['rollout', 'status'])).toContain('0 of 2 clusters');

  const pool = ['--namespace=clusters', 'nodepool/fleet-b'];
  await sandbox.kubectl(['scale', ...pool, '--replicas=1']);
  await sandbox.kubectl(['wait', ...pool, '--for=jsonpath={.status.replicas}=1', '--timeout=170s']);
  expect(await everyPod()).toEqual(before);
});

test('an image that cannot run stops the rollout at the first cluster, which goes on serving', async () => {
  await sandbox.hypershift(['rollout', 'resume']);
  await untilStanding(first, 'RolloutFailed');
  await untilStanding(second, 'RolloutStopped');
  await expect(sandbox.hypershift(['rollout', 'status'])).rejects.toThrow('stopped at clusters/fleet-a');

  expect((await everyPod()).slice(1)).toEqual(before.slice(1));
  await first.condition('Available', 'True');
  expect(await first.fetchFrom('web', 'http://127.0.0.1:8080/')).toBe('web');
});

test('a sound image then reaches one cluster after the other, and replaces no machine', async () => {
  const machines = await Promise.all([first, second].map(machineIDs));
  await installNext();
  await untilStanding(second, 'WaitingForBatch');
  expect(await controlPlanePods(second)).toBe(before[1]);

  for (const cluster of [first, second]) {
    await untilStanding(cluster, 'AsExpected');
    await eventually(async () => expect(await ownImages(cluster)).toEqual([nextImage]), slowMs);
  }
  expect(await sandbox.hypershift(['rollout', 'status'])).toContain('2 of 2 clusters');
  expect(await Promise.all([first, second].map(machineIDs))).toEqual(machines);
  expect(await first.fetchFrom('web', 'http://127.0.0.1:8080/')).toBe('web');
});
