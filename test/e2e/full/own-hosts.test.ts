// Hosts that a user boots, and what reaches nodes after their first boot.
import { afterAll, expect, test } from 'vitest';
import { parseYaml } from '../../../src/kube/yaml.ts';
import { shellQuote } from '../../../src/kube/shell-quote.ts';
import { eventually } from '../../support/eventually.ts';
import { Hosted, slowMs } from '../../support/hosted.ts';
import { awkwardText, configMapOf, file, machineConfig } from '../../support/node-config.ts';
import { ownHost } from '../../support/own-host.ts';
import { Pool } from '../../support/pool.ts';
import { pullSecretFor } from '../../support/private-registry.ts';
import { webPod, Workloads } from '../../support/sandbox-workloads.ts';
import { scenario } from '../../support/scenario.ts';

const cluster = new Hosted('hosts');
const { sandbox } = cluster;
const pool = new Pool(cluster, cluster.name);
const hosts = new Workloads(sandbox);
const working = machineConfig({ files: [file('/etc/note', awkwardText)] });

scenario([cluster], async () => {
  await hosts.createNamespace();
  await cluster.create(0, `--machine-cidr=${sandbox.addresses.machines.cidr}`);
  await sandbox.apply([configMapOf('for-hosts', [working])]);
  await pool.patch({ replicas: 1, config: [{ name: 'for-hosts' }] });
  await pool.settled(1);
});
afterAll(() => hosts.deleteNamespace());

async function boot(name, userData) {
  await hosts.start(...ownHost(name, userData));
  await hosts.kubectl('wait', '--for=condition=Provisioned', '--timeout=120s', `machine/${name}`);
  return (script) =>
    sandbox.exec({ machine: name, namespace: hosts.namespace }, [
      'sh',
      '-ec',
      `PATH=/opt/sandbox/bin:$PATH; ${script}`,
    ]);
}

async function expectWorkingNode(name, sh) {
  await eventually(() => cluster.kubectl(['wait', '--for=condition=Ready', `node/${name}`]), slowMs);
  await cluster.start(webPod(name, { nodeName: name }));
  expect(await cluster.fetchFrom(name, 'http://127.0.0.1:8080')).toBe(name);
  expect(await sh('cat /etc/note')).toBe(awkwardText);
}

test('a host joins with the Ignition user data', async () => {
  await expectWorkingNode('by-ignition', await boot('by-ignition', await pool.userData()));
});

test('a host joins with the cloud-init user data', async () => {
  const sh = await boot('by-cloud-init', JSON.stringify({ ignition: { version: '3.2.0' } }));
  const {
    write_files: files,
    runcmd,
    power_state: power,
  } = parseYaml(await pool.userData('--format=cloud-init'));
  const line = (words) => words.map(shellQuote).join(' ');
  // What cloud-init's three modules do with it.
  for (const { path, content } of files)
    await sh(`mkdir -p "$(dirname ${path})"; printf %s ${shellQuote(content)} >${path}`);
  for (const command of runcmd) await sh(line(command));
  await sh(line(power.condition));
  process.kill(sandbox.pid({ machine: 'by-cloud-init', namespace: hosts.namespace }), 'SIGTERM');
  await expectWorkingNode('by-cloud-init', sh);
});

test('a new pull secret reaches a running node, and restarts nothing', async () => {
  const [{ metadata }] = await pool.machines();
  await cluster.start(webPod('stays', { nodeName: metadata.name }));
  const text = pullSecretFor('registry.k8s.io');
  const patch = JSON.stringify({ stringData: { '.dockerconfigjson': text } });
  await sandbox.kubectl([
    'patch',
    'secret',
    '-n=clusters',
    `${cluster.name}-pull-secret`,
    `--patch=${patch}`,
  ]);

  await eventually(async () => expect(await pool.sh('cat /var/lib/kubelet/config.json')).toBe(text), slowMs);
  await pool.condition('NodesInSync', 'True');
  expect(await pool.sh('grep -c ^password /etc/containerd/config.toml')).toBe('1\n');
  expect(await cluster.fetchFrom('stays', 'http://127.0.0.1:8080')).toBe('stays');
  expect(
    await cluster.kubectl(['get', 'pod/stays', '-o=jsonpath={.status.containerStatuses[0].restartCount}']),
  ).toBe('0');
  expect(await pool.machines()).toMatchObject([{ metadata: { uid: metadata.uid } }]);
});

test('a revision that breaks the kubelet stops with the old machine serving, and undoing it clears up', async () => {
  const [old] = await pool.machines();
  await pool.patch({ management: { repair: { startupTimeout: '15s' } } });
  const dropins = [{ name: 'broken.conf', contents: '[Service]\nExecStart=\nExecStart=/bin/false\n' }];
  await sandbox.apply([
    configMapOf('for-hosts', [machineConfig({ units: [{ name: 'kubelet.service', dropins }] })]),
  ]);

  await pool.condition(
    'RolloutHealthy',
    'False',
    'has fetched its Ignition config, but its kubelet has not asked',
  );
  expect((await pool.machines()).map(({ status }) => String(status.stage)).toSorted()).toEqual([
    'IgnitionFetched',
    'Ready',
  ]);
  expect(await cluster.fetchFrom('stays', 'http://127.0.0.1:8080')).toBe('stays');

  await sandbox.apply([configMapOf('for-hosts', [working])]);
  expect(await pool.settled(1)).toMatchObject([{ metadata: { uid: old.metadata.uid } }]);
  await pool.condition('RolloutHealthy', 'True');
});

test('deleting the pool drains and removes its node, and its bootstrap tokens', async () => {
  const [{ metadata }] = await pool.machines();
  await sandbox.kubectl(['delete', 'nodepool', '--namespace=clusters', pool.name]);
  expect(await cluster.nodeNames()).not.toContain(metadata.name);
  await eventually(async () =>
    expect(await cluster.kubectl(['get', 'secrets', '--namespace=kube-system', '-o=name'])).toBe(
      'secret/konnectivity-agent\n',
    ),
  );
});
