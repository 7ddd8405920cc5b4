import { spawn } from 'node:child_process';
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

/**
 * A loopback port that is free now. It lies below the range from which the kernel hands out ports,
 * so no outgoing connection takes it before the server binds it, or while the server restarts.
 */
export function freePort(): Promise<number> {
  return eventually(async () => {
    const port = 11_000 + Math.floor(Math.random() * 19_000);
    const server = createServer().listen(port, '127.0.0.1');
    await once(server, 'listening');
    await once(server.close(), 'close');
    return port;
  });
}
