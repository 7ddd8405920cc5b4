import { spawn } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { basename } from 'node:path';
import { eventually } from './eventually.ts';

export interface Daemon {
  stop(): Promise<void>;
}

/** Starts a server and waits until `ready` stops throwing. A failure quotes the end of its log. */
export async function startDaemon(
  program: string,
  args: string[],
  ready: () => Promise<unknown>,
  extraEnv: NodeJS.ProcessEnv = {},
): Promise<Daemon> {
  // Kubernetes' servers spend much of their start collecting garbage.
  const env = { GOGC: '400', ...process.env, ...extraEnv };
  const child = spawn(program, args, { env, stdio: ['ignore', 'ignore', 'pipe'] });
  let log = '';
  let running = true;
  child.stderr.on('data', (chunk: Buffer) => (log = (log + chunk.toString()).slice(-4000)));
  child.on('error', (error) => (log += error.message));
  const closed = new Promise((resolve) => child.once('close', resolve)).then(() => (running = false));

  // A graceful stop of kube-apiserver waits for open watches, and tests have no use for one.
  const kill = (): void => void child.kill('SIGKILL');
  process.once('exit', kill);
  const stop = async (): Promise<void> => {
    process.off('exit', kill);
    kill();
    await closed;
  };

  try {
    await eventually(() => running && ready(), 90_000);
    if (!running) throw new Error('it exited');
  } catch (cause) {
    await stop();
    throw new Error(`${basename(program)} did not become ready. Its log ends:\n${log}`, { cause });
  }
  return { stop };
}

const [firstPort, portsPerWorker, maxWorkers] = [11_000, 1000, 19];
const ownFirstPort = firstPort + (Number(process.env.VITEST_POOL_ID ?? 0) % maxWorkers) * portsPerWorker;
let portsTried = randomInt(portsPerWorker);

/**
 * A loopback port that nothing takes before the server binds it, or while the server restarts. It lies below the range
 * from which the kernel hands out ports, and each worker goes through a range of its own in turn.
 */
export function freePort(): Promise<number> {
  return eventually(async () => {
    const port = ownFirstPort + (portsTried++ % portsPerWorker);
    const server = createServer().listen(port, '127.0.0.1');
    await once(server, 'listening');
    await once(server.close(), 'close');
    return port;
  });
}
