import type { Condition } from '../api/conditions.ts';

/** What a condition says when it is True, and when it is False. */
const wording: Record<string, [string, string]> = {
  Available: ['The API can be used', 'The API cannot be used'],
  Progressing: ['A change is being rolled out', 'No change is under way'],
  Degraded: ['Something that worked has stopped working', 'Nothing is degraded'],
  Asleep: ['It is asleep', 'It is not asleep'],
  Rotating: ['Keys are being rotated', 'No rotation is under way'],
  ValidConfiguration: ['The spec is valid', 'The spec needs correcting'],
  ValidReleaseImage: ['The release can be used', 'The release cannot be used'],
  SupportedHostedCluster: [
    'This operator supports the cluster',
    'This operator does not support the cluster',
  ],
  AllSettingsApplied: ['Every setting is acted on', 'Some settings have no effect'],
  ValidIDPConfiguration: ['The login settings are valid', 'The login settings need correcting'],
  ValidSleepConfiguration: ['The sleep settings are valid', 'The sleep settings need correcting'],
  ReconciliationActive: ['The operator is looking after it', 'It is paused'],
  ReconciliationSucceeded: ["The operator's last pass succeeded", "The operator's last pass failed"],
  OperatorUpToDate: ['It is on the current operator', 'It is still on an earlier operator'],
  DataIntact: ['Its keys and volumes are all there', 'A key or a volume is lost'],
  InfrastructureReady: ['Its addresses are published', 'An address is not published yet'],
  ExternalDNSReachable: ['Its host names resolve', 'A host name does not resolve'],
  SufficientZones: ['There are enough zones', 'There are too few zones'],
  EtcdAvailable: ['etcd is running', 'etcd is not running'],
  UnmanagedEtcdAvailable: ['The external etcd answers', 'The external etcd does not answer'],
  EtcdQuorumAvailable: ['etcd has a quorum', 'etcd has no quorum'],
  EtcdMembersHealthy: ['Every etcd member is healthy', 'An etcd member is unhealthy'],
  EtcdWithinQuota: ['etcd has room', 'etcd is short of room'],
  EtcdRecoveryActive: ['An etcd member is being replaced', 'No etcd member is being replaced'],
  EtcdDataEncryptionUpToDate: [
    'Secrets are under the current key',
    'Secrets are not all under the current key',
  ],
  EtcdBackupSucceeded: ['The last backup succeeded', 'The last backup failed'],
  KMSAvailable: ['The KMS answers', 'The KMS cannot be used'],
  KubeAPIServerAvailable: ['The API server is running', 'The API server is not running'],
  KubeAPIServerReachable: ['The published kubeconfig works', 'The published kubeconfig does not work'],
  IgnitionEndpointAvailable: [
    'New machines can fetch their config',
    'New machines cannot fetch their config',
  ],
  DataPlaneConnectionAvailable: ['Logs and exec reach the nodes', 'Logs and exec do not reach the nodes'],
  ConfigOperatorReconciliationSucceeded: [
    'Its system objects are in place',
    'Its system objects cannot be applied',
  ],
  ClusterConfigApplied: [
    'Its configuration objects are in place',
    'Its configuration objects cannot be applied',
  ],
  AddonsApplied: ['Its add-ons are applied', 'An add-on is not applied'],
  NetworkManifestsSupplied: ['It has a pod network', 'It has no pod network'],
  CloudControllerAvailable: ['The cloud controller is running', 'The cloud controller is not running'],
  ValidCertificates: ['Its certificates are valid', 'A certificate needs attention'],
  HostedClusterDestroyed: ['It has been deleted', 'Its deletion has not finished'],
};

export function plainWords({ type, status }: Condition): string {
  const name = type.replaceAll(/(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, ' ');
  const [yes = name, no = `${name}: no`] = Object.hasOwn(wording, type) ? (wording[type] ?? []) : [];
  if (status !== 'Unknown') return status === 'True' ? yes : no;
  return `Not known yet whether ${/^[A-Z][a-z ]/.test(yes) ? yes.charAt(0).toLowerCase() + yes.slice(1) : yes}`;
}

/** Leaves out the components that only wait for one that the message has already named. */
export function withoutFollowers(message: string): string {
  return message.replaceAll(/; [\w-]+: waiting for [\w-]+(?=;|$)/g, '');
}
