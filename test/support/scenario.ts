import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll } from 'vitest';
import type { Hosted } from './hosted.ts';

/** Runs `setUp` once for the file, and destroys the clusters after it. Any failure leaves their state in test-results/. */
export function scenario(clusters: Hosted[], setUp: () => Promise<unknown> = async () => undefined): void {
  const dump = (title: string): Promise<unknown> =>
    Promise.all(clusters.map((cluster) => dumpCluster(cluster, title)));
  beforeAll(async () => {
    try {
      await setUp();
    } catch (error) {
      await dump('set-up');
      throw error;
    }
  });
  afterEach(async ({ task }) => {
    if (task.result?.state === 'fail') await dump(task.name);
  });
  afterAll(() => Promise.all(clusters.map((cluster) => cluster.destroy())));
}

async function dumpCluster(cluster: Hosted, title: string): Promise<void> {
  const folder = join('test-results', title.replaceAll(/\W+/g, '-').slice(0, 80), cluster.name);
  await mkdir(folder, { recursive: true });
  const logs = [
    'logs',
    '--all-containers',
    '--prefix',
    '--tail=300',
    '--max-log-requests=50',
    '--ignore-errors',
  ];
  const inside = (...args: string[]): Promise<string> => cluster.kubectl(['--request-timeout=10s', ...args]);
  const sources: Record<string, () => Promise<string>> = {
    'conditions.yaml': () =>
      cluster.sandbox.kubectl(['get', 'hc,np,machines', '--all-namespaces', '-o=yaml']),
    'operator.log': () => cluster.sandbox.kubectl([...logs, '--namespace=hypershift', 'deployment/operator']),
    'control-plane.txt': () => cluster.controlPlaneKubectl('get', 'pods,events', '-o=wide'),
    'control-plane.log': () => cluster.controlPlaneKubectl(...logs, '--selector=app'),
    'hosted.txt': () =>
      cluster
        .saveKubeconfig()
        .then(() => inside('get', 'nodes,csr,pods,events', '--all-namespaces', '-o=wide')),
    'hosted.log': () => inside(...logs, '--namespace=kube-system', '--selector=k8s-app'),
  };
  for (const [file, read] of Object.entries(sources))
    await writeFile(join(folder, file), await read().catch(String));
}
