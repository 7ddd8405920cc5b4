// From the flags of `create cluster` to the fields of a HostedCluster, and back.
import { defaultClusterNetwork, defaultServiceNetwork } from '../../api/values.ts';
import { isRecord } from '../../kube/json.ts';
import type { KubeObject } from '../../kube/resources.ts';
import { findPlatform } from '../../platforms/platforms.ts';
import type { CloudParts } from './cloud.ts';
import type { ClusterFiles } from './cluster-files.ts';
import { pairs, toleration } from './key-values.ts';
import type { ClusterFlags } from './options.ts';
import type { FlagsByPath } from './refusal.ts';
import { servicesFor } from './services.ts';

const clusterFlagsByPath: FlagsByPath = {
  'metadata.labels': '--labels',
  'metadata.annotations': '--annotations',
  'spec.release': '--release-image',
  'spec.imageContentSources': '--image-content-sources',
  'spec.infraID': '--infra-id',
  'spec.dns.baseDomainPrefix': '--base-domain-prefix',
  'spec.dns': '--base-domain',
  'spec.services': '--external-api-server-address',
  'spec.kubeAPIServerDNSName': '--kas-dns-name',
  'spec.controllerAvailabilityPolicy': '--control-plane-availability-policy',
  'spec.infrastructureAvailabilityPolicy': '--infra-availability-policy',
  'spec.nodeSelector': '--node-selector',
  'spec.tolerations': '--toleration',
  'spec.labels': '--pods-labels',
  'spec.networking.networkType': '--network-type',
  'spec.networking.clusterNetwork': '--cluster-cidr',
  'spec.networking.serviceNetwork': '--service-cidr',
  'spec.networking.machineNetwork': '--machine-cidr',
  'spec.etcd.managed.storage.persistentVolume.size': '--etcd-storage-size',
  'spec.etcd.managed.storage.persistentVolume.storageClassName': '--etcd-storage-class',
  'spec.additionalTrustBundle': '--additional-trust-bundle',
  'spec.sshKey': '--ssh-key',
  'spec.issuerURL': '--oidc-issuer-url',
  'spec.serviceAccountSigningKey': '--sa-token-issuer-private-key-path',
  'spec.configuration.featureGate': '--feature-set',
  'spec.addons': '--addon',
  'spec.pausedUntil': '--pausedUntil',
};

export function flagsByPathFor({ flags, cloud }: Pick<ClusterRequest, 'flags' | 'cloud'>): FlagsByPath {
  return {
    ...clusterFlagsByPath,
    ...(flags.externalDnsDomain && { 'spec.services': '--external-dns-domain' }),
    ...cloud?.flags,
  };
}

export interface ClusterRequest {
  platform: string;
  flags: ClusterFlags;
  files: ClusterFiles;
  address: string;
  cloud?: CloudParts | undefined;
}

/** Upstream's. */
const dualStack = {
  pods: [defaultClusterNetwork, 'fd01::/48'],
  services: [defaultServiceNetwork, 'fd02::/112'],
};

/** Not yet checked against the schema. */
export function clusterSpec(request: ClusterRequest): unknown {
  return merged(commonSpec(request), request.cloud?.spec);
}

/** As a JSON merge patch: null removes a field. */
function merged(base: unknown, patch: unknown): unknown {
  if (patch === undefined) return base;
  if (!isRecord(base) || !isRecord(patch)) return patch ?? undefined;
  const keys = Object.keys({ ...base, ...patch });
  return Object.fromEntries(keys.map((key) => [key, merged(base[key], patch[key])]));
}

function commonSpec({ platform, flags, files, address }: ClusterRequest): object {
  const persistentVolume = { size: flags.etcdStorageSize, storageClassName: flags.etcdStorageClass };
  const featureSet = flags.featureSet === 'Default' ? undefined : flags.featureSet;
  return {
    release: { image: flags.releaseImage },
    infraID: flags.infraId,
    platform: { type: platform },
    pullSecret: referenceTo(files.pullSecret),
    imageContentSources: files.mirrors,
    dns: dns(flags),
    controllerAvailabilityPolicy: flags.controlPlaneAvailabilityPolicy,
    infrastructureAvailabilityPolicy: flags.infraAvailabilityPolicy,
    nodeSelector: pairs('--node-selector', flags.nodeSelector),
    tolerations: flags.toleration?.map(toleration),
    labels: pairs('--pods-labels', flags.podsLabels),
    networking: networking(flags),
    etcd: { managementType: 'Managed', managed: { storage: { type: 'PersistentVolume', persistentVolume } } },
    services: servicesFor(flags, findPlatform(platform), address),
    kubeAPIServerDNSName: flags.kasDnsName || undefined,
    additionalTrustBundle: files.trustBundle && referenceTo(files.trustBundle),
    sshKey: files.sshKey && referenceTo(files.sshKey),
    issuerURL: flags.oidcIssuerUrl || undefined,
    serviceAccountSigningKey: files.signingKey && referenceTo(files.signingKey),
    configuration: featureSet ? { featureGate: { featureSet } } : undefined,
    addons: files.addons.length > 0 ? files.addons.map(referenceTo) : undefined,
    secretEncryption: {
      type: 'aescbc',
      aescbc: {
        activeKey: referenceTo(files.encryptionKey),
        generateActiveKey: leavesKeyOut(flags) || undefined,
      },
    },
    fips: flags.fips || undefined,
    pausedUntil: flags.pausedUntil || undefined,
  };
}

/** What is rendered must apply as it is, and hold no secret. */
export function leavesKeyOut({ render, renderSensitive }: ClusterFlags): boolean {
  return Boolean(render) && !renderSensitive;
}

function referenceTo({ metadata }: KubeObject): { name: string } {
  return { name: metadata.name };
}

function dns({ baseDomain, baseDomainPrefix }: ClusterFlags): object | undefined {
  if (baseDomainPrefix && !baseDomain) throw new Error('--base-domain-prefix needs --base-domain');
  if (!baseDomain) return undefined;
  return { baseDomain, baseDomainPrefix: baseDomainPrefix === 'none' ? '' : baseDomainPrefix || undefined };
}

function networking(flags: ClusterFlags): object {
  const { networkType, defaultDual, allocateNodeCidrs } = flags;
  if (allocateNodeCidrs && networkType !== 'Other')
    throw new Error('--allocate-node-cidrs needs --network-type Other');
  const ranges = (cidrs: string[] | undefined): object[] | undefined => cidrs?.map((cidr) => ({ cidr }));
  return {
    networkType,
    clusterNetwork: ranges(defaultDual ? dualStack.pods : flags.clusterCidr),
    serviceNetwork: ranges(defaultDual ? dualStack.services : flags.serviceCidr),
    machineNetwork: ranges(flags.machineCidr),
    endpointAccess: flags.endpointAccess === 'Public' ? undefined : flags.endpointAccess,
    allocateNodeCIDRs: allocateNodeCidrs ? 'Enabled' : undefined,
  };
}
