import { afterAll, describe, expect, test } from 'vitest';
import { readPayload } from '../../src/node-config/ignition.ts';
import { kubeletFiles } from '../../src/node-config/paths.ts';
import { eventually } from '../support/eventually.ts';
import { Hosted, slowMs } from '../support/hosted.ts';
import { kubeadmMachine } from '../support/kubeadm-worker.ts';
import { folderWith } from '../support/loopback.ts';
import * as config from '../support/node-config.ts';
import { fetchWith, Pool } from '../support/pool.ts';
import { webPod, webService, Workloads } from '../support/sandbox-workloads.ts';
import { scenario } from '../support/scenario.ts';

const { awkwardText, configMapOf, file, kubeletConfig, machineConfig, oneshot, sshKey } = config;
const cluster = new Hosted('pools');
const { sandbox } = cluster;
const [steady, rolling, elastic] = ['steady', 'rolling', 'elastic'].map((name) => new Pool(cluster, name));
const hosts = new Workloads(sandbox);
const awkwardPath = `/etc/it's $(here) "%n"`;

const steadyConfig = (extra) =>
  configMapOf('pools-steady', [
    machineConfig({
      files: [file(awkwardPath, awkwardText, { mode: 0o600 }), file(`/etc/${extra}`, extra)],
      units: [oneshot(`${extra}.service`, `/bin/cp /etc/${extra} /run/${extra}`)],
    }),
    kubeletConfig({ maxPods: 42 }),
  ]);

function deployment(name, replicas, pod, container) {
  const { metadata, spec } = webPod(name, pod, container);
  const template = { metadata: { labels: metadata.labels }, spec };
  return {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata,
    spec: { replicas, selector: { matchLabels: metadata.labels }, template },
  };
}

scenario([cluster], async () => {
  await hosts.createNamespace();
  const namespace = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'clusters' } };
  const key = {
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { namespace: 'clusters', name: 'ssh-for-pools' },
  };
  await sandbox.apply([
    namespace,
    { ...key, stringData: { 'id_rsa.pub': `${sshKey} $(id)\r\n` } },
    steadyConfig('first'),
  ]);
  const spec = {
    sshKey: { name: key.metadata.name },
    autoscaling: { scaleDown: { delayAfterAddSeconds: 0, unneededDurationSeconds: 3 } },
  };
  await cluster.beginWith(-1, { spec }, `--machine-cidr=${sandbox.addresses.machines.cidr}`);
  const forAll = {
    namespace: cluster.namespace,
    labels: { 'hypershift.openshift.io/core-ignition-config': 'true' },
  };
  await eventually(() =>
    sandbox.apply([configMapOf('all', [machineConfig({ files: [file('/etc/all', 'all')] })], forAll)]),
  );
  await steady.create({
    replicas: 1,
    management: { upgradeType: 'InPlace' },
    config: [{ name: 'pools-steady' }],
    nodeLabels: { 'node-role.kubernetes.io/infra': '', tier: 'gold' },
    taints: [{ key: 'example.com/tier', value: 'gold', effect: 'PreferNoSchedule' }],
  });
  await rolling.create({ replicas: 2, release: { image: 'kubernetes:1.33.4' } });
  await elastic.create({
    autoScaling: { min: 0, max: 3 },
    taints: [{ key: 'example.com/batch', effect: 'NoSchedule' }],
  });
  await cluster.condition('Available', 'True');
  await cluster.saveKubeconfig();
  await Promise.all([steady.settled(1), rolling.settled(2)]);
});
afterAll(() => hosts.deleteNamespace());

test('two pools run different configs from one Ignition server, and what it serves passes the makers’ checks', async () => {
  const read = `cat /etc/all /home/core/.ssh/authorized_keys*/* /home/core/.ssh/authorized_keys /run/first 2>/dev/null; true`;
  expect(await steady.sh(read)).toBe(`all${sshKey} $(id)\nfirst`);
  expect(await rolling.sh(read)).toBe(`all${sshKey} $(id)\n`);
  expect(await steady.sh('cat /etc/it*; stat -c "%a %n" /etc/it*')).toBe(
    `${awkwardText}600 ${awkwardPath}\n`,
  );
  // Kubernetes takes its own not-ready taint off some seconds after the node is ready.
  await eventually(async () => expect((await steady.node()).spec.taints).toHaveLength(1));
  expect([await steady.node(), await rolling.node()]).toMatchObject([
    {
      metadata: { labels: { 'node-role.kubernetes.io/infra': '', tier: 'gold' } },
      spec: { taints: [{ key: 'example.com/tier', value: 'gold' }] },
      status: { capacity: { pods: '42' } },
    },
    { status: { capacity: { pods: '110' } } },
  ]);
  for (const pool of [steady, rolling])
    await config.expectValidPayload((await fetchWith(await pool.userData())).body);

  const records = await cluster.controlPlaneKubectl(
    'get',
    'configmap',
    'ignition-fetches',
    '-o=jsonpath={.data}',
  );
  for (const { metadata } of await cluster.machines()) expect(records).toContain(metadata.name);
});

test('a revoked token is refused, and so is the bootstrap token behind it, and no machine is replaced', async () => {
  const machines = await cluster.machines();
  const old = await rolling.userData();
  const { files } = readPayload((await fetchWith(old)).body);
  const bootstrap = files.find(({ path }) => path === kubeletFiles.bootstrapKubeconfig).contents;
  const kubeconfig = `${await folderWith({ bootstrap })}/bootstrap`;
  const asJoiner = () => sandbox.kubectl(['auth', 'whoami'], { kubeconfig });
  const [, id] = /system:bootstrap:(\w+)/.exec(await asJoiner());
  const expiry = await cluster.kubectl([
    'get',
    'secret',
    '-n=kube-system',
    `bootstrap-token-${id}`,
    '-o=jsonpath={.data.expiration}',
  ]);
  expect(Date.parse(atob(expiry)) - Date.now()).toBeLessThan(11 * 3_600_000);

  await sandbox.hypershift(['rotate', 'ignition-token', `--name=${cluster.name}`, '--wait']);
  await eventually(async () => expect((await fetchWith(old)).status).toBe(511));
  // The API server remembers a token that it has accepted for 10 s.
  await eventually(() => expect(asJoiner()).rejects.toThrow('Unauthorized'));
  expect((await fetchWith(await rolling.userData())).status).toBe(200);
  expect((await cluster.machines()).map(({ metadata }) => metadata.uid)).toEqual(
    machines.map(({ metadata }) => metadata.uid),
  );

  const logs = [
    await cluster.controlPlaneKubectl('logs', 'deployment/ignition-server'),
    await sandbox.kubectl(['logs', '-n=hypershift', 'deployment/operator']),
  ].join();
  const [, encoded] = /Bearer ([^"]+)/.exec(old);
  for (const secret of [encoded, atob(encoded), /token: \w+\.(\w+)/.exec(String(bootstrap))[1]])
    expect(logs).not.toContain(secret);
});

test('a pool rolls from 1.33 to 1.34 under a disruption budget, and the Service never stops answering', async () => {
  const budget = {
    apiVersion: 'policy/v1',
    kind: 'PodDisruptionBudget',
    metadata: { name: 'web' },
    spec: { minAvailable: 1, selector: { matchLabels: { app: 'web' } } },
  };
  const web = deployment(
    'web',
    2,
    // httpd serves until it is killed, which must be after a busy node's kube-proxy has dropped it.
    { nodeSelector: rolling.selector, terminationGracePeriodSeconds: 8 },
    { readinessProbe: { httpGet: { port: 8080 }, periodSeconds: 1 } },
  );
  await cluster.start(web, webService('web'), budget, webPod('client', { nodeSelector: steady.selector }));
  await cluster.kubectl(['rollout', 'status', 'deployment/web']);
  const url = 'http://web.default.svc.cluster.local';
  await cluster.fetchFrom('client', url);
  // By name, so that the DNS servers on the machines that go are part of it.
  const loop = `until [ -e /tmp/stop ]; do timeout 4 wget -O- ${url} 2>/tmp/said || echo failed at $(date) $(cat /tmp/said); sleep 0.2; done`;
  const answers = cluster.kubectl(['exec', 'client', '--', 'sh', '-c', loop]);

  const old = (await rolling.machines()).map(({ metadata }) => metadata.name);
  await rolling.patch({ release: { image: 'kubernetes:1.34.3' } });
  await rolling.condition('UpdatingVersion', 'True');
  const machines = await rolling.settled(2, { version: '1.34.3' });
  await cluster.kubectl(['exec', 'client', '--', 'touch', '/tmp/stop']);

  const lines = (await answers).trim().split('\n');
  const others = lines.filter((line) => line !== 'web');
  expect(others, others.join('\n')).toEqual([]);
  expect(lines.length).toBeGreaterThan(20);
  expect(machines.map(({ status }) => status.version)).toEqual(['1.34.3', '1.34.3']);
  expect((await cluster.nodeNames()).filter((name) => old.includes(name))).toEqual([]);
  await cluster.kubectl(['delete', 'deployment/web', 'pod/client', '--wait=false']);
});

test("the autoscaler's kubeconfig names the Service, and can neither read a Secret nor change a node", async () => {
  await elastic.condition('AutoscalingEnabled', 'True');
  const text = await cluster.secret('cluster-autoscaler-kubeconfig', 'kubeconfig');
  expect(text).toContain('server: https://kube-apiserver:6443');
  const kubeconfig = `${await folderWith({ text })}/text`;
  const { host, port } = (await cluster.object()).status.controlPlaneEndpoint;
  const kubectl = (...args) => sandbox.kubectl([`--server=https://${host}:${port}`, ...args], { kubeconfig });
  expect(await kubectl('get', 'pods', '-A')).toContain('kube-proxy');
  await expect(kubectl('get', 'secrets', '-n=kube-system')).rejects.toThrow('Forbidden');
  await expect(kubectl('label', 'nodes', '--all', 'a=b')).rejects.toThrow('Forbidden');
  const asPod = `--as=system:serviceaccount:${cluster.namespace}:cluster-autoscaler`;
  await expect(cluster.controlPlaneKubectl(asPod, 'get', 'secrets')).rejects.toThrow('Forbidden');
});

// Each mostly waits.
describe.concurrent('side by side', () => {
  test('a killed machine is replaced', async () => {
    await rolling.patch({ management: { autoRepair: true, repair: { unreadyTimeout: '2s' } } });
    const [victim, other] = (await rolling.machines()).map(({ metadata }) => metadata.name);
    // The sandbox boots a machine again when it dies, so this one first loses its kubelet.
    await rolling.sh('rm /etc/systemd/system/kubelet.service');
    process.kill(sandbox.pid({ machine: victim, namespace: cluster.namespace }), 'SIGKILL');

    await eventually(async () => expect(await cluster.nodeNames()).not.toContain(victim), slowMs);
    expect((await rolling.settled(2)).map(({ metadata }) => metadata.name)).toContain(other);
  });

  test('pending pods grow a pool from zero, and it shrinks again', async () => {
    await elastic.condition('AutoscalingEnabled', 'True');
    const tolerations = [{ key: 'example.com/batch', operator: 'Exists' }];
    await cluster.start(
      deployment('batch', 2, { nodeSelector: elastic.selector, tolerations }),
      deployment('nowhere', 1, { nodeSelector: { disk: 'tape' }, tolerations }),
    );
    await cluster.kubectl(['rollout', 'status', 'deployment/batch']);
    await elastic.settled(1);
    const events = await cluster.kubectl(['get', 'events']);
    expect(events).toMatch(/ TriggeredScaleUp +pod\/batch/);
    expect(events).toMatch(/ NotTriggerScaleUp +pod\/nowhere/);

    await cluster.kubectl(['delete', 'deployment/batch', 'deployment/nowhere']);
    await elastic.settled(0);
  });

  test('an InPlace pool changes files, units and the kubelet on the machine that it has', async () => {
    const [[machine], { status }] = await Promise.all([steady.machines(), steady.node()]);
    await steady.patch({ pausedUntil: 'true' });
    await steady.condition('ReconciliationActive', 'False');
    await sandbox.apply([steadyConfig('second')]);
    await steady.patch({ release: { image: 'kubernetes:1.33.4' }, pausedUntil: null });
    await steady.condition('UpdatingVersion', 'True');

    expect(await steady.settled(1, { version: '1.33.4' })).toMatchObject([
      { metadata: { uid: machine.metadata.uid } },
    ]);
    expect(await steady.sh('ls -d /etc/first /run/first /pwned /run/second 2>/dev/null; cat /etc/it*')).toBe(
      `/run/second\n${awkwardText}`,
    );
    const node = await steady.node();
    expect([status, node.status].map(({ nodeInfo }) => nodeInfo.kubeletVersion.slice(0, 5))).toEqual([
      'v1.34',
      'v1.33',
    ]);
    expect(node.spec.unschedulable).toBeUndefined();
    expect(await cluster.kubectl(['get', 'pods,secrets', '-n=kube-system', '-o=name'])).not.toContain(
      'node-updater',
    );
  });

  test('the real kubeadm join makes a Ready node with logs and exec', async () => {
    await hosts.start(...kubeadmMachine('by-kubeadm'));
    await hosts.kubectl('wait', '--for=condition=Provisioned', '--timeout=120s', 'machine/by-kubeadm');
    const line = await sandbox.hypershift(['create', 'join-command', `--name=${cluster.name}`]);
    // Its checks are of the kernel and the init, which are the sandbox's.
    await sandbox.exec({ machine: 'by-kubeadm', namespace: hosts.namespace }, [
      'sh',
      '-c',
      `${line.trim()} --ignore-preflight-errors=all`,
    ]);

    // kubeadm is done once the kubelet has its certificate, which may be before the Node exists.
    for (const state of ['create', 'condition=Ready'])
      await cluster.kubectl(['wait', `--for=${state}`, '--timeout=120s', 'node/by-kubeadm']);
    await cluster.start(
      webPod(
        'joined',
        { nodeName: 'by-kubeadm' },
        { command: ['sh', '-c', 'echo started; exec sleep 1000'] },
      ),
    );
    await eventually(async () => expect(await cluster.kubectl(['logs', 'joined'])).toBe('started\n'), 60_000);
    expect(await cluster.kubectl(['exec', 'joined', '--', 'hostname'])).toBe('joined\n');
  });
});
