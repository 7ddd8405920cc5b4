// The machine provider on its own, with hand-written Machines and no operator.
import { existsSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { customResourceDefinitions } from '../../../src/api/crds.ts';
import { machines } from '../../../src/api/machine.ts';
import { labels } from '../../../src/api/names.ts';
import { manifest, secrets, type KubeObject } from '../../../src/kube/resources.ts';
import { hostArchitecture } from '../../../src/sandbox/host-architecture.ts';
import { destroyCgroup } from '../../../src/sandbox/linux/cgroup.ts';
import { untilEstablished } from '../../support/conditions.ts';
import { eventually } from '../../support/eventually.ts';
import { keepEvidenceOfFailures } from '../../support/sandbox-evidence.ts';
import { podWithVolume, webService, Workloads } from '../../support/sandbox-workloads.ts';
import { extraSandboxHome, Sandbox } from '../../support/sandbox.ts';

const sandbox = new Sandbox(extraSandboxHome('machines'));
const [one, two] = [new Workloads(sandbox), new Workloads(sandbox)];
const worker = ({ namespace }: Workloads): { machine: string; namespace: string } => ({
  machine: 'worker',
  namespace,
});
const addressOf = (cluster: Workloads): Promise<string> =>
  cluster.field('machine/worker', '.status.addresses[1].address');
const provisioned = (cluster: Workloads, name: string): Promise<string> =>
  cluster.kubectl('wait', '--for=condition=Provisioned', '--timeout=120s', `machine/${name}`);

function machine(name: string, platform = 'Local'): KubeObject {
  const spec = {
    clusterName: 'cluster',
    nodePoolName: 'pool',
    revision: '1',
    version: '1.34.3',
    arch: hostArchitecture,
    userDataSecret: { name },
    platform: { type: platform },
  };
  const { apiVersion, kind } = machines;
  return Object.assign(
    { apiVersion, kind, metadata: { name, labels: { [labels.platform]: platform } } },
    { spec },
  );
}

function userData(name: string, config: object): KubeObject {
  return manifest(secrets, { metadata: { name }, stringData: { value: JSON.stringify(config) } });
}

/** An Ignition config for a machine that answers HTTP on port 80 with `greeting`. */
function webServer(greeting: string): object {
  const unit = '[Service]\nExecStart=busybox httpd -f -h /opt/site\n[Install]\nWantedBy=multi-user.target\n';
  return {
    ignition: { version: '3.2.0' },
    storage: { files: [{ path: '/opt/site/index.html', contents: { source: `data:,${greeting}` } }] },
    systemd: { units: [{ name: 'web.service', enabled: true, contents: unit }] },
  };
}

keepEvidenceOfFailures(sandbox);
beforeAll(async () => {
  await sandbox.hypershift(['dev', 'up']);
  await sandbox.apply(customResourceDefinitions());
  await untilEstablished(sandbox);
  await Promise.all([one.createNamespace(), two.createNamespace()]);
  await one.start(userData('worker', webServer('one')), machine('worker'), machine('foreign', 'None'));
  await two.start(userData('worker', webServer('two')), machine('worker'));
  await one.start(...podWithVolume('web'), webService('web', { type: 'LoadBalancer' }));
  await Promise.all([provisioned(one, 'worker'), provisioned(two, 'worker')]);
});
afterAll(() => sandbox.hypershift(['dev', 'down']));

test('machines of one name run the units that Ignition wrote, and reach each other', async () => {
  expect(await one.reach(worker(one), await addressOf(two))).toBe('two');
  expect(await two.reach(worker(two), await addressOf(one))).toBe('one');
  expect(await sandbox.exec(worker(one), ['busybox', 'hostname'])).toBe('worker\n');
});

test("another platform's Machine is left alone", async () => {
  expect(
    await one.kubectl('get', 'machine/foreign', '--output=jsonpath={.status}{.metadata.finalizers}'),
  ).toBe('');
});

test("a machine's files are its own, and those that it shares with the host are read-only", async () => {
  expect(existsSync('/opt/site')).toBe(false);
  const mounts = await sandbox.exec(worker(one), ['busybox', 'cat', '/proc/mounts']);
  for (const folder of ['/usr', sandbox.state.cache]) {
    expect(mounts.split('\n').find((line) => line.includes(` ${folder} `))).toContain(' ro,');
  }
});

test('machines reach load balancers and node ports, but not pods or Service addresses', async () => {
  const nodePort = `${await one.field('pod/web', '.status.hostIP')}:${await one.field('service/web', '..nodePort')}`;
  expect(await one.reach(worker(one), nodePort)).toBe('web');
  expect(await one.reach(worker(one), await one.field('service/web', '..ingress[0].ip'))).toBe('web');
  await expect(one.get(worker(one), await one.field('service/web', '.spec.clusterIP'))).rejects.toThrow(
    "can't connect",
  );
  await expect(one.get(worker(one), await one.field('pod/web', '.status.podIP'))).rejects.toThrow(
    "can't connect",
  );
});

test('the management cluster cannot open a connection to a machine', async () => {
  for (const from of [{ node: 'node-1' }, { pod: 'web' }]) {
    const before = await sandbox.blockedPackets();
    await expect(one.get(from, await addressOf(one))).rejects.toThrow();
    expect(await sandbox.blockedPackets()).toBeGreaterThan(before);
  }
});

test('a machine says why it cannot boot, and boots once it can', async () => {
  const saying = (text: string): Promise<void> =>
    eventually(
      async () => expect(await one.field('machine/late', '.status.conditions[0].message')).toContain(text),
      90_000,
    );
  await one.start(machine('late'));
  await saying(`Secret ${one.namespace}/late is missing`);

  const site = mkdtempSync(join(tmpdir(), 'ignition-'));
  const source = `http://${sandbox.addresses.router}:8080/config`;
  await one.start(userData('late', { ignition: { version: '3.2.0', config: { merge: [{ source }] } } }));
  await saying('connection refused');

  writeFileSync(join(site, 'config'), JSON.stringify(webServer('late')));
  const stop = sandbox.serve('router', [sandbox.tool('busybox'), 'httpd', '-f', '-p', '8080', '-h', site]);
  await provisioned(one, 'late').finally(stop);
  expect(await one.reach({ machine: 'late' }, 'localhost')).toBe('late');
});

test('deleting a Machine ends its processes and removes its disk', async () => {
  const [pid, folder] = [sandbox.pid({ machine: 'late' }), sandbox.folder({ machine: 'late' })];
  await one.kubectl('delete', 'machine/late');
  expect(existsSync(folder)).toBe(false);
  await eventually(() => expect(existsSync(`/proc/${pid}`)).toBe(false));
});

test('a machine that dies boots again', async () => {
  const pid = sandbox.pid(worker(two));
  process.kill(pid, 'SIGKILL');
  await eventually(() => expect(sandbox.pid(worker(two))).not.toBe(pid));
  expect(await two.reach('host', await addressOf(two))).toBe('two');
});

test.each([
  ['the daemon is killed', async () => void process.kill(sandbox.pid('router'), 'SIGKILL')],
  ['a reboot, which leaves only files', () => destroyCgroup(sandbox.state.cgroup)],
])('dev up brings back volumes, addresses and machines after %s', async (what, crash) => {
  const [address, balancer] = [await addressOf(one), await one.field('service/web', '..ingress[0].ip')];
  await one.kubectl('exec', 'web', '--', 'sh', '-c', 'echo "$0" > /data/note', what);
  // Ignition, were it to run again, would put the greeting back.
  writeFileSync(join(sandbox.folder(worker(one)), 'root/opt/site/index.html'), what);

  await crash();
  await eventually(() =>
    expect(sandbox.hypershift(['dev', 'status'])).rejects.toThrow('the sandbox has stopped'),
  );
  await sandbox.hypershift(['dev', 'up']);

  expect(await one.reach('host', address)).toBe(what);
  expect(await one.reach(worker(one), balancer)).toBe('web');
  expect(await eventually(() => one.kubectl('exec', 'web', '--', 'cat', '/data/note'))).toBe(`${what}\n`);
});

test('a machine whose object vanished, finalizer and all, is removed', async () => {
  const folder = sandbox.folder(worker(two));
  const daemon = sandbox.pid('router');
  process.kill(daemon, 'SIGSTOP');
  try {
    await two.kubectl('patch', 'machine/worker', '--type=merge', '--patch={"metadata":{"finalizers":null}}');
    await two.kubectl('delete', 'machine/worker');
  } finally {
    process.kill(daemon, 'SIGKILL');
  }
  await eventually(() => expect(() => sandbox.pid('router')).toThrow());
  await sandbox.hypershift(['dev', 'up']);
  await eventually(() => expect(existsSync(folder)).toBe(false));
});

test('dev down works after a crash', async () => {
  const { cgroup, id } = sandbox.state;
  process.kill(sandbox.pid('router'), 'SIGKILL');
  await sandbox.hypershift(['dev', 'down']);
  expect([sandbox.home, ...cgroup].filter((path) => existsSync(path))).toEqual([]);
  expect(readFileSync('/proc/self/net/dev', 'utf8')).not.toContain(id);
});
