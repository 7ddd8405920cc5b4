import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { cp, link, rename } from 'node:fs/promises';
import { performServerHandshake, type ServerHttp2Stream } from 'node:http2';
import { connect, createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { buffer, text } from 'node:stream/consumers';
import { connect as connectTls } from 'node:tls';
import { describe, expect, onTestFinished, test } from 'vitest';
import { capturedLog } from '../../../test/support/captured-log.ts';
import { eventually } from '../../../test/support/eventually.ts';
import { folderWith, listen, startRelay, testController } from '../../../test/support/loopback.ts';
import { createSigner, issueCertificate } from '../../pki/certificates.ts';
import { Agent } from '../tunnel-agent/agent.ts';
import { startTunnelServer } from '../tunnel-server/server.ts';
import {
  defaultTiming,
  headers,
  parseTarget,
  startAgentSession,
  startServerSession,
  type Timing,
} from './protocol.ts';

const serverName = 'konnectivity-server';
const [ours, foreign] = [await createSigner('ours'), await createSigner('foreign')];
const never = 600_000;

async function tlsFolder(usage: 'server' | 'client', signer = ours): Promise<string> {
  const pair = await issueCertificate(signer, { commonName: usage, hosts: [serverName], usages: [usage] });
  return folderWith({ 'tls.crt': pair.cert, 'tls.key': pair.key, 'ca.crt': ours.cert });
}

async function startServer(
  options: {
    count?: number;
    signer?: typeof ours;
    socketPath?: string;
    maxConnections?: number;
  } & Partial<Timing> = {},
) {
  const stop = testController();
  const { log, text: logText } = capturedLog();
  const socketPath = options.socketPath ?? join(await folderWith(), 'tunnel.sock');
  const server = await startTunnelServer({
    socketPath,
    agentHost: '127.0.0.1',
    agentPort: 0,
    serverCount: options.count ?? 1,
    tlsFolder: await tlsFolder('server', options.signer),
    maxConnections: options.maxConnections,
    timing: { ...defaultTiming, drainMs: 1, ...options },
    log,
    signal: stop.signal,
  });
  const holds = (agents: number) => eventually(() => expect(server.agentCount()).toBe(agents));
  return { ...server, socketPath, stop, logText, holds };
}

async function startAgent(
  port: number,
  options: { name?: string; ip?: string; signer?: typeof ours } & Partial<Timing> = {},
) {
  const stop = testController();
  const { log, text: logText } = capturedLog();
  const folder = await tlsFolder('client', options.signer);
  const agent = new Agent({
    server: { host: '127.0.0.1', port },
    serverName,
    tlsFolder: folder,
    node: { name: options.name ?? 'worker', ip: options.ip ?? '' },
    timing: { ...defaultTiming, discoveryMs: never, ...options },
    log,
  });
  void agent.run(stop.signal);
  return { stop, folder, logText };
}

/** An agent that answers each CONNECT as the test says. */
async function startRogueAgent(port: number, serve: (stream: ServerHttp2Stream) => void): Promise<void> {
  const pair = await issueCertificate(ours, { commonName: 'rogue', usages: ['client'] });
  const socket = connectTls({ host: '127.0.0.1', port, servername: serverName, ca: ours.cert, ...pair });
  onTestFinished(() => void socket.destroy());
  await once(socket, 'secureConnect');
  const session = performServerHandshake(socket).on('error', () => undefined);
  session.on('stream', (stream, request) => {
    stream.on('error', () => undefined);
    if (request[':method'] === 'CONNECT') serve(stream);
    else stream.respond({ [headers.nodeName]: 'rogue' }, { endStream: true });
  });
}

async function startTunnel() {
  const server = await startServer();
  return { server, agent: await startAgent(server.agentPort) };
}

async function startTarget(
  serve: (socket: Socket) => unknown = (socket) => socket.pipe(socket),
): Promise<string> {
  return `127.0.0.1:${await listen(createServer({ allowHalfOpen: true }, serve))}`;
}

/** Sends a request head, and returns the first thing that comes back. */
async function send(socketPath: string, head: string): Promise<{ socket: Socket; reply: string }> {
  const socket = connect({ path: socketPath, allowHalfOpen: true }).on('error', () => undefined);
  onTestFinished(() => void socket.destroy());
  socket.write(head);
  await once(socket, 'readable');
  return { socket, reply: String(socket.read() ?? '') };
}

function dial({ socketPath }: { socketPath: string }, target: string): ReturnType<typeof send> {
  return send(socketPath, `CONNECT ${target} HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n`);
}

async function open(server: { socketPath: string }, target: string): Promise<Socket> {
  const { socket, reply } = await dial(server, target);
  expect(reply).toBe('HTTP/1.1 200 OK\r\n\r\n');
  return socket;
}

async function expectEcho(server: { socketPath: string }): Promise<void> {
  const socket = await open(server, await startTarget());
  expect(await text(socket.end('ping'))).toBe('ping');
}

function closed(socket: Socket): Promise<unknown> {
  return new Promise((resolve) => socket.on('error', resolve).on('end', resolve).resume());
}

describe('a dial', () => {
  test('carries bulk data both ways on many streams at once', async () => {
    const { server } = await startTunnel();
    const target = await startTarget();
    const data = randomBytes(2 * 1024 * 1024);
    const sum = (bytes: Buffer) => createHash('sha1').update(bytes).digest('hex');
    const copies = Array.from({ length: 8 }, async () =>
      sum(await buffer((await open(server, target)).end(data))),
    );
    expect(new Set(await Promise.all(copies))).toEqual(new Set([sum(data)]));
  });

  test('still hears the target after the client has half-closed', async () => {
    const { server } = await startTunnel();
    const target = await startTarget((socket) =>
      socket.resume().on('end', () => socket.end('after your end')),
    );
    expect(await text((await open(server, target)).end('request'))).toBe('after your end');
  });

  test('still hears the client after the target has half-closed', async () => {
    const { server } = await startTunnel();
    let heard = '';
    const target = await startTarget((socket) => socket.on('data', (data) => (heard += data)).end());
    const socket = await open(server, target);
    socket.write('before ');
    await once(socket.resume(), 'end');
    socket.end('and after');
    await eventually(() => expect(heard).toBe('before and after'));
  });

  test("holds the target's greeting back until the client has spoken", async () => {
    const { server } = await startTunnel();
    const socket = await open(server, await startTarget((peer) => peer.end('greeting')));
    // A later dial's round trip proves that the greeting has had time to arrive.
    await expectEcho(server);
    expect(socket.read()).toBeNull();
    expect(await text(socket.end('hello'))).toBe('greeting');
  });

  test('that nobody reads pushes back on its target and stalls no other', async () => {
    const { server } = await startTunnel();
    const flood = Buffer.alloc(64 * 1024 * 1024);
    const flooders: Socket[] = [];
    const target = await startTarget((socket) => flooders.push(socket.end(flood)));
    // Together their windows are larger than the connection's.
    for (let count = 0; count < 6; count++) (await open(server, target)).write('go');
    const data = randomBytes(4 * 1024 * 1024);
    const echoed = await buffer((await open(server, await startTarget())).end(data));
    expect(echoed.equals(data)).toBe(true);
    expect(flooders.filter((socket) => socket.writableFinished)).toEqual([]);
  });

  test("closes the targets' connections when clients vanish in the middle of a download", async () => {
    const { server } = await startTunnel();
    const flood = Buffer.alloc(32 * 1024 * 1024);
    const peers: Socket[] = [];
    const target = await startTarget((peer) => peers.push(peer.end(flood).resume()));
    const clients = await Promise.all(Array.from({ length: 8 }, () => open(server, target)));
    for (const client of clients) client.once('data', () => client.destroy()).write('go');
    await eventually(() => expect(peers.map((peer) => peer.destroyed)).toEqual(clients.map(() => true)));
  });

  test("closes the client's connection when the target resets", async () => {
    const { server } = await startTunnel();
    const socket = await open(
      server,
      await startTarget((peer) => peer.on('data', () => peer.resetAndDestroy())),
    );
    socket.write('go');
    await closed(socket);
  });

  test("goes through the agent on the target's node, and says why it failed in the reason phrase", async () => {
    const server = await startServer();
    await startAgent(server.agentPort, { name: 'near', ip: '127.0.0.1' });
    await server.holds(1);
    await startAgent(server.agentPort, { name: 'far', ip: '192.0.2.1' });
    await server.holds(2);
    const gone = createServer();
    const target = `127.0.0.1:${await listen(gone)}`;
    gone.close();
    for (let count = 0; count < 4; count++) {
      expect((await dial(server, target)).reply).toContain(
        `HTTP/1.1 502 the tunnel agent on node near cannot reach ${target}: connection refused\r\n`,
      );
    }
  });

  test('waits for the first agent', async () => {
    const server = await startServer({ firstAgentMs: never });
    await Promise.all([expectEcho(server), startAgent(server.agentPort)]);
  });

  test('says so when no agent comes', async () => {
    const { reply } = await dial(await startServer({ firstAgentMs: 1 }), await startTarget());
    expect(reply).toMatch(/^HTTP\/1.1 503 no tunnel agent is connected/);
  });

  test('has a deadline', async () => {
    const server = await startServer({ dialMs: 100 });
    await startRogueAgent(server.agentPort, () => undefined);
    await server.holds(1);
    expect((await dial(server, await startTarget())).reply).toMatch(/^HTTP\/1.1 504 .*no answer within/);
  });

  test("repeats only a short, printable part of an agent's diagnosis", async () => {
    const server = await startServer();
    const diagnosis = `tab\té${'x'.repeat(5000)}`;
    await startRogueAgent(server.agentPort, (stream) =>
      stream.respond({ ':status': 418, [headers.diagnosis]: diagnosis }),
    );
    const [statusLine] = (await dial(server, await startTarget())).reply.split('\r\n');
    expect(statusLine).toMatch(/^HTTP\/1.1 502 [ -~]+: tab\?\?x{1,300}$/);
  });
});

describe('the server', () => {
  test.each([
    ['CONNECT no-port HTTP/1.1\r\n\r\n', 400],
    ['CONNECT 127.0.0.1:0 HTTP/1.1\r\n\r\n', 400],
    ['not HTTP at all\r\n\r\n', 400],
    ['GET / HTTP/1.1\r\nHost: x\r\n\r\n', 405],
    ['CONNECT 127.0.0.1:', 408],
  ])('answers %j with %i and goes on serving', async (head, status) => {
    const server = await startServer(status === 408 ? { handshakeMs: 300 } : {});
    expect((await send(server.socketPath, head)).reply).toContain(`HTTP/1.1 ${status} `);
    await startAgent(server.agentPort);
    await expectEcho(server);
  });

  test('refuses an oversized request head', async () => {
    const { socketPath } = await startServer();
    const { reply } = await send(socketPath, `CONNECT node:1 HTTP/1.1\r\nPad: ${'x'.repeat(9000)}\r\n\r\n`);
    expect(reply).toContain('HTTP/1.1 431 ');
  });

  test('turns agents away past its limit of connections, says so, and admits one once there is room', async () => {
    const server = await startServer({ maxConnections: 1 });
    const first = await startAgent(server.agentPort, { name: 'first' });
    await server.holds(1);
    const second = await startAgent(server.agentPort, { name: 'second' });
    await eventually(() => expect(second.logText()).toContain('cannot reach a tunnel server'));
    expect(server.logText()).toContain('refusing connections: the limit of 1 has been reached');
    await expectEcho(server);
    first.stop.abort();
    await eventually(() => expect(server.logText()).toMatch(/"node":"second".*an agent connected/));
  });

  test('hangs up on a connection that never shakes hands', async () => {
    const server = await startServer({ handshakeMs: 50 });
    await closed(connect(server.agentPort, '127.0.0.1'));
  });

  test("refuses another cluster's agent, and admits it once its certificate is replaced", async () => {
    const server = await startServer();
    const agent = await startAgent(server.agentPort, { signer: foreign });
    await eventually(() => expect(agent.logText()).toContain('may not trust the certificate'));
    expect(server.agentCount()).toBe(0);
    await cp(await tlsFolder('client'), agent.folder, { recursive: true });
    await server.holds(1);
  });

  test('replaces a stale socket file, but no other kind of file', async () => {
    const folder = await folderWith({ notes: 'keep me' });
    const [socketPath, kept] = [join(folder, 'tunnel.sock'), join(folder, 'kept')];
    const dead = createServer().listen(socketPath);
    await link(socketPath, kept);
    await once(dead.close(), 'close');
    await rename(kept, socketPath);

    const server = await startServer({ socketPath });
    await startAgent(server.agentPort);
    await expectEcho(server);
    await expect(startServer({ socketPath: join(folder, 'notes') })).rejects.toThrow('is not a socket');
  });

  test("ends a lost agent's streams, and dials through another", async () => {
    const { server, agent } = await startTunnel();
    const socket = await open(server, await startTarget());
    await startAgent(server.agentPort);
    await server.holds(2);
    agent.stop.abort();
    await closed(socket);
    await expectEcho(server);
  });

  test('keeps serving while it drains, and stops when the API server has hung up', async () => {
    const server = await startServer({ drainMs: never });
    await startAgent(server.agentPort);
    const socket = await open(server, await startTarget());
    server.stop.abort();
    await expectEcho(server);
    expect(await text(socket.end('last words'))).toBe('last words');
    await server.stopped;
  });
});

describe('an agent', () => {
  test("refuses another cluster's server", async () => {
    const server = await startServer({ signer: foreign });
    const agent = await startAgent(server.agentPort);
    await eventually(() => expect(agent.logText()).toMatch(/cannot reach a tunnel server: .*certificate/));
    expect(server.agentCount()).toBe(0);
  });

  test('dials one address until it holds each server once', async () => {
    const servers = await Promise.all([1, 2, 3].map(() => startServer({ count: 3 })));
    const relay = await startRelay(...servers.flatMap(({ agentPort }) => [agentPort, agentPort]));
    await startAgent(relay.port);
    for (const server of servers) await expectEcho(server);
    expect(servers.map((server) => server.agentCount())).toEqual([1, 1, 1]);
  });

  test('finds the replica that a rollout adds while the old one still runs', async () => {
    const [old, fresh] = [await startServer(), await startServer()];
    const relay = await startRelay(old.agentPort);
    await startAgent(relay.port, { discoveryMs: 50 });
    await old.holds(1);
    relay.targets.push(fresh.agentPort);
    await fresh.holds(1);
    await expectEcho(old);
  });

  test('looks for a successor as soon as a server starts to drain', async () => {
    const [old, fresh] = [await startServer({ drainMs: never }), await startServer()];
    const relay = await startRelay(old.agentPort);
    await startAgent(relay.port);
    await open(old, await startTarget());
    relay.targets = [fresh.agentPort];
    old.stop.abort();
    await fresh.holds(1);
  });

  test.each(['reset', 'silence'] as const)(
    'comes back after a %s, and a dial made meanwhile succeeds',
    async (fault) => {
      const server = await startServer({ pingIntervalMs: 250, firstAgentMs: never });
      const relay = await startRelay(server.agentPort);
      await startAgent(relay.port, { pingIntervalMs: 250 });
      await server.holds(1);
      relay[fault]();
      await expectEcho(server);
      await server.holds(1);
    },
  );
});

test('bulk data both ways does not deadlock a link whose kernel buffers are small', async () => {
  // A Unix socket's buffers are about as small as those of a fresh connection across a network.
  const path = join(await folderWith(), 'link.sock');
  const data = Buffer.alloc(2 * 1024 * 1024);
  const agent = createServer((socket) => {
    startAgentSession(socket, defaultTiming).on('stream', (stream) => {
      stream.respond();
      stream
        .on('error', () => undefined)
        .end(data)
        .resume();
    });
  }).listen(path);
  const socket = connect(path);
  onTestFinished(() => {
    agent.close();
    socket.destroy();
  });
  const session = startServerSession(socket, defaultTiming);
  const copies = Array.from({ length: 12 }, () => buffer(session.request({ ':method': 'POST' }).end(data)));
  for (const copy of await Promise.all(copies)) expect(copy.length).toBe(data.length);
});

test('a target is a name or an address with a port, and nothing more', () => {
  expect(parseTarget('webhook.default.svc:443')).toEqual({ host: 'webhook.default.svc', port: 443 });
  expect(parseTarget('[fd00::1]:10250')).toEqual({ host: 'fd00::1', port: 10250 });
  for (const bad of ['', ':80', 'a:65536', 'user@a:80', 'a:80/path', 'fd00::1:80', '[abc]:80', 'a:80\n']) {
    expect(parseTarget(bad), bad).toBeUndefined();
  }
});
