// The sidecar, the tunnel server and an agent, on loopback.
import { once } from 'node:events';
import { createServer, get } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { capturedLog } from '../../../test/support/captured-log.ts';
import { freePort } from '../../../test/support/daemon.ts';
import { proxyLogin, serveProxy } from '../../../test/support/http-proxy.ts';
import { folderWith, listen, testController } from '../../../test/support/loopback.ts';
import { requestConnect } from '../../kube/transport/proxy.ts';
import { openTcp } from '../../kube/transport/sockets.ts';
import { createSigner, issueCertificate } from '../../pki/certificates.ts';
import { Agent } from '../tunnel-agent/agent.ts';
import { startTunnelServer } from '../tunnel-server/server.ts';
import { defaultTiming } from '../tunnel/protocol.ts';
import { dialFromCluster } from './dialling.ts';
import { createHttpProxy } from './http-proxy.ts';

const host = '127.0.0.1';
const signer = await createSigner('tunnel');
const specs = { registry: { clusterIP: host }, headless: { clusterIP: 'None' } };
const client = { get: async (_, { name }) => specs[name] && { spec: specs[name] } };

async function tlsFolder(commonName, usage = 'client') {
  const pair = await issueCertificate(signer, { commonName, hosts: [commonName], usages: [usage] });
  return folderWith({ 'tls.crt': pair.cert, 'tls.key': pair.key, 'ca.crt': signer.cert });
}

/** Returns the port of the sidecar's proxy. */
async function startAll({ as = 'sidecar', proxyVariables = {} } = {}) {
  const { signal } = testController();
  const { log } = capturedLog();
  const entrance = { port: await freePort(), name: 'sidecar' };
  const { agentPort } = await startTunnelServer({
    socketPath: join(await folderWith(), 'tunnel.sock'),
    agentHost: host,
    agentPort: 0,
    serverCount: 1,
    tlsFolder: await tlsFolder('konnectivity-server', 'server'),
    entrance,
    timing: { ...defaultTiming, drainMs: 1, firstAgentMs: 10_000 },
    log,
    signal,
  });
  const agent = { serverName: 'konnectivity-server', tlsFolder: await tlsFolder('agent'), log };
  void new Agent({ ...agent, server: { host, port: agentPort }, node: { name: 'worker', ip: '' } }).run(
    signal,
  );
  const network = {
    server: { host, port: entrance.port },
    tlsFolder: await tlsFolder(as),
    client,
    proxyVariables,
  };
  return listen(createHttpProxy((scheme, target) => dialFromCluster(network, scheme, target, signal)));
}

const startTarget = () =>
  listen(createServer(({ headers, url }, response) => response.end(`${headers.host} ${url}`)));

async function fetchThrough(port, url) {
  const [reply] = await once(
    get({ host, port, path: url, headers: { host: new URL(url).host }, agent: false }),
    'response',
  );
  return reply.statusCode === 200 ? text(reply) : reply.resume().statusMessage;
}

test('a Service is reached by its name, with a plain request and with CONNECT', async () => {
  const [port, target] = [await startAll(), `registry.default.svc:${await startTarget()}`];
  expect(await fetchThrough(port, `http://${target}/v2/?n=1`)).toBe(`${target} /v2/?n=1`);

  const socket = await openTcp({ host, port }, testController().signal);
  expect((await requestConnect(socket, target)).statusCode).toBe(200);
  socket.write('GET /inner HTTP/1.0\r\nHost: a\r\n\r\n');
  expect(await text(socket)).toMatch(/a \/inner$/);
});

test('a failure names its cause', async () => {
  const port = await startAll();
  expect(await fetchThrough(port, 'http://absent.shop.svc.cluster.local/')).toBe(
    'there is no Service shop/absent',
  );
  expect(await fetchThrough(port, 'http://headless.shop.svc/')).toBe(
    'the Service shop/headless has no cluster IP',
  );
  expect(await fetchThrough(port, `http://${host}:1/`)).toBe(
    `the tunnel agent on node worker cannot reach ${host}:1: connection refused`,
  );
});

test("the cluster's proxy is used for what lies outside", async () => {
  const [proxy, target] = [createServer(), await startTarget()];
  serveProxy(proxy, (name) => (name === 'outside.test' ? { host, port: target } : undefined));
  const proxyVariables = {
    HTTP_PROXY: `http://${proxyLogin}@${host}:${await listen(proxy)}`,
    NO_PROXY: '.svc',
  };
  const port = await startAll({ proxyVariables });
  expect(await fetchThrough(port, 'http://outside.test/a')).toBe('outside.test /a');
  expect(await fetchThrough(port, `http://registry.default.svc:${target}/b`)).toMatch(/ \/b$/);
});

test("a node's certificate does not open the entrance", async () => {
  const port = await startAll({ as: 'agent' });
  expect(await fetchThrough(port, `http://${host}:${await startTarget()}/`)).toMatch(
    /hang up|ECONNRESET|EPIPE/,
  );
});
