import { expect, test } from 'vitest';
import { sampleCluster, samplePool } from '../../../test/support/api-objects.ts';
import { findRelease } from '../../release/releases.ts';
import { checkPool } from './checks.ts';

test.each([
  ['kubernetes:1.33.4', 'False'],
  ['kubernetes:1.34.3', 'True'],
])(
  'before a cluster has a history, a pool of 1.34 is judged against its control plane of %s',
  (starting, status) => {
    const lookup = { release: findRelease('kubernetes:1.34.3') };
    expect(checkPool(samplePool(), sampleCluster(), lookup, undefined, findRelease(starting))).toContainEqual(
      expect.objectContaining({ type: 'SupportedVersionSkew', status }),
    );
  },
);
