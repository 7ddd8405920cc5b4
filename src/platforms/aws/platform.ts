import { systemNamespace } from '../../guest/node-daemon.ts';
import { configMaps, type KubeObject, manifest } from '../../kube/resources.ts';
import type { Platform, PlatformSpec } from '../platform.ts';
import { awsCloudController } from './cloud-controller.ts';
import { awsReferences } from './roles.ts';
import { awsPoolProblems, awsProblems } from './validation.ts';

export const awsPlatform: Platform = {
  hasMachines: true,
  sharedKernel: false,
  publishing: 'LoadBalancer',
  externalCloudProvider: true,
  block: 'aws',
  problems: awsProblems,
  poolProblems: awsPoolProblems,
  references: ({ platform }) => awsReferences(platform.aws),
  unapplied: ({ platform }) =>
    platform.aws?.cloudProviderConfig?.subnet?.filters?.length
      ? ['spec.platform.aws.cloudProviderConfig.subnet.filters']
      : [],
  cloudController: awsCloudController,
  description({ platform }) {
    const { region, serviceEndpoints, resourceTags } = platform.aws ?? {};
    const tags = resourceTags?.map(({ key, value }) => ({ key, value }));
    return {
      spec: { aws: { serviceEndpoints } },
      status: { aws: { region, serviceEndpoints, resourceTags: tags } },
    };
  },
  guestObjects: (spec) => [addonSettings(spec)],
};

/** Add-ons are not templates, so they take these into their environment. None is a secret. */
function addonSettings({ platform: { aws }, infraID = '' }: PlatformSpec): KubeObject {
  const { ingressARN, imageRegistryARN, storageARN, networkARN } = aws?.rolesRef ?? {};
  const values = {
    infraID,
    region: aws?.region,
    vpc: aws?.cloudProviderConfig?.vpc,
    ingressARN,
    imageRegistryARN,
    storageARN,
    networkARN,
  };
  return manifest(configMaps, {
    metadata: { name: 'aws-cluster', namespace: systemNamespace },
    data: Object.fromEntries(Object.entries(values).flatMap(([key, value]) => (value ? [[key, value]] : []))),
  });
}
