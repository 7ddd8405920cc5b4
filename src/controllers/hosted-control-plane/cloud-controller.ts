import { no, type Verdict, yes } from '../../api/conditions.ts';
import type { HostedControlPlaneSpec } from '../../api/hosted-control-plane.ts';
import { cloudControllerManager } from '../../control-plane/components/cloud-controller-manager.ts';
import { cloudControllerNeeds } from '../../platforms/parts.ts';
import type { Release } from '../../release/releases.ts';
import type { ComponentHealth } from './observation.ts';

const type = 'CloudControllerAvailable';
const effect =
  'Until one runs, new nodes keep the taint node.cloudprovider.kubernetes.io/uninitialized, and Services get no load balancers.';

/** None where the platform has no cloud controller. */
export function cloudControllerVerdicts(
  spec: HostedControlPlaneSpec,
  release: Release | undefined,
  components: ComponentHealth[],
): Verdict[] {
  const health = components.find(({ name }) => name === cloudControllerManager.name);
  if (health?.available) return [yes(type)];
  if (health) return [no(type, 'WaitingForAvailable', `${health.name}: ${health.message}. ${effect}`)];
  const needs = (release && cloudControllerNeeds(spec, release)) ?? [];
  if (needs.length === 0) return [];
  const fix = `The operator runs no cloud controller manager without ${needs.join(', and ')}. You may run your own.`;
  return [no(type, 'NotDeployed', `${fix} ${effect}`)];
}
