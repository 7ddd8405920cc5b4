import { hostPort } from '../../api/addresses.ts';
import { findCondition, no, type Verdict, yes } from '../../api/conditions.ts';
import type { ControlPlaneState } from '../../api/control-plane-state.ts';
import { encryptionConditions } from '../../api/encryption.ts';
import { lastCompleted } from '../../api/history.ts';
import type { HostedControlPlane } from '../../api/hosted-control-plane.ts';
import { pauseVerdict } from '../../api/pause.ts';
import { customNameOf } from '../../api/publishing.ts';
import { nextStartUp } from '../../api/start-up.ts';
import { publicationOf } from '../../control-plane/control-plane.ts';
import { customKubeconfig, kubeconfigKey, kubeconfigs } from '../../control-plane/credentials.ts';
import { hasKubeadmin, kubeadminPassword } from '../../control-plane/login-modes.ts';
import { type Endpoint, endpointsOf } from '../../control-plane/publishing.ts';
import { messageOf } from '../../kube/errors.ts';
import type { Release } from '../../release/releases.ts';
import { checkedSpec } from '../checked-spec.ts';
import { etcdConditions } from '../etcd/conditions.ts';
import { guestConditions } from '../guest/conditions.ts';
import type { Report } from '../status.ts';
import { reconciliation } from '../verdicts.ts';
import { cloudControllerVerdicts } from './cloud-controller.ts';
import type { ComponentHealth, Observation } from './observation.ts';
import { rotationVerdict } from './rotation.ts';
import { isDispensable, isRolloutPending, type VersionStatus, wasLeftPending } from './state.ts';
import { nextVersionStatus } from './version-history.ts';

export interface Facts extends Observation {
  object: HostedControlPlane;
  state: ControlPlaneState;
  version?: VersionStatus;
  release: Release | undefined;
  losses: string[];
  certificates: Verdict;
  /** The condition `Available`, if it is down on purpose. */
  down?: Verdict | undefined;
  sleep?: Verdict[];
  /** Nothing is being changed, and only what was there before is judged. */
  held: boolean;
  /** Whether the workloads have been brought in line with the state, so that what they show speaks of it. */
  applied: boolean;
  error: Error | undefined;
}

export const externalEtcdCondition = etcdConditions.external;

/** Other controllers' conditions that make a cluster Degraded while they are False. */
const degradingConditions = [
  guestConditions.configured,
  externalEtcdCondition,
  etcdConditions.members,
  etcdConditions.quota,
  encryptionConditions.kms,
];

const componentConditions = {
  EtcdAvailable: 'etcd',
  KubeAPIServerAvailable: 'kube-apiserver',
  IgnitionEndpointAvailable: 'ignition-server',
};

export function controlPlaneReport(observed: Facts): Report<HostedControlPlane> {
  const facts = { ...observed, components: judgedComponents(observed) };
  const { object, state, components, release, held } = facts;
  const available = facts.down ?? availability(facts);
  const ready = available.status === 'True';
  const initialized = ready || object.status?.initialized === true;
  const pending = components.filter(({ rolledOut }) => !rolledOut);

  const settled = (ready || facts.down !== undefined) && facts.applied && pending.length === 0;
  const complete = ready && settled;
  const generation = object.metadata.generation ?? 0;
  const versionStatus = release
    ? nextVersionStatus(facts.version, { release, complete, generation })
    : facts.version;
  const completed = lastCompleted(versionStatus?.history);
  const endpoints = endpointsOf(publicationOf(object, state));
  // The first release stored the name, and made nothing for it.
  const hasCustomName = endpoints && customNameOf(checkedSpec(object.spec));

  return {
    ready,
    initialized,
    startUp: object.status?.initialized
      ? object.status.startUp
      : nextStartUp(object.status?.startUp, stepsDone(facts, ready)),
    rolloutPending: !settled && (held ? wasLeftPending(object) : isRolloutPending(object)),
    state,
    versionStatus,
    controlPlaneVersion: versionStatus,
    version: completed?.version,
    releaseImage: completed?.image,
    lastReleaseImageTransitionTime: completed?.completionTime,
    controlPlaneEndpoint: endpoints?.APIServer,
    ignitionEndpoint: endpoints && authorityOf(endpoints.Ignition),
    oauthCallbackURLTemplate:
      endpoints?.OAuthServer &&
      `https://${authorityOf(endpoints.OAuthServer)}/oauth2callback/[identity-provider-name]`,
    customKubeconfig: hasCustomName ? { name: customKubeconfig, key: kubeconfigKey } : undefined,
    kubeadminPassword: hasKubeadmin(object.spec, state) ? { name: kubeadminPassword.secret } : undefined,
    kubeConfig: endpoints && { name: kubeconfigs.admin.secret, key: kubeconfigKey },
    components: components.map(({ name, rolledOut, stops, message }) =>
      rolledOut && !stops ? { name, ready: true } : { name, ready: false, message },
    ),
    conditions: [
      available,
      progressing(facts, pending, initialized ? undefined : available),
      degradation(facts, initialized ? available : undefined),
      dataIntact(facts),
      facts.certificates,
      rotationVerdict(object, state),
      infrastructure(facts),
      ...Object.entries(componentConditions).map(([type, name]) => componentVerdict(facts, type, name)),
      ...cloudControllerVerdicts(object.spec, release, components).map((each) =>
        facts.down ? stopped(each.type) : each,
      ),
      ...(facts.sleep ?? []),
      ...facts.verdicts,
      ...facts.advisories,
      // When a pause lapses, this is the change that wakes the other controllers.
      pauseVerdict(object.spec),
      reconciliation(facts.error),
    ],
  };
}

function stepsDone({ unpublished, components }: Facts, ready: boolean): string[] {
  return [
    ...(unpublished.length === 0 ? ['Published'] : []),
    ...components.filter(({ available }) => available).map(({ name }) => name),
    ...(ready ? ['Available'] : []),
  ];
}

function authorityOf({ host, port }: Endpoint): string {
  return hostPort(host, port).replace(/:443$/, '');
}

/** A control plane that is held lacks whatever components are new in this operator. */
function judgedComponents({ held, object, components }: Facts): ComponentHealth[] {
  const known = held ? object.status?.components : undefined;
  return known ? components.filter(({ name }) => known.some((each) => each.name === name)) : components;
}

function externalEtcd({ object }: Facts): Verdict | undefined {
  if (object.spec.etcd.managementType !== 'Unmanaged') return undefined;
  return (
    findCondition(object, externalEtcdCondition) ??
    no(externalEtcdCondition, 'WaitingForAvailable', 'Checking the external etcd')
  );
}

function componentVerdict(facts: Facts, type: string, name: string): Verdict {
  const external = name === 'etcd' && externalEtcd(facts);
  if (external) return { ...external, type };
  const health = facts.components.find((each) => each.name === name);
  if (health?.stops) return stopped(type);
  return health?.available ? yes(type) : no(type, 'WaitingForAvailable', health?.message);
}

function stopped(type: string): Verdict {
  return no(type, 'Stopped', 'It is stopped on purpose');
}

function describe(components: ComponentHealth[]): string {
  return components.map(({ name, message }) => `${name}: ${message}`).join('; ');
}

function availability(facts: Facts): Verdict {
  const published = infrastructure(facts);
  const down = facts.components.filter(
    ({ name, available }) => !available && !isDispensable(facts.object, name),
  );
  const reachable = findCondition(facts.object, guestConditions.reachable);
  if (published.status === 'True' && down.length === 0 && reachable?.status === 'True') {
    return yes('Available', 'AsExpected', 'The hosted control plane is available');
  }
  if (facts.losses.length > 0) return { ...dataIntact(facts), type: 'Available' };
  if (published.status !== 'True') return no('Available', 'WaitingOnInfrastructureReady', published.message);
  const external = externalEtcd(facts);
  const kms = findCondition(facts.object, encryptionConditions.kms);
  const cause = [external, ...(down.length > 0 ? [facts.certificates, kms] : [])].find(
    (each) => each?.status === 'False',
  );
  if (cause) return { ...cause, type: 'Available' };
  if (facts.error && down.length > 0) return no('Available', 'ReconcileError', messageOf(facts.error));
  if (down.length > 0) return no('Available', 'ComponentsNotAvailable', describe(down));
  return reachable?.status === 'False'
    ? no('Available', reachable.reason, reachable.message)
    : no('Available', 'WaitingForAvailable', 'Checking the published endpoint');
}

function progressing(facts: Facts, pending: ComponentHealth[], firstStart: Verdict | undefined): Verdict {
  const { object, losses, held, applied, error } = facts;
  const external = externalEtcd(facts);
  if (losses.length > 0) return no('Progressing', 'Blocked', 'Nothing is changed while DataIntact is False');
  if (held) {
    return wasLeftPending(object)
      ? no('Progressing', 'Blocked', 'A change was under way when the control plane was held')
      : no('Progressing', 'AsExpected');
  }
  if (!applied && external?.status === 'False') return no('Progressing', 'Blocked', external.message);
  if (!applied && facts.certificates.reason === 'InvalidCertificates')
    return no('Progressing', 'Blocked', facts.certificates.message);
  if (!applied && facts.unpublished.length > 0)
    return yes('Progressing', 'WaitingOnInfrastructureReady', infrastructure(facts).message);
  if (pending.length > 0) return yes('Progressing', 'RollingOut', describe(pending));
  if (!applied) return yes('Progressing', 'RollingOut', error ? messageOf(error) : 'Applying the spec');
  const rotating = rotationVerdict(object, facts.state);
  if (rotating.status === 'True') return yes('Progressing', 'Rotating', rotating.message);
  if (facts.state.encryption && facts.state.encryption.stage !== 'Completed')
    return yes('Progressing', 'Reencrypting', `See the condition ${encryptionConditions.upToDate}`);
  return firstStart
    ? yes('Progressing', 'WaitingForAvailable', firstStart.message)
    : no('Progressing', 'AsExpected');
}

/** A cluster that is starting for the first time is not degraded, so `available` is given only after that. */
function degradation(facts: Facts, available: Verdict | undefined): Verdict {
  const reported = degradingConditions.map((type) => findCondition(facts.object, type));
  // Nor is one that is asleep or waking up, for what it lacks.
  const faults =
    (facts.down ?? facts.state.run)
      ? [facts.certificates]
      : [available, available && facts.certificates, ...facts.verdicts, ...reported];
  const fault = [dataIntact(facts), ...faults].find((each) => each?.status === 'False');
  return fault ? yes('Degraded', fault.reason, fault.message) : no('Degraded', 'AsExpected');
}

function dataIntact({ losses }: Facts): Verdict {
  if (losses.length === 0) return yes('DataIntact');
  const fix = 'Keys and volumes are never made again: restore what is lost, or delete the HostedCluster.';
  return no('DataIntact', 'DataLost', `${losses.join(' ')} ${fix}`);
}

function infrastructure({ unpublished, error }: Facts): Verdict {
  if (unpublished.length === 0) return yes('InfrastructureReady');
  const cause = error === undefined ? '' : `: ${messageOf(error)}`;
  return no('InfrastructureReady', 'ServiceNotPublished', unpublished.join('. ') + cause);
}
