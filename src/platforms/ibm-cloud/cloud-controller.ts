import { kubeconfigKey, kubeconfigs } from '../../control-plane/credentials.ts';
import { secretMount } from '../../control-plane/mounts.ts';
import { cloudConfig } from '../cloud-config.ts';
import type { CloudController } from '../platform.ts';
import { apiKey } from './api-key.ts';

const pathOf = (field: string): string => `spec.platform.ibmcloud.${field}`;

/** IBM publishes no image of it, so there is no default. */
export const ibmCloudController: CloudController = {
  image: 'ibm-cloud-controller-manager',
  // Outside a VPC it takes nodes from labels that only IBM's own service sets. Without an account it crashes.
  lacks: ({ platform }) =>
    (['vpc', 'accountID'] as const).filter((field) => !platform.ibmcloud?.[field]).map(pathOf),
  onlyUserOf: ({ platform }) =>
    (['accountID', 'loadBalancerSubnets'] as const)
      .filter((field) => platform.ibmcloud?.[field]?.length)
      .map(pathOf),
  program({ platform, infraID }, inputs) {
    const { accountID, region, resourceGroup, vpc, loadBalancerSubnets } = platform.ibmcloud ?? {};
    const copy = inputs[apiKey.role]?.secret;
    if (!copy) throw new Error(`${pathOf('credentials')} has not been copied`);
    const credentials = secretMount(copy);
    const config = cloudConfig('ibm', {
      global: { version: '1.1.0' },
      kubernetes: {
        'config-file': `${secretMount(kubeconfigs.cloudController.secret).path}/${kubeconfigKey}`,
      },
      provider: {
        'cluster-default-provider': 'g2',
        accountID,
        // Only if the two are the same does it look nodes up in the VPC.
        g2workerServiceAccountID: accountID,
        clusterID: infraID,
        region,
        g2ResourceGroupName: resourceGroup,
        g2VpcName: vpc,
        g2VpcSubnetNames: loadBalancerSubnets?.join(','),
        g2Credentials: `${credentials.path}/${apiKey.key}`,
      },
    });
    return {
      command: ['/bin/ibm-cloud-controller-manager', ...config.command],
      // The private endpoints are reached only from inside IBM Cloud, and the management cluster may be anywhere.
      env: [{ name: 'ENABLE_VPC_PUBLIC_ENDPOINT', value: 'true' }],
      mounts: [...config.mounts, credentials],
      objects: config.objects,
    };
  },
};
