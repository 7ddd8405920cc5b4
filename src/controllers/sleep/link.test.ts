import { expect, test } from 'vitest';
import { testController } from '../../../test/support/loopback.ts';
import { group } from '../../api/names.ts';
import { ActivatorLink } from './link.ts';

test('the 20,000th cluster to sleep gets the last port, and the next is refused', () => {
  const labels = { 'endpointslice.kubernetes.io/managed-by': group };
  const detours = Array.from({ length: 19_999 }, (_, index) => ({
    metadata: { namespace: `cluster-${index}`, labels },
    ports: [{ port: 10_000 + index }],
  }));
  const link = new ActivatorLink({ entrances: { list: () => detours } }, {}, testController().signal);
  expect(link.portOf('last')).toBe(29_999);
  expect(() => link.portOf('next')).toThrow('no port left: it serves 20000 clusters');
});
