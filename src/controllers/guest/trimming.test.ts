import { expect, test } from 'vitest';
import { nestedLists } from '../../../test/support/properties.ts';
import { trimNode, trimObject, trimRequest } from './trimming.ts';

const large = 'x'.repeat(1 << 20);
const metadata = { name: 'a', uid: 'u', resourceVersion: '1', annotations: { large } };

test('what a tenant inflates is cached small, and keeps its identity', () => {
  const addresses = Array.from({ length: 1000 }, () => ({ type: 'InternalIP', address: '10.0.0.1' }));
  for (const trimmed of [
    trimObject({ metadata, data: { large } }),
    trimNode({
      metadata,
      status: {
        addresses: [{ address: large }, ...addresses],
        images: [large],
        nodeInfo: { osImage: large },
      },
    }),
    trimRequest({ metadata, spec: { request: large } }),
  ]) {
    expect(JSON.stringify(trimmed).length).toBeLessThan(2000);
    expect(trimmed.metadata).toMatchObject({ name: 'a', uid: 'u', resourceVersion: '1' });
  }
});

test.each([3000, 10_000])(
  'an object that is nested %i levels deep is cached without its content',
  (levels) => {
    const identity = { name: 'a', uid: 'u', resourceVersion: '1' };
    const spec = JSON.parse(nestedLists(levels));
    expect(trimObject({ metadata: identity, spec })).toEqual({ metadata: identity });
  },
);
