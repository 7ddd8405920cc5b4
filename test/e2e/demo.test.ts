// `make demo` from nothing, again after a crash, and its removal. The tests build on each other.
import { existsSync } from 'node:fs';
import { afterAll, expect, inject, test } from 'vitest';
import { pathIn } from '../../src/sandbox/layout.ts';
import { eventually } from '../support/eventually.ts';
import { keepEvidenceOfFailures } from '../support/sandbox-evidence.ts';
import { footprintOf } from '../support/sandbox-footprint.ts';
import { extraSandboxHome, Sandbox } from '../support/sandbox.ts';

const sandbox = new Sandbox(extraSandboxHome('demo'));
const kubeconfig = pathIn(sandbox.home, 'kubeconfigs', 'demo');
const endsWithLog = /\nHello from a hosted cluster, on node demo-\S+\n$/;

const demo = (): Promise<string> => sandbox.onHost(['bash', 'scripts/demo.sh']);
const hosted = (...args: string[]): Promise<string> => sandbox.kubectl(args, { kubeconfig });
const nodeUIDs = async (): Promise<string[]> =>
  (await hosted('get', 'nodes', '--output=jsonpath={.items[*].metadata.uid}')).split(' ');

keepEvidenceOfFailures(sandbox, () => ({ demo: kubeconfig }));
afterAll(() => sandbox.hypershift(['dev', 'down']));

test("the demo says how to reach its sandbox, and ends with its workload's log", async () => {
  const output = await demo();
  expect(output).toMatch(/eval "\$\(HYPERSHIFT_HOME=\S*sandbox-demo /);
  expect(output).toMatch(endsWithLog);
});

test.runIf(inject('isFullSuite'))(
  "after the daemon is killed, the demo brings back the hosted cluster's data and nodes (in the full suite)",
  async () => {
    await hosted('create', 'configmap', 'kept', '--from-literal=note=before the crash');
    const nodes = await nodeUIDs();
    expect(nodes).toHaveLength(2);

    process.kill(sandbox.pid('router'), 'SIGKILL');
    await eventually(() => expect(() => sandbox.pid('router')).toThrow('is not running'));

    expect(await demo()).toMatch(endsWithLog);
    expect(await hosted('get', 'configmap', 'kept', '--output=jsonpath={.data.note}')).toBe(
      'before the crash',
    );
    expect(await nodeUIDs()).toEqual(nodes);
  },
);

test('dev down then leaves no process, mount, link, namespace, cgroup or file', async () => {
  const footprint = footprintOf(sandbox);
  await sandbox.hypershift(['dev', 'down']);
  footprint.expectGone();
  expect(existsSync(sandbox.home)).toBe(false);
});
