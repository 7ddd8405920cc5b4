// A pool as a MachineDeployment.
import { no, yes } from '../../../api/conditions.ts';
import { conditionOf, storedVersion } from '../../../platforms/cluster-api/kinds.ts';
import { oneLine } from '../../../platforms/cluster-api/machine-view.ts';
import type { Unwatched, Watched } from '../../cluster-api-watches.ts';
import type { Context } from '../../context.ts';
import { poolKeyOf } from '../../lookup.ts';
import type { BackEnd, Scope } from '../back-end.ts';
import { keepCluster, removeUnusedClusters } from './cluster.ts';
import { chosenSize, emptyDeployment, keepDeployment, removeDeployment, setPaused } from './deployment.ts';
import { objectsOf, templatesOf } from './objects.ts';
import { deploymentVerdict, templateVerdict } from './status.ts';

const installed = 'ClusterAPIInstalled';

export function clusterApiBackEnd(context: Context, watched: Watched, scope: Scope): BackEnd {
  const objects = objectsOf(watched, scope);
  const remediation = conditionOf(objects.healthChecks[0], 'RemediationAllowed');
  return {
    machines: context.clusterApi
      .machinesIn(scope.namespace)
      .filter((each) => poolKeyOf(each) === scope.poolKey),
    chosenReplicas: objects.deployments[0] && chosenSize(objects.deployments[0]),
    bootsWith: (secret) =>
      templatesOf(objectsOf(watched, scope)).some(({ bootstrap }) => bootstrap.dataSecretName === secret),
    repairHold: () =>
      remediation?.status === 'False'
        ? `the MachineHealthCheck allows no remediation: ${oneLine(remediation.message)}`
        : undefined,
    checks: [yes(installed)],
    report: (pool, object) => [
      templateVerdict(watched.provider, pool, object),
      deploymentVerdict(watched, scope),
    ],
    async keep(goal) {
      await setPaused(context, watched, scope, false);
      if (await keepCluster(context, watched, goal)) await keepDeployment(context, watched, scope, goal);
    },
    hold: (isPaused) => setPaused(context, watched, scope, isPaused),
    sleep: () => emptyDeployment(context, watched, scope),
    // The Cluster goes with the last pool, and so while the manager still runs to release it.
    remove: async () =>
      (await removeDeployment(context, watched, scope)) && removeUnusedClusters(context, watched, scope),
  };
}

export function unwatchedBackEnd(cause: Unwatched): BackEnd {
  const isMissing = 'missing' in cause;
  const verdict = isMissing
    ? no(
        installed,
        'MissingCRDs',
        `The management cluster does not serve Cluster API's ${cause.missing.join(', ')} in ${storedVersion}. Install the CRDs with: hypershift install --cluster-api`,
      )
    : no(installed, 'CannotWatch', `Cannot watch Cluster API's objects: ${cause.error}`);
  return {
    machines: [],
    chosenReplicas: undefined,
    bootsWith: () => !isMissing,
    repairHold: () => `${installed} is False`,
    checks: [verdict],
    report: () => [],
    keep: () => Promise.resolve(),
    hold: () => Promise.resolve(),
    sleep: () => Promise.resolve(),
    remove: () => Promise.resolve(isMissing),
  };
}
