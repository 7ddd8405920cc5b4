// Cluster API Provider IBM Cloud, for VPC Gen 2.
import { problemsAt } from '../../api/syntax.ts';
import { apiKey } from '../ibm-cloud/api-key.ts';
import { providerKinds } from './kinds.ts';
import type { ClusterPlatform, Provider } from './provider.ts';

const version = 'v0.13.1';
const required = ['image', 'zone', 'profile', 'subnet'] as const;

/** The controller looks a name up only for infrastructure that it made itself. */
function resourceGroupID({ ibmcloud }: ClusterPlatform): string {
  return ibmcloud?.resourceGroupID ?? ibmcloud?.resourceGroup ?? '';
}

export const ibmVpcProvider: Provider = {
  kinds: providerKinds('IBMVPC'),
  serves: ({ type, ibmcloud }) => type === 'IBMCloud' && ibmcloud?.vpc !== undefined,
  infrastructure: ({ platform }) => ({
    region: platform.ibmcloud?.region,
    resourceGroup: resourceGroupID(platform),
    vpc: platform.ibmcloud?.vpc,
  }),
  poolProblems: ({ spec }, platform) => [
    ...required.flatMap((field) =>
      problemsAt(
        `spec.platform.ibmcloud.${field}`,
        !spec.platform.ibmcloud?.[field] && 'is required, since the cluster has a vpc.',
      ),
    ),
    ...problemsAt(
      "the cluster's spec.platform.ibmcloud.resourceGroupID",
      !/^[\da-f]{32}$/.test(resourceGroupID(platform)) &&
        'must be the ID of the resource group, which `ibmcloud resource group NAME --id` prints.',
    ),
  ],
  idleSettings: ({ spec }) =>
    [...required, 'securityGroups' as const].flatMap((field) =>
      spec.platform.ibmcloud?.[field] ? `spec.platform.ibmcloud.${field} (the cluster has no vpc)` : [],
    ),
  machine({ spec }) {
    const { image, zone, profile, subnet, securityGroups } = spec.platform.ibmcloud ?? {};
    return { spec: { image, zone, profile, primaryNetworkInterface: { subnet, securityGroups } } };
  },
  controller: {
    component: 'ibmcloud-cluster-api-controllers',
    image: `registry.k8s.io/capi-ibmcloud/cluster-api-ibmcloud-controller:${version}`,
    components: `https://github.com/kubernetes-sigs/cluster-api-provider-ibmcloud/releases/download/${version}/infrastructure-components.yaml`,
    // Its PowerVS controllers cannot be switched off.
    alsoWatches: [
      'ibmpowervsclusters',
      'ibmpowervsimages',
      'ibmpowervsmachines',
      'ibmpowervsmachinetemplates',
    ],
    container({ inputs }) {
      const name = inputs[apiKey.role]?.secret;
      if (!name) throw new Error('spec.platform.ibmcloud.credentials has not been copied');
      return {
        flags: [],
        env: [
          { name: 'IBMCLOUD_AUTH_TYPE', value: 'iam' },
          { name: 'IBMCLOUD_APIKEY', valueFrom: { secretKeyRef: { name, key: apiKey.key } } },
        ],
      };
    },
  },
};
