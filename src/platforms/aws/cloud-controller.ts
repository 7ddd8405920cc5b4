import { awsCloudControllerImage } from '../../release/releases.ts';
import { cloudConfig } from '../cloud-config.ts';
import type { CloudController } from '../platform.ts';
import { podAccess } from './pod-access.ts';

export const awsCloudController: CloudController = {
  image: 'aws-cloud-controller-manager',
  defaultImage: awsCloudControllerImage,
  program(spec, inputs) {
    const { region, cloudProviderConfig: network, serviceEndpoints = [] } = spec.platform.aws ?? {};
    // Up to 1.33 it is built on the first SDK for Go, which reads no endpoint from the environment.
    const overrides = serviceEndpoints
      .filter(({ name }) => name === 'ec2' || name === 'elasticloadbalancing')
      .map(
        ({ name, url }, index) =>
          [
            `ServiceOverride "${index}"`,
            { Service: name, Region: region, URL: url, SigningRegion: region },
          ] as const,
      );
    const config = cloudConfig('aws', {
      // Without any of these four it asks the metadata service, as if it ran on one of the cluster's instances.
      Global: {
        Region: region,
        VPC: network?.vpc,
        KubernetesClusterID: spec.infraID,
        // It is used only where no subnet has the cluster's tag.
        SubnetID: network?.subnet?.id || 'none',
        Zone: network?.zone,
      },
      ...Object.fromEntries(overrides),
    });
    const access = podAccess('cloud-controller', spec, inputs);
    return {
      command: ['/bin/aws-cloud-controller-manager', ...config.command],
      env: access.env,
      mounts: [...config.mounts, ...access.mounts],
      objects: [...config.objects, ...access.objects],
    };
  },
};
