import { afterAll, expect, test } from 'vitest';
import { Client } from '../../src/kube/client.ts';
import { loadConnection, parseInlineKubeconfig } from '../../src/kube/kubeconfig.ts';
import { hasReadyPod } from '../../src/kube/readiness.ts';
import {
  configMaps,
  deployments,
  isKind,
  pods,
  serviceAccounts,
  statefulSets,
} from '../../src/kube/resources.ts';
import { startingEnvironment } from '../../src/control-plane/etcd-members.ts';
import { Hosted } from '../support/hosted.ts';
import { webPod } from '../support/sandbox-workloads.ts';
import { scenario } from '../support/scenario.ts';
import { copyOf } from './copies.ts';
import { Figures, runs } from './figures.ts';
import { withKubeadmNode } from './kubeadm-node.ts';
import { until, untilAvailable } from './polling.ts';
import { Trace } from './trace.ts';

const cluster = new Hosted('starter');
const { sandbox, namespace } = cluster;
const figures = new Figures('start');
const kinds =
  'serviceaccounts,roles,rolebindings,networkpolicies,secrets,configmaps,services,pvc,statefulsets,deployments';

// The first cluster pulls the images.
scenario([cluster], async () => {
  await cluster.create(0);
  await cluster.destroy();
});
afterAll(() => figures.report());

const rendered = (nodes) =>
  cluster.hypershift(
    'create',
    'cluster',
    'local',
    `--node-pool-replicas=${nodes}`,
    '--render',
    '--render-sensitive',
  );
const apply = (input) => sandbox.kubectl(['apply', '--server-side', '--filename=-'], { input });

/** The control plane's objects, as they were before etcd had data. */
async function madeObjects() {
  const selector = '--selector=app.kubernetes.io/managed-by';
  const { items } = JSON.parse(await cluster.controlPlaneKubectl('get', kinds, selector, '-o=json'));
  const home = JSON.parse(await sandbox.kubectl(['get', 'namespace', namespace, '-o=json']));
  return [home, ...items]
    .map(copyOf)
    .map((each) =>
      isKind(configMaps, each) && each.metadata.name === 'etcd-bootstrap'
        ? { ...each, data: startingEnvironment(namespace, ['etcd-0'], 'new') }
        : each,
    );
}

/** In the operator's order, which is quicker than all at once. Then waits for what Available asks. */
async function applyByHand(objects) {
  const management = await cluster.management();
  const untilReady = (kind, name) =>
    until(async () => hasReadyPod(await management.get(kind, { namespace, name })));
  const named = (...names) =>
    objects.filter((each) => isKind(deployments, each) && names.includes(each.metadata.name));
  const [apiServer, clients] = [
    named('kube-apiserver'),
    named('kube-controller-manager', 'kube-scheduler', 'oauth-openshift'),
  ];
  await sandbox.apply(objects.filter((each) => ![...apiServer, ...clients].includes(each)));
  await untilReady(statefulSets, 'etcd');
  await sandbox.apply(apiServer);
  await untilReady(deployments, 'kube-apiserver');
  await sandbox.apply(clients);
  for (const name of ['kube-controller-manager', 'kube-scheduler', 'ignition-server'])
    await untilReady(deployments, name);
  const client = new Client(await loadConnection({ kubeconfig: cluster.kubeconfig }), { timeoutMs: 1000 });
  await until(() => client.get(serviceAccounts, { namespace: 'default', name: 'default' }));
  client.close();
}

test('from applying a HostedCluster until it is Available', async () => {
  for (const _ of runs(3)) {
    const manifests = await rendered(0);
    await figures.time('A HostedCluster, until Available', () =>
      apply(manifests).then(() => untilAvailable(cluster)),
    );
    await cluster.saveKubeconfig();
    const objects = await madeObjects();
    await cluster.destroy();

    await figures.time('Its objects, applied by kubectl', () => applyByHand(objects));
    // An API server that has lost its etcd would take its whole grace period.
    await cluster.controlPlaneKubectl('delete', 'deployments', '--all', '--cascade=foreground');
    await sandbox.kubectl(['delete', 'namespace', namespace]);
    await withKubeadmNode(sandbox, (node) => figures.time('kubeadm init', () => node.init()));
  }
});

test('from applying a cluster and its pool until a pod runs', async () => {
  for (const _ of runs(3)) {
    const manifests = await rendered(1);
    const management = await cluster.management();
    const trace = new Trace();
    trace.followPods(management, namespace);
    await figures.time('A cluster and a pool, until a pod runs', async () => {
      await apply(manifests);
      trace.mark('kubectl has applied them');
      await untilAvailable(cluster);
      trace.mark('Available');
      const client = new Client(
        parseInlineKubeconfig(await cluster.secret('admin-kubeconfig', 'kubeconfig')),
      );
      trace.followNodes(client);
      trace.followPods(client);
      const metadata = { namespace: 'default', name: 'first' };
      expect(await client.create(pods, { ...webPod('first'), metadata })).toBeDefined();
      await until(async () => (await client.get(pods, metadata)).status.phase === 'Running');
      trace.end(figures);
      client.close();
    });
    await cluster.destroy();
  }
});
