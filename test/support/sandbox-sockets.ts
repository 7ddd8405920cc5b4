// Sockets between a test's own process and the networks inside a sandbox.
import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import type { Server } from 'node:net';
import { join } from 'node:path';
import { Duplex } from 'node:stream';
import { inNetworkOf } from '../../src/sandbox/namespaces.ts';
import type { Place, Sandbox } from './sandbox.ts';

const relay = `
  const { connect, createServer } = require('node:net');
  const [path, host, port] = process.argv.slice(1);
  createServer((client) => require('node:stream').pipeline(client, connect(path), client, () => {})).listen(port, host);`;

/** Serves `server` at an address in a place's network, and returns what stops that. */
export async function publish(
  sandbox: Sandbox,
  server: Server,
  host: string,
  port: number,
  place: Place = 'router',
): Promise<() => void> {
  const path = join(process.env.HYPERSHIFT_TEST_TMP ?? '', `${randomBytes(3).toString('hex')}.sock`);
  await once(server.listen(path).unref(), 'listening');
  const stop = sandbox.serve(place, [process.execPath, '-e', relay, path, host, String(port)]);
  return () => {
    stop();
    server.close();
  };
}

/** A connection made from a place's network. */
export function dialFrom(sandbox: Sandbox, place: Place, host: string, port: number): Duplex {
  const [program, ...args] = inNetworkOf(sandbox.pid(place), [
    sandbox.tool('busybox'),
    'nc',
    host,
    String(port),
  ]);
  const child = spawn(program, args, { stdio: ['pipe', 'pipe', 'ignore'] });
  return Duplex.from({ readable: child.stdout, writable: child.stdin }).once('close', () => child.kill());
}
