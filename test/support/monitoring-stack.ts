// Prometheus and Alertmanager as pods of the management cluster, with the files that the CLI prints.
import { toYaml } from '../../src/kube/yaml.ts';
import { buildImage } from '../../src/oci/image.ts';
import { RegistryPusher } from '../../src/oci/push.ts';
import { hostArchitecture } from '../../src/sandbox/host-architecture.ts';
import { prepareLayers } from '../../src/sandbox/images/layers.ts';
import { registryURL } from '../../src/sandbox/running.ts';
import { cacheFolder } from '../../src/sandbox/tools/folders.ts';
import { ensureTools } from '../../src/sandbox/tools/toolbox.ts';
import { Sandbox } from './sandbox.ts';

const namespace = 'monitoring';
const image = 'example.com/monitoring:1';
/** Stands in for PagerDuty, and logs each event. */
const receiver = `require('http').createServer(async (request, response) => {
  console.log(await require('stream/consumers').text(request));
  response.writeHead(202).end('{}');
}).listen(9000)`;

export const routingKey = 'the-routing-key';

async function pushPrograms(sandbox: Sandbox): Promise<void> {
  const tools = await ensureTools({ cache: cacheFolder(), set: 'fleet' });
  const layers = await prepareLayers(cacheFolder(), AbortSignal.timeout(60_000));
  const programs = {
    '/prometheus': tools.executable('prometheus'),
    '/alertmanager': tools.executable('prometheus-alertmanager'),
  };
  const templates = ['default.tmpl', 'email.tmpl'].map((name) => [
    `/usr/share/prometheus/alertmanager/${name}`,
    { copyOf: tools.executable(name).file, mode: 0o644 },
  ]);
  const built = buildImage(
    hostArchitecture,
    [layers.base, await layers.programs(programs, Object.fromEntries(templates))],
    {},
  );
  await new RegistryPusher(registryURL(sandbox.state)).push('monitoring', '1', built);
}

/** `hurry` shortens the intervals and the alerts' waits, and changes nothing else. */
async function configFiles(sandbox: Sandbox, hurry: boolean): Promise<Record<string, string>> {
  const [scraping, alerts, alertmanager] = await Promise.all(
    ['scrape-config', 'alerts', 'alertmanager'].map((name) => sandbox.hypershift(['monitoring', name])),
  );
  const rest = toYaml({
    global: { evaluation_interval: '2s' },
    rule_files: ['alerts.yaml'],
    alerting: { alertmanagers: [{ static_configs: [{ targets: ['127.0.0.1:9093'] }] }] },
  });
  return {
    'prometheus.yaml':
      rest + scraping.replaceAll('scrape_interval: 30s', hurry ? 'scrape_interval: 3s' : '$&'),
    'alerts.yaml': hurry ? alerts.replaceAll('for: 1m\n', 'for: 0s\n') : alerts,
    'alertmanager.yaml': alertmanager.replace('https://events.pagerduty.com', 'http://127.0.0.1:9000'),
    'routing-key': routingKey,
  };
}

export class MonitoringStack {
  readonly #sandbox: Sandbox;

  constructor(sandbox: Sandbox) {
    this.#sandbox = sandbox;
  }

  async start(hurry: boolean): Promise<void> {
    const sandbox = this.#sandbox;
    await pushPrograms(sandbox);
    const metadata = { name: 'prometheus', namespace };
    const volumeMounts = ['/config', '/etc/alertmanager/secrets/pagerduty'].map((mountPath) => ({
      name: 'config',
      mountPath,
    }));
    const containers = [
      {
        name: 'prometheus',
        image,
        volumeMounts,
        command: ['/prometheus', '--config.file=/config/prometheus.yaml', '--storage.tsdb.path=/tmp/data'],
        readinessProbe: { httpGet: { port: 9090, path: '/-/ready' }, periodSeconds: 1 },
      },
      {
        name: 'alertmanager',
        image,
        volumeMounts,
        command: [
          '/alertmanager',
          '--config.file=/config/alertmanager.yaml',
          '--storage.path=/tmp/data',
          '--cluster.listen-address=',
        ],
      },
      { name: 'pagerduty', image: await sandbox.ownImage(), command: ['node', '-e', receiver] },
    ];
    await sandbox.apply([
      {
        apiVersion: 'v1',
        kind: 'Namespace',
        metadata: { name: namespace, labels: { 'network.openshift.io/policy-group': 'monitoring' } },
      },
      { apiVersion: 'v1', kind: 'ServiceAccount', metadata },
      { apiVersion: 'v1', kind: 'ConfigMap', metadata, data: await configFiles(sandbox, hurry) },
    ]);
    await this.#kubectl('create', 'clusterrole', 'prometheus', '--verb=list,watch', '--resource=pods');
    await this.#kubectl(
      'create',
      'clusterrolebinding',
      'prometheus',
      '--clusterrole=prometheus',
      `--serviceaccount=${namespace}:prometheus`,
    );
    const volumes = [{ name: 'config', configMap: { name: 'prometheus' } }];
    await sandbox.apply([
      {
        apiVersion: 'v1',
        kind: 'Pod',
        metadata,
        spec: { serviceAccountName: 'prometheus', terminationGracePeriodSeconds: 0, containers, volumes },
      },
    ]);
    await this.#kubectl('wait', '--for=condition=Ready', '--timeout=120s', 'pod/prometheus');
  }

  async stop(): Promise<void> {
    await this.#kubectl(
      'delete',
      '--ignore-not-found',
      '--wait=false',
      'clusterrole/prometheus',
      'clusterrolebinding/prometheus',
      `namespace/${namespace}`,
    );
  }

  async query(expression: string): Promise<{ metric: Record<string, string>; value: number }[]> {
    // The sandbox's API server has no route to pods, so its proxy cannot be used.
    const url = `http://127.0.0.1:9090/api/v1/query?query=${encodeURIComponent(expression)}`;
    const get = 'fetch(process.argv[1]).then((answer) => answer.text()).then(console.log)';
    const { data } = JSON.parse(
      await this.#kubectl('exec', 'prometheus', '-c=pagerduty', '--', 'node', '-e', get, url),
    );
    return data.result.map(({ metric, value }) => ({ metric, value: Number(value[1]) }));
  }

  async pages(): Promise<object[]> {
    return (await this.#kubectl('logs', 'prometheus', '-c=pagerduty'))
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line));
  }

  #kubectl(...args: string[]): Promise<string> {
    return this.#sandbox.kubectl([`--namespace=${namespace}`, ...args]);
  }
}
