// Cluster API Provider AWS.
import { deniedTags, marketOf } from '../../api/aws-pool.ts';
import type { HostedControlPlaneSpec } from '../../api/hosted-control-plane.ts';
import type { AwsPool } from '../../api/spec/aws.ts';
import { flags } from '../../kube/container.ts';
import { clusterTag, tagsOf, workerProfileName } from '../aws/names.ts';
import { podAccess } from '../aws/pod-access.ts';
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
  const { region, serviceEndpoints = [] } = spec.platform.aws ?? {};
  const endpoints = serviceEndpoints.map(({ name, url }) => `${name}=${url}`).join(',');
  return {
    flags: flags({
      'feature-gates': Object.entries(featureGates)
        .map((gate) => gate.join('='))
        .join(','),
      'service-endpoints': endpoints ? `${region}:${endpoints}` : undefined,
    }),
    // The flag reaches neither the client that assumes the role, nor the one that asks for capacities.
    ...podAccess('node-pool', spec, inputs),
  };
};

function market(placement: AwsPool['placement'] = {}): object {
  const { tenancy, spot, capacityReservation } = placement;
  const type = marketOf(placement);
  return {
    tenancy,
    marketType: type === 'CapacityBlocks' ? 'CapacityBlock' : type,
    spotMarketOptions: type === 'Spot' && spot?.maxPrice ? { maxPrice: spot.maxPrice } : undefined,
    capacityReservationId: capacityReservation?.id,
    capacityReservationPreference: capacityReservation?.preference,
  };
}

/** The cluster's own come from the AWSCluster, so that a change to them replaces no machine. */
function poolTags(pool: AwsPool, { infraID, platform }: HostedControlPlaneSpec): object {
  const denied = deniedTags(platform.aws ?? {}, pool);
  const allowed = (pool.resourceTags ?? []).filter(({ key }) => !denied.includes(key));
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
