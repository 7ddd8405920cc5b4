// A sandbox is destroyed with all that it holds. A bucket, a file and a key are left.
import { writeFileSync } from 'node:fs';
import { vi, afterAll, test, expect } from 'vitest';
import { loadConnection } from '../../../src/kube/kubeconfig.ts';
import { credentialsFile } from '../../../src/platforms/aws/credentials-file.ts';
import { startInSandbox } from '../../support/aws-sandbox.ts';
import { keyFile, scratchPath, leaveMarks, revisionOf, scheduledInto } from '../../support/backups.ts';
import { eventually } from '../../support/eventually.ts';
import { Hosted, slowMs } from '../../support/hosted.ts';
import { type Moto, motoCredentials, startMoto } from '../../support/moto.ts';
import { keepEvidenceOfFailures } from '../../support/sandbox-evidence.ts';
import { Sandbox, extraSandboxHome } from '../../support/sandbox.ts';

const sandbox = new Sandbox(extraSandboxHome('disaster'));
const key = keyFile();
let cluster = new Hosted('phoenix', sandbox);
let moto: Moto;
let [objects, revision, expectMarks] = [];

async function newSandbox(): Promise<void> {
  await sandbox.hypershift(['dev', 'up']);
  await sandbox.hypershift(['install', '--wait-until-available']);
  cluster = new Hosted('phoenix', sandbox);
}

/** Every object that neither expires nor belongs to a node, by its UID. */
async function everything(): Promise<string[]> {
  const kinds = (await cluster.kubectl(['api-resources', '--verbs=list', '-o=name'])).trim().split('\n');
  const passing =
    /^(events|leases|pods|nodes|csinodes|componentstatuses|certificatesigningrequests|endpointslices)\b/;
  const columns = '-o=custom-columns=A:.kind,B:.metadata.name,C:.metadata.uid';
  const lasting = kinds.filter((kind) => !passing.test(kind)).join();
  const lines = (await cluster.kubectl(['get', lasting, '--all-namespaces', columns])).trim().split('\n');
  return lines.map((line) => line.replaceAll(/ +/g, ' ')).filter((line) => !line.includes('bootstrap-token'));
}

function fromBucket(): string[] {
  const [ca, credentials] = [scratchPath('ca.crt'), scratchPath('credentials')];
  writeFileSync(ca, moto.ca);
  writeFileSync(credentials, credentialsFile(motoCredentials));
  vi.stubEnv('AWS_CA_BUNDLE', ca);
  return [
    '--bucket=vault',
    '--prefix=fleet',
    `--endpoint=https://127.0.0.1:${new URL(moto.url).port}`,
    `--aws-creds=${credentials}`,
  ];
}

keepEvidenceOfFailures(sandbox, () => ({ [cluster.name]: cluster.kubeconfig }));
afterAll(async () => {
  await moto?.stop();
  await sandbox.hypershift(['dev', 'down']);
});

test('the schedule writes a backup to the bucket', async () => {
  await newSandbox();
  moto = await startInSandbox(sandbox, startMoto);
  await cluster.create(1);
  await cluster.kubectl(['create', 'deployment', 'idle', '--image=busybox', '--', 'sleep', '1d']);
  await cluster.kubectl(['rollout', 'status', 'deployment/idle']);
  expectMarks = await leaveMarks(cluster);
  [objects, revision] = [await everything(), await revisionOf(cluster)];

  await cluster.patch({
    spec: { backup: await scheduledInto(moto, await cluster.management(), 'vault', key) },
  });
  await cluster.condition('EtcdBackupSucceeded', 'True');
  expect(await cluster.hypershift('backup', 'list', ...fromBucket())).toMatch(/Z +scheduled/);
});

test(
  'a restore into a new sandbox returns every object, and old tokens verify',
  { timeout: 600_000 },
  async () => {
    const { ca } = await loadConnection({ kubeconfig: cluster.kubeconfig });
    await sandbox.hypershift(['dev', 'down']);
    await newSandbox();
    const said = await cluster.hypershift(
      'backup',
      'restore',
      ...fromBucket(),
      `--key-file=${key}`,
      '--wait',
    );
    expect(said).toContain('Restored clusters/phoenix');
    await cluster.saveKubeconfig();

    expect((await loadConnection({ kubeconfig: cluster.kubeconfig })).ca).toBe(ca);
    expect(objects.length).toBeGreaterThan(150);
    expect(await everything()).toEqual(expect.arrayContaining(objects));
    await expectMarks(cluster);
    expect(await revisionOf(cluster)).toBeGreaterThan(revision);
    await eventually(() => cluster.kubectl(['exec', 'deployment/idle', '--', 'true']), slowMs);
    expect(await cluster.nodeNames()).toHaveLength(1);
    await cluster.destroy();
    await cluster.expectNothingLeft();
  },
);

test(
  'a highly available cluster is restored, sleeps and wakes with three members',
  { timeout: 900_000 },
  async () => {
    await sandbox.hypershift(['dev', 'up', '--nodes=3']);
    cluster = new Hosted('triple', sandbox);
    await cluster.create(0, '--control-plane-availability-policy=HighlyAvailable');
    const expectKept = await leaveMarks(cluster);
    const expectThreeMembers = async () => {
      await eventually(async () => {
        const ready = await cluster.controlPlaneKubectl(
          'get',
          'statefulset/etcd',
          '-o=jsonpath={.status.readyReplicas}',
        );
        expect(ready).toBe('3');
      }, slowMs);
      await cluster.condition('EtcdMembersHealthy', 'True');
      await expectKept();
    };
    const backup = [`--file=${scratchPath('triple.backup')}`, `--key-file=${key}`];
    await cluster.hypershift('backup', 'create', ...backup);
    await cluster.kubectl(['delete', 'secret', 'launch']);
    await cluster.hypershift('backup', 'restore', ...backup, '--force', '--wait');
    await expectThreeMembers();

    await cluster.sleep();
    expect(await cluster.kubectl(['get', 'ns'])).toContain('kube-system');
    await expectThreeMembers();
  },
);
