import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, expect, test } from 'vitest';
import { restartAnnotation } from '../../../src/api/annotation-settings.ts';
import { hostedClusters } from '../../../src/api/hosted-cluster.ts';
import { hostedControlPlanes } from '../../../src/api/hosted-control-plane.ts';
import { labels } from '../../../src/api/names.ts';
import * as kinds from '../../../src/kube/resources.ts';
import { copyOf } from '../copies.ts';
import { Figures, runs } from '../figures.ts';
import { until } from '../polling.ts';
import { cpuSecondsOf, peakOf, rssOf } from '../usage.ts';
import { clusterName, createFleet, OperatorProcess, sumOf, withApiServer } from './fleet.ts';
import { replay, replayWithDuties } from './replay.ts';

const figures = new Figures('operator');
const quietMs = 30_000;
const made = [
  kinds.namespaces,
  hostedControlPlanes,
  kinds.serviceAccounts,
  kinds.roles,
  kinds.roleBindings,
  kinds.networkPolicies,
  kinds.secrets,
  kinds.configMaps,
  kinds.services,
  kinds.persistentVolumeClaims,
  kinds.statefulSets,
  kinds.deployments,
];

const baselines = [
  ['replaying the objects', replay],
  ['the same, with duties', replayWithDuties],
];

// The last size takes long, and may be interrupted.
afterEach(() => figures.report());

/** Resolves once the change has reached etcd's StatefulSet, by way of the HostedControlPlane. */
async function restartCluster(client, name) {
  const annotations = { [restartAnnotation]: String(performance.now()) };
  await client.patch(hostedClusters, { namespace: 'clusters', name }, { metadata: { annotations } });
  await until(
    async () => {
      const { spec } = await client.get(kinds.statefulSets, { namespace: `clusters-${name}`, name: 'etcd' });
      return spec.template.metadata.annotations[restartAnnotation] === annotations[restartAnnotation];
    },
    { everyMs: 20 },
  );
}

async function measureSettled(count, operator) {
  // Each cluster is probed every 30 s, and the first round may still have news.
  await sleep(quietMs + 5000);
  const [writes, cpu] = [await operator.writes(), cpuSecondsOf(operator.pid)];
  await sleep(quietMs);
  figures.add(
    `${count}: CPU once settled`,
    'millicores',
    ((cpuSecondsOf(operator.pid) - cpu) * 1e6) / quietMs,
  );
  figures.add(`${count}: RSS once settled`, 'MiB', rssOf(operator.pid));
  const late = (await operator.writes()) - writes;
  figures.add(`${count}: writes once settled`, 'in 30 s', late);
  expect.soft(late).toBe(0);
}

async function cpuSecondsOfServer(client) {
  return Number(/^process_cpu_seconds_total (.*)/m.exec(await client.request({ path: '/metrics' }))[1]);
}

async function statusWritesTo(client) {
  const text = await client.request({ path: '/metrics' });
  return sumOf(text, /^apiserver_request_total.*resource="hosted.*subresource="status"/);
}

/** Adds how long `work` takes, and what it and its aftermath cost the API server. */
async function timeOn(client, what, count, work, aftermath?) {
  const before = await cpuSecondsOfServer(client);
  await figures.time(`${count}: ${what}`, work);
  await aftermath?.();
  const used = (await cpuSecondsOfServer(client)) - before;
  figures.add(`${count}: ${what}, CPU of the API server for each cluster`, 'ms', (used * 1000) / count);
}

/** Returns all that then exists, kind by kind. */
async function operate(count, isFirstRun, server, client) {
  let operator = await OperatorProcess.start(server, client);
  await timeOn(
    client,
    'the operator',
    count,
    () => createFleet(client, count),
    () => operator.untilIdle(),
  );
  figures.add(
    `${count}: CPU of the operator for each cluster`,
    'ms',
    (cpuSecondsOf(operator.pid) * 1000) / count,
  );
  figures.add(`${count}: status writes for each cluster`, 'writes', (await statusWritesTo(client)) / count);
  const passes = await operator.metric(
    /^hypershift_reconcile_duration_seconds_count.*"hosted-control-plane"/,
  );
  figures.add(`${count}: reconciliations of each control plane`, 'runs', passes / count);
  figures.add(`${count}: peak RSS`, 'MiB', peakOf(operator.pid));
  if (isFirstRun) await measureSettled(count, operator);
  for (const index of runs(3))
    await figures.time(`${count}: one change`, () => restartCluster(client, clusterName(index)));
  for (const index of runs(3)) {
    await operator.stop();
    operator = await figures.time(`${count}: a restart, until the caches are in sync`, () =>
      OperatorProcess.start(server, client),
    );
    // The last in line, were the clusters taken in order.
    await figures.time(`${count}: one change just after that`, () =>
      restartCluster(client, clusterName(count - 1 - index)),
    );
  }
  await operator.untilIdle();
  await operator.stop();
  const lists = [[hostedClusters, await client.list(hostedClusters)]];
  for (const kind of made) lists.push([kind, await client.list(kind, { labelSelector: labels.clusterID })]);
  return lists.map(([kind, objects]) => ({
    kind,
    copies: objects.map(copyOf),
    reported: objects.filter(({ status }) => status?.conditions ?? status?.observedGeneration),
  }));
}

test.for([
  [10, 3],
  [100, 3],
  [1000, 1],
])('%i clusters', { timeout: 120 * 60_000 }, async ([count, usual]) => {
  for (const run of runs(usual)) {
    const lists = await withApiServer((server, client) => operate(count, run === 0, server, client));
    const total = lists.flatMap(({ copies }) => copies).length;
    expect(total % count).toBe(0);
    figures.add(`${count}: objects for each cluster`, 'objects', total / count);
    for (const [what, work] of baselines)
      await withApiServer((_server, client) => timeOn(client, what, count, () => work(client, lists)));
  }
});
