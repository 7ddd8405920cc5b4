// Whether a pool takes the revision that its spec asks for, or stays on its last.
import { isTrue, type Verdict } from '../../api/conditions.ts';
import type { HostedCluster } from '../../api/hosted-cluster.ts';
import type { HostedControlPlane } from '../../api/hosted-control-plane.ts';
import type { NodePool } from '../../api/node-pool.ts';
import type { ControlPlane } from '../../control-plane/control-plane.ts';
import { gateProblem } from '../../release/feature-gates.ts';
import type { Context } from '../context.ts';
import { checkPool } from './checks.ts';
import type { ConfigReading, PoolConfigs } from './config.ts';
import { payloadOf, sizeProblem } from './payload.ts';
import { lastTarget, targetOf, type Target } from './target.ts';

interface Given {
  pool: NodePool;
  cluster: HostedCluster | undefined;
  object: HostedControlPlane | undefined;
  controlPlane: ControlPlane | undefined;
  reading: ConfigReading;
  inherited: string | undefined;
}

export function chooseTarget(
  context: Context,
  configs: PoolConfigs,
  { pool, cluster, object, controlPlane, reading, inherited }: Given,
): { checks: Verdict[]; target: Target | undefined } {
  const lookup = context.releases.lookUpForPool(pool, object);
  const { release } = lookup;
  const checksWith = (configProblem: string | undefined): Verdict[] =>
    checkPool(pool, cluster, lookup, configProblem, controlPlane?.release);
  const isSound = checksWith(undefined).every(({ status }) => status === 'True');
  const targetWith = (config: ConfigReading): Target | undefined =>
    isSound && release && controlPlane
      ? targetOf(context, pool, controlPlane, { release, reading: config })
      : undefined;

  const asked = targetWith(reading);
  const isNew =
    controlPlane && asked && asked.revision !== pool.status?.revision && isTrue(object, 'DataIntact');
  const badGate = reading.config?.gates
    .map(({ where, name, enabled }) => [where, release && gateProblem(name, enabled, release.version)])
    .find(([, problem]) => problem);
  const problem =
    reading.problem ??
    badGate?.join(': ') ??
    (isNew ? sizeProblem(payloadOf(context, controlPlane, asked, '')) : undefined);

  // An earlier operator never read the config, and its pools go on without one that is invalid.
  const fallback = (): Target | undefined =>
    inherited && !pool.status?.revision
      ? targetWith(configs.read([]))
      : controlPlane && lastTarget(context, configs, pool, controlPlane);
  return {
    checks: checksWith(problem),
    target: asked && !problem ? asked : fallback(),
  };
}
