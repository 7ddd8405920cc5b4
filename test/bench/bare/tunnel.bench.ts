// The tunnel's two programs as processes on loopback, with this one in the places of the API server and the kubelet.
import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { connect, createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { flags } from '../../../src/kube/container.ts';
import { requestConnect } from '../../../src/kube/transport/proxy.ts';
import { createSigner, issueCertificate } from '../../../src/pki/certificates.ts';
import { programCommand } from '../../../src/release/own-image.ts';
import { freePort } from '../../support/daemon.ts';
import { eventually } from '../../support/eventually.ts';
import { interopProgram } from '../../support/interop-programs.ts';
import { folderWith, listen } from '../../support/loopback.ts';
import { Figures, percentile, runs } from '../figures.ts';
import { cpuSecondsOf, peakOf, sum } from '../usage.ts';

const figures = new Figures('tunnel');
const block = randomBytes(1_000_000);
const stallMs = 5000;

afterAll(() => figures.report());

function start(program: string, args: string[]): number {
  const child = spawn(program, args, { stdio: 'ignore' });
  onTestFinished(() => void child.kill('SIGKILL'));
  return child.pid;
}

function startOurs(program, values): number {
  const [, ...words] = programCommand(program);
  return start(process.execPath, [...words.slice(0, -1), `dist/image/${program}.mjs`, ...flags(values)]);
}

const tunnels = {
  'Our tunnel': async ({ socket, port, tls }) => [
    startOurs('tunnel-server', {
      socket,
      'agent-port': port,
      'health-port': await freePort(),
      'tls-dir': tls,
    }),
    startOurs('tunnel-agent', { 'server-host': '127.0.0.1', 'server-port': port, 'tls-dir': tls }),
  ],
  Konnectivity: async ({ socket, port, tls }) => {
    const [ca, cert, key] = ['ca.crt', 'tls.crt', 'tls.key'].map((name) => join(tls, name));
    const server = {
      mode: 'http-connect',
      'uds-name': socket,
      'server-port': 0,
      'agent-port': port,
      'health-port': await freePort(),
      'admin-port': await freePort(),
      'cluster-ca-cert': ca,
      'cluster-cert': cert,
      'cluster-key': key,
    };
    const agent = {
      'proxy-server-host': '127.0.0.1',
      'proxy-server-port': port,
      'health-server-port': await freePort(),
      'admin-server-port': await freePort(),
      'ca-cert': ca,
      'agent-cert': cert,
      'agent-key': key,
    };
    return [
      start(interopProgram('proxy-server'), flags(server)),
      start(interopProgram('proxy-agent'), flags(agent)),
    ];
  },
};

type Dial = (port: number) => Promise<Socket>;

async function openTunnel(name: keyof typeof tunnels): Promise<{ dial: Dial; pids: number[] }> {
  const signer = await createSigner('tunnel-signer');
  const request = {
    commonName: 'tunnel',
    hosts: ['konnectivity-server', '127.0.0.1'],
    usages: ['server', 'client'],
  };
  const { cert, key } = await issueCertificate(signer, request);
  const tls = await folderWith({ 'ca.crt': signer.cert, 'tls.crt': cert, 'tls.key': key });
  const path = join(tls, 'socket');
  const pids = await tunnels[name]({ socket: path, port: await freePort(), tls });
  const dial: Dial = async (port) => {
    const socket = connect(path).on('error', () => undefined);
    await once(socket, 'connect');
    expect((await requestConnect(socket, `127.0.0.1:${port}`)).statusCode).toBe(200);
    return socket;
  };
  return { dial, pids };
}

function* blocks(count: number) {
  for (let index = 0; index < count; index++) yield block;
}

/** Asks for this many megabytes, and leaves them unread. */
async function download(dial: Dial, megabytes: number): Promise<Socket> {
  const server = createServer((socket) =>
    socket.once('data', () => Readable.from(blocks(megabytes)).pipe(socket)),
  );
  const socket = await dial(await listen(server));
  socket.write('\n');
  return socket;
}

async function receive(socket: Socket, megabytes: number): Promise<void> {
  let received = 0;
  for await (const chunk of socket) if ((received += chunk.length) >= megabytes * block.length) break;
  expect(received).toBe(megabytes * block.length);
}

/** The 99th percentile of a keystroke's way there and back. A stall counts as `stallMs`. */
async function keystrokeMs(socket: Socket): Promise<number> {
  const times = [];
  while (times.length < 500) {
    const started = performance.now();
    socket.write('x');
    const echo = await once(socket, 'data', { signal: AbortSignal.timeout(stallMs) }).catch(() => undefined);
    if (!echo) return stallMs;
    times.push(performance.now() - started);
  }
  return percentile(times, 99);
}

async function measure(name: string, dial: Dial, pids: number[]): Promise<void> {
  const echoPort = await listen(createServer({ noDelay: true }, (socket) => socket.pipe(socket)));
  const exec = await eventually(() => dial(echoPort));
  const notePeak = (when) =>
    pids.length > 0 && figures.add(`${name}: peak RSS of both ends, ${when}`, 'MiB', sum(pids, peakOf));
  await receive(await download(dial, 100), 100);
  notePeak('after 100 MB');
  const cpu = sum(pids, cpuSecondsOf);
  await figures.time(`${name}: 1 GB`, async () => receive(await download(dial, 1000), 1000));
  if (pids.length > 0) figures.add(`${name}: CPU for 1 GB`, 's', sum(pids, cpuSecondsOf) - cpu);
  figures.add(`${name}: a keystroke`, 'ms', await keystrokeMs(exec));

  const stalled = await download(dial, 1000);
  await sleep(2000);
  figures.add(`${name}: a keystroke beside a stalled stream`, 'ms', await keystrokeMs(exec));
  notePeak('after 1 GB and the stall');
  for (const socket of [stalled, exec]) socket.destroy();
}

test.for(runs(5))('a direct connection', () =>
  measure('Direct', async (port) => connect({ host: '127.0.0.1', port, noDelay: true }), []),
);

const names = Object.keys(tunnels).filter(
  (name) => name !== 'Konnectivity' || existsSync(interopProgram('proxy-server')),
);
test.for(runs(5).flatMap(() => names))('%s', async (name) => {
  const { dial, pids } = await openTunnel(name);
  await measure(name, dial, pids);
});
