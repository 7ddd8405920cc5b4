// The sandbox's host here is a namespace of the test's, and its internet is another behind it.
import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { inNetworkOf } from '../../../src/sandbox/namespaces.ts';
import { ipBatch } from '../../../src/sandbox/network/host-link.ts';
import type { Argv } from '../../../src/sandbox/linux/run.ts';
import { eventually } from '../../support/eventually.ts';
import { keepEvidenceOfFailures } from '../../support/sandbox-evidence.ts';
import { webPod, Workloads } from '../../support/sandbox-workloads.ts';
import { extraSandboxHome, mainSandbox, Sandbox } from '../../support/sandbox.ts';

const outsideAddress = '203.0.113.2';
const tool = (name: string): string => mainSandbox().tool(name);
const children: ChildProcess[] = [];
let host: number;
let untouched: string[];
const onHost = (command: Argv): Argv => ['nsenter', `--target=${host}`, '--net', '--mount', '--', ...command];
const sandbox = new Sandbox(extraSandboxHome('internet'), onHost);
const workloads = new Workloads(sandbox);

async function newNamespaces(): Promise<number> {
  const holder = spawn('unshare', ['--net', '--mount', 'sh', '-c', 'echo && exec cat']);
  children.push(holder);
  await once(holder.stdout, 'data');
  return Number(holder.pid);
}

function serve([program, ...args]: Argv): void {
  children.push(spawn(program, args, { stdio: 'ignore' }));
}

function hostSettings(): Promise<string[]> {
  return Promise.all([
    sandbox.onHost([tool('nft'), 'list', 'ruleset']),
    sandbox.onHost(['cat', '/proc/sys/net/ipv4/ip_forward']),
  ]);
}

keepEvidenceOfFailures(sandbox);
beforeAll(async () => {
  host = await newNamespaces();
  const outside = await newNamespaces();
  const up = (address: string): string[] => [
    `address add ${address}/24 dev wire`,
    'link set wire up',
    'link set lo up',
  ];
  await ipBatch(
    tool('ip'),
    [`link add wire type veth peer name wire netns ${outside}`, ...up('203.0.113.1')],
    host,
  );
  // With no route to the sandbox's range, it can answer only what was masqueraded.
  await ipBatch(tool('ip'), up(outsideAddress), outside);

  const folder = mkdtempSync(join(tmpdir(), 'outside-'));
  writeFileSync(join(folder, 'index.html'), 'outside');
  writeFileSync(join(folder, 'resolv.conf'), `nameserver ${outsideAddress}\n`);
  writeFileSync(join(folder, 'Corefile'), `. {\nhosts {\n${outsideAddress} www.example.test\n}\n}\n`);
  serve(inNetworkOf(outside, [tool('busybox'), 'httpd', '-f', '-h', folder]));
  serve(inNetworkOf(outside, [tool('coredns'), '-conf', join(folder, 'Corefile')]));

  await sandbox.onHost(['mount', '--no-mtab', '--bind', join(folder, 'resolv.conf'), '/etc/resolv.conf']);
  await sandbox.onHost(['sh', '-c', 'echo 0 > /proc/sys/net/ipv4/ip_forward']);
  untouched = await hostSettings();

  await sandbox.hypershift(['dev', 'up']);
  await workloads.createNamespace();
  await workloads.start(webPod('client'));
});

afterAll(async () => {
  await sandbox.hypershift(['dev', 'down']).finally(() => children.forEach((child) => child.kill('SIGKILL')));
});

const closed = (address: string): Promise<void> =>
  eventually(() => expect(workloads.get({ pod: 'client' }, address)).rejects.toThrow("can't connect"));

test('by default nothing leaves the sandbox, not even for the host', async () => {
  expect(await workloads.reach('host', outsideAddress)).toBe('outside');
  await closed(outsideAddress);
  await expect(
    sandbox.exec({ node: 'node-1' }, ['busybox', 'ping', '-c1', '-W2', sandbox.addresses.host]),
  ).rejects.toThrow();
  expect(await hostSettings()).toEqual(untouched);
});

test('with --internet a pod reaches an outside server by name, until --no-internet', async () => {
  await sandbox.hypershift(['dev', 'up', '--internet']);
  await sandbox.hypershift(['dev', 'up']);
  expect(await workloads.reach({ pod: 'client' }, 'www.example.test')).toBe('outside');

  await sandbox.hypershift(['dev', 'up', '--no-internet']);
  await closed(outsideAddress);
  expect(await hostSettings()).toEqual(untouched);
});

test('dev down undoes what --internet set', async () => {
  await sandbox.hypershift(['dev', 'up', '--internet']);
  expect(await hostSettings()).not.toEqual(untouched);
  await sandbox.hypershift(['dev', 'down']);
  expect(await hostSettings()).toEqual(untouched);
});
