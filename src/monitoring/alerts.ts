import { clusterLabel } from './cluster-metrics.ts';

interface Alert {
  /** Without the prefix HyperShift. Its runbook is the section of docs/runbooks.md with the whole name. */
  name: string;
  /** Critical ones page. */
  severity: 'critical' | 'warning';
  expr: string;
  for?: string;
  summary: string;
  description?: string;
}

export const defaultRunbookURL = 'docs/runbooks.md';

export const operatorJob = 'hypershift-operator';
export const controlPlaneJob = 'hypershift-control-planes';

/** Without the labels of the replica that reported it, so that a new leader neither resolves an alert nor restarts its wait. */
const fleet = (metric: string): string =>
  `max without (instance, job, namespace, pod, container, endpoint) (hypershift_${metric})`;
const etcd = (metric: string): string => `${metric}{job="${controlPlaneJob}"}`;
const both = `on (${clusterLabel})`;
const hasRun = `and ${both} hypershift_cluster_initialized == 1`;
const isStaying = `unless ${both} hypershift_cluster_deletion_timestamp_seconds`;
const requests = (filter: string): string =>
  `sum by (${clusterLabel}) (rate(apiserver_request_total{job="${controlPlaneJob}"${filter}}[5m]))`;
const expiresIn = (renewal: string): string =>
  `${fleet(`cluster_certificate_expiry_timestamp_seconds{renewal="${renewal}"}`)} - time()`;
const day = 86_400;

/** Lists are left out, since they take as long as they are large. */
export function apiLatency(filter = ''): string {
  const buckets = `apiserver_request_sli_duration_seconds_bucket{job="${controlPlaneJob}",verb=~"GET|POST|PUT|PATCH|APPLY|DELETE"${filter}}`;
  return `histogram_quantile(0.99, sum by (${clusterLabel}, le) (rate(${buckets}[5m])))`;
}

const ofClusters: Alert[] = [
  {
    name: 'APIServerUnavailable',
    severity: 'critical',
    expr: `${fleet('cluster_available')} == 0 ${hasRun} ${isStaying}`,
    for: '3m',
    summary: 'its API cannot be used',
  },
  {
    name: 'APIServerErrors',
    severity: 'critical',
    expr: `${requests(',code=~"5.."')} / ${requests('')} > 0.05`,
    for: '10m',
    summary: '{{ $value | humanizePercentage }} of API requests fail',
  },
  {
    name: 'APIServerSlow',
    severity: 'warning',
    expr: `${apiLatency()} > 1`,
    for: '10m',
    summary: 'the slowest 1% of API requests take over {{ $value | humanizeDuration }}',
  },
  {
    name: 'EtcdNoQuorum',
    severity: 'critical',
    expr: `${fleet('cluster_etcd_quorum')} == 0 ${hasRun} ${isStaying}`,
    for: '1m',
    summary: 'etcd has no quorum',
  },
  {
    name: 'EtcdLeaderChanges',
    severity: 'warning',
    expr: `max by (${clusterLabel}) (increase(${etcd('etcd_server_leader_changes_seen_total')}[15m])) > 4`,
    for: '5m',
    summary: 'etcd keeps changing its leader',
  },
  {
    name: 'EtcdSlowDisk',
    severity: 'warning',
    expr: `histogram_quantile(0.99, sum by (${clusterLabel}, pod, le) (rate(${etcd('etcd_disk_wal_fsync_duration_seconds_bucket')}[5m]))) > 0.5`,
    for: '10m',
    summary: 'the disk of {{ $labels.pod }} takes {{ $value | humanizeDuration }} to sync',
  },
  {
    name: 'EtcdNearQuota',
    severity: 'critical',
    expr: `max by (${clusterLabel}) (${etcd('etcd_mvcc_db_total_size_in_bytes')} / (${etcd('etcd_server_quota_backend_bytes')} > 0)) > 0.9`,
    for: '10m',
    summary: 'etcd has used {{ $value | humanizePercentage }} of its quota',
  },
  {
    name: 'ComponentCrashLooping',
    severity: 'warning',
    expr: `max by (${clusterLabel}, pod, container) (increase(hypershift_cluster_container_restarts_total[20m])) >= 3`,
    for: '5m',
    summary: 'container {{ $labels.container }} of {{ $labels.pod }} keeps restarting',
  },
  {
    name: 'CertificateExpiring',
    severity: 'warning',
    expr: `${expiresIn('manual')} < ${14 * day}`,
    summary: 'the certificate {{ $labels.certificate }} expires in {{ $value | humanizeDuration }}',
  },
  {
    name: 'CertificateAboutToExpire',
    severity: 'critical',
    // The operator's own may live for only ten minutes, and are renewed with minutes to spare.
    expr: `${expiresIn('manual')} < ${2 * day} or ${expiresIn('automatic')} < 0`,
    for: '5m',
    summary: 'the certificate {{ $labels.certificate }} has expired, or will within two days',
  },
  {
    name: 'BackupFailed',
    severity: 'warning',
    expr: `${fleet('cluster_backup_succeeded')} == 0`,
    for: '15m',
    summary: 'its scheduled backup fails',
  },
  {
    name: 'RolloutStuck',
    severity: 'warning',
    expr: `(${fleet('cluster_progressing')} == 1 or ${fleet('cluster_initialized')} == 0) ${isStaying}`,
    for: '45m',
    summary: 'its creation, or a change to it, has not finished in 45 minutes',
  },
  {
    name: 'NodePoolRolloutStalled',
    severity: 'warning',
    expr: `${fleet('node_pool_rollout_stalled')} == 1`,
    for: '5m',
    summary: 'the new machines of pool {{ $labels.node_pool }} do not become Ready',
  },
  {
    name: 'DeletionStuck',
    severity: 'warning',
    expr: `time() - ${fleet('cluster_deletion_timestamp_seconds')} > 1800`,
    summary: 'its deletion began {{ $value | humanizeDuration }} ago',
  },
  {
    name: 'WorkerNodesNotReady',
    severity: 'warning',
    expr: `${fleet('cluster_nodes{ready="false"}')} > 0 ${isStaying}`,
    for: '15m',
    summary: '{{ $value }} of its nodes are not Ready',
  },
  {
    name: 'NodePoolShort',
    severity: 'warning',
    expr: `${fleet('node_pool_desired_replicas')} - ${fleet('node_pool_ready_replicas')} > 0 ${hasRun} ${isStaying}`,
    for: '30m',
    summary: 'pool {{ $labels.node_pool }} lacks {{ $value }} Ready nodes',
  },
  {
    name: 'TunnelDown',
    severity: 'warning',
    expr: `${fleet('cluster_tunnel_available')} == 0`,
    for: '10m',
    summary: 'its API server reaches no kubelet, so logs, exec and webhooks fail',
  },
];

const ofFleet: Alert[] = [
  {
    name: 'OperatorDown',
    severity: 'critical',
    expr: 'absent(hypershift_operator_leader == 1)',
    for: '5m',
    summary: 'No replica of the operator leads, so nothing is reconciled and most alerts are blind',
  },
  {
    name: 'ManagementNodeNotReady',
    severity: 'critical',
    expr: `max by (node) (hypershift_management_node_ready) == 0`,
    for: '10m',
    summary: 'Management node {{ $labels.node }} is not Ready',
  },
];

// A cluster that has just woken gets a minute more, in which its status catches up.
const whileAwake = `unless ${both} max_over_time(hypershift_cluster_asleep[1m]) == 1`;

/** Prometheus' rule groups. */
export function alertGroups(runbookURL: string = defaultRunbookURL): object[] {
  const rule = ({ name, severity, summary, description, ...condition }: Alert): object => ({
    alert: `HyperShift${name}`,
    ...condition,
    labels: { severity },
    annotations: { summary, description, runbook_url: `${runbookURL}#hypershift${name.toLowerCase()}` },
  });
  const aboutCluster = (alert: Alert): Alert => ({
    ...alert,
    // One that is deleted in its sleep is never woken.
    expr: alert.name === 'DeletionStuck' ? alert.expr : `(${alert.expr}) ${whileAwake}`,
    description: `Begin with: hypershift status {{ reReplaceAll "(.*)/(.*)" "--namespace $1 --name $2" $labels.${clusterLabel} }}`,
    summary: `{{ $labels.${clusterLabel} }}: ${alert.summary}`,
  });
  return [
    { name: 'hypershift-clusters', rules: ofClusters.map(aboutCluster).map(rule) },
    { name: 'hypershift-fleet', rules: ofFleet.map(rule) },
  ];
}
