import { expect, test } from 'vitest';
import { awsPoolProblems } from './aws-pool.ts';

const paths = (aws) => awsPoolProblems(aws).map(({ path }) => path.replace('spec.platform.aws.', ''));

test.each([
  undefined,
  { securityGroups: [{ id: 'sg-1' }, { filters: [{ name: 'group-name', values: ['a'] }] }] },
  { placement: { spot: { maxPrice: '0.05' }, capacityReservation: { preference: 'None' } } },
  {
    placement: {
      tenancy: 'host',
      capacityReservation: { id: 'cr-1', preference: 'CapacityReservationsOnly' },
    },
  },
])('%j is valid', (aws) => {
  expect(paths(aws)).toEqual([]);
});

test.each([
  // It would select every group in the VPC.
  [{ securityGroups: [{}] }, 'securityGroups[0]'],
  [{ resourceTags: [{ key: 'AWS:a', value: '' }] }, 'resourceTags[0].key'],
  [{ placement: { marketType: 'OnDemand', spot: {} } }, 'placement.spot'],
  [{ placement: { spot: { maxPrice: '$1' } } }, 'placement.spot.maxPrice'],
  [{ placement: { marketType: 'Spot', tenancy: 'host' } }, 'placement.tenancy'],
  [{ placement: { spot: {}, capacityReservation: { id: 'cr-1' } } }, 'placement.capacityReservation'],
  [{ placement: { marketType: 'CapacityBlocks' } }, 'placement.capacityReservation.id'],
  [
    { placement: { capacityReservation: { preference: 'open' } } },
    'placement.capacityReservation.preference',
  ],
  [
    { placement: { capacityReservation: { id: 'cr-1', preference: 'Open' } } },
    'placement.capacityReservation.preference',
  ],
])('%j is refused at %s', (aws, path) => {
  expect(paths(aws)).toEqual([path]);
});
