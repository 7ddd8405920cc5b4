// The built operator as a process of its own, on an API server with no nodes and no controllers.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { basename } from 'node:path';
import { expect } from 'vitest';
import { hostedClusters } from '../../../src/api/hosted-cluster.ts';
import { labels } from '../../../src/api/names.ts';
import { Client } from '../../../src/kube/client.ts';
import { Informer } from '../../../src/kube/informer.ts';
import { deployments, manifest, namespaces, secrets, statefulSets } from '../../../src/kube/resources.ts';
import { encodeData } from '../../../src/kube/secret-data.ts';
import { abortController } from '../../../src/kube/waiting.ts';
import { sampleCluster } from '../../support/api-objects.ts';
import { type ApiServer, startApiServer } from '../../support/api-server.ts';
import { pullSecretText } from '../../support/bare-management.ts';
import { capturedLog } from '../../support/captured-log.ts';
import { runCli } from '../../support/cli.ts';
import { freePort } from '../../support/daemon.ts';
import { until } from '../polling.ts';

export const clusterName = (index: number): string => `c${String(index).padStart(4, '0')}`;

export async function withApiServer<T>(use: (server: ApiServer, client: Client) => Promise<T>): Promise<T> {
  // Three ports for each cluster.
  const server = await startApiServer({ extraArgs: ['--service-node-port-range=30000-39999'] });
  const client = new Client(server.connection);
  try {
    expect(await runCli(['install'], server.kubeconfig)).toMatchObject({ code: 0 });
    await client.create(namespaces, manifest(namespaces, { metadata: { name: 'clusters' } }));
    const data = encodeData({ '.dockerconfigjson': pullSecretText });
    await client.create(
      secrets,
      manifest(secrets, { metadata: { namespace: 'clusters', name: 'pull-secret' }, data }),
    );
    return await use(server, client);
  } finally {
    client.close();
    await server.stop();
  }
}

export async function inParallel<T>(items: T[], work: (item: T) => Promise<unknown>): Promise<void> {
  const queue = items.values();
  await Promise.all(
    Array.from({ length: 16 }, async () => {
      for (const item of queue) await work(item);
    }),
  );
}

/** Of the series that match, in a page of metrics. */
export function sumOf(page: string, series: RegExp): number {
  return page
    .split('\n')
    .filter((line) => series.test(line))
    .reduce((total, line) => total + Number(line.split(' ').at(-1)), 0);
}

export class OperatorProcess {
  pid!: number;
  stop!: () => Promise<unknown>;
  #port!: number;

  /** With its Deployment's command, and flags such as --cpu-prof from HYPERSHIFT_BENCH_NODE_FLAGS. Resolves once its caches are in sync. */
  static async start({ kubeconfig }: ApiServer, client: Client): Promise<OperatorProcess> {
    const self = new OperatorProcess();
    const { spec } = await client.get(deployments, { namespace: 'hypershift', name: 'operator' });
    const [, ...command] = spec.template.spec.containers[0].command;
    self.#port = await freePort();
    const args = [
      ...(process.env.HYPERSHIFT_BENCH_NODE_FLAGS?.split(' ') ?? []),
      ...command.map((word) => (word.startsWith('/') ? `dist/image/${basename(word)}` : word)),
      `--kubeconfig=${kubeconfig}`,
      `--health-port=${self.#port}`,
      '--control-plane-operator-image=hypershift:test',
    ];
    const child = spawn(process.execPath, args, { stdio: ['ignore', 'pipe', 'pipe'] });
    const ended = once(child, 'exit');
    self.pid = child.pid;
    self.stop = () => (child.kill(), ended);
    await new Promise((resolve, reject) => {
      for (const stream of [child.stdout, child.stderr])
        stream.on('data', (text) => text.includes('caches are in sync') && resolve(text));
      void ended.then(() => reject(new Error('the operator has ended')));
    });
    return self;
  }

  async text(): Promise<string> {
    return (await fetch(`http://127.0.0.1:${this.#port}/metrics`)).text();
  }

  async metric(series: RegExp): Promise<number> {
    return sumOf(await this.text(), series);
  }

  /** Only its Lease is written by PUT. */
  writes(): Promise<number> {
    return this.metric(/^hypershift_api_requests_total.*method="(POST|PATCH|DELETE)"/);
  }

  untilIdle(): Promise<void> {
    return until(async () => (await this.metric(/^hypershift_(queue_depth|reconciles_running)/)) === 0, {
      everyMs: 1000,
    });
  }
}

/**
 * Creates clusters, and resolves once the last workload of each exists. The operator makes a workload only when those that it
 * needs are ready, so this says so of etcd and, until its clients are there, of the API server.
 */
export async function createFleet(client: Client, count: number): Promise<void> {
  const stop = abortController();
  const options = { log: capturedLog().log, signal: stop.signal, labelSelector: labels.component };
  const done = new Set<string>();
  const writes = new Map<string, Promise<unknown>>();
  const report = (resource, { namespace, name }, readyReplicas) => {
    const status = { observedGeneration: 1, replicas: 1, updatedReplicas: 1, readyReplicas };
    const write = () => client.patch(resource, { namespace, name }, { status }, { subresource: 'status' });
    writes.set(namespace, (writes.get(namespace) ?? Promise.resolve()).then(write));
  };
  new Informer(client, statefulSets, options).onChange(
    ({ metadata }, previous) => previous ?? report(statefulSets, metadata, 1),
  );
  new Informer(client, deployments, options).onChange(({ metadata }, previous) => {
    if (previous) return;
    if (metadata.name === 'kube-apiserver') report(deployments, metadata, 1);
    if (metadata.name !== 'kube-scheduler') return;
    report(deployments, { ...metadata, name: 'kube-apiserver' }, 0);
    done.add(metadata.namespace);
  });
  await inParallel([...Array(count).keys()], (index) =>
    client.create(hostedClusters, sampleCluster({}, { name: clusterName(index) })),
  );
  await until(() => done.size === count, { everyMs: 20, timeoutMs: 60_000 + count * 5000 });
  await Promise.all(writes.values());
  stop.abort();
}
