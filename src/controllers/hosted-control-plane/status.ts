import { hostPort } from '../../api/addresses.ts';
import { findCondition, no, yes, type Verdict } from '../../api/conditions.ts';
import type { ControlPlaneState } from '../../api/control-plane-state.ts';
import type { HostedControlPlane } from '../../api/hosted-control-plane.ts';
import { kubeconfigKey, kubeconfigs } from '../../control-plane/credentials.ts';
import { endpointsOf } from '../../control-plane/publishing.ts';
import { messageOf } from '../../kube/errors.ts';
import type { Release } from '../../release/releases.ts';
import { guestConditions } from '../guest/conditions.ts';
import type { Report } from '../status.ts';
import { reconciliation } from '../verdicts.ts';
import type { ComponentHealth, Observation } from './observation.ts';
import type { VersionStatus } from './state.ts';
import { nextVersionStatus } from './version-history.ts';

export interface Facts extends Observation {
  object: HostedControlPlane;
  state: ControlPlaneState;
  version?: VersionStatus;
  release: Release | undefined;
  losses: string[];
  /** Whether the workloads have been brought in line with the state, so that what they show speaks of it. */
  applied: boolean;
  error: Error | undefined;
}

const componentConditions = {
  EtcdAvailable: 'etcd',
  KubeAPIServerAvailable: 'kube-apiserver',
  IgnitionEndpointAvailable: 'ignition-server',
};

export function controlPlaneReport(facts: Facts): Report<HostedControlPlane> {
  const { object, state, components, release } = facts;
  const available = availability(facts);
  const ready = available.status === 'True';
  const initialized = ready || object.status?.initialized === true;
  const pending = components.filter(({ rolledOut }) => !rolledOut);

  const progress = {
    complete: ready && facts.applied && pending.length === 0,
    generation: object.metadata.generation ?? 0,
  };
  const versionStatus = release && nextVersionStatus(facts.version, { release, ...progress });
  const completed = versionStatus?.history?.find((entry) => entry.state === 'Completed');
  const endpoints = endpointsOf(object.spec, state.nodePorts);

  return {
    ready,
    initialized,
    state,
    versionStatus,
    controlPlaneVersion: versionStatus,
    version: completed?.version,
    releaseImage: completed?.image,
    lastReleaseImageTransitionTime: completed?.completionTime,
    controlPlaneEndpoint: endpoints?.APIServer,
    ignitionEndpoint: endpoints && hostPort(endpoints.Ignition.host, endpoints.Ignition.port),
    kubeConfig: endpoints && { name: kubeconfigs.admin.secret, key: kubeconfigKey },
    components: components.map(({ name, rolledOut, message }) => ({
      name,
      ready: rolledOut,
      ...(!rolledOut && { message }),
    })),
    conditions: [
      available,
      progressing(facts, pending, initialized ? undefined : available),
      degradation(facts, initialized ? available : undefined),
      dataIntact(facts),
      infrastructure(facts),
      ...Object.entries(componentConditions).map(([type, name]) => {
        const health = components.find((each) => each.name === name);
        return health?.available ? yes(type) : no(type, 'WaitingForAvailable', health?.message);
      }),
      ...facts.verdicts,
      reconciliation(facts.error),
    ],
  };
}

function describe(components: ComponentHealth[]): string {
  return components.map(({ name, message }) => `${name}: ${message}`).join('; ');
}

function availability(facts: Facts): Verdict {
  const published = infrastructure(facts);
  const down = facts.components.filter(({ available }) => !available);
  const reachable = findCondition(facts.object, guestConditions.reachable);
  if (published.status === 'True' && down.length === 0 && reachable?.status === 'True') {
    return yes('Available', 'AsExpected', 'The hosted control plane is available');
  }
  if (facts.losses.length > 0) return { ...dataIntact(facts), type: 'Available' };
  if (published.status !== 'True') return no('Available', 'WaitingOnInfrastructureReady', published.message);
  if (facts.error && down.length > 0) return no('Available', 'ReconcileError', messageOf(facts.error));
  if (down.length > 0) return no('Available', 'ComponentsNotAvailable', describe(down));
  return reachable?.status === 'False'
    ? no('Available', reachable.reason, reachable.message)
    : no('Available', 'WaitingForAvailable', 'Checking the published endpoint');
}

function progressing(
  { losses, applied, error }: Facts,
  pending: ComponentHealth[],
  firstStart: Verdict | undefined,
): Verdict {
  if (losses.length > 0) return no('Progressing', 'Blocked', 'Nothing is changed while DataIntact is False');
  if (pending.length > 0) return yes('Progressing', 'RollingOut', describe(pending));
  if (!applied) return yes('Progressing', 'RollingOut', error ? messageOf(error) : 'Applying the spec');
  return firstStart
    ? yes('Progressing', 'WaitingForAvailable', firstStart.message)
    : no('Progressing', 'AsExpected');
}

/** A cluster that is starting for the first time is not degraded, so `available` is given only after that. */
function degradation(facts: Facts, available: Verdict | undefined): Verdict {
  const fault = [dataIntact(facts), available, findCondition(facts.object, guestConditions.configured)].find(
    (each) => each?.status === 'False',
  );
  return fault ? yes('Degraded', fault.reason, fault.message) : no('Degraded', 'AsExpected');
}

function dataIntact({ losses }: Facts): Verdict {
  if (losses.length === 0) return yes('DataIntact');
  const fix = 'Keys and volumes are never made again: restore what is lost, or delete the HostedCluster.';
  return no('DataIntact', 'DataLost', `${losses.join(' ')} ${fix}`);
}

function infrastructure({ missingServices, error }: Facts): Verdict {
  if (missingServices.length === 0) return yes('InfrastructureReady');
  const cause = error === undefined ? '' : `: ${messageOf(error)}`;
  return no(
    'InfrastructureReady',
    'ServiceNotPublished',
    `Service ${missingServices.join(', ')} is not published${cause}`,
  );
}
