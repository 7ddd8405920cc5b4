// What a platform team sees of a cluster: its metrics, its alerts, `status` and a dump.
import { join } from 'node:path';
import { afterAll, expect, inject, onTestFinished, test } from 'vitest';
import { parseYaml } from '../../src/kube/yaml.ts';
import { run } from '../../src/sandbox/linux/run.ts';
import { keyFile, scratchPath } from '../support/backups.ts';
import { eventually } from '../support/eventually.ts';
import { Hosted, slowMs } from '../support/hosted.ts';
import { MonitoringStack, routingKey } from '../support/monitoring-stack.ts';
import { scenario } from '../support/scenario.ts';

const cluster = new Hosted('watched');
const { sandbox } = cluster;
const stack = new MonitoringStack(sandbox);
const own = 'hosted_cluster="clusters/watched"';
const valueOf = async (query) => (await stack.query(query))[0]?.value;

scenario([cluster], () =>
  Promise.all([cluster.create(1, '--external-dns-domain=example.test'), stack.start(!inject('isFullSuite'))]),
);
afterAll(() => stack.stop());

test('Prometheus scrapes the operator and every component, and no alert fires', async () => {
  const wanted = (await cluster.object()).status.components.map(({ name }) => [name, 1]);
  await eventually(async () => {
    const targets = await stack.query(`up{${own}}`);
    expect(Object.fromEntries(targets.map(({ metric, value }) => [metric.component, value]))).toEqual(
      Object.fromEntries(wanted),
    );
    for (const name of [
      'cluster_available',
      'tunnel_agents',
      'apiserver_scrape_success',
      'node_pool_ready_replicas',
      'cluster_tunnel_available',
    ])
      expect(await valueOf(`hypershift_${name}{${own}}`), name).toBe(1);
  }, slowMs);
  expect(await valueOf(`hypershift_cluster_time_to_ready_seconds{${own}}`)).toBeGreaterThan(0);
  expect(await valueOf(`count({${own}})`)).toBeLessThan(1000);
  expect(await stack.query('ALERTS{alertstate="firing"}')).toEqual([]);
});

test('a dump has the logs of the control plane, the operator and the nodes', async () => {
  // A node can be Ready before its kubelet has started this, and until then there is no log.
  await cluster.kubectl(['rollout', 'status', '-n', 'kube-system', 'daemonset/kube-proxy', '--timeout=2m']);
  const folder = scratchPath('dump');
  await cluster.hypershift('dump', 'cluster', `--artifact-dir=${folder}`, '--dump-guest-cluster');
  const read = (pattern) =>
    run(['tar', '-xzOf', join(folder, 'hypershift-dump.tar.gz'), '--wildcards', pattern]);
  expect(await read('*/logs/etcd-0/etcd.log')).toContain('ready to serve');
  expect(await read('*/logs/operator-*/operator.log')).toContain('starting the controllers');
  expect(await read('hosted-cluster/*/logs/kube-proxy-*')).toContain('nftables');
  expect(await read('*')).not.toContain(await cluster.secret('token-', 'token'));
});

test('stopping etcd pages through Alertmanager', async () => {
  // A backup that succeeds, and a schedule that cannot, give the series of backups.
  await cluster.hypershift(
    'backup',
    'create',
    `--file=${scratchPath('watched.backup')}`,
    `--key-file=${keyFile()}`,
  );
  await cluster.patch({
    spec: {
      backup: {
        schedule: '* * * * *',
        encryptionKey: { name: 'absent' },
        s3: { bucket: 'vault', credentials: { name: 'absent' } },
      },
    },
  });
  await cluster.condition('EtcdBackupSucceeded', 'False');

  await cluster.patch({
    metadata: { annotations: { 'hypershift.openshift.io/image-overrides': 'etcd=example.com/absent:1' } },
  });
  const [page] = await eventually(async () => {
    const pages = await stack.pages();
    expect(pages).toHaveLength(1);
    return pages;
  }, 280_000);
  expect(page).toMatchObject({
    routing_key: routingKey,
    event_action: 'trigger',
    payload: {
      summary: 'clusters/watched: etcd has no quorum',
      severity: 'critical',
      component: 'clusters/watched',
    },
    links: [{ href: 'docs/runbooks.md#hypershiftetcdnoquorum' }],
  });
});

test('status names the cause, an image that cannot be pulled', async () => {
  await eventually(async () =>
    expect(await cluster.hypershift('status')).toMatch(
      /^Root cause: .*etcd-0\n +The image example.com\/absent:1 cannot be pulled: .*\nNext step: +Push/m,
    ),
  );
});

test('once etcd is back, the alert ends', async () => {
  await cluster.patch({ metadata: { annotations: { 'hypershift.openshift.io/image-overrides': null } } });
  await eventually(
    async () => expect(await stack.query('ALERTS{alertname="HyperShiftEtcdNoQuorum"}')).toEqual([]),
    slowMs,
  );
  await cluster.condition('Available', 'True');
});

test('every metric that an alert or a panel uses has existed', async () => {
  await cluster
    .controlPlaneKubectl('exec', 'deployment/ignition-server', '--', 'node', '-e', 'process.kill(1)')
    .catch(() => undefined);
  await eventually(
    async () => expect(await valueOf('hypershift_cluster_container_restarts_total')).toBeGreaterThan(0),
    slowMs,
  );
  await cluster.patch({
    metadata: { finalizers: [...(await cluster.object()).metadata.finalizers, 'example.com/held'] },
  });
  await sandbox.kubectl(['delete', '-n=clusters', 'hostedcluster/watched', '--wait=false']);
  onTestFinished(async () => {
    await eventually(
      async () => expect((await cluster.object()).metadata.finalizers).toEqual(['example.com/held']),
      slowMs,
    );
    await cluster.patch({ metadata: { finalizers: null } });
  });

  const rules = parseYaml(await sandbox.hypershift(['monitoring', 'alerts'])).groups.flatMap(
    (group) => group.rules,
  );
  const targets = JSON.parse(await sandbox.hypershift(['monitoring', 'dashboard'])).panels.flatMap(
    (panel) => panel.targets ?? [],
  );
  const queries = [...rules, ...targets].map(({ expr }) => expr.replaceAll('$hosted_cluster', '.+'));
  const bare = (query) => query.replaceAll(/\{[^}]*\}|\b(by|on|without) \([^)]*\)|\w+\(/g, ' ');
  const names = new Set(queries.flatMap((query) => bare(query).match(/\b[a-z]+(_[a-z]+)+\b/g)));
  expect(names.size).toBeGreaterThan(25);
  const seen = [...names]
    .map((name) => `count by (__name__) (last_over_time(${name}[1h]))`)
    .join(' or on (__name__) ');
  await eventually(
    async () =>
      expect(new Set((await stack.query(seen)).map(({ metric }) => metric['__name__']))).toEqual(names),
    60_000,
  );
  // Prometheus refuses the whole if it cannot evaluate one.
  await stack.query(queries.map((query) => `count(${query})`).join(' or '));
});
