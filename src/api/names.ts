import { createHash, randomInt } from 'node:crypto';

export const group = 'hypershift.openshift.io';

export const finalizer = `${group}/finalizer`;

/** On a Machine. Its provider must leave the machine running until this is gone. */
export const drainFinalizer = `${group}/drain`;

export const labels = {
  /** On everything that we make, with the value `managedBy`. Caches select by it. */
  managedBy: 'app.kubernetes.io/managed-by',
  /** On our CRDs, with the same value. Helm overwrites the label above. */
  partOf: 'app.kubernetes.io/part-of',
  clusterID: `${group}/cluster-id`,
  component: `${group}/control-plane-component`,
  controlPlane: `${group}/hosted-control-plane`,
  nodePool: `${group}/nodePool`,
  /** On a HostedCluster and all that is made for it: which operator runs it. See shard.ts. */
  shard: `${group}/shard`,
  /** On what we keep inside a hosted cluster. Not `managedBy`, since that cluster may run an operator of its own. */
  guestObject: `${group}/managed`,
  /** On a Machine: its platform type, which providers select by. */
  platform: `${group}/platform`,
  /** On our copy of a Secret or ConfigMap that a spec refers to: its role. */
  input: `${group}/input`,
  /** On the ConfigMap that pins a release: its version of Kubernetes. */
  release: `${group}/release`,
  /** On the ConfigMaps that a cluster's Ignition server serves. */
  ignitionPayload: `${group}/ignition-payload`,
  /** On a user's ConfigMap in a control-plane namespace: configuration for every pool. */
  coreConfig: `${group}/core-ignition-config`,
  /** On a user's pod in a control-plane namespace: it may call the management cluster's API. */
  needsManagementAPI: `${group}/need-management-kas-access`,
  /** On a Node: the revision of its pool that it runs. */
  revision: `${group}/revision`,
  /** On a Node: a hash of the pull secret and the trust that it holds. */
  credentials: `${group}/credentials`,
  /** On a Node: the renewal that its kubelet's certificates are from. */
  renewal: `${group}/renewal`,
  /** On the Secret that keeps a key of the cluster's stored data. */
  encryptionKey: `${group}/encryption-key`,
  /** On a Node that is about to go down. DaemonSets that are behind a Service keep off it. */
  drained: `${group}/drained`,
  /** On the pods of such a DaemonSet, whose controller overwrites their affinity. A drain waits for them to go. */
  leavesDrained: `${group}/leaves-drained-nodes`,
  /** With the `cluster` annotation, marks a Secret that the CLI made and that goes with the cluster. */
  deleteWithCluster: `${group}/safe-to-delete-with-cluster`,
} as const;

export const managedBy = 'hypershift-ts';

export const sharedRouterNamespace = 'hypershift-sharedingress';

/** In each operator's namespace. */
export const operatorLeaseName = 'hypershift-operator';

export const annotations = {
  /** `<namespace>/<name>` of the HostedCluster that an object belongs to. */
  cluster: `${group}/cluster`,
  /** On a Machine: the URL of the API server that it was made to join. */
  apiServer: `${group}/api-server`,
  /** `<namespace>/<name>` of the NodePool that an object belongs to. */
  nodePool: `${group}/nodePool`,
  /** On a certificate's Secret: a hash of the names and usages that it was issued for. */
  certificateRequest: `${group}/certificate-request`,
  releaseImage: `${group}/release-image`,
  configHash: `component.${group}/config-hash`,
  /** On a HostedControlPlane: a record of what its HostedCluster asked for when the spec was handed down. */
  request: `${group}/request`,
  /** On a HostedControlPlane: its admission to a fleet rollout. */
  rollout: `${group}/rollout`,
  /** On a NodePool: a new value revokes its tokens. */
  revokeTokens: `${group}/revoke-tokens`,
  /** On a payload: when its token stops working. */
  tokenExpiry: `${group}/ignition-token-expiration-timestamp`,
  /** On a Node: the keys of the labels that came from its pool. */
  poolLabels: `${group}/pool-labels`,
  /** On a Node: when its update in place began. */
  updatingSince: `${group}/updating-since`,
  /** On a Node: it was the update that cordoned it. */
  cordoned: `${group}/cordoned`,
  /** On a system pod of a hosted cluster: the root CA that was in use when it was made. */
  rootCA: `${group}/root-ca`,
  /** On a node updater's pod: what it brings. */
  delivery: `${group}/delivery`,
  /** The state record that a HostedControlPlane starts from when it is made again. */
  inheritedState: `${group}/inherited-state`,
  /** On a HostedCluster: "sleep" or "wake", then anything. Each new value is answered once. */
  sleepRequest: `${group}/sleep-request`,
  /** On a MachineDeployment: the size that it returns to. */
  sizeBeforeSleep: `${group}/size-before-sleep`,
  /** On a HostedCluster: why it must not run here. See halt.ts. */
  halt: `${group}/halt`,
  /** On a HostedCluster that is leaving: the management cluster that it goes to, a slash, and an ID. */
  move: `${group}/move`,
  /** On a HostedCluster that is being restored: its Machines come from the backup too. */
  restoresMachines: `${group}/restores-machines`,
  /** On a Machine: its provider must neither make nor end the machine, even if the object goes. */
  detached: `${group}/detached`,
} as const;

/** What the API server asks the tunnel server for in order to reach the audit webhook. No such host can exist. */
export const auditRelayAddress = 'audit-relay.invalid:1080';

/** The ConfigMap in which the Ignition server notes, by Machine, when it served a config. */
export const fetchRecordName = 'ignition-fetches';

/** On a HostedCluster: the release that it may go to although that is a downgrade, or skips a minor version. */
export const forceUpgradeAnnotation = `${group}/force-upgrade-to`;

/** On a HostedCluster: "true" has the volumes that it made deleted with it. */
export const cleanUpCloudAnnotation = `${group}/cleanup-cloud-resources`;

/** On a HostedCluster that is being deleted: "true" leaves in the cloud what cannot be removed from it. */
export const abandonCloudAnnotation = `${group}/abandon-cloud-resources`;

/** A HostedCluster keeps its control plane's namespace while one of its finalizers starts with this. */
export const cloudFinalizerPrefix = `${group}/cloud-`;

/** The longest name of a HostedCluster or NodePool. Both are used as label values. */
export const maxNameLength = 63;

/** Turns a name into a DNS label. A name that is too long keeps its start and gains a hash of the whole. */
function dnsLabel(name: string): string {
  const label = name.replaceAll('.', '-');
  if (label.length <= maxNameLength) return label;
  const hash = createHash('sha256').update(name).digest('hex').slice(0, 8);
  return `${label.slice(0, maxNameLength - hash.length - 1)}-${hash}`;
}

export function controlPlaneNamespace(cluster: { namespace?: string | undefined; name: string }): string {
  return dnsLabel(`${cluster.namespace}-${cluster.name}`);
}

export function adminKubeconfigName(clusterName: string): string {
  return `${clusterName}-admin-kubeconfig`;
}

/** Later keys have a suffix. */
export function encryptionKeyName(clusterName: string): string {
  return `${clusterName}-etcd-encryption-key`;
}

export function kubeadminPasswordName(clusterName: string): string {
  return `${clusterName}-kubeadmin-password`;
}

export function customKubeconfigName(clusterName: string): string {
  return `${clusterName}-custom-admin-kubeconfig`;
}

/** Of those that we generate. It leaves room for a suffix in the names of cloud resources. */
export const maxInfraIDLength = 27;

/** A DNS label of at most `limit` characters: the start of `base`, a hyphen and five random characters. */
export function randomName(base: string, limit: number): string {
  // Without vowels, as in Kubernetes' own generated names, so that no word is spelled by accident.
  const alphabet = 'bcdfghjklmnpqrstvwxz2456789';
  const suffix = Array.from({ length: 5 }, () => alphabet[randomInt(alphabet.length)]).join('');
  return `${base.replaceAll('.', '-').slice(0, limit - suffix.length - 1)}-${suffix}`;
}
