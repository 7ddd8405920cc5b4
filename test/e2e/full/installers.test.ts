// Each way to install, outside the checkout, up to a Ready node. They take turns in a sandbox that the packed CLI starts.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, openSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { buildImage } from '../../../src/oci/image.ts';
import { RegistryPusher } from '../../../src/oci/push.ts';
import { hostArchitecture } from '../../../src/sandbox/host-architecture.ts';
import { prepareLayers } from '../../../src/sandbox/images/layers.ts';
import { run } from '../../../src/sandbox/linux/run.ts';
import { registryURL } from '../../../src/sandbox/running.ts';
import { cacheFolder } from '../../../src/sandbox/tools/folders.ts';
import { untilEstablished } from '../../support/conditions.ts';
import { eventually } from '../../support/eventually.ts';
import { fleetTools, helm, kustomized } from '../../support/fleet-tools.ts';
import { Hosted } from '../../support/hosted.ts';
import { keepEvidenceOfFailures } from '../../support/sandbox-evidence.ts';
import { extraSandboxHome, Sandbox } from '../../support/sandbox.ts';

const sandbox = new Sandbox(extraSandboxHome('installers'));
const folder = mkdtempSync(join(tmpdir(), 'user-'));
const packed = join(folder, 'node_modules/hypershift-ts');
const tools = await fleetTools();
const inFolder = (...command) =>
  run(command, {
    cwd: folder,
    env: { ...sandbox.env, npm_config_cache: join(folder, 'cache') },
    timeoutMs: 280_000,
  });
const hypershift = (...args) => inFolder('node_modules/.bin/hypershift', ...args);
const inOperator = (...args) => sandbox.kubectl(['--namespace=hypershift', ...args]);
const make = (...args) =>
  run(['make', '--silent', ...args], {
    env: { ...sandbox.env, PATH: `${sandbox.home}/bin:${process.env.PATH}` },
    timeoutMs: 280_000,
  });

keepEvidenceOfFailures(sandbox);
afterAll(() => sandbox.hypershift(['dev', 'down']));

async function withReadyNode(name, work = async () => undefined) {
  const cluster = new Hosted(name, sandbox);
  await hypershift(
    'create',
    'cluster',
    'local',
    `--name=${name}`,
    '--node-pool-replicas=1',
    '--wait',
    '--timeout=4m',
  );
  await cluster.saveKubeconfig();
  expect(await cluster.kubectl(['get', 'nodes'])).toMatch(/ Ready /);
  await work(cluster);
  await hypershift('destroy', 'cluster', `--name=${name}`);
}

async function uninstalled(how) {
  await how;
  await sandbox.kubectl(['wait', '--for=delete', 'namespace/hypershift', '--timeout=120s']);
}

test('the packed CLI, in an empty folder, brings up a cluster with a Ready node', async () => {
  const file = (
    await run(['npm', 'pack', '--silent', `--pack-destination=${folder}`], {
      env: process.env,
      timeoutMs: 120_000,
    })
  ).trim();
  await inFolder('npm', 'install', '--offline', `--prefix=${folder}`, `./${file}`);
  await hypershift('dev', 'up');
  await hypershift('install', '--wait-until-available');
  await withReadyNode('packed');
  await uninstalled(hypershift('uninstall'));
});

test("so does the CLI from a git URL, which npm builds from the last commit with its cache's packages", async () => {
  const prefix = join(folder, 'global');
  await run(['npm', 'install', '--global', '--offline', `--prefix=${prefix}`, `git+file://${resolve('.')}`], {
    cwd: folder,
    env: process.env,
    timeoutMs: 280_000,
  });
  const cli = (...args) => inFolder(join(prefix, 'bin/hypershift'), ...args);
  await cli('dev', 'up');
  await cli('install', '--wait-until-available');
  await cli(
    'create',
    'cluster',
    'local',
    '--name=cloned',
    '--node-pool-replicas=1',
    '--wait',
    '--timeout=4m',
  );
  await cli('destroy', 'cluster', '--name=cloned');
  await uninstalled(cli('uninstall'));
});

test('so does Kustomize, and the second replica takes over from the leader', async () => {
  const built = await kustomized(tools, join(packed, 'config/install/production'), await sandbox.ownImage());
  await sandbox.kubectl(['apply', '--server-side', '-f=-'], { input: built });
  await inOperator('rollout', 'status', 'deployment/operator');
  const leader = () => inOperator('get', 'lease/hypershift-operator', '-o=jsonpath={.spec.holderIdentity}');
  const replicas = (await inOperator('get', 'pods', '-o=jsonpath={.items[*].metadata.name}')).split(' ');
  await eventually(async () => expect(replicas).toContain(await leader()));
  const first = await leader();
  // No replacement can be placed, so only the one that waited can lead.
  await sandbox.kubectl(['cordon', '--selector=kubernetes.io/os=linux']);
  await inOperator('delete', 'pod', first);
  await eventually(async () => expect([await leader()]).toEqual(replicas.filter((name) => name !== first)));
  await sandbox.kubectl(['uncordon', '--selector=kubernetes.io/os=linux']);
  await sandbox.kubectl(['apply', '-f', join(packed, 'examples/clusters/local.yaml')]);
  await sandbox.kubectl([
    'wait',
    '-n=clusters',
    'nodepool/example',
    '--for=jsonpath={.status.replicas}=1',
    '--timeout=240s',
  ]);
  const cluster = new Hosted('example', sandbox);
  await cluster.saveKubeconfig();
  expect(await cluster.kubectl(['get', 'nodes'])).toMatch(/ Ready /);
  await cluster.destroy();
  await uninstalled(make('uninstall'));
});

test('so does the operator outside the cluster, which reaches etcd and the activator by port-forward', async () => {
  await make('install', 'PROFILE=development');
  await untilEstablished(sandbox);
  const operator = spawn(process.execPath, [join(packed, 'bin/hypershift'), 'operator', 'run'], {
    env: sandbox.env,
    stdio: ['ignore', 'ignore', openSync(join(sandbox.home, 'logs/outside.log'), 'w')],
  });
  onTestFinished(() => void operator.kill('SIGKILL'));
  await withReadyNode('outside', async (cluster) => {
    expect(await inOperator('get', 'pods', '-o=name')).toBe('');
    await cluster.condition('EtcdQuorumAvailable', 'True');
    await cluster.sleep();
    expect(await cluster.kubectl(['get', 'ns'])).toContain('kube-system');
  });
  operator.kill('SIGINT');
  expect(await once(operator, 'exit')).toEqual([0, null]);
  await uninstalled(make('uninstall'));
});

test('so does Helm, with an image that make builds on a base that has nothing but Node.js', async () => {
  const registry = registryURL(sandbox.state).replace('http://', '');
  const layers = await prepareLayers(cacheFolder(), AbortSignal.timeout(60_000));
  const node = await layers.programs({
    '/nodejs/bin/node': { file: process.execPath, libraryFolder: process.env.LD_LIBRARY_PATH },
  });
  await new RegistryPusher(`http://${registry}`).push(
    'base',
    '1',
    buildImage(hostArchitecture, [layers.base, node], { User: '65532' }),
  );
  const settings = [`BASE=${registry}/base:1`, `ARCH=${hostArchitecture}`, 'INSECURE=true'];
  const pushed = await make('image', ...settings, `IMAGE=${registry}/pushed:1`);

  // As `kind load image-archive` does.
  const [node1] = (await sandbox.kubectl(['get', 'nodes', '-o=jsonpath={.items[*].metadata.name}'])).split(
    ' ',
  );
  const archive = join(sandbox.folder({ node: node1 }), 'root/root/image.tar');
  const written = await make('image', ...settings, 'IMAGE=example.com/loaded:1', `ARCHIVE=${archive}`);
  expect(written.split('@')[1]).toBe(pushed.split('@')[1]);
  await sandbox.exec({ node: node1 }, [
    'ctr',
    '--namespace=k8s.io',
    'images',
    'import',
    '--all-platforms',
    '--digests',
    '/root/image.tar',
  ]);

  const chart = (verb, ...flags) =>
    helm(tools, sandbox.kubeconfig, verb, 'hypershift', '--namespace=hypershift', ...flags);
  const values =
    'image=example.com/loaded:1,imagePullPolicy=Never,extraArgs={--control-plane-operator-image=example.com/pushed:1}';
  await chart('install', join(packed, 'config/chart'), '--create-namespace', '--wait', `--set=${values}`);
  expect(await hypershift('version')).toContain('Operator: example.com/loaded:1');
  await expect(hypershift('install')).rejects.toThrow('Use helm upgrade');
  await withReadyNode('charted', async (cluster) => {
    await cluster.kubectl(['rollout', 'status', 'daemonset', '--namespace=kube-system', '--timeout=120s']);
    await chart('upgrade', join(packed, 'config/chart'), '--reuse-values', '--wait', '--set=replicas=1');
  });
  await chart('uninstall');
  const left = () => sandbox.kubectl(['get', 'crd,priorityclass,clusterrole', '-o=name']);
  expect(await left()).toMatch(/hostedclusters[^]*hypershift-etcd/);
  await hypershift('uninstall');
  // The names with a colon are of the sandbox's own DNS and pod network.
  expect(await left()).not.toMatch(/hypershift(?!:)/);
});
