import { no, yes, type Verdict } from '../../api/conditions.ts';
import { lastCompleted } from '../../api/history.ts';
import type { HostedCluster } from '../../api/hosted-cluster.ts';
import type { NodePool } from '../../api/node-pool.ts';
import { problemsAt } from '../../api/syntax.ts';
import { validateNodePool } from '../../api/validation.ts';
import { clusterApiProblems } from '../../platforms/cluster-api/providers.ts';
import { poolPlatformProblems } from '../../platforms/settings.ts';
import { skewProblem, type Versioned } from '../../release/upgrade-path.ts';
import type { Lookup } from '../release/releases.ts';
import { validity } from '../verdicts.ts';

/** The conditions that must all be true before a pool takes a new revision. */
export function checkPool(
  pool: NodePool,
  cluster: HostedCluster | undefined,
  { release, verdict }: Lookup,
  configProblem: string | undefined,
  /** The control plane's release, which is known before the cluster's status has a history. */
  starting?: Versioned,
): Verdict[] {
  const { spec, metadata } = pool;
  const history = cluster?.status?.version?.history ?? [];
  const entry = lastCompleted(history) ?? history[0];
  const running = entry?.version ? { name: entry.image, version: entry.version } : starting;
  const platform = cluster?.spec.platform.type ?? spec.platform.type;
  const skew = problemsAt('spec.release.image', release && running && skewProblem(release, running));
  return [
    validity('ValidConfiguration', 'InvalidConfiguration', [
      ...validateNodePool(pool),
      ...clusterApiProblems(pool, cluster),
      ...poolPlatformProblems(pool, cluster?.spec),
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
    verdict ?? validity('ValidReleaseImage', 'InvalidImage', skew),
    validity('SupportedVersionSkew', 'UnsupportedSkew', skew),
    configProblem
      ? no('ValidMachineConfig', 'InvalidConfiguration', configProblem)
      : yes('ValidMachineConfig'),
  ];
}
