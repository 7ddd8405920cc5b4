import { expect, test } from 'vitest';
import { cleanUpCloudAnnotation } from '../../api/names.ts';
import { sampleCluster } from '../../../test/support/api-objects.ts';
import { awsTeardown } from './teardown.ts';

test.each([
  [undefined, undefined, 'false'],
  [undefined, 'true', 'true'],
  ['true', 'false', 'true'],
  ['false', 'true', 'false'],
])(
  'where the infrastructure stays, the flag %s and the annotation %s remove volumes: %s',
  async (flag, given, removes) => {
    const flags = { name: 'example', preserveInfra: true, preserveIam: true, destroyCloudResources: flag };
    const cluster = sampleCluster({}, { annotations: { [cleanUpCloudAnnotation]: given } });
    expect(await awsTeardown(undefined, flags, cluster)).toEqual({
      annotations: { [cleanUpCloudAnnotation]: removes },
    });
  },
);
