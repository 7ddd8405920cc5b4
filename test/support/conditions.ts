import { expect } from 'vitest';
import { findCondition, type Condition } from '../../src/api/conditions.ts';
import { eventually } from './eventually.ts';

type Reported = Parameters<typeof findCondition>[0];

/** Waits until the object that `read` returns has this condition, with `text` in its message. */
export function untilCondition(
  read: () => Promise<Reported>,
  type: string,
  status: Condition['status'],
  { text = '', timeoutMs }: { text?: string; timeoutMs?: number } = {},
): Promise<Condition> {
  return eventually(async () => {
    const condition = findCondition(await read(), type);
    expect(condition).toMatchObject({ status, message: expect.stringContaining(text) });
    return condition as Condition;
  }, timeoutMs);
}

/** `kubectl wait` alone gives up on a CRD so new that its conditions are still null. */
export async function untilEstablished(cluster: { kubectl(args: string[]): Promise<string> }): Promise<void> {
  await eventually(() => cluster.kubectl(['wait', '--for=condition=Established', 'crd', '--all']));
}
