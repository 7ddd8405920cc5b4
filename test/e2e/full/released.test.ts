// What the last release made, in a sandbox of its own, taken over by this build.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { parseYamlDocuments } from '../../../src/kube/yaml.ts';
import { eventually } from '../../support/eventually.ts';
import { controlPlanePods, machineIDs, ownImages, podsOnNodes, untilStanding } from '../../support/fleet.ts';
import { Hosted, slowMs } from '../../support/hosted.ts';
import { keepEvidenceOfFailures } from '../../support/sandbox-evidence.ts';
import { webPod } from '../../support/sandbox-workloads.ts';
import { extraSandboxHome, Sandbox } from '../../support/sandbox.ts';

const released = '2a6613cf19122bf05787270669672fa7df6955cd';
const hasHistory = spawnSync('git', ['cat-file', '-e', released]).status === 0;

const sandbox = new Sandbox(extraSandboxHome('released'));
const checkout = join(process.env.HYPERSHIFT_TEST_TMP, 'released');
const single = new Hosted('old-single', sandbox);
// The release accepted HighlyAvailable, the default of the CRD, and ran single replicas.
const spread = new Hosted('old-spread', sandbox);
const clusters = [single, spread];

const oldCli = (...args) => sandbox.onHost([process.execPath, join(checkout, 'bin/hypershift'), ...args]);
const userData = () =>
  single.controlPlaneKubectl('get', 'secrets', '--selector=hypershift.openshift.io/nodePool', '-o=name');
const note = (cluster) => cluster.kubectl(['get', 'configmap', 'note', '-o=jsonpath={.data.text}']);

function buildReleased() {
  mkdirSync(checkout);
  const archive = execFileSync('git', ['archive', released], { maxBuffer: 2 ** 28 });
  execFileSync('tar', ['-x', '-C', checkout], { input: archive });
  symlinkSync(resolve('node_modules'), join(checkout, 'node_modules'));
  execFileSync(process.execPath, ['--import=tsx', 'scripts/build.ts'], { cwd: checkout });
}

describe.skipIf(!hasHistory)('clusters that the last release made (needs the git history)', () => {
  keepEvidenceOfFailures(sandbox);
  beforeAll(async () => {
    buildReleased();
    await oldCli('dev', 'up');
    await oldCli('install', '--wait-until-available');
    const objects = parseYamlDocuments(
      await oldCli(
        'create',
        'cluster',
        'local',
        `--name=${spread.name}`,
        '--node-pool-replicas=0',
        '--render',
      ),
    );
    delete objects.find(({ kind }) => kind === 'HostedCluster').spec.controllerAvailabilityPolicy;
    await sandbox.apply(objects);
    await oldCli('create', 'cluster', 'local', `--name=${single.name}`, '--node-pool-replicas=1', '--wait');
    for (const cluster of clusters) {
      await cluster.condition('Available', 'True');
      await cluster.saveKubeconfig();
      await cluster.kubectl(['create', 'configmap', 'note', `--from-literal=text=${cluster.name}`]);
    }
    await single.start(webPod('web'));
    await single.kubectl(['rollout', 'status', 'daemonset', '--namespace=kube-system']);
  });
  afterAll(() => sandbox.hypershift(['dev', 'down']));

  test('wait untouched for their batch, then keep their data, credentials, machines and user data', async () => {
    const everyPod = () => Promise.all([...clusters.map(controlPlanePods), podsOnNodes(single)]);
    const [pods, machines, secrets, images] = await Promise.all([
      everyPod(),
      machineIDs(single),
      userData(),
      ownImages(single),
    ]);
    expect(secrets).toContain('user-data');
    const token = (await single.kubectl(['create', 'token', 'default'])).trim();

    await sandbox.hypershift(['dev', 'up']);
    await sandbox.hypershift(['rollout', 'pause']);
    await sandbox.hypershift(['install', '--wait-until-available']);
    for (const cluster of clusters) await untilStanding(cluster, 'RolloutPaused');
    expect(await everyPod()).toEqual(pods);

    await sandbox.hypershift(['rollout', 'resume']);
    for (const cluster of clusters) {
      await untilStanding(cluster, 'AsExpected');
      await cluster.condition('Available', 'True');
      expect(await note(cluster)).toBe(cluster.name);
    }
    await eventually(async () => expect(await ownImages(single)).not.toContain(images[0]), slowMs);
    expect([await machineIDs(single), await userData()]).toEqual([machines, secrets]);
    expect(await single.fetchFrom('web', 'http://127.0.0.1:8080/')).toBe('web');
    const review = { apiVersion: 'authentication.k8s.io/v1', kind: 'TokenReview', spec: { token } };
    expect(
      await single.kubectl(
        ['create', '--filename=-', '-o=jsonpath={.status.authenticated}'],
        JSON.stringify(review),
      ),
    ).toBe('true');
  });

  test('one that asked to be highly available becomes so once there are three zones', async () => {
    await single.destroy();
    await sandbox.hypershift(['dev', 'up', '--nodes=3']);
    for (const workload of ['statefulset/etcd', 'deployment/kube-apiserver'])
      await spread.controlPlaneKubectl(
        'wait',
        workload,
        '--for=jsonpath={.status.readyReplicas}=3',
        '--timeout=240s',
      );
    await spread.condition('Progressing', 'False');
    await spread.condition('Degraded', 'False');
    expect(await note(spread)).toBe(spread.name);
  });
});
