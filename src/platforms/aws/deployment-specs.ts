// What a HypershiftDeployment that configures AWS generates, overwrites and fills in.
import { type Draft, isBlank, textAt, valueAt, withDefaults, withValues } from '../../api/drafts.ts';
import type { HypershiftDeployment } from '../../api/hypershift-deployment.ts';
import { encryptionKeyName, maxNameLength } from '../../api/names.ts';
import { nodeServices, serviceNames } from '../../api/publishing.ts';
import { dnsLabelProblem, type Problem, problemsAt } from '../../api/syntax.ts';
import { isRecord } from '../../kube/json.ts';
import { awsClusterSpec, awsPoolPlatform, type AwsResources } from './cluster-spec.ts';
import { ownedFilter, regionProblem, workerGroupName } from './names.ts';

const type = 'AWS';

/** Why the cloud resources cannot be made as asked. */
export function configureProblems({ metadata, spec }: HypershiftDeployment): Problem[] {
  const { aws, azure } = spec.infrastructure.platform ?? {};
  const other = azure ? 'Azure' : (textAt(spec.hostedClusterSpec, 'platform.type') ?? type);
  if (other !== type) {
    const message = `only ${type} can be configured, not ${other}. Make the infrastructure yourself, and create this object with configure: false and complete specs.`;
    return [{ path: 'spec.infrastructure.configure', message }];
  }
  return [
    // It becomes a label in the names of the cluster's DNS zones.
    ...problemsAt('metadata.name', dnsLabelProblem(metadata.name)),
    ...problemsAt(
      'spec.infrastructure.platform.aws.region',
      aws ? regionProblem(aws.region) : 'is required when configure is true.',
    ),
  ];
}

/** The spec for a deployment that gives none, less what `withCloud` and `clusterDefaults` add. */
export function generatedCluster(name: string): Draft {
  const storage = { type: 'PersistentVolume', persistentVolume: { size: '4Gi' } };
  return {
    controllerAvailabilityPolicy: 'SingleReplica',
    etcd: { managementType: 'Managed', managed: { storage } },
    networking: { networkType: 'Builtin' },
    secretEncryption: {
      type: 'aescbc',
      aescbc: { activeKey: { name: encryptionKeyName(name) }, generateActiveKey: true },
    },
  };
}

/** By path, for what a spec leaves blank. Services are published as by `create cluster aws`. */
export function clusterDefaults(draft: Draft, region: string, built: AwsResources | undefined): Draft {
  const access = textAt(draft, 'networking.endpointAccess') ?? textAt(draft, 'platform.aws.endpointAccess');
  const isPrivate = (access ?? 'Public') !== 'Public';
  const services = serviceNames.map((service) => {
    const isRouted = nodeServices.includes(service) || (service === 'OAuthServer' && isPrivate);
    return { service, servicePublishingStrategy: { type: isRouted ? 'Route' : 'LoadBalancer' } };
  });
  return {
    'platform.type': type,
    'platform.aws.region': region,
    services,
    ...(kmsKeyNeedingRole(draft) && {
      'secretEncryption.kms.aws.auth.awsKms': built?.iam.kmsProviderRoleARN ?? '',
    }),
  };
}

/** The spec's KMS key, if the spec does not say how to get at it. */
export function kmsKeyNeedingRole(draft: Draft | undefined): string | undefined {
  const kms = valueAt(draft, 'secretEncryption.kms.aws');
  return isBlank(valueAt(kms, 'auth')) ? textAt(kms, 'activeKey.arn') : undefined;
}

/** Overwrites what the cloud resources decide. Until they exist, it removes that. */
export function withCloud(draft: Draft, built: AwsResources | undefined): Draft {
  const spec = built && awsClusterSpec(built);
  const aws = spec?.platform.aws;
  const rolesRef = valueAt(draft, 'platform.aws.rolesRef');
  return withValues(draft, {
    infraID: spec?.infraID,
    issuerURL: spec?.issuerURL,
    dns: spec?.dns,
    'networking.machineNetwork': spec?.networking.machineNetwork,
    ...(textAt(draft, 'networking.machineCIDR') && { 'networking.machineCIDR': built?.infra.machineCIDR }),
    'platform.aws.region': aws?.region,
    'platform.aws.cloudProviderConfig': aws?.cloudProviderConfig,
    // Roles for add-ons are the user's to make, and stay.
    'platform.aws.rolesRef': aws && { ...(isRecord(rolesRef) && rolesRef), ...aws.rolesRef },
    'platform.aws.roles': undefined,
  });
}

/** One for each zone. */
export function generatedPools(built: AwsResources, release: unknown): { name: string; spec: Draft }[] {
  const { name, infra } = built;
  return infra.zones.map(({ name: zone }) => {
    const start = name.slice(0, maxNameLength - zone.length - 1);
    const spec = { release, replicas: 2, management: { upgradeType: 'Replace' }, platform: { type } };
    return {
      name: infra.zones.length > 1 ? `${start}-${zone}` : name,
      spec: poolWithCloud(spec, built, zone),
    };
  });
}

export function poolWithCloud(draft: Draft, built: AwsResources, zone?: string): Draft {
  const { instanceProfile, subnet } = awsPoolPlatform(built, { zone });
  const { infraID } = built.infra;
  const owned = ownedFilter(infraID);
  // By filter, because the group is made with the cluster and has no ID yet.
  const filters = [
    { name: 'group-name', values: [workerGroupName(infraID)] },
    { name: owned.Name, values: owned.Values },
  ];
  const machine = { instanceType: instanceTypeFor(draft), rootVolume: { size: 35, type: 'gp3' } };
  return withDefaults(withDefaults({ ...draft, clusterName: built.name }, { 'platform.aws': machine }), {
    'platform.aws.instanceProfile': instanceProfile,
    'platform.aws.securityGroups': [{ filters }],
    'platform.aws.subnet': subnet,
  });
}

/** By path. With them, a pool can be checked before there is a subnet. */
export function poolDefaults(draft: Draft): Draft {
  return { 'platform.aws.instanceType': instanceTypeFor(draft), 'platform.aws.subnet': {} };
}

function instanceTypeFor(draft: Draft): string {
  return draft['arch'] === 'arm64' ? 't4g.large' : 't3.large';
}
