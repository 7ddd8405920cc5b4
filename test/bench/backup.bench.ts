import { randomBytes } from 'node:crypto';
import { statSync } from 'node:fs';
import { test, expect } from 'vitest';
import { Channel } from '../../src/etcd/grpc.ts';
import type { Fields, Message } from '../../src/etcd/protobuf.ts';
import { portForward } from '../../src/kube/port-forward.ts';
import { startTls } from '../../src/kube/transport/sockets.ts';
import { scratchPath, keyFile } from '../support/backups.ts';
import { eventually } from '../support/eventually.ts';
import { Hosted, slowMs } from '../support/hosted.ts';
import { scenario } from '../support/scenario.ts';
import { Figures, runs } from './figures.ts';

const cluster = new Hosted('bulky');
const { sandbox } = cluster;
const file = scratchPath('bulky.backup');
const backup = ['--name=bulky', `--file=${file}`, `--key-file=${keyFile()}`];
const figures = new Figures('backup');

scenario([cluster], () => cluster.createWith(0, { spec: { secretEncryption: null } }));

/** Runs the CLI, and returns the most memory that it held, in MiB. */
async function peakOf(args: string[]): Promise<number> {
  const atExit = `data:text/javascript,process.on('exit', () => console.log(process.resourceUsage().maxRSS))`;
  const output = await sandbox.onHost([process.execPath, `--import=${atExit}`, 'bin/hypershift', ...args]);
  return Number(output.trim().split('\n').at(-1)) / 1024;
}

/** Calls etcd itself: the API server would cache all that went through it, which is not what is measured. */
async function callEtcd(method: string, requests: Iterable<Fields>): Promise<Message | undefined> {
  const signal = AbortSignal.timeout(600_000);
  const [ca, cert, key] = await Promise.all(
    ['ca.crt', 'tls.crt', 'tls.key'].map((name) => cluster.secret('etcd-client-tls', name)),
  );
  const pod = { namespace: cluster.namespace, name: 'etcd-0' };
  const socket = await portForward(await cluster.management(), pod, 2379, signal);
  const secure = await startTls(socket, 'localhost', { ca, cert, key, ALPNProtocols: ['h2'] }, signal);
  const channel = new Channel('localhost', secure);
  let reply;
  for (const request of requests) reply = await channel.call(`/etcdserverpb.KV/${method}`, request, signal);
  channel.close();
  return reply;
}

function* randomMegabytes(from: number, to: number): Generator<Fields> {
  for (let index = from; index < to; index++)
    yield { 1: `/bulk/${index}`, 2: randomBytes(750_000).toString('base64') };
}

test('memory and time of a backup and a restore, as etcd grows', async () => {
  let stored = 0;
  for (const megabytes of [0, 100, 1000]) {
    await callEtcd('Put', randomMegabytes(stored, megabytes));
    stored = megabytes;
    for (const [verb, ...flags] of [['create'], ['restore', '--force']]) {
      const what = `backup ${verb}, ${megabytes} MB stored`;
      for (const _ of runs(3)) {
        const peak = await figures.time(what, () => peakOf(['backup', verb, ...backup, ...flags]));
        figures.add(`${what}: peak RSS`, 'MiB', peak);
        await eventually(() => cluster.kubectl(['get', 'ns']), slowMs);
      }
    }
    expect(statSync(file).size).toBeGreaterThan(megabytes * 750_000);
  }
  const counted = await callEtcd('Range', [{ 1: '/bulk/', 2: '/bulk0', 9: true }]);
  expect(counted.integer(4)).toBe(BigInt(stored));
  figures.report();
});
