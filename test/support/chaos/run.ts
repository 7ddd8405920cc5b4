import fc from 'fast-check';
import { expect, onTestFinished } from 'vitest';
import { findCondition } from '../../../src/api/conditions.ts';
import { loadConnection } from '../../../src/kube/kubeconfig.ts';
import { readMachineRecords } from '../../../src/sandbox/machine-records.ts';
import { eventually } from '../eventually.ts';
import type { Hosted } from '../hosted.ts';
import { type Fault, faults, type Strike } from './faults.ts';
import { Witness } from './witness.ts';

const recoveryMs = 8 * 60_000;

interface Schedule {
  seed: number;
  /** Each strikes once, in an order that follows the seed. */
  faults: Fault[];
  /** One is made just before each fault, so that the fault lands in the middle of its work. */
  changes: ((strike: Strike) => Promise<unknown>)[];
}

/** Runs the faults against highly available clusters, and checks that nothing was lost, left over or misreported. */
export async function runChaos(clusters: Hosted[], { seed, changes, ...schedule }: Schedule): Promise<void> {
  const numbers = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: 1000 });
  const pick = <T>(choices: T[]): T => choices[numbers.pop() % choices.length];
  const before = await Promise.all(clusters.map(inventoryOf));
  const witnesses = await Promise.all(
    clusters.map(async (each) => new Witness(each, await loadConnection({ kubeconfig: each.kubeconfig }))),
  );
  onTestFinished(async () => {
    await Promise.all(witnesses.map((each) => each.stop()));
  });

  const left = new Set(schedule.faults);
  while (left.size > 0) {
    const [fault, cluster] = [pick([...left]), pick(clusters)];
    left.delete(fault);
    await pick(changes)({ cluster, pick });
    const struck = await faults[fault]({ cluster, pick });
    console.log(`${new Date().toISOString()} seed ${seed}, ${cluster.name}: ${fault}: ${struck}`);
    // Two members may not be lost at once, so the next fault waits for this much. A rollout may still be under way.
    for (const each of clusters)
      await untilConditions(each, { Available: 'True', EtcdMembersHealthy: 'True' });
    await Promise.all(witnesses.map((each) => each.untilItWrites(recoveryMs)));
  }

  for (const [index, cluster] of clusters.entries()) {
    await untilConverged(cluster);
    await eventually(async () => expect(await inventoryOf(cluster)).toEqual(before[index]), recoveryMs);
    console.log(`${cluster.name}: ${await witnesses[index].testify()}`);
  }
}

function untilConditions(cluster: Hosted, wanted: Record<string, string>): Promise<void> {
  return eventually(async () => {
    const object = await cluster.object();
    for (const [type, status] of Object.entries(wanted))
      expect(findCondition(object, type)).toMatchObject({ type, status });
  }, recoveryMs);
}

async function untilConverged(cluster: Hosted): Promise<void> {
  await eventually(async () => {
    const json = async (output) => JSON.parse(await output).items;
    for (const { metadata, spec, status } of await json(
      cluster.controlPlaneKubectl('get', 'deployments,statefulsets', '-o=json'),
    )) {
      const { replicas, paused } = spec;
      expect({ name: metadata.name, paused, ...status }).toEqual(
        expect.objectContaining({
          paused: undefined,
          replicas,
          readyReplicas: replicas,
          updatedReplicas: replicas,
        }),
      );
    }
    const { spec } = JSON.parse(
      await cluster.sandbox.kubectl(['get', '-n=clusters', `nodepool/${cluster.name}`, '-o=json']),
    );
    const running = readMachineRecords(cluster.sandbox.home).filter(
      ({ namespace }) => namespace === cluster.namespace,
    );
    expect((await cluster.machines()).map(({ status }) => status?.stage)).toEqual(
      Array(spec.replicas).fill('Ready'),
    );
    expect([running.length, (await cluster.nodeNames()).length]).toEqual([spec.replicas, spec.replicas]);
  }, recoveryMs);
  await untilConditions(cluster, {
    Available: 'True',
    Progressing: 'False',
    Degraded: 'False',
    DataIntact: 'True',
  });
}

/** What must be the same afterwards. A Machine's Secret comes and goes with it. */
async function inventoryOf(cluster: Hosted): Promise<object> {
  const kinds = 'secrets,configmaps,services,pvc,networkpolicies,pdb';
  const names = (await cluster.controlPlaneKubectl('get', kinds, '-o=name')).split('\n');
  const claims = await cluster.sandbox.kubectl([
    'get',
    'pv',
    '-o=jsonpath={.items[*].spec.claimRef.namespace}',
  ]);
  const boots = names.flatMap((name) => /^secret\/boot-(.*)/.exec(name)?.[1] ?? []);
  const machines = (await cluster.machines()).map(({ metadata }) => metadata.name);
  return {
    names: names.filter((name) => !name.startsWith('secret/boot-')),
    volumes: claims.split(' ').filter((each) => each === cluster.namespace).length,
    secretsOfNoMachine: boots.filter((name) => !machines.includes(name)),
    selectors: await cluster.controlPlaneKubectl(
      'get',
      'services,deployments',
      '-o=jsonpath={..spec.selector} {..nodeSelector}',
    ),
  };
}
