import { availableParallelism, cpus } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, expect, test } from 'vitest';
import { isTrue } from '../../src/api/conditions.ts';
import { pods } from '../../src/kube/resources.ts';
import { Hosted } from '../support/hosted.ts';
import { scenario } from '../support/scenario.ts';
import { Figures, runs } from './figures.ts';
import { withKubeadmNode } from './kubeadm-node.ts';
import { cpuSecondsOf, processesOf, pssOf, rssOf, sum, unsharedOf } from './usage.ts';

const first = new Hosted('idle-0');
const clusters = [first];
const { sandbox } = first;
const figures = new Figures('idle');
// Go collects an idle heap after two minutes.
const settleMs = 150_000;
// As long as the operator takes to probe each cluster once.
const sampleMs = 30_000;
// What a fleet may take of each core. The kubelets add up to half again, and the rest is for starting the next.
const fleetMillicores = 450 * availableParallelism();
let operatorWithOne: number;
const millicoresOfOne: number[] = [];

scenario(clusters);
afterAll(() => figures.report());

async function processesIn(namespaces: string[]) {
  const all = await (await first.management()).list(pods);
  return processesOf(
    all.filter(({ metadata }) => namespaces.includes(metadata.namespace)).map(({ metadata }) => metadata.uid),
  );
}

async function millicoresOf(cpuSeconds: () => number) {
  const before = cpuSeconds();
  await sleep(sampleMs);
  return ((cpuSeconds() - before) * 1e6) / sampleMs;
}

async function sample(what: string, processes: ReturnType<typeof processesOf>, count = 1) {
  expect(processes.length).toBeGreaterThanOrEqual(4 * count);
  const containers = [...new Set(processes.map((each) => each.container))];
  const parts = [
    { part: '', own: processes },
    ...containers.map((name) => ({
      part: ` of ${name}`,
      own: processes.filter(({ container }) => container === name),
    })),
  ];
  const [whole] = await Promise.all(
    parts.map(async ({ part, own }) => {
      const pids = own.map(({ pid }) => pid);
      const millicores = await millicoresOf(() => sum(pids, cpuSecondsOf));
      figures.add(`${what}: CPU${part}`, 'millicores', millicores / count);
      figures.add(`${what}: PSS${part}`, 'MiB', sum(pids, pssOf) / count);
      if (!part) figures.add(`${what}: anonymous PSS`, 'MiB', sum(pids, unsharedOf) / count);
      return millicores / count;
    }),
  );
  return whole;
}

async function sampleOperator(what: string) {
  const [{ pid }] = await processesIn(['hypershift']);
  figures.add(`${what}: CPU of the operator`, 'millicores', await millicoresOf(() => cpuSecondsOf(pid)));
  const rss = rssOf(pid);
  figures.add(`${what}: RSS of the operator`, 'MiB', rss);
  return rss;
}

async function sampleMachine(what: string) {
  const busySeconds = () => sum(cpus(), ({ times }) => times.user + times.sys + times.irq) / 1000;
  figures.add(`${what}: CPU of the whole machine`, 'millicores', await millicoresOf(busySeconds));
}

test("one idle control plane, beside kubeadm's", async () => {
  await first.create(0);
  await withKubeadmNode(sandbox, async (node) => {
    await node.init();
    await sleep(settleMs);
    for (const _ of runs(3)) {
      const ours = await processesIn([first.namespace]);
      const [operator, millicores] = await Promise.all([
        sampleOperator('One'),
        sample('One', ours),
        sample('kubeadm', processesOf(node.podUIDs())),
      ]);
      operatorWithOne = operator;
      millicoresOfOne.push(millicores);
    }
  });
});

test('25 idle control planes, or as many as the cores can bear', async () => {
  // Measured, since the same machine may be far slower on another day.
  const fleetSize = Math.min(25, Math.floor(fleetMillicores / Math.min(...millicoresOfOne)));
  expect(fleetSize, 'the size of the fleet, from the samples of one control plane').toBeGreaterThan(1);
  const others = Array.from({ length: fleetSize - 1 }, (_, index) => new Hosted(`idle-${index + 1}`));
  clusters.push(...others);
  // Their requests for CPU add up to more than one node of two cores has.
  await sandbox.hypershift(['dev', 'up', '--nodes=3']);
  for (let start = 0; start < others.length; start += 3)
    await Promise.all(others.slice(start, start + 3).map((each) => each.create(0)));
  await sleep(settleMs);
  for (const _ of runs(3)) {
    const all = await processesIn(clusters.map(({ namespace }) => namespace));
    const [operator] = await Promise.all([
      sampleOperator(String(fleetSize)),
      sample(`Each of ${fleetSize}`, all, fleetSize),
      sampleMachine(String(fleetSize)),
    ]);
    const growth = (operator - operatorWithOne) / others.length;
    figures.add('RSS of the operator for each further connected cluster', 'MiB', growth);
    for (const cluster of clusters) expect(isTrue(await cluster.object(), 'Available')).toBe(true);
  }
});
