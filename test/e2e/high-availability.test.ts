// One highly available cluster, in a sandbox of three zones, with a client that writes from the first test to the last.
import { afterAll, beforeAll, expect, inject, test } from 'vitest';
import { loadConnection } from '../../src/kube/kubeconfig.ts';
import { pods } from '../../src/kube/resources.ts';
import { runChaos } from '../support/chaos/run.ts';
import { eventually } from '../support/eventually.ts';
import { Hosted, slowMs } from '../support/hosted.ts';
import { keepEvidenceOfFailures, saveEvidence } from '../support/sandbox-evidence.ts';
import { extraSandboxHome, Sandbox } from '../support/sandbox.ts';
import { Writer } from '../support/writer.ts';

const sandbox = new Sandbox(extraSandboxHome('zones'));
const cluster = new Hosted('steady', sandbox);
const rollMs = 280_000;
let writer: Writer;

keepEvidenceOfFailures(sandbox);
beforeAll(async () => {
  try {
    // The operator and the published address are on the first node, which stays.
    await sandbox.hypershift(['dev', 'up']);
    await sandbox.hypershift(['install', '--wait-until-available']);
    await sandbox.hypershift(['dev', 'up', '--nodes=3']);
    await cluster.createWith(
      0,
      {
        spec: { controllerAvailabilityPolicy: 'HighlyAvailable', release: { image: 'kubernetes:1.33.4' } },
      },
      '--release-image=kubernetes:1.33.4',
    );
    await cluster.condition('Progressing', 'False');
  } catch (error) {
    await saveEvidence(sandbox, 'high-availability', 'set-up');
    throw error;
  }
  writer = new Writer(await loadConnection({ kubeconfig: cluster.kubeconfig }));
});
afterAll(async () => {
  await writer?.stop();
  await sandbox.hypershift(['dev', 'down']);
});

async function podsOf(component?: string) {
  const labelSelector = component && `app=${component}`;
  return (await cluster.management()).list(pods, { namespace: cluster.namespace, labelSelector });
}

/** Applies the patch, and waits until no pod from before it is left. */
async function roll(patch: object): Promise<void> {
  const before = (await podsOf()).map(({ metadata }) => metadata.uid);
  const written = writer.acknowledged.length;
  await cluster.patch(patch);
  await eventually(async () => {
    const left = (await podsOf()).filter(({ metadata }) => before.includes(metadata.uid));
    expect(left.map(({ metadata }) => metadata.name)).toEqual([]);
  }, rollMs);
  await cluster.condition('Progressing', 'False');
  expect(writer.failures).toEqual([]);
  expect(writer.acknowledged.length).toBeGreaterThan(written);
}

function etcdctl(...args: string[]): Promise<string> {
  const tls = { cacert: 'ca.crt', cert: 'tls.crt', key: 'tls.key' };
  const flags = Object.entries(tls).map(([flag, file]) => `--${flag}=/etc/secrets/etcd-server-tls/${file}`);
  const endpoints = [0, 1, 2].map((n) => `https://etcd-${n}.etcd-discovery.${cluster.namespace}.svc:2379`);
  return cluster.controlPlaneKubectl(
    'exec',
    'etcd-0',
    '--',
    'etcdctl',
    `--endpoints=${endpoints.join()}`,
    ...flags,
    ...args,
  );
}

test.runIf(inject('isFullSuite'))(
  'an upgrade takes etcd, then the API servers, then the rest, and fails no request (in the full suite)',
  async () => {
    await cluster.condition('EtcdQuorumAvailable', 'True', '3 of 3');
    await roll({ spec: { release: { image: 'kubernetes:1.34.3' } } });

    const [etcd, apiServers, ...rest] = await Promise.all(
      ['etcd', 'kube-apiserver', 'kube-controller-manager', 'kube-scheduler', 'ignition-server'].map(
        async (component) =>
          (await podsOf(component)).map(({ metadata }) => Date.parse(metadata.creationTimestamp)),
      ),
    );
    expect([etcd.length, apiServers.length]).toEqual([3, 3]);
    expect(Math.max(...etcd)).toBeLessThan(Math.min(...apiServers));
    expect(Math.max(...apiServers)).toBeLessThan(Math.min(...rest.flat()));
    expect(JSON.parse(await cluster.kubectl(['get', '--raw=/version']))).toMatchObject({ minor: '34' });
    await eventually(async () =>
      expect((await cluster.object()).status.version.history).toMatchObject([
        { version: '1.34.3', state: 'Completed' },
        { version: '1.33.4', state: 'Completed' },
      ]),
    );
  },
);

test.runIf(inject('isFullSuite'))(
  'the restart annotation replaces every pod, and fails no request (in the full suite)',
  async () => {
    await roll({ metadata: { annotations: { 'hypershift.openshift.io/restart-date': 'now' } } });
  },
);

test('a short schedule of faults loses no write, leaks nothing, and converges', async () => {
  let count = 0;
  const scheduler = () => ({ extraArgs: [`--v=${++count % 3}`] });
  await runChaos([cluster], {
    seed: 1,
    faults: [
      'kill the operator',
      'kill a component',
      'restart the management API server',
      'delete a managed object',
      'edit a managed object',
    ],
    changes: [
      () => cluster.patch({ spec: { controlPlane: { components: { 'kube-scheduler': scheduler() } } } }),
    ],
  });
});

test.runIf(inject('isFullSuite'))(
  "the loss of the zone that has etcd's leader loses no acknowledged write (in the full suite)",
  async () => {
    const node = 'node-3';
    const member = (await podsOf('etcd')).find(({ spec }) => spec.nodeName === node).metadata.name;
    await eventually(async () => {
      const listed = (await etcdctl('member', 'list'))
        .split('\n')
        .find((line) => line.includes(` ${member},`));
      await etcdctl('move-leader', listed.split(',')[0]);
    }, 60_000);

    // Unlike killing its processes, this tells no peer that its connections have ended.
    await sandbox.exec({ node }, ['ip', 'link', 'set', 'eth0', 'down']);
    await cluster.condition('EtcdQuorumAvailable', 'True', '2 of 3');
    await cluster.condition('EtcdMembersHealthy', 'False', `${member} does not answer`);
    await cluster.condition('Degraded', 'True');
    const written = writer.acknowledged.length;
    await eventually(() => expect(writer.acknowledged.length).toBeGreaterThan(written + 50), slowMs);
    await cluster.condition('Available', 'True');
    expect(await writer.lost()).toEqual([]);
  },
);
