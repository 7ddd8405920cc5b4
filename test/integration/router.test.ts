// The router's own configuration in the real HAProxy, on loopback.
import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { connect as connectTcp, createServer as createRelay } from 'node:net';
import { join } from 'node:path';
import { connect, createServer } from 'node:tls';
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { apiProxy } from '../../src/guest/api-proxy.ts';
import { createSigner } from '../../src/pki/certificates.ts';
import { defaultRelease, resolveRelease } from '../../src/release/releases.ts';
import { sendTable } from '../../src/router/admin.ts';
import { haproxyConfig, routerPorts, tunnelProtocol } from '../../src/router/haproxy-config.ts';
import { proxyHeader, routeID } from '../../src/router/proxy-header.ts';
import { tableFile, tableOf } from '../../src/router/table.ts';
import { freePort, startDaemon } from '../support/daemon.ts';
import { eventually } from '../support/eventually.ts';
import { folderWith, listen, testController } from '../support/loopback.ts';
import { sandboxTools } from '../support/registry.ts';

const host = '127.44.3.1';
const identity = await createSigner('router-admin');
const { tools, missing } = await sandboxTools();
beforeEach(({ skip }) => skip(!tools, missing));

/** A TLS server that says its name, and then echoes. */
async function cluster(name: string, fields = {}) {
  const server = createServer(
    identity,
    (socket) => socket.on('error', () => undefined).write(name) && socket.pipe(socket),
  );
  return {
    address: '127.0.0.1',
    port: await listen(server),
    names: { public: [`${name}.test`] },
    id: routeID(name),
    ...fields,
  };
}

async function runHAProxy(config: string, healthURL: string): Promise<void> {
  const path = join(await folderWith({ config }), 'config');
  vi.stubEnv('POD_IP', host);
  const daemon = await startDaemon(tools.path('haproxy'), ['-db', '-f', path], () => fetch(healthURL));
  onTestFinished(() => daemon.stop());
}

async function startRouter(backends, perService = 50) {
  const folder = await folderWith({ 'tls.crt': identity.cert, 'tls.key': identity.key });
  const [table, cert] = ['table', 'tls.crt'].map((name) => join(folder, name));
  await writeFile(table, tableFile(tableOf(backends)));
  await runHAProxy(
    haproxyConfig({ table, cert, sockets: folder }, { total: 100, perService }),
    `http://${host}:${routerPorts.health}/haproxy_ready`,
  );
  const { signal } = testController();
  return (next, as = identity) =>
    sendTable({ host, port: routerPorts.admin, identity: as, path: table }, tableOf(next), signal);
}

async function open({ name, protocols, header, from, to = { host, port: routerPorts.public } }) {
  const socket = connectTcp({ ...to, localAddress: from }).on('error', () => undefined);
  onTestFinished(() => void socket.destroy());
  await once(socket, 'connect');
  if (header) await new Promise((resolve) => socket.write(header, resolve));
  const secure = connect({ socket, servername: name, ALPNProtocols: protocols, rejectUnauthorized: false });
  const [greeting] = await once(secure, 'data');
  return { secure, greeting: String(greeting) };
}

const reaches = (client) =>
  open(client).then(
    ({ greeting }) => greeting,
    () => 'nothing',
  );

test('a connection goes by its name, in any case, and else to the default of its listener', async () => {
  const api = await cluster('api', { names: { public: ['*'] } });
  await startRouter([
    api,
    await cluster('a'),
    await cluster('inner', { names: { private: ['inner.test'] } }),
  ]);
  const to = { host, port: routerPorts.private };
  expect(await Promise.all([{ name: 'A.test' }, {}, { name: 'inner.test' }].map(reaches))).toEqual([
    'a',
    'api',
    'api',
  ]);
  expect(
    await Promise.all(
      [
        { name: 'inner.test', to },
        { name: 'a.test', to },
      ].map(reaches),
    ),
  ).toEqual(['inner', 'nothing']);
});

test("Konnectivity's agent, which cannot choose its name, is known by the protocol that it offers", async () => {
  const protocols = [tunnelProtocol, 'h2'];
  const api = await cluster('api', { names: { public: ['*', 'balancer.test'] } });
  const update = await startRouter([api, await cluster('tunnel', { tunnelOf: ['public'] })]);
  const clients = [{ protocols }, { protocols, name: 'balancer.test' }, { protocols: ['h2'] }];
  expect(await Promise.all(clients.map(reaches))).toEqual(['tunnel', 'tunnel', 'api']);
  // As on the shared router, where a tenant may choose any host name.
  await update([await cluster('a'), await cluster('thief', { names: { public: [tunnelProtocol] } })]);
  expect(await reaches({ protocols, name: 'a.test' })).toBe('a');
});

test('a hello that comes in pieces is waited for', async () => {
  await startRouter([await cluster('api', { names: { public: ['*'] } }), await cluster('a')]);
  for (const header of [undefined, proxyHeader(routeID('a'))]) {
    const relay = createRelay((client) => {
      const upstream = connectTcp({ host, port: routerPorts.public, noDelay: true }).on(
        'error',
        () => undefined,
      );
      upstream.pipe(client);
      void once(client, 'data').then(async ([hello]) => {
        client.pause();
        const all = Buffer.concat([header ?? Buffer.alloc(0), hello]);
        for (const [from, to] of [[0, 3], [3, 20], [20, 40], [40, 100], [100]]) {
          upstream.write(all.subarray(from, to));
          await new Promise((resolve) => setTimeout(resolve, 20));
        }
        client.pipe(upstream);
      });
    });
    const to = { host: '127.0.0.1', port: await listen(relay) };
    expect(await reaches({ name: header ? undefined : 'a.test', to })).toBe('a');
  }
});

test.for([
  ['IPv4', '127.44.3.2'],
  ['IPv6', '::1'],
])(
  "a pod that sends no name reaches its own cluster through its node's proxy, over %s",
  async ([, address]) => {
    await startRouter([await cluster('a'), await cluster('b')]);
    const advertised = { host: address, port: await freePort() };
    const objects = apiProxy({
      release: resolveRelease(defaultRelease),
      advertised,
      apiServer: { host, port: routerPorts.public },
      routeID: routeID('b'),
    });
    const config = objects.find(({ kind }) => kind === 'ConfigMap').data['haproxy.cfg'];
    await runHAProxy(config, `http://${address.includes(':') ? `[${address}]` : address}:9444/healthz`);
    expect(await reaches({ to: advertised })).toBe('b');
    expect(await reaches({ to: advertised, name: 'a.test' })).toBe('b');
    expect(await reaches({})).toBe('nothing');
    expect(await reaches({ header: proxyHeader(routeID('c')), name: 'a.test' })).toBe('nothing');
  },
);

test("only the connection's own address counts against a cluster's ranges, never the one in a header", async () => {
  await startRouter([
    await cluster('a', { sources: ['127.9.0.0/17', '127.8.0.1/32', '7f07::/16'] }),
    await cluster('b'),
  ]);
  const header = proxyHeader(routeID('a'));
  header.set([127, 9, 0, 1], 16);
  const sources = ['127.9.127.254', '127.8.0.1', '127.9.128.1', '127.8.0.2', '127.7.0.1'];
  for (const client of [{ name: 'a.test' }, { header }]) {
    expect(await Promise.all(sources.map((from) => reaches({ ...client, from })))).toEqual([
      'a',
      'a',
      'nothing',
      'nothing',
      'nothing',
    ]);
  }
  expect(await reaches({ name: 'b.test', from: '127.7.0.1' })).toBe('b');
});

test('a thousand clusters come and go while a connection stays open, and only the operator can do that', async () => {
  const [a, b] = [await cluster('a'), await cluster('b')];
  const send = await startRouter([a]);
  const held = [await open({ name: 'a.test' }), await open({ header: proxyHeader(a.id) })];
  expect(await reaches({ name: 'b.test' })).toBe('nothing');
  const many = Array.from({ length: 1000 }, (_, index) => ({ ...b, names: { public: [`b${index}.test`] } }));
  await send([a, ...many]);
  expect([await reaches({ name: 'b0.test' }), await reaches({ name: 'b999.test' })]).toEqual(['b', 'b']);
  await expect(send([], await createSigner('router-admin'))).rejects.toThrow();
  await send([a]);
  expect(await reaches({ name: 'b0.test' })).toBe('nothing');
  for (const { secure } of held) {
    secure.write('still here');
    expect(String((await once(secure, 'data'))[0])).toBe('still here');
  }
});

test('a cluster that has used up its connections leaves the others theirs', async () => {
  await startRouter([await cluster('a'), await cluster('b')], 2);
  const { secure } = await open({ name: 'a.test' });
  await open({ header: proxyHeader(routeID('a')) });
  expect([await reaches({ name: 'a.test' }), await reaches({ name: 'b.test' })]).toEqual(['nothing', 'b']);
  secure.destroy();
  await eventually(() => open({ name: 'a.test' }));
});

test('no name or range adds a line, an entry or a command', async () => {
  const [a, b] = [await cluster('a'), await cluster('b')];
  const smuggled = `public/b.test 127.0.0.1_${b.port}`;
  const hostile = {
    ...b,
    id: `x y\n${smuggled}`,
    names: {
      public: [
        `x y\n${smuggled}`,
        'x\n\nshutdown frontend clients',
        'x; disable frontend clients',
        'c.test',
        'a.test',
      ],
    },
    sources: [`10.0.0.0/8 allow\nfrom/ allow`, '0.0.0.0/0\n'],
  };
  const send = await startRouter([]);
  await send([a, hostile]);
  expect(await Promise.all(['a.test', 'b.test', 'c.test'].map((name) => reaches({ name })))).toEqual([
    'a',
    'nothing',
    'nothing',
  ]);
  expect(tableFile(tableOf([hostile]))).toMatch(/^public\/c.test \S+\npublic\/a.test \S+\nversion \w+\n$/);
});
