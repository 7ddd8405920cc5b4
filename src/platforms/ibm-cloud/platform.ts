import type { Platform } from '../platform.ts';
import { apiKeyReference } from './api-key.ts';
import { ibmCloudController } from './cloud-controller.ts';
import { ibmCloudPoolProblems, ibmCloudProblems } from './validation.ts';

export const ibmCloudPlatform: Platform = {
  hasMachines: false,
  sharedKernel: false,
  publishing: 'NodePort',
  externalCloudProvider: true,
  block: 'ibmcloud',
  problems: ibmCloudProblems,
  poolProblems: ibmCloudPoolProblems,
  references: (spec) => [apiKeyReference(spec)],
  unapplied: ({ platform: { ibmcloud } }) =>
    ibmcloud?.credentials?.name && !ibmcloud.vpc ? ['spec.platform.ibmcloud.credentials'] : [],
  cloudController: ibmCloudController,
  description({ platform }) {
    const { vpc, providerType = vpc && 'VPC', region, resourceGroup } = platform.ibmcloud ?? {};
    return {
      spec: { ibmcloud: {} },
      status: { ibmcloud: { providerType, location: region, resourceGroupName: resourceGroup } },
    };
  },
};
