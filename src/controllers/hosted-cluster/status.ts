import { findCondition, no, unknown, type Verdict, yes } from '../../api/conditions.ts';
import type { Inheritance } from '../../api/control-plane-status.ts';
import { activityVerdict } from '../../api/halt.ts';
import type { HostedCluster } from '../../api/hosted-cluster.ts';
import type { HostedControlPlane } from '../../api/hosted-control-plane.ts';
import { oauthPath } from '../../api/login-providers.ts';
import { identityProviderProblems, unappliedLogin } from '../../api/login.ts';
import {
  adminKubeconfigName,
  controlPlaneNamespace,
  customKubeconfigName,
  kubeadminPasswordName,
} from '../../api/names.ts';
import { shardOf } from '../../api/shard.ts';
import { secondsToReady, type StartUp } from '../../api/start-up.ts';
import type { Problem } from '../../api/syntax.ts';
import { runsOAuth } from '../../control-plane/login-modes.ts';
import { messageOf } from '../../kube/errors.ts';
import type { Namespace } from '../../kube/resources.ts';
import { unappliedOnPlatform } from '../../platforms/settings.ts';
import type { Release } from '../../release/releases.ts';
import { guestConditions, waitingVerdict } from '../guest/conditions.ts';
import { isObserved } from '../hosted-control-plane/state.ts';
import type { Report } from '../status.ts';
import { reconciliation, settingsApplied, validity } from '../verdicts.ts';
import { namespaceBlocker } from './deletion.ts';

export interface Facts {
  cluster: HostedCluster;
  checks: Verdict[];
  controlPlane: HostedControlPlane | undefined;
  /** What exists under the name of its control-plane namespace. */
  namespace: Namespace | undefined;
  /** The spec's, once it has been read. */
  release: Release | undefined;
  hasKubeconfig: boolean;
  hasCustomKubeconfig: boolean;
  hasKubeadmin: boolean;
  /** What is wrong with the references that the spec is handed down without. */
  leftOut: Problem[];
  /** This operator's. */
  revision: string;
  /** The record of a backup, which replaces the cluster's own. */
  restored?: Inheritance | undefined;
  error: Error | undefined;
}

const copiedConditions = [
  'Degraded',
  'DataIntact',
  'InfrastructureReady',
  'EtcdAvailable',
  'KubeAPIServerAvailable',
  'IgnitionEndpointAvailable',
];

export function clusterReport(facts: Facts): Report<HostedCluster> {
  const { cluster, controlPlane, checks, restored, error } = facts;
  const below = controlPlane?.status;
  // The record and the history outlive the HostedControlPlane, and are handed to the one that replaces it.
  const version = below?.versionStatus
    ? { ...below.versionStatus, observedGeneration: observedGeneration(facts) }
    : (restored ?? cluster.status)?.version;
  const ownFailure = error === undefined ? findCondition(controlPlane, 'ReconciliationSucceeded') : undefined;

  return {
    shard: shardOf(cluster),
    state: below?.state ?? (restored ?? cluster.status)?.state,
    sleep: restored ? restored.sleep : (below?.sleep ?? cluster.status?.sleep),
    version,
    controlPlaneVersion: version,
    kubeconfig: facts.hasKubeconfig ? { name: adminKubeconfigName(cluster.metadata.name) } : undefined,
    customKubeconfig: facts.hasCustomKubeconfig
      ? { name: customKubeconfigName(cluster.metadata.name) }
      : undefined,
    kubeadminPassword: facts.hasKubeadmin
      ? { name: kubeadminPasswordName(cluster.metadata.name) }
      : undefined,
    oauthCallbackURLTemplate: below?.oauthCallbackURLTemplate,
    controlPlaneEndpoint: below?.controlPlaneEndpoint,
    ignitionEndpoint: below?.ignitionEndpoint,
    components: below?.components,
    componentsNotRun: facts.release ? facts.release.openShift?.notRun : cluster.status?.componentsNotRun,
    startUp: firstStart(cluster, controlPlane),
    platform: below?.platform,
    nodeCount: below?.nodeCount,
    secretEncryption: below?.secretEncryption,
    conditions: [
      availability(facts),
      progress(facts),
      ...checks,
      activityVerdict(cluster),
      allSettings(facts),
      validity('ValidIDPConfiguration', 'InvalidConfiguration', [
        ...identityProviderProblems(cluster),
        ...facts.leftOut.filter(({ path }) => path.startsWith(oauthPath)),
      ]),
      ...copiedConditions.map(
        (type) =>
          findCondition(controlPlane, type) ??
          unknown(type, 'StatusUnknown', 'The control plane has not reported yet'),
      ),
      ...Object.values(guestConditions).map(
        (type) => findCondition(controlPlane, type) ?? waitingVerdict(type),
      ),
      ownFailure ?? reconciliation(error),
    ].concat(further(controlPlane)),
  };
}

/** A HostedControlPlane that is made again, as by a restore in place, starts too, but not for the first time. */
function firstStart(
  cluster: HostedCluster,
  controlPlane: HostedControlPlane | undefined,
): StartUp | undefined {
  return secondsToReady(cluster) === undefined ? controlPlane?.status?.startUp : cluster.status?.startUp;
}

/** What an earlier operator said of its own work stands until this one takes over. */
function allSettings({ cluster, controlPlane, release, revision }: Facts): Verdict {
  const state = controlPlane?.status?.state;
  const current = settingsApplied([
    ...unappliedOnPlatform(cluster, release),
    ...unappliedLogin(cluster, !state || runsOAuth(cluster.spec, state)),
  ]);
  const isEarlier = controlPlane && controlPlane.spec.operatorRevision !== revision;
  return (isEarlier && findCondition(cluster, current.type)) || current;
}

/** The conditions that only some control planes have. */
function further(controlPlane: HostedControlPlane | undefined): Verdict[] {
  const known = [
    'Available',
    'Progressing',
    'ReconciliationActive',
    'ReconciliationSucceeded',
    ...copiedConditions,
    ...Object.values(guestConditions),
  ];
  return (controlPlane?.status?.conditions ?? []).filter(({ type }) => !known.includes(type));
}

/** What keeps the spec from being handed down. */
function obstacle({ cluster, checks, namespace }: Facts): Verdict | undefined {
  const failed = [activityVerdict(cluster), ...checks].find(({ status }) => status !== 'True');
  if (failed || !namespace?.metadata.deletionTimestamp) return failed;
  return no(
    'Available',
    'NamespaceDeleted',
    `The control plane's namespace was deleted. ${namespaceBlocker(namespace)}`,
  );
}

/** Whether the control plane's status speaks of the HostedCluster's current spec. */
function isCaughtUp(facts: Facts): boolean {
  const { controlPlane, error } = facts;
  if (!controlPlane || error || obstacle(facts)) return false;
  return isObserved(controlPlane);
}

function observedGeneration(facts: Facts): number {
  const { metadata, status } = facts.cluster;
  return (isCaughtUp(facts) ? metadata.generation : status?.version?.observedGeneration) ?? 0;
}

function availability(facts: Facts): Verdict {
  const { cluster, controlPlane, hasKubeconfig, error } = facts;
  const below = findCondition(controlPlane, 'Available');
  if (below && (below.status !== 'True' || hasKubeconfig)) return below;
  const failed = obstacle(facts);
  if (failed) return no('Available', failed.reason, failed.message);
  if (error) return no('Available', 'ReconcileError', messageOf(error));
  if (below) return no('Available', 'KubeconfigWaitingForCreate', 'Waiting for the kubeconfig');
  return no(
    'Available',
    'WaitingForAvailable',
    `Waiting for the control plane in namespace ${controlPlaneNamespace(cluster.metadata)}`,
  );
}

function progress(facts: Facts): Verdict {
  const failed = obstacle(facts);
  // A check that is still being made, such as reading a release, blocks nothing yet.
  if (failed?.status === 'Unknown') return yes('Progressing', failed.reason, failed.message);
  if (failed) return no('Progressing', 'Blocked', failed.message);
  const below = isCaughtUp(facts) ? findCondition(facts.controlPlane, 'Progressing') : undefined;
  return below ?? yes('Progressing', 'RollingOut', 'Handing the spec to the control plane');
}
