import { apiLatency, controlPlaneJob } from './alerts.ts';
import { clusterLabel } from './cluster-metrics.ts';

interface Panel {
  title: string;
  /** By legend. */
  queries: Record<string, string>;
  unit?: string;
}

const chosen = `${clusterLabel}=~"$${clusterLabel}"`;
const inPods = `job="${controlPlaneJob}",${chosen}`;
const cluster = `{{${clusterLabel}}}`;
/** A panel of a thousand lines shows nothing. */
const worst = (query: string): string => `topk(10, ${query})`;
const perCluster = (series: string): string => `max by (${clusterLabel}) (${series})`;
const awake = `unless on (${clusterLabel}) hypershift_cluster_asleep == 1`;

const counts: Panel[] = Object.entries({
  Clusters: `count(hypershift_cluster_info{${chosen}})`,
  Available: `sum(hypershift_cluster_available{${chosen}})`,
  Unavailable: `count(hypershift_cluster_available{${chosen}} == 0 ${awake})`,
  Asleep: `sum(hypershift_cluster_asleep{${chosen}})`,
  'Ready nodes': `sum(hypershift_cluster_nodes{ready="true",${chosen}})`,
  'Unready management nodes': 'count(hypershift_management_node_ready == 0)',
}).map(([title, query]) => ({ title, queries: { [title]: `${query} or vector(0)` } }));

const sections: Record<string, Panel[]> = {
  Clusters: [
    {
      title: 'Versions',
      queries: { '{{version}}': `count by (version) (hypershift_cluster_info{${chosen}})` },
    },
    {
      title: 'Time to ready',
      unit: 's',
      queries: { [cluster]: worst(perCluster(`hypershift_cluster_time_to_ready_seconds{${chosen}}`)) },
    },
    {
      title: 'Nodes of pools',
      queries: {
        Wanted: `sum(hypershift_node_pool_desired_replicas{${chosen}})`,
        Ready: `sum(hypershift_node_pool_ready_replicas{${chosen}})`,
        'Tunnel agents': `sum(${perCluster(`hypershift_tunnel_agents{${inPods}}`)})`,
      },
    },
    {
      title: 'Until the next certificate that needs you expires',
      unit: 'dtdurations',
      queries: {
        [cluster]: `bottomk(10, ${perCluster(`hypershift_cluster_certificate_expiry_timestamp_seconds{renewal="manual",${chosen}}`)} - time())`,
      },
    },
    {
      title: 'Age of the newest backup',
      unit: 'dtdurations',
      queries: {
        [cluster]: worst(`time() - ${perCluster(`hypershift_cluster_backup_timestamp_seconds{${chosen}}`)}`),
      },
    },
    {
      title: 'Memory by component',
      unit: 'bytes',
      queries: { '{{component}}': `sum by (component) (process_resident_memory_bytes{${inPods}})` },
    },
  ],
  'API servers and etcd': [
    {
      title: 'API requests',
      unit: 'reqps',
      queries: { '{{code}}': `sum by (code) (rate(apiserver_request_total{${inPods}}[5m]))` },
    },
    {
      title: 'API latency, 99th percentile',
      unit: 's',
      queries: { [cluster]: worst(apiLatency(`,${chosen}`)) },
    },
    {
      title: 'Restarts in the last hour',
      queries: {
        [cluster]: worst(
          `sum by (${clusterLabel}) (increase(hypershift_cluster_container_restarts_total{${chosen}}[1h]))`,
        ),
      },
    },
    {
      title: 'etcd quota used',
      unit: 'percentunit',
      queries: {
        [cluster]: worst(
          perCluster(
            `etcd_mvcc_db_total_size_in_bytes{${inPods}} / (etcd_server_quota_backend_bytes{${inPods}} > 0)`,
          ),
        ),
      },
    },
    {
      title: 'etcd disk sync, 99th percentile',
      unit: 's',
      queries: {
        [cluster]: worst(
          `histogram_quantile(0.99, sum by (${clusterLabel}, le) (rate(etcd_disk_wal_fsync_duration_seconds_bucket{${inPods}}[5m])))`,
        ),
      },
    },
    {
      title: 'etcd leader changes in the last hour',
      queries: {
        [cluster]: worst(perCluster(`increase(etcd_server_leader_changes_seen_total{${inPods}}[1h])`)),
      },
    },
  ],
  Operator: [
    {
      title: 'Reconciliations',
      unit: 'ops',
      queries: { '{{result}}': 'sum by (result) (rate(hypershift_reconcile_duration_seconds_count[5m]))' },
    },
    { title: 'Queues', queries: { '{{controller}}': 'sum by (controller) (hypershift_queue_depth)' } },
    {
      title: 'API calls',
      unit: 'reqps',
      queries: { '{{api}} {{method}}': 'sum by (api, method) (rate(hypershift_api_requests_total[5m]))' },
    },
  ],
};

const datasource = { type: 'prometheus', uid: '${datasource}' };
const gridWidth = 24;

function laidOut(panels: Panel[], type: string, top: number, w: number, h: number): object[] {
  return panels.map(({ title, queries, unit = 'short' }, index) => ({
    type,
    title,
    datasource,
    gridPos: { x: (index * w) % gridWidth, y: top + Math.floor((index * w) / gridWidth) * h, w, h },
    fieldConfig: {
      defaults: { unit, ...(type === 'stat' && { color: { mode: 'fixed', fixedColor: 'text' } }) },
      overrides: [],
    },
    targets: Object.entries(queries).map(([legendFormat, expr], position) => ({
      refId: String.fromCodePoint(65 + position),
      expr,
      legendFormat,
    })),
  }));
}

/** For Grafana. */
export function dashboard(): object {
  const panels = laidOut(counts, 'stat', 0, 4, 4);
  let top = 4;
  for (const [title, each] of Object.entries(sections)) {
    panels.push(
      { type: 'row', title, gridPos: { x: 0, y: top, w: gridWidth, h: 1 } },
      ...laidOut(each, 'timeseries', top + 1, 8, 8),
    );
    top += 1 + Math.ceil(each.length / 3) * 8;
  }
  return {
    uid: 'hypershift-fleet',
    title: 'HyperShift fleet',
    schemaVersion: 39,
    refresh: '1m',
    time: { from: 'now-6h', to: 'now' },
    templating: {
      list: [
        { name: 'datasource', label: 'Data source', type: 'datasource', query: 'prometheus' },
        {
          name: clusterLabel,
          label: 'Cluster',
          type: 'query',
          datasource,
          query: `label_values(hypershift_cluster_info, ${clusterLabel})`,
          refresh: 2,
          multi: true,
          includeAll: true,
          allValue: '.+',
          current: { text: 'All', value: '$__all' },
        },
      ],
    },
    panels: panels.map((panel, index) => ({ id: index + 1, ...panel })),
  };
}
