import { setImmediate as nextTurn } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { capturedLog } from '../../test/support/captured-log.ts';
import { eventually } from '../../test/support/eventually.ts';
import { testController } from '../../test/support/loopback.ts';
import { Controller, type Result } from './controller.ts';
import { keyOf, refOf } from './keys.ts';
import { untilAborted } from './waiting.ts';

function start(reconcile: (key: string, signal: AbortSignal) => Promise<Result>, timeoutMs?: number) {
  const stop = testController();
  const { log, text } = capturedLog();
  const controller = new Controller({ name: 'test', log, workers: 3, timeoutMs, reconcile });
  return { controller, stop, text, stopped: controller.run(stop.signal) };
}

test('a key never runs twice at once, and always runs after its last add', async () => {
  const steps = fc.array(fc.constantFrom('a', 'b', 'c', 'd', 'pause'), { maxLength: 40 });
  const property = fc.asyncProperty(steps, async (script) => {
    const [running, owed, overlaps] = [new Set<string>(), new Set<string>(), new Set<string>()];
    const { controller, stop, stopped } = start(async (key) => {
      (running.has(key) ? overlaps : running).add(key);
      owed.delete(key);
      await nextTurn();
      running.delete(key);
    });
    for (const step of script) {
      if (step === 'pause') await nextTurn();
      else {
        owed.add(step);
        controller.enqueue(step);
      }
    }
    await eventually(() => expect(owed.size).toBe(0));
    stop.abort();
    await stopped;
    expect(overlaps.size).toBe(0);
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

test('adds made while a key runs merge into one more run, and other keys go on', async () => {
  const gate = testController();
  const runs: string[] = [];
  const { controller } = start(async (key) => {
    runs.push(key);
    if (key === 'slow') await untilAborted(gate.signal);
  });
  for (const key of ['slow', 'slow', 'slow', 'slow', 'quick']) controller.enqueue(key);
  await eventually(() => expect(runs).toEqual(['slow', 'quick']));
  gate.abort();
  await eventually(() => expect(runs).toEqual(['slow', 'quick', 'slow']));
});

test('a failing key is retried with growing delays, which a success resets', async () => {
  const outcomes = ['fail', 'fail', 'fail', 'again', 'fail', 'done'];
  const { controller, text } = start(async () => {
    const outcome = outcomes.shift();
    if (outcome === 'fail') throw new Error('no luck');
    return outcome === 'again' ? { requeueAfterMs: 1 } : undefined;
  });
  controller.enqueue('a');
  await eventually(() => expect(outcomes).toEqual([]));
  const delays = [...text().matchAll(/"retryInMs":(\d+)/g)].map((match) => Number(match[1]));
  expect(delays.map((delay) => delays.filter((other) => other > delay * 1.4).length)).toEqual([2, 1, 0, 2]);
});

test('an add does not wait for a delay that is pending', async () => {
  let runs = 0;
  const { controller } = start(async () => ({ requeueAfterMs: ++runs * 1e12 }));
  for (const expected of [1, 2]) {
    controller.enqueue('a');
    await eventually(() => expect(runs).toBe(expected));
  }
});

test('a reconciliation that overruns has its signal aborted', async () => {
  const { controller, text } = start(
    (_, signal) => untilAborted(signal).then(() => Promise.reject(signal.reason)),
    5,
  );
  controller.enqueue('a');
  await eventually(() => expect(text()).toContain('reconciling took more than'));
});

test('stopping waits for what is running and starts nothing more', async () => {
  const finished: string[] = [];
  const { controller, stop, stopped } = start(async (key, signal) => {
    await untilAborted(signal);
    await nextTurn();
    finished.push(key);
  });
  for (const key of 'abcde') controller.enqueue(key);
  stop.abort();
  await stopped;
  expect(finished).toEqual(['a', 'b', 'c']);
});

test('keys and references convert both ways', () => {
  for (const ref of [{ namespace: 'a', name: 'b' }, { name: 'b' }]) expect(refOf(keyOf(ref))).toEqual(ref);
});

test('a key that is resting is not run again, and holds no worker', async () => {
  const runs: string[] = [];
  const reconcile = async (key) => void runs.push(key);
  const controller = new Controller({
    name: 'test',
    log: capturedLog().log,
    workers: 1,
    restMs: 60_000,
    reconcile,
  });
  void controller.run(testController().signal);
  for (const key of ['noisy', 'noisy', 'a', 'noisy', 'b']) {
    controller.enqueue(key);
    await eventually(() => expect(runs).toContain(key));
  }
  expect(runs).toEqual(['noisy', 'a', 'b']);
});

test('a change does not wait behind the keys that were there at the start, and those all get their turn', async () => {
  const runs: string[] = [];
  const controller = new Controller({
    name: 'test',
    log: capturedLog().log,
    reconcile: async (key) => {
      if (runs.push(key) === 10) controller.enqueue('changed');
    },
  });
  for (let index = 0; index < 200; index++) controller.enqueue(String(index));
  void controller.run(testController().signal);
  await eventually(() => expect(runs).toHaveLength(201));
  expect(runs.indexOf('changed')).toBeLessThan(15);
});

test('a burst of events that may wait causes one reconciliation, and so does the next', async () => {
  const runs: string[] = [];
  const { controller, stop, stopped } = start(async (key) => void runs.push(key));
  for (const key of ['a', 'a', 'a', 'b']) controller.enqueueSoon(key);
  await eventually(() => expect(runs).toEqual(['a', 'b']));
  controller.enqueueSoon('a');
  await eventually(() => expect(runs).toEqual(['a', 'b', 'a']));
  stop.abort();
  await stopped;
});

test('at its start, a key that has changed goes ahead of those that merely exist', async () => {
  const runs: string[] = [];
  const stop = testController();
  const reconcile = async (key) => void runs.push(key);
  const controller = new Controller({ name: 'test', log: capturedLog().log, workers: 1, reconcile });
  for (const key of ['a', 'b', 'c']) controller.enqueue(key, key === 'c');
  const stopped = controller.run(stop.signal);
  await eventually(() => expect(runs).toEqual(['c', 'a', 'b']));
  stop.abort();
  await stopped;
});

test('of many new keys, the first settle before the last begin', async () => {
  const runs: string[] = [];
  const { controller } = start(async (key) => {
    runs.push(key);
    await nextTurn();
    if (runs.filter((each) => each === key).length < 4) controller.enqueue(key);
  });
  for (let index = 0; index < 30; index++) controller.enqueueNew(String(index));
  await eventually(() => expect(runs).toHaveLength(120));
  expect(runs.lastIndexOf('0')).toBeLessThan(runs.indexOf('29'));
});

test('only a few new keys run at once, but neither a change nor the next waits for their end', async () => {
  const [begun, gate] = [[] as string[], testController()];
  const reconcile = async (key) => {
    begun.push(key);
    await untilAborted(gate.signal);
  };
  const controller = new Controller({ name: 'test', log: capturedLog().log, workers: 16, reconcile });
  void controller.run(testController().signal);
  for (let index = 0; index < 16; index++) controller.enqueueNew(String(index));
  for (let turn = 0; turn < 50; turn++) await nextTurn();
  controller.enqueue('changed');
  await eventually(() => expect(begun).toContain('changed'));
  expect(begun.indexOf('changed')).toBeLessThan(8);
  // Those that are stuck only slow the rest.
  await eventually(() => expect(begun).toContain('3'));
  gate.abort();
  await eventually(() => expect(begun).toHaveLength(17));
});

test('in a rush, a change runs and routine waits', async () => {
  const runs: string[] = [];
  const reconcile = async (key) => void runs.push(key);
  const controller = new Controller({
    name: 'test',
    log: capturedLog().log,
    rush: { leftMs: 60_000 },
    reconcile,
  });
  controller.enqueue('routine');
  void controller.run(testController().signal);
  await nextTurn();
  controller.enqueue('changed');
  await eventually(() => expect(runs).toEqual(['changed']));
});
