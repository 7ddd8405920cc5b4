import { expect, test } from 'vitest';
import { Client } from '../../src/kube/client.ts';
import { loadConnection } from '../../src/kube/kubeconfig.ts';
import { isRunning } from '../../src/kube/readiness.ts';
import { pods } from '../../src/kube/resources.ts';
import { Hosted } from '../support/hosted.ts';
import { scenario } from '../support/scenario.ts';
import { Figures, runs } from './figures.ts';
import { until } from './polling.ts';

const cluster = new Hosted('napper');
const figures = new Figures('wake');

scenario([cluster], () => cluster.create(0));

const getNamespaces = async () => expect(await cluster.kubectl(['get', 'ns'])).toContain('kube-system');
const scale = (kinds, replicas) =>
  cluster.controlPlaneKubectl('scale', kinds, '--all', `--replicas=${replicas}`);

/** In the operator's order, which is quicker than all at once. */
async function wakeByHand() {
  const management = await cluster.management();
  await scale('statefulsets', 1);
  await until(async () =>
    isRunning(await management.get(pods, { namespace: cluster.namespace, name: 'etcd-0' })),
  );
  await cluster.controlPlaneKubectl('scale', 'deployment/kube-apiserver', '--replicas=1');
  const connection = await loadConnection({ kubeconfig: cluster.kubeconfig });
  await until(() => {
    const client = new Client(connection, { timeoutMs: 500 });
    return client.request({ path: '/readyz' }).finally(() => client.close());
  });
  await getNamespaces();
}

test('the first kubectl get on a sleeping cluster', async () => {
  for (const _ of runs(5)) {
    await cluster.sleep();
    await figures.time('kubectl get ns, asleep', getNamespaces);
    await cluster.condition('Available', 'True');
    await figures.time('kubectl get ns, awake', getNamespaces);

    await cluster.patch({ spec: { pausedUntil: 'true' } });
    await cluster.condition('ReconciliationActive', 'False');
    // The API server stops quickly only while it has its etcd.
    await scale('deployments', 0);
    await until(async () => (await cluster.controlPlaneKubectl('get', 'pods', '-o=name')) === 'pod/etcd-0\n');
    await scale('statefulsets', 0);
    await cluster.untilNoPods();
    await figures.time('Scaling the pods up by hand, then kubectl get ns', wakeByHand);
    await cluster.patch({ spec: { pausedUntil: null } });
    await cluster.condition('Available', 'True');
  }
  figures.report();
});
