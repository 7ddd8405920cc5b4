import type { Verdict } from '../../api/conditions.ts';
import type { HostedCluster } from '../../api/hosted-cluster.ts';
import type { NodePool } from '../../api/node-pool.ts';
import { problemsAt } from '../../api/syntax.ts';
import { validateNodePool } from '../../api/validation.ts';
import { findRelease, unknownReleaseMessage } from '../../release/releases.ts';
import { skewProblem } from '../../release/upgrade-path.ts';
import { validity } from '../verdicts.ts';

/** The conditions that must all be true before anything of a pool is made or changed. */
export function checkPool(pool: NodePool, cluster: HostedCluster | undefined): Verdict[] {
  const { spec, metadata } = pool;
  const release = findRelease(spec.release.image);
  const completed = cluster?.status?.version?.history?.find(({ state }) => state === 'Completed');
  const running = findRelease(completed?.image ?? cluster?.status?.state?.release ?? '');
  const platform = cluster?.spec.platform.type ?? spec.platform.type;
  return [
    validity('ValidConfiguration', 'InvalidConfiguration', [
      ...validateNodePool(pool),
      ...problemsAt(
        'spec.clusterName',
        !cluster && `there is no HostedCluster ${metadata.namespace}/${spec.clusterName}.`,
      ),
      ...problemsAt(
        'spec.platform.type',
        platform !== spec.platform.type && `must be ${platform}, as the cluster's is.`,
      ),
      ...problemsAt(
        'spec.arch',
        release && !(spec.arch in release.downloads) && `${release.name} has no ${spec.arch} nodes.`,
      ),
    ]),
    validity(
      'ValidReleaseImage',
      'InvalidImage',
      problemsAt(
        'spec.release.image',
        release ? running && skewProblem(release, running) : unknownReleaseMessage(spec.release.image),
      ),
    ),
  ];
}
