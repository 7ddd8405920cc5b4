import { beforeEach, describe, expect, test } from 'vitest';
import { abortController } from '../../../src/kube/waiting.ts';
import { atFirst, interruptAt, type Interruption, isMutation } from '../../support/aws-faults.ts';
import { defaultLayout, layoutOf, useInfraAccount } from '../../support/aws-infra.ts';
import { populate } from '../../support/aws-tenants.ts';

const account = useInfraAccount();

/** The action at which the run was ended, or undefined if it has fewer mutating calls. */
async function interrupt(run: 'create' | 'destroy', nth: number, how: Interruption) {
  const stop = abortController();
  account.intercept(interruptAt(nth, how, ({ action }) => stop.abort(new Error(action))));
  await account[run]({}, { signal: stop.signal }).catch((error: unknown) => {
    if (error !== stop.signal.reason) throw error;
  });
  account.intercept();
  return stop.signal.reason?.message;
}

/** Runs again and again, each time for one more call, so that some run starts from each state there is. */
async function stumbleThrough(run: 'create' | 'destroy') {
  const done: string[] = [];
  for (let next; (next = await interrupt(run, 1, 'before the call')); done.push(next)) {
    expect(await interrupt(run, 1, 'with its reply lost')).toBe(next);
    expect(done.length, `${run} makes no progress`).toBeLessThan(50);
  }
  return done;
}

// A create that ends before one call leaves the same as one that loses the reply to the previous call.
describe.each<[string, Interruption]>([
  ['ca-central-1', 'with its reply lost'],
  ['us-east-1', 'before the call'],
])('in %s', (region, how) => {
  beforeEach(() => account.moveTo(region));

  test('create and destroy, interrupted at each call and run again, finish and do nothing twice', async () => {
    const before = await account.snapshot();
    const created = await stumbleThrough('create');
    expect(layoutOf(await account.snapshot())).toEqual(defaultLayout(region));
    await populate(account.aws, await account.create());
    const destroyed = await stumbleThrough('destroy');
    expect(await account.snapshot()).toEqual(before);

    const whole = await account.mutationsOf(() => account.create());
    // moto's reply to CreateDhcpOptions lacks the tags, so a run that gets it adds them again.
    expect(created).toEqual(whole.filter((action) => action !== 'ec2:CreateTags'));
    await populate(account.aws, await account.create());
    expect(destroyed).toEqual(await account.mutationsOf(() => account.destroy()));
  });

  test(`destroy undoes a create that was interrupted at any call, ${how}`, async () => {
    const before = await account.snapshot();
    const actions: string[] = [];
    for (let action; (action = await interrupt('create', actions.length + 1, how)); actions.push(action)) {
      await account.destroy();
      expect(await account.snapshot(), `at ${action}`).toEqual(before);
    }
    expect([actions[0], actions.at(-1)]).toEqual(['ec2:CreateVpc', 'route53:ChangeTagsForResource']);
  });
});

test('a run that loses the reply to every change goes on, and makes nothing twice', async () => {
  const before = await account.snapshot();
  const loseReplies = atFirst(async (call, forward) => {
    const answer = await forward();
    if (isMutation(call)) throw new Error('cut');
    return answer;
  });
  account.intercept(loseReplies);
  const infra = await account.create();
  expect(layoutOf(await account.snapshot())).toEqual(defaultLayout(account.region));
  await populate(account.aws, infra);
  await account.destroy();
  expect(await account.snapshot()).toEqual(before);
});
