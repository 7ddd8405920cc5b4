import { no, unknown, yes, type Verdict } from '../../../api/conditions.ts';
import type { HostedControlPlane } from '../../../api/hosted-control-plane.ts';
import type { NodePool } from '../../../api/node-pool.ts';
import { keyOf } from '../../../kube/keys.ts';
import type { KubeObject } from '../../../kube/resources.ts';
import { conditionOf } from '../../../platforms/cluster-api/kinds.ts';
import { oneLine } from '../../../platforms/cluster-api/machine-view.ts';
import type { Provider } from '../../../platforms/cluster-api/provider.ts';
import type { Watched } from '../../cluster-api-watches.ts';
import type { Scope } from '../back-end.ts';
import { objectsOf } from './objects.ts';

function named({ kind, metadata }: KubeObject): string {
  return `${kind} ${keyOf(metadata)}`;
}

export function templateVerdict(
  provider: Provider,
  pool: NodePool,
  object: HostedControlPlane | undefined,
): Verdict {
  const type = 'ValidMachineTemplate';
  if (!object) return unknown(type, 'StatusUnknown', 'Waiting for the control plane');
  if (provider.poolProblems(pool, object.spec.platform).length > 0)
    return no(type, 'InvalidConfiguration', 'See ValidConfiguration');
  const machine = provider.machine(pool, object);
  return 'spec' in machine ? yes(type) : no(type, 'Waiting', `Waiting for ${machine.waitsFor}`);
}

export function deploymentVerdict(watched: Watched, scope: Scope): Verdict {
  const type = 'MachineDeploymentAvailable';
  const [deployment] = objectsOf(watched, scope).deployments;
  const [cluster] = watched.caches.clusters.list(scope.namespace);
  const leaving = [deployment, cluster].find((each) => each?.metadata.deletionTimestamp);
  if (leaving) return no(type, 'Deleting', `Waiting for Cluster API's manager to remove ${named(leaving)}`);
  if (!deployment) return no(type, 'NotFound', 'The pool has no MachineDeployment');

  const available = conditionOf(deployment, 'Available');
  if (!available)
    return unknown(
      type,
      'WaitingForManager',
      `Waiting for Cluster API's manager to act on ${named(deployment)}`,
    );
  if (available.status === 'True') return yes(type);
  const scaling = conditionOf(deployment, 'ScalingUp');
  const causes = [available, scaling].map((each) => oneLine(each?.message)).filter(Boolean);
  return no(type, available.reason ?? 'NotAvailable', `${named(deployment)}: ${causes.join('. ')}`);
}
