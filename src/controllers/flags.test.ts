import { expect, test } from 'vitest';
import { parseOperatorFlags } from './flags.ts';

test('overrides may be repeated, and a timeout of 0 is no limit', () => {
  expect(
    parseOperatorFlags([
      '--registry-overrides=a.example=m.example/a',
      '--registry-overrides=b.example=m.example/b,c.example=m.example/c',
      '--rollout-timeout=0',
    ]),
  ).toMatchObject({
    registryOverrides: ['a', 'b', 'c'].map((each) => ({
      source: `${each}.example`,
      target: `m.example/${each}`,
    })),
    rolloutTimeoutMs: Infinity,
  });
  expect(parseOperatorFlags(['--rollout-timeout=1m30s']).rolloutTimeoutMs).toBe(90_000);
});

test.for([
  ['--rollout-batch-size=0', '--rollout-batch-size: "0" is not'],
  ['--rollout-timeout=15', '--rollout-timeout: "15" is not a duration'],
  ['--registry-overrides=quay.io', '--registry-overrides: "quay.io" is not SOURCE=TARGET'],
])('%s is refused by name', ([flag, message]) => {
  expect(() => parseOperatorFlags([flag])).toThrow(message);
});
