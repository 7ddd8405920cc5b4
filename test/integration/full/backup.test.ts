// Scheduled backups of a real etcd into moto, and what the CLI refuses before it touches anything.
import { randomBytes } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { GetObjectCommand, ListMultipartUploadsCommand, ListObjectsV2Command } from '@aws-sdk/client-s3';
import { beforeAll, afterAll, expect, test } from 'vitest';
import { findCondition } from '../../../src/api/conditions.ts';
import { hostedClusters } from '../../../src/api/hosted-cluster.ts';
import { hostedControlPlanes } from '../../../src/api/hosted-control-plane.ts';
import { Dialler } from '../../../src/kube/dialler.ts';
import { awsFailure } from '../../support/aws-calls.ts';
import { keyFile, scheduledInto, scratchPath } from '../../support/backups.ts';
import { BareManagement } from '../../support/bare-management.ts';
import { runCli } from '../../support/cli.ts';
import { EtcdNodes } from '../../support/etcd-nodes.ts';
import { eventually } from '../../support/eventually.ts';
import { ManagedEtcd } from '../../support/managed-etcd.ts';
import { type Moto, startMoto, motoCredentials } from '../../support/moto.ts';

const management = new BareManagement();
const etcd = new ManagedEtcd('prod', management, new EtcdNodes(management));
const key = keyFile();
const ref = { namespace: 'clusters', name: 'prod' };
const cli = (...args: string[]) => runCli(args, management.server.kubeconfig);
const status = (changes: object) =>
  management.client.patch(hostedClusters, ref, { status: changes }, { subresource: 'status' });
let moto: Moto;

beforeAll(async () => {
  moto = await startMoto();
  await management.restartOperator(undefined, { dialler: new Dialler({ allow: ['127.0.0.0/8'] }) });
  await etcd.create({ controllerAvailabilityPolicy: 'SingleReplica' });
  // No API server runs here, so nothing else would say that it has been Available.
  const options = { subresource: 'status' };
  await management.client.patch(hostedControlPlanes, etcd, { status: { initialized: true } }, options);
});
afterAll(() => moto?.stop());

async function listed() {
  const { stdout, stderr } = await cli('backup', 'list', '--name=prod', '-o=json');
  expect(stderr).toBe('');
  return JSON.parse(stdout);
}

/** Makes the schedule come due, and waits for the backup. */
async function nextBackup(): Promise<string> {
  const last = async () => (await etcd.object()).status.backup.lastSuccess;
  const before = await last();
  // Names count in seconds.
  await eventually(() => expect(Date.now()).toBeGreaterThan(Date.parse(before.time) + 1000));
  await status({ backup: { lastScheduleTime: '2020-01-01T00:00:00Z' } });
  await eventually(async () => expect(await last()).not.toEqual(before));
  return (await last()).location;
}

/** In ranges, since the client refuses a reply of more than 16 MiB. */
async function downloaded(): Promise<Buffer> {
  const { location, bytes } = (await listed()).at(-1);
  const object = { Bucket: 'backups', Key: new URL(location).pathname.slice(1) };
  const [parts, size] = [[], 8 << 20];
  for (let start = 0; start < bytes; start += size) {
    const Range = `bytes=${start}-${Math.min(start + size, bytes) - 1}`;
    parts.push(await buffer((await moto.aws().s3.send(new GetObjectCommand({ ...object, Range }))).Body));
  }
  return Buffer.concat(parts);
}

test('a schedule that cannot be read, or a key that is missing, is named in status', async () => {
  const backup = await scheduledInto(moto, management.client, 'backups', key);
  await etcd.patch({ backup: { ...backup, schedule: 'nightly' } });
  await etcd.condition('EtcdBackupSucceeded', 'False', '"nightly" is not a cron expression');
  await etcd.patch({ backup: { ...backup, encryptionKey: { name: 'absent' } } });
  await etcd.condition('EtcdBackupSucceeded', 'False', 'Secret clusters/absent does not exist');
  await etcd.patch({ backup: { ...backup, retention: 2 } });
  await etcd.condition('EtcdBackupSucceeded', 'True');
});

test('status shows the last success, and retention keeps the newest', async () => {
  const [{ location, bytes, time }] = await listed();
  expect((await etcd.object()).status.backup.lastSuccess).toEqual({ location, bytes, time });
  const newest = [await nextBackup(), await nextBackup()];
  await eventually(async () => expect((await listed()).map((each) => each.location)).toEqual(newest));
});

test('a backup that fails half way removes no good one, and leaves no parts', async () => {
  for (let count = 0; count < 10; count++) {
    const value = randomBytes(1_000_000).toString('base64');
    await etcd.kv('etcd-0', 'put', { key: btoa(`/bulk/${count}`), value });
  }
  const before = await listed();
  moto.intercept = (call, forward) =>
    call.path.includes('partNumber=2') ? awsFailure(call, 'AccessDenied', 403) : forward();
  await status({ backup: { lastScheduleTime: '2020-01-01T00:00:00Z' } });
  await etcd.condition('EtcdBackupSucceeded', 'False', 'AccessDenied');
  moto.intercept = undefined;
  expect(await listed()).toEqual(before);
  expect((await etcd.object()).status.backup.lastSuccess.location).toBe(before.at(-1).location);
  const { Uploads = [] } = await moto.aws().s3.send(new ListMultipartUploadsCommand({ Bucket: 'backups' }));
  expect(Uploads).toEqual([]);

  await etcd.patch({ backup: { retention: 3 } });
  await etcd.condition('EtcdBackupSucceeded', 'True');
  expect((await listed()).at(-1).bytes).toBeGreaterThan(10_000_000);
});

test('neither the bucket nor the log shows a secret', async () => {
  const bytes = await downloaded();
  for (const secret of ['PRIVATE KEY', 'HostedCluster', '/bulk/']) expect(bytes.includes(secret)).toBe(false);
  for (const secret of [readFileSync(key, 'utf8').trim(), motoCredentials.secretAccessKey])
    expect(management.operator.logged()).not.toContain(secret);
});

test('a truncated, altered or wrongly keyed backup is refused before anything is touched', async () => {
  const bytes = await downloaded();
  const altered = Buffer.from(bytes);
  altered[bytes.length - 1000] ^= 1;
  const { generation, annotations } = (await etcd.object()).metadata;
  const pod = await etcd.podUID('etcd-0');
  for (const { content, keyPath, cause } of [
    { content: bytes.subarray(0, -1), keyPath: key, cause: 'is cut short' },
    { content: altered, keyPath: key, cause: 'is damaged or was altered' },
    { content: bytes, keyPath: keyFile(), cause: 'was encrypted with another key' },
  ]) {
    const file = scratchPath('prod.backup');
    writeFileSync(file, content);
    const { code, stderr } = await cli(
      'backup',
      'restore',
      '--force',
      `--file=${file}`,
      `--key-file=${keyPath}`,
    );
    expect([code, stderr]).toEqual([
      1,
      expect.stringMatching(new RegExp(`${file} ${cause}.*\nNothing was changed`)),
    ]);
  }
  const { metadata } = await etcd.object();
  expect([metadata.generation, metadata.annotations, await etcd.podUID('etcd-0')]).toEqual([
    generation,
    annotations,
    pod,
  ]);
});

test('without spec.backup the condition goes, and the backups stay', async () => {
  await etcd.patch({ backup: null });
  await eventually(async () =>
    expect(findCondition(await etcd.object(), 'EtcdBackupSucceeded')).toBeUndefined(),
  );
  const { KeyCount } = await moto.aws().s3.send(new ListObjectsV2Command({ Bucket: 'backups' }));
  expect(KeyCount).toBe(3);
});
