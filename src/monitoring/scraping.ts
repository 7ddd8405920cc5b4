// What Prometheus scrapes, written once, and given both as PodMonitors and as a plain configuration.
import { annotations, labels, managedBy } from '../api/names.ts';
import type { Shard } from '../api/shard.ts';
import { operatorLabels } from '../install/operator.ts';
import { type KubeObject, manifest, type Metadata, resource } from '../kube/resources.ts';
import { selectorText } from '../kube/selector.ts';
import { alertGroups, controlPlaneJob, operatorJob } from './alerts.ts';
import { clusterLabel } from './cluster-metrics.ts';

export const podMonitors = resource<KubeObject & { spec: object }>(
  'monitoring.coreos.com/v1',
  'PodMonitor',
  'podmonitors',
);
export const prometheusRules = resource<KubeObject & { spec: object }>(
  podMonitors.apiVersion,
  'PrometheusRule',
  'prometheusrules',
);

interface Relabeling {
  action?: 'keep';
  sourceLabels?: string[];
  regex?: string;
  targetLabel?: string;
  replacement?: string;
}

interface Job {
  name: string;
  selector: Record<string, string>;
  /**
   * The operator's series name the clusters and pods that they are about, and are believed. Any spec can label its pods
   * as the operator's are, so it is looked for in its own namespace alone.
   */
  isOperator: boolean;
  /** By the port's name. */
  schemes: Record<string, 'http' | 'https'>;
  relabelings: Relabeling[];
  metricRelabelings: Relabeling[];
}

const interval = '30s';
const podMeta = (kind: string, key: string): string =>
  `__meta_kubernetes_pod_${kind}_${key.replaceAll(/\W/g, '_')}`;
const copy = (source: string, targetLabel: string): Relabeling => ({ sourceLabels: [source], targetLabel });
const keep = (source: string, regex: string): Relabeling => ({
  action: 'keep',
  sourceLabels: [source],
  regex,
});

/** A control plane offers over ten thousand series, which hundreds of clusters would multiply. */
const keptSeries = [
  // Not all of ours: a spec chooses these pods' images, and could then report on the operator's behalf.
  'hypershift_(tunnel|ignition|apiserver)_.*',
  'apiserver_.*',
  'process_(cpu_seconds_total|resident_memory_bytes|start_time_seconds)',
  'etcd_server_(has_leader|is_leader|leader_changes_seen_total|proposals_failed_total|quota_backend_bytes)',
  'etcd_mvcc_db_total_size_(in_use_)?in_bytes',
  'etcd_disk_(wal_fsync|backend_commit)_duration_seconds_.*',
  'leader_election_master_status|workqueue_depth',
  'scheduler_(pending_pods|schedule_attempts_total)',
  'haproxy_frontend_(current_sessions|sessions_total|requests_denied_total)',
];

const jobs: Job[] = [
  {
    name: operatorJob,
    selector: operatorLabels,
    isOperator: true,
    schemes: { metrics: 'http' },
    relabelings: [],
    metricRelabelings: [],
  },
  {
    name: controlPlaneJob,
    selector: { [labels.managedBy]: managedBy },
    isOperator: false,
    schemes: { metrics: 'http', 'https-metrics': 'https' },
    relabelings: [
      keep(podMeta('label', labels.component), '.+'),
      copy(podMeta('label', labels.component), 'component'),
      copy(podMeta('annotation', annotations.cluster), clusterLabel),
    ],
    metricRelabelings: [keep('__name__', keptSeries.join('|'))],
  },
];

/** Each cluster has a CA of its own, and no credential is sent. */
const tlsConfig = { insecureSkipVerify: true };

/** For the Prometheus operator. A shard adds only a monitor of its operator, since the rest covers the whole fleet. */
export function monitoringObjects(namespace: string, runbookURL?: string, shard?: Shard): KubeObject[] {
  const metadata = (name: string): Metadata => ({ name, namespace, labels: operatorLabels });
  const monitors = jobs.map(({ name, selector, isOperator, schemes, relabelings, metricRelabelings }) =>
    manifest(podMonitors, {
      metadata: metadata(name),
      spec: {
        namespaceSelector: isOperator ? { matchNames: [namespace] } : { any: true },
        selector: { matchLabels: selector },
        podMetricsEndpoints: Object.entries(schemes).map(([port, scheme]) => ({
          port,
          scheme,
          interval,
          honorLabels: isOperator,
          ...(scheme === 'https' && { tlsConfig }),
          relabelings: [...relabelings, { targetLabel: 'job', replacement: name }],
          metricRelabelings,
        })),
      },
    }),
  );
  if (shard) return monitors.filter((each) => each.metadata.name === operatorJob);
  return [
    ...monitors,
    manifest(prometheusRules, {
      metadata: metadata('hypershift'),
      spec: { groups: alertGroups(runbookURL) },
    }),
  ];
}

/** For a Prometheus that runs in the management cluster, and may list its pods. */
export function scrapeConfigs(namespace: string): object[] {
  const plain = ({ sourceLabels, targetLabel, ...rest }: Relabeling): object => ({
    source_labels: sourceLabels,
    target_label: targetLabel,
    ...rest,
  });
  const portName = '__meta_kubernetes_pod_container_port_name';
  return jobs.map(({ name, selector, isOperator, schemes, relabelings, metricRelabelings }) => ({
    job_name: name,
    scrape_interval: interval,
    honor_labels: isOperator,
    tls_config: { insecure_skip_verify: tlsConfig.insecureSkipVerify },
    kubernetes_sd_configs: [
      {
        role: 'pod',
        ...(isOperator && { namespaces: { names: [namespace] } }),
        selectors: [{ role: 'pod', label: selectorText(selector) }],
      },
    ],
    relabel_configs: [
      keep('__meta_kubernetes_pod_phase', 'Running'),
      keep(portName, Object.keys(schemes).join('|')),
      ...Object.entries(schemes).map(([regex, replacement]) => ({
        ...copy(portName, '__scheme__'),
        regex,
        replacement,
      })),
      copy('__meta_kubernetes_namespace', 'namespace'),
      copy('__meta_kubernetes_pod_name', 'pod'),
      copy('__meta_kubernetes_pod_container_name', 'container'),
      ...relabelings,
    ].map(plain),
    metric_relabel_configs: metricRelabelings.map(plain),
  }));
}
