import { Resolver } from 'node:dns/promises';
import { mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { errorCode } from '../../src/kube/errors.ts';
import { manifest, type Service, services } from '../../src/kube/resources.ts';
import { recordFiles, writeRecords } from '../../src/sandbox/daemon/dns-records.ts';
import { configureResolver } from '../../src/sandbox/daemon/resolver.ts';
import { pathIn } from '../../src/sandbox/layout.ts';
import { freePort, startDaemon } from '../support/daemon.ts';
import { eventually } from '../support/eventually.ts';
import { sandboxTools } from '../support/registry.ts';

const { tools, missing } = await sandboxTools();
const cleanUps: (() => Promise<void>)[] = [];

let sandbox: Awaited<ReturnType<typeof startResolver>>;

async function startResolver(hosts: string, nameServers?: string[]) {
  const home = await mkdtemp(join(tmpdir(), 'resolver-'));
  cleanUps.push(() => rm(home, { recursive: true }));
  const ports = { front: await freePort(), records: await freePort(), nowhere: await freePort() };
  await writeFile(pathIn(home, 'hosts'), hosts);
  configureResolver(home, { addresses: ['127.0.0.1'], ports, nameServers });

  const address = `127.0.0.1:${ports.front}`;
  /** The addresses, or the code of the failure. */
  const ask = (name: string, type: 'resolve4' | 'resolve6' = 'resolve4'): Promise<string> => {
    // A new one each time, because it caches.
    const resolver = new Resolver({ timeout: 1000, tries: 2 });
    resolver.setServers([address]);
    return resolver[type](name).then((found) => found.toSorted().join(' '), errorCode);
  };
  const command = [`--chdir=${pathIn(home, 'run')}`, tools.path('coredns'), '-conf', 'Corefile'];
  const daemon = await startDaemon('env', command, async () => expect(await ask('a.test')).toBe('ENOTFOUND'));
  cleanUps.unshift(() => daemon.stop());
  const expectAnswers = (expected: Record<string, string>): Promise<void> =>
    eventually(async () => {
      const answers = await Promise.all(Object.keys(expected).map(async (name) => [name, await ask(name)]));
      expect(Object.fromEntries(answers)).toEqual(expected);
    }, 5000);
  return { home, address, ask, expectAnswers };
}

function service(hostname: string, { ip, target }: { ip?: string; target?: string }): Service {
  const annotations = {
    'external-dns.alpha.kubernetes.io/hostname': hostname,
    ...(target && { 'external-dns.alpha.kubernetes.io/target': target }),
  };
  return manifest(services, {
    metadata: { name: 'example', namespace: 'default', annotations },
    spec: { type: ip ? 'LoadBalancer' : 'ExternalName' },
    status: { loadBalancer: { ingress: ip ? [{ ip }] : [] } },
  });
}

beforeEach(({ skip }) => skip(!tools, missing));
beforeAll(async () => {
  if (tools) sandbox = await startResolver('192.0.2.99 mine.test mine.apps.a.hypershift.local\n');
});
afterAll(async () => {
  for (const cleanUp of cleanUps) await cleanUp();
});

test("the names on Services are answered, after the user's own", async () => {
  writeRecords(sandbox.home, [
    service('api.a.hypershift.local, *.apps.A.hypershift.local.,mine.test', { ip: '192.0.2.1' }),
    service('exact.apps.a.hypershift.local,*.apps.b.hypershift.local', { target: '192.0.2.2' }),
    service('target.test', { ip: '192.0.2.1', target: '192.0.2.3' }),
    service('named.test', { ip: '192.0.2.1', target: 'elsewhere.test' }),
    service('pending.test', {}),
  ]);
  await sandbox.expectAnswers({
    'api.a.hypershift.local': '192.0.2.1',
    'one.apps.a.hypershift.local': '192.0.2.1',
    'one.two.apps.a.hypershift.local': '192.0.2.1',
    'exact.apps.a.hypershift.local': '192.0.2.2',
    'one.apps.b.hypershift.local': '192.0.2.2',
    'target.test': '192.0.2.3',
    'named.test': '192.0.2.1',
    'mine.test': '192.0.2.99',
    'mine.apps.a.hypershift.local': '192.0.2.99',
    'apps.a.hypershift.local': 'ENODATA',
    'below.api.a.hypershift.local': 'ENOTFOUND',
    'pending.test': 'ENOTFOUND',
  });
  for (const name of ['api.a.hypershift.local', 'one.apps.a.hypershift.local', 'mine.test'])
    expect(await sandbox.ask(name, 'resolve6')).toBe('ENODATA');
});

test('records follow changes and deletions', async () => {
  writeRecords(sandbox.home, [
    service('api.a.hypershift.local,*.apps.a.hypershift.local', { ip: '192.0.2.4' }),
  ]);
  await sandbox.expectAnswers({
    'api.a.hypershift.local': '192.0.2.4',
    'one.apps.a.hypershift.local': '192.0.2.4',
    'one.apps.b.hypershift.local': 'ENOTFOUND',
    'target.test': 'ENOTFOUND',
  });
});

test('text that is not a name or an address reaches no file', async () => {
  const names = ['a.test\n192.0.2.66 b.test', 'a b.test', '*', '*.', 'a.*.test', '*.../up', '*.a/b', ''];
  const tooLong = [`${'a'.repeat(64)}.test`, `*.${'a.'.repeat(123)}test`];
  writeRecords(sandbox.home, [
    service([...names, ...tooLong, 'good.test'].join(','), { ip: '192.0.2.5' }),
    service('c.test,*.c.test', { target: '192.0.2.66 d.test\n192.0.2.66,fe80::1%eth0' }),
  ]);
  expect(await readFile(pathIn(sandbox.home, 'run', recordFiles.names), 'utf8')).toBe(
    '192.0.2.5 good.test\n',
  );
  expect(await readdir(pathIn(sandbox.home, 'run', recordFiles.wildcards))).toEqual([]);
});

test('with name servers, only unknown names go to them', async () => {
  const connected = await startResolver('', [sandbox.address]);
  writeRecords(connected.home, [service('*.apps.test,good.test', { ip: '192.0.2.6' })]);
  await connected.expectAnswers({
    'mine.test': '192.0.2.99',
    'one.apps.test': '192.0.2.6',
    'good.test': '192.0.2.6',
  });
});
