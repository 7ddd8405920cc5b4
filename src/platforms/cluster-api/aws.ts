// Cluster API Provider AWS.
import type { HostedControlPlaneSpec } from '../../api/hosted-control-plane.ts';
import type { AwsPool } from '../../api/spec/aws.ts';
import { secretMount } from '../../control-plane/mounts.ts';
import { flags, literal } from '../../kube/container.ts';
import { credentialsKey } from '../aws/credentials-file.ts';
import { clusterTag, tagsOf, workerProfileName } from '../aws/names.ts';
import { credentialsInput, tokenSecretName } from '../aws/roles.ts';
import { providerKinds } from './kinds.ts';
import type { Provider, ProviderController } from './provider.ts';

const version = 'v2.11.1';

const featureGates = {
  BootstrapFormatIgnition: true,
  // Each of these would watch kinds that we do not use, or write outside the namespace.
  EKS: false,
  MachinePool: false,
  AutoControllerIdentityCreator: false,
  TagUnmanagedNetworkResources: false,
};

const container: ProviderController['container'] = ({ spec, inputs }) => {
  const { region, rolesRef, serviceEndpoints = [] } = spec.platform.aws ?? {};
  const file = inputs[credentialsInput('node-pool')];
  // The SDK reads the token again each time that it assumes the role.
  const mount = file
    ? secretMount(file.secret)
    : { ...secretMount(tokenSecretName('node-pool')), onlyAtStart: true };
  const variables = {
    AWS_REGION: region,
    // Or missing credentials would be made up for by those of the management cluster's node.
    AWS_EC2_METADATA_DISABLED: 'true',
    // The flag below does not reach the client that assumes the role, nor the one that asks for capacities.
    AWS_ENDPOINT_URL_STS: serviceEndpoints.find(({ name }) => name === 'sts')?.url,
    AWS_ENDPOINT_URL_EC2: serviceEndpoints.find(({ name }) => name === 'ec2')?.url,
    ...(file
      ? { AWS_SHARED_CREDENTIALS_FILE: `${mount.path}/${credentialsKey}` }
      : {
          AWS_ROLE_ARN: rolesRef?.nodePoolManagementARN,
          AWS_WEB_IDENTITY_TOKEN_FILE: `${mount.path}/token`,
        }),
  };
  const endpoints = serviceEndpoints.map(({ name, url }) => `${name}=${url}`).join(',');
  return {
    flags: flags({
      'feature-gates': Object.entries(featureGates)
        .map((gate) => gate.join('='))
        .join(','),
      'service-endpoints': endpoints ? `${region}:${endpoints}` : undefined,
    }),
    env: Object.entries(variables).flatMap(([name, value]) => (value ? { name, value: literal(value) } : [])),
    mounts: [mount],
  };
};

function market({ tenancy, marketType, spot, capacityReservation }: AwsPool['placement'] = {}): object {
  const type = marketType ?? capacityReservation?.marketType ?? (spot && 'Spot');
  return {
    tenancy,
    marketType: type === 'CapacityBlocks' ? 'CapacityBlock' : type,
    spotMarketOptions: type === 'Spot' && spot?.maxPrice ? { maxPrice: spot.maxPrice } : undefined,
    capacityReservationId: capacityReservation?.id,
    capacityReservationPreference: capacityReservation?.preference,
  };
}

/** The cluster's own come from the AWSCluster, so that a change to them replaces no machine. */
function poolTags({ resourceTags = [] }: AwsPool, { infraID, platform }: HostedControlPlaneSpec): object {
  const fixed = platform.aws?.resourceTags?.filter(({ overridePolicy }) => overridePolicy === 'Deny') ?? [];
  const allowed = resourceTags.filter(({ key }) => !fixed.some((tag) => tag.key === key));
  return { ...tagsOf(allowed), [clusterTag(infraID)]: 'owned' };
}

export const awsProvider: Provider = {
  kinds: providerKinds('AWS'),
  serves: ({ type, aws }) => type === 'AWS' && aws?.machineBackEnd === 'ClusterAPI',
  // Without an identityRef, the controller uses the credentials of its pod.
  infrastructure: ({ platform: { aws } }) => ({
    region: aws?.region,
    network: aws?.cloudProviderConfig && { vpc: { id: aws.cloudProviderConfig.vpc } },
    additionalTags: aws?.resourceTags?.length ? tagsOf(aws.resourceTags) : undefined,
  }),
  poolProblems: () => [],
  machine({ spec, status }, controlPlane) {
    const { aws } = spec.platform;
    const ami = aws?.ami || status?.platform?.aws?.ami;
    const workerGroup = controlPlane.status?.platform?.aws?.defaultWorkerSecurityGroupID;
    if (!workerGroup) return { waitsFor: "the cluster's worker security group" };
    if (!aws || !ami) return { waitsFor: 'the default image to be found, or for spec.platform.aws.ami' };
    return {
      spec: {
        instanceType: aws.instanceType,
        ami: { id: ami },
        iamInstanceProfile: aws.instanceProfile || workerProfileName(controlPlane.spec.infraID),
        subnet: aws.subnet.id ? { id: aws.subnet.id } : { filters: aws.subnet.filters },
        additionalSecurityGroups: [...(aws.securityGroups ?? []), { id: workerGroup }],
        rootVolume: aws.rootVolume ?? { size: 16, type: 'gp3' },
        additionalTags: poolTags(aws, controlPlane.spec),
        ...market(aws.placement),
        instanceMetadataOptions: {
          httpEndpoint: 'enabled',
          httpTokens: 'required',
          // The user data holds a token, which pods on the pod network must not read.
          httpPutResponseHopLimit: 1,
          instanceMetadataTags: 'disabled',
        },
        // The default is to put it in an S3 bucket.
        ignition: { storageType: 'UnencryptedUserData' },
      },
    };
  },
  controller: {
    component: 'aws-cluster-api-controllers',
    image: `registry.k8s.io/cluster-api-aws/cluster-api-aws-controller:${version}`,
    components: `https://github.com/kubernetes-sigs/cluster-api-provider-aws/releases/download/${version}/infrastructure-components.yaml`,
    alsoWatches: [],
    container,
  },
};
