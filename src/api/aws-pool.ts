// What a pool's `platform.aws` means, where its fields depend on each other or on the cluster's.
import type { AwsCluster, AwsPool } from './spec/aws.ts';
import { type Problem, problemsAt } from './syntax.ts';

type Placement = NonNullable<AwsPool['placement']>;
type ResourceTags = NonNullable<AwsPool['resourceTags']>;

const preferences = ['Open', 'None', 'CapacityReservationsOnly'];

export function marketOf({ marketType, spot, capacityReservation }: Placement): Placement['marketType'] {
  return marketType ?? capacityReservation?.marketType ?? (spot && 'Spot');
}

/** The keys that the pool gives another value than the cluster does, and may not. */
export function deniedTags(cluster: Pick<AwsCluster, 'resourceTags'>, pool: AwsPool): string[] {
  const fixed = (cluster.resourceTags ?? []).filter(({ overridePolicy }) => overridePolicy !== 'Allow');
  return fixed
    .filter(({ key, value }) => pool.resourceTags?.some((tag) => tag.key === key && tag.value !== value))
    .map(({ key }) => key);
}

/** The cluster's, then those of the pool that count. */
export function instanceTags(cluster: Pick<AwsCluster, 'resourceTags'>, pool: AwsPool): ResourceTags {
  const denied = deniedTags(cluster, pool);
  const own = (pool.resourceTags ?? []).filter(({ key }) => !denied.includes(key));
  return [...(cluster.resourceTags ?? []), ...own];
}

export function awsPoolProblems(aws: AwsPool | undefined): Problem[] {
  const { securityGroups = [], resourceTags = [], placement = {} } = aws ?? {};
  return [
    ...securityGroups.flatMap(({ id, filters = [] }, index) =>
      problemsAt(
        `securityGroups[${index}]`,
        Boolean(id) === filters.length > 0 && 'needs either id or filters, not both.',
      ),
    ),
    ...resourceTags.flatMap(({ key }, index) =>
      problemsAt(
        `resourceTags[${index}].key`,
        /^aws:/i.test(key) && 'must not start with aws:, which is reserved.',
      ),
    ),
    ...placementProblems(placement),
  ].map(({ path, message }) => ({ path: `spec.platform.aws.${path}`, message }));
}

function placementProblems(placement: Placement): Problem[] {
  const { spot, tenancy, capacityReservation: { id, preference } = {} } = placement;
  const market = marketOf(placement);
  const isReserved = Boolean(id) || (Boolean(preference) && preference !== 'None');
  return [
    ...problemsAt('placement.spot', spot && market !== 'Spot' && `does not go with the market ${market}.`),
    ...problemsAt(
      'placement.spot.maxPrice',
      spot?.maxPrice && !/^\d+(\.\d+)?$/.test(spot.maxPrice) && 'must be a price in dollars, such as 0.05.',
    ),
    ...problemsAt(
      'placement.tenancy',
      market === 'Spot' && tenancy === 'host' && 'cannot be host for spot instances.',
    ),
    ...problemsAt(
      'placement.capacityReservation',
      isReserved && market === 'Spot' && 'cannot serve spot instances.',
    ),
    ...problemsAt(
      'placement.capacityReservation.id',
      !id && market === 'CapacityBlocks' && 'is required for the market CapacityBlocks.',
    ),
    ...problemsAt(
      'placement.capacityReservation.preference',
      preference &&
        (preferences.includes(preference)
          ? id && preference !== 'CapacityReservationsOnly' && `cannot be ${preference} beside an id.`
          : `must be one of ${preferences.join(', ')}.`),
    ),
  ];
}
