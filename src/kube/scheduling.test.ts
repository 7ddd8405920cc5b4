import { expect, test } from 'vitest';
import { canRun, schedulingFacts } from './scheduling.ts';

const node = (spec = {}, status = 'True') =>
  schedulingFacts({
    metadata: { name: 'one', labels: { disk: 'ssd', cores: '8' } },
    spec,
    status: { conditions: [{ type: 'Ready', status }] },
  });
const requiring = (...nodeSelectorTerms) => ({
  affinity: { nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms } } },
});

test('a node that is cordoned or not Ready takes no pod', () => {
  expect(
    [node(), node({ unschedulable: true }), node({}, 'Unknown')].map((each) => canRun(each, {})),
  ).toEqual([true, false, false]);
});

test.each([
  ['disk', 'In', ['ssd'], true],
  ['disk', 'NotIn', ['ssd'], false],
  ['gpu', 'NotIn', ['big'], true],
  ['gpu', 'Exists', [], false],
  ['disk', 'DoesNotExist', [], false],
  ['cores', 'Gt', ['10'], false],
  ['cores', 'Lt', ['10'], true],
])('%s %s %j is %s', (key, operator, values, expected) => {
  expect(canRun(node(), requiring({ matchExpressions: [{ key, operator, values }] }))).toBe(expected);
});

test('one term is enough, and an empty one matches nothing', () => {
  const byName = { matchFields: [{ key: 'metadata.name', operator: 'In', values: ['one'] }] };
  expect([canRun(node(), requiring({})), canRun(node(), requiring({}, byName))]).toEqual([false, true]);
});

test.each([
  [{ key: 'a', value: 'b' }, true],
  [{ operator: 'Exists' }, true],
  [{ key: 'a' }, false],
  [{ key: 'a', operator: 'Exists', effect: 'NoExecute' }, false],
])('%j tolerates a=b:NoSchedule: %s', (toleration, expected) => {
  const taints = [
    { key: 'a', value: 'b', effect: 'NoSchedule' },
    { key: 'soft', effect: 'PreferNoSchedule' },
  ];
  expect(canRun(node({ taints }), { tolerations: [toleration] })).toBe(expected);
});
