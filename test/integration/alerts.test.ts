// Prometheus' own promtool evaluates the rules as they are shipped, and amtool routes what they raise.
import { readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { parseYaml, toYaml } from '../../src/kube/yaml.ts';
import { run } from '../../src/sandbox/linux/run.ts';
import { scratchPath } from '../support/backups.ts';
import { fleetTools, lacksFleetTools } from '../support/fleet-tools.ts';

const tools = await fleetTools();
beforeEach(({ skip }) => skip(!tools, lacksFleetTools));

const rulesFile = resolve('config/monitoring/alerts.yaml');
const rules = parseYaml(readFileSync(rulesFile, 'utf8')).groups.flatMap((group) => group.rules);

const own = (name, more = '') =>
  `hypershift_${name}{job="hypershift-operator",hosted_cluster="clusters/a"${more}}`;
const inPod = (name, more = '') =>
  `${name}{job="hypershift-control-planes",hosted_cluster="clusters/a",pod="p"${more}}`;
const steady = (value) => `${value}+0x60`;
const rising = (perMinute) => `0+${perMinute}x60`;
const day = 86_400;
const latency = (le) => inPod('apiserver_request_sli_duration_seconds_bucket', `,verb="GET",le="${le}"`);
const fsync = (le) => inPod('etcd_disk_wal_fsync_duration_seconds_bucket', `,le="${le}"`);
const expiry = (renewal) =>
  own('cluster_certificate_expiry_timestamp_seconds', `,certificate="root-ca",renewal="${renewal}"`);
const pool = (name) => own(`node_pool_${name}`, ',node_pool="a"');
const restarts = own('cluster_container_restarts_total', ',pod="etcd-0",container="etcd"');

const healthy = {
  'hypershift_operator_leader{pod="one"}': steady(1),
  'hypershift_operator_leader{pod="two"}': steady(0),
  'hypershift_management_node_ready{node="n"}': steady(1),
  ...Object.fromEntries(
    ['available', 'initialized', 'etcd_quorum', 'backup_succeeded', 'tunnel_available'].map((name) => [
      own(`cluster_${name}`),
      steady(1),
    ]),
  ),
  [own('cluster_asleep')]: steady(0),
  [own('cluster_progressing')]: '1+0x20 0+0x40',
  [own('cluster_nodes', ',ready="false"')]: '0+0x45 1+0x15',
  [expiry('manual')]: steady(300 * day),
  [expiry('automatic')]: '600+60x60',
  [restarts]: '1+0x40 2+0x20',
  [pool('desired_replicas')]: steady(3),
  [pool('ready_replicas')]: steady(3),
  [pool('rollout_stalled')]: steady(0),
  [inPod('apiserver_request_total', ',code="200"')]: rising(1000),
  [inPod('apiserver_request_total', ',code="500"')]: rising(10),
  ...Object.fromEntries(
    [latency('0.1'), latency('5'), latency('+Inf'), fsync('0.01'), fsync('2'), fsync('+Inf')].map(
      (series) => [series, rising(100)],
    ),
  ),
  [inPod('etcd_server_leader_changes_seen_total')]: '1+0x42 2+0x18',
  [inPod('etcd_mvcc_db_total_size_in_bytes')]: steady(50),
  [inPod('etcd_server_quota_backend_bytes')]: steady(100),
};

/** What differs from a healthy fleet, and what else that raises. */
const faults = {
  APIServerUnavailable: [{ [own('cluster_available')]: steady(0) }],
  APIServerErrors: [{ [inPod('apiserver_request_total', ',code="500"')]: rising(200) }],
  APIServerSlow: [{ [latency('0.1')]: rising(50) }],
  EtcdNoQuorum: [{ [own('cluster_etcd_quorum')]: steady(0) }],
  EtcdLeaderChanges: [{ [inPod('etcd_server_leader_changes_seen_total')]: rising(1) }],
  EtcdSlowDisk: [{ [fsync('0.01')]: rising(50) }],
  EtcdNearQuota: [{ [inPod('etcd_mvcc_db_total_size_in_bytes')]: steady(95) }],
  // The kubelet's back-off ends at five minutes.
  ComponentCrashLooping: [
    { [restarts]: Array.from({ length: 60 }, (_, minute) => Math.floor(minute / 5)).join(' ') },
  ],
  CertificateExpiring: [{ [expiry('manual')]: steady(10 * day) }],
  CertificateAboutToExpire: [{ [expiry('manual')]: steady(day) }, 'CertificateExpiring'],
  BackupFailed: [{ [own('cluster_backup_succeeded')]: steady(0) }],
  RolloutStuck: [
    {
      [own('cluster_initialized')]: steady(0),
      [own('cluster_available')]: steady(0),
      [own('cluster_etcd_quorum')]: steady(0),
    },
  ],
  NodePoolRolloutStalled: [{ [pool('rollout_stalled')]: steady(1) }],
  DeletionStuck: [
    { [own('cluster_deletion_timestamp_seconds')]: steady(0), [own('cluster_available')]: steady(0) },
  ],
  WorkerNodesNotReady: [{ [own('cluster_nodes', ',ready="false"')]: steady(1) }],
  NodePoolShort: [{ [pool('ready_replicas')]: steady(1) }],
  TunnelDown: [{ [own('cluster_tunnel_available')]: steady(0) }],
  OperatorDown: [{ 'hypershift_operator_leader{pod="one"}': steady(0) }],
  ManagementNodeNotReady: [{ 'hypershift_management_node_ready{node="n"}': steady(0) }],
};
const evenAsleep = ['DeletionStuck', 'OperatorDown', 'ManagementNodeNotReady'];

function expecting(name, changes, alerts) {
  return {
    name,
    interval: '1m',
    input_series: Object.entries({ ...healthy, ...changes }).map(([series, values]) => ({ series, values })),
    promql_expr_test: [
      {
        expr: 'count by (alertname) (ALERTS{alertstate="firing"})',
        eval_time: '50m',
        exp_samples: alerts.map((alert) => ({ labels: `{alertname="HyperShift${alert}"}`, value: 1 })),
      },
    ],
  };
}

async function promtool(tests) {
  const file = scratchPath('tests.yaml');
  writeFileSync(file, toYaml({ rule_files: [rulesFile], evaluation_interval: '1m', tests }));
  expect(await run(['sh', '-c', '"$0" test rules "$1" 2>&1 || :', tools.path('promtool'), file])).toMatch(
    /^Unit Testing.*\s+SUCCESS\s*$/,
  );
}

test('each fault raises its alert and no other, and a healthy fleet raises none', async () => {
  expect(Object.keys(faults).map((name) => `HyperShift${name}`)).toEqual(rules.map(({ alert }) => alert));
  const each = Object.entries(faults).map(([name, [changes, ...others]]) =>
    expecting(name, changes, [name, ...others]),
  );
  await promtool([expecting('healthy', {}, []), ...each]);
});

test('a sleeping cluster raises none, whatever is wrong with it', () =>
  promtool(
    Object.entries(faults)
      .filter(([name]) => !evenAsleep.includes(name))
      .map(([name, [changes]]) => expecting(name, { ...changes, [own('cluster_asleep')]: steady(1) }, [])),
  ));

test('an alert lasts through a change of leader, names its cluster, and links to its runbook', () => {
  const quorum = (pod) => own('cluster_etcd_quorum', `,pod="${pod}"`);
  const changes = {
    [own('cluster_etcd_quorum')]: 'stale',
    [quorum('one')]: '0+0x9 stale',
    [quorum('two')]: '_x10 0+0x9',
  };
  const exp_alerts = [
    {
      exp_labels: { hosted_cluster: 'clusters/a', severity: 'critical' },
      exp_annotations: {
        summary: 'clusters/a: etcd has no quorum',
        description: 'Begin with: hypershift status --namespace clusters --name a',
        runbook_url: 'docs/runbooks.md#hypershiftetcdnoquorum',
      },
    },
  ];
  return promtool([
    {
      ...expecting('failover', changes, []),
      alert_rule_test: [{ eval_time: '10m', alertname: 'HyperShiftEtcdNoQuorum', exp_alerts }],
    },
  ]);
});

test('each link leads to a section of the runbooks', () => {
  const sections = [...readFileSync('docs/runbooks.md', 'utf8').matchAll(/^## (\w+)$/gm)].map(
    ([, name]) => `docs/runbooks.md#${name.toLowerCase()}`,
  );
  expect(rules.map(({ annotations }) => annotations.runbook_url)).toEqual(sections);
});

test('only critical alerts page', async () => {
  const receiverOf = async (severity) =>
    (
      await run([
        tools.path('amtool'),
        'config',
        'routes',
        'test',
        '--config.file=config/monitoring/alertmanager.yaml',
        'alertname=HyperShiftAny',
        `severity=${severity}`,
      ])
    ).trim();
  expect([await receiverOf('critical'), await receiverOf('warning')]).toEqual(['pagerduty', 'unpaged']);
});
