// These are allow-lists: a field that is added to a schema is reported until it is listed here.
import * as z from 'zod';
import type { Metadata } from '../kube/resources.ts';
import { isSettingAnnotation, restartAnnotation } from './annotation-settings.ts';
import { idleConfiguration } from './configuration-validation.ts';
import { unsupportedEncryption } from './encryption-validation.ts';
import { type HostedCluster, hostedClusterSpec } from './hosted-cluster.ts';
import { portierisAnnotation } from './image-policy.ts';
import { isLoginAnnotation } from './login-annotations.ts';
import {
  abandonCloudAnnotation,
  annotations,
  cleanUpCloudAnnotation,
  forceUpgradeAnnotation,
  group,
} from './names.ts';
import { type NodePool, nodePoolSpec } from './node-pool.ts';
import { pkiAnnotations } from './pki-settings.ts';
import { unappliedPodSettings } from './pod-validation.ts';
import { disableAutoscalerAnnotation, repairAnnotations } from './pool-management.ts';
import { unusableRanges } from './range-sizes.ts';
import { unappliedPublishing } from './unapplied-publishing.ts';

/** By path: either every value is honoured, or only those listed. */
type Honoured = Readonly<Record<string, 'any' | readonly unknown[]>>;

const platforms = ['AWS', 'IBMCloud', 'Local', 'None'];

export const honouredClusterSettings: Honoured = {
  'spec.release.image': 'any',
  'spec.imageContentSources': 'any',
  'spec.clusterID': 'any',
  'spec.infraID': 'any',
  'spec.platform.type': platforms,
  'spec.platform.aws.region': 'any',
  'spec.platform.aws.multiArch': 'any',
  'spec.platform.aws.cloudProviderConfig': 'any',
  'spec.platform.aws.rolesRef': 'any',
  'spec.platform.aws.kubeCloudControllerCreds': 'any',
  'spec.platform.aws.nodePoolManagementCreds': 'any',
  'spec.platform.aws.controlPlaneOperatorCreds': 'any',
  'spec.platform.aws.machineBackEnd': 'any',
  'spec.platform.aws.resourceTags': 'any',
  'spec.platform.aws.serviceEndpoints': 'any',
  'spec.platform.aws.additionalAllowedPrincipals': 'any',
  'spec.platform.ibmcloud': 'any',
  'spec.pullSecret.name': 'any',
  'spec.issuerURL': 'any',
  'spec.pausedUntil': 'any',
  'spec.controllerAvailabilityPolicy': 'any',
  // Every service on the nodes is a DaemonSet, which meets both values.
  'spec.infrastructureAvailabilityPolicy': 'any',
  'spec.addons': 'any',
  'spec.dns': 'any',
  'spec.configuration.ingress.domain': 'any',
  'spec.configuration.ingress.appsDomain': 'any',
  'spec.networking.clusterNetwork': 'any',
  'spec.networking.serviceNetwork': 'any',
  'spec.networking.machineNetwork': 'any',
  'spec.networking.networkType': ['Builtin', 'Calico', 'OVNKubernetes', 'Other'],
  'spec.networking.allocateNodeCIDRs': 'any',
  'spec.networking.apiServer.port': 'any',
  'spec.kubeAPIServerDNSName': 'any',
  'spec.configuration.apiServer.servingCerts': 'any',
  'spec.networking.apiServer.advertiseAddress': 'any',
  'spec.etcd.managementType': 'any',
  'spec.etcd.unmanaged': 'any',
  'spec.adoption': 'any',
  'spec.serviceAccountSigningKey.name': 'any',
  'spec.configuration.apiServer.clientCA.name': 'any',
  'spec.auditWebhook.name': 'any',
  'spec.additionalTrustBundle.name': 'any',
  'spec.configuration.apiServer.audit': 'any',
  'spec.configuration.apiServer.tlsSecurityProfile': 'any',
  'spec.configuration.featureGate.featureSet': ['CustomNoUpgrade'],
  'spec.configuration.featureGate.customNoUpgrade': 'any',
  'spec.configuration.proxy.httpProxy': 'any',
  'spec.configuration.proxy.httpsProxy': 'any',
  'spec.configuration.proxy.noProxy': 'any',
  'spec.configuration.proxy.trustedCA.name': 'any',
  'spec.etcd.managed.storage.type': 'any',
  'spec.etcd.managed.storage.persistentVolume.size': 'any',
  'spec.etcd.managed.storage.persistentVolume.storageClassName': 'any',
  'spec.etcd.managed.storage.restoreSnapshotURL': 'any',
  'spec.backup': 'any',
  'spec.sleep': 'any',
  'spec.pki': 'any',
  'spec.fips': 'any',
  'spec.imagePolicy': 'any',
  // But for what unsupportedEncryption finds.
  'spec.secretEncryption': 'any',
  'spec.nodeSelector': 'any',
  'spec.tolerations': 'any',
  'spec.sshKey.name': 'any',
  'spec.autoscaling.scaling': 'any',
  'spec.autoscaling.scaleDown': 'any',
  'spec.autoscaling.maxNodesTotal': 'any',
  'spec.autoscaling.maxNodeProvisionTime': 'any',
  'spec.autoscaling.podPriorityThreshold': 'any',
  // But for Priority.
  'spec.autoscaling.expanders': 'any',
  // But for what unappliedPodSettings finds in these two.
  'spec.labels': 'any',
  'spec.controlPlane': 'any',
  // But for what unappliedPublishing finds in these four.
  'spec.services': 'any',
  'spec.networking.endpointAccess': 'any',
  'spec.platform.aws.endpointAccess': 'any',
  'spec.networking.apiServer.allowedCIDRBlocks': 'any',
  // But for what unappliedLogin finds in these.
  'spec.configuration.oauth.identityProviders': 'any',
  'spec.configuration.oauth.tokenConfig': 'any',
  'spec.configuration.oauth.loginURL': 'any',
  'spec.configuration.authentication.type': 'any',
  'spec.configuration.authentication.oidcProviders': 'any',
  // Defaults, and values that ask for nothing.
  'spec.olmCatalogPlacement': ['management'],
  'spec.configuration.apiServer.encryption.type': ['identity'],
  'spec.monitoring.metricsForwarding.mode': ['None'],
};

export const honouredPoolSettings: Honoured = {
  'spec.clusterName': 'any',
  'spec.release.image': 'any',
  'spec.platform.type': platforms,
  'spec.platform.aws.instanceType': 'any',
  'spec.platform.aws.subnet': 'any',
  'spec.platform.aws.instanceProfile': 'any',
  'spec.platform.aws.ami': 'any',
  'spec.platform.aws.imageType': ['Linux'],
  'spec.platform.aws.securityGroups': 'any',
  'spec.platform.aws.rootVolume': 'any',
  'spec.platform.aws.resourceTags': 'any',
  'spec.platform.aws.placement': 'any',
  'spec.platform.ibmcloud': 'any',
  'spec.replicas': 'any',
  'spec.pausedUntil': 'any',
  'spec.arch': ['amd64', 'arm64'],
  'spec.autoScaling': 'any',
  'spec.management': 'any',
  'spec.config': 'any',
  'spec.nodeLabels': 'any',
  'spec.taints': 'any',
  'spec.nodeDrainTimeout': 'any',
  'spec.nodeVolumeDetachTimeout': 'any',
  'spec.tokenLifetime': 'any',
};

/** Annotations that are an operator's records, ours or upstream's, and not requests. */
const records: readonly string[] = [
  ...Object.values(annotations),
  `${group}/nodePoolCurrentConfig`,
  `${group}/nodePoolCurrentConfigVersion`,
  `${group}/nodePoolPlatformMachineTemplate`,
];

/** The paths of the settings that are present but not acted on. */
export function unappliedClusterSettings(cluster: HostedCluster): string[] {
  return [
    ...unapplied(honouredClusterSettings, 'spec', cluster.spec, hostedClusterSpec),
    ...unusableRanges(cluster.spec.networking),
    ...unappliedPublishing(cluster),
    ...[unsupportedEncryption(cluster.spec) ?? []].flat(),
    ...idleConfiguration(cluster),
    ...unappliedPodSettings(cluster),
    ...(cluster.spec.autoscaling?.expanders ?? []).flatMap((name, index) =>
      name === 'Priority' ? `spec.autoscaling.expanders[${index}]` : [],
    ),
    ...unappliedAnnotations(cluster.metadata, isClusterAnnotation),
  ];
}

export function unappliedPoolSettings(pool: NodePool): string[] {
  return [
    ...unapplied(honouredPoolSettings, 'spec', pool.spec, nodePoolSpec),
    ...unappliedAnnotations(pool.metadata, (key) => key === restartAnnotation),
  ];
}

function unapplied(honoured: Honoured, path: string, value: unknown, schema?: z.core.$ZodType): string[] {
  const values = honoured[path];
  if (values === 'any' || values?.includes(value)) return [];
  if (value === undefined || value === null || value === '' || value === false) return [];
  if (typeof value !== 'object') return [path];

  if (Array.isArray(value)) return value.length > 0 ? [path] : [];

  const bare = unwrap(schema);
  const entries = Object.entries(value);
  // In a map of labels, a key with an empty value is a setting too.
  if (bare instanceof z.ZodRecord && bare.valueType instanceof z.ZodString) {
    return entries.length > 0 ? [path] : [];
  }
  const shape: z.ZodRawShape = bare instanceof z.ZodObject ? bare.shape : {};
  return entries.flatMap(([key, field]) => unapplied(honoured, childPath(path, key), field, shape[key]));
}

function unwrap(schema: z.core.$ZodType | undefined): z.core.$ZodType | undefined {
  const wraps =
    schema instanceof z.ZodOptional || schema instanceof z.ZodDefault || schema instanceof z.ZodPrefault;
  return wraps ? unwrap(schema.unwrap()) : schema;
}

function childPath(path: string, key: string): string {
  return /^[a-zA-Z]\w*$/.test(key) ? `${path}.${key}` : `${path}[${JSON.stringify(key)}]`;
}

function isClusterAnnotation(key: string): boolean {
  const others = [
    forceUpgradeAnnotation,
    cleanUpCloudAnnotation,
    abandonCloudAnnotation,
    disableAutoscalerAnnotation,
    portierisAnnotation,
    ...Object.values(pkiAnnotations),
  ];
  return others.includes(key) || isLoginAnnotation(key) || isSettingAnnotation(key);
}

function unappliedAnnotations(metadata: Metadata, isHonoured: (key: string) => boolean): string[] {
  return Object.entries(metadata.annotations ?? {})
    .filter(([key, value]) => `.${key}`.includes(`.${group}/`) && value !== '' && value !== 'false')
    .filter(
      ([key]) =>
        !records.includes(key) && !Object.values(repairAnnotations).includes(key) && !isHonoured(key),
    )
    .map(([key]) => childPath('metadata.annotations', key));
}
