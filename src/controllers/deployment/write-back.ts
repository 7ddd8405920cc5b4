// What is stored in a deployment's spec once its cloud resources exist.
import { type Draft, withDefaults } from '../../api/drafts.ts';
import type { HostedCluster } from '../../api/hosted-cluster.ts';
import type { HypershiftDeployment } from '../../api/hypershift-deployment.ts';
import type { AwsResources } from '../../platforms/aws/cluster-spec.ts';
import {
  clusterDefaults,
  generatedCluster,
  generatedPools,
  poolWithCloud,
  withCloud,
} from '../../platforms/aws/deployment-specs.ts';
import { defaultRelease } from '../../release/releases.ts';
import type { Supplies } from './supplies.ts';

export interface Sources {
  deployment: HypershiftDeployment;
  supplies: Supplies;
  /** The cloud resources, once all have been made. */
  built: AwsResources | undefined;
  /** The deployment's HostedCluster, if it has been made. */
  live: HostedCluster | undefined;
}

export type Specs = Pick<HypershiftDeployment['spec'], 'hostedClusterSpec' | 'nodePools'>;

/** Before the cloud resources exist, the result is good only for checking. */
export function completedSpecs(sources: Sources): Specs {
  const { deployment, built } = sources;
  const { metadata, spec, status } = deployment;
  if (!spec.infrastructure.configure) return spec;

  const hostedClusterSpec = withCloud(
    spec.hostedClusterSpec ?? withClusterDefaults(generatedCluster(metadata.name), sources),
    built,
  );
  if (!built) return { hostedClusterSpec, nodePools: spec.nodePools };
  const given = spec.nodePools?.map((pool) => ({ ...pool, spec: poolWithCloud(pool.spec, built) }));
  // Many tools drop a list along with its last entry, which must not bring the generated pools back.
  if (given || status?.hosting) return { hostedClusterSpec, nodePools: given };
  const { release } = withClusterDefaults(hostedClusterSpec, sources);
  return { hostedClusterSpec, nodePools: generatedPools(built, release) };
}

/** A running cluster keeps the release and the services that it got, whatever a later operator's defaults are. */
export function withClusterDefaults(draft: Draft, { deployment, supplies, built, live }: Sources): Draft {
  const { configure, platform } = deployment.spec.infrastructure;
  if (!configure) return withDefaults(draft, supplies.references);
  return withDefaults(draft, {
    ...supplies.references,
    ...clusterDefaults(draft, platform?.aws?.region ?? '', built),
    release: live?.spec.release ?? { image: defaultRelease },
    ...(live && { services: live.spec.services }),
  });
}
