import { expect, onTestFinished, test } from 'vitest';
import { capturedLog } from '../../../test/support/captured-log.ts';
import { eventually } from '../../../test/support/eventually.ts';
import { untilAborted } from '../../kube/waiting.ts';
import { Jobs } from './jobs.ts';

function newJobs(): Jobs<string> {
  const stop = new AbortController();
  onTestFinished(() => stop.abort());
  return new Jobs({
    log: capturedLog().log,
    signal: stop.signal,
    onChange: () => {},
    settleMs: 0,
    firstRetryMs: 1,
  });
}

test('a job runs once, and holds up no other key', async () => {
  const jobs = newJobs();
  let runs = 0;
  jobs.run('slow', 'id', (signal) => untilAborted(signal).then(() => 'late'));
  await eventually(() =>
    expect(jobs.run('quick', 'id', async () => `run ${++runs}`).done).toEqual({ value: 'run 1' }),
  );
  expect(runs).toBe(1);
});

test('a job with other inputs starts only once the one before has stopped', async () => {
  const jobs = newJobs();
  const events: string[] = [];
  let finish: () => void;
  jobs.run('key', 'create', async (signal) => {
    events.push('create');
    await untilAborted(signal);
    await new Promise<void>((resolve) => (finish = resolve));
    events.push('stopped');
    throw signal.reason;
  });
  await eventually(() => expect(events).toEqual(['create']));
  jobs.cancel('key');
  const state = jobs.run('key', 'destroy', async () => String(events.push('destroy')));
  await eventually(() => finish());
  await eventually(() => expect(state.done).toBeDefined());
  expect(events).toEqual(['create', 'stopped', 'destroy']);
});

test('a failure is shown until an attempt gets further', async () => {
  const jobs = newJobs();
  const shown: unknown[] = [];
  const state = jobs.run('key', 'id', async (_, progress) => {
    progress('looking');
    shown.push(state.error);
    if (shown.length < 3) throw new Error('no zone');
    progress('building');
    shown.push(state.error);
    return 'built';
  });
  await eventually(() => expect(state.done).toBeDefined());
  expect(shown).toEqual([undefined, new Error('no zone'), new Error('no zone'), undefined]);
});
