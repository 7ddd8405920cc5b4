import type { HostedCluster } from '../../api/hosted-cluster.ts';
import { defaultInstanceType } from '../../platforms/aws/cluster-spec.ts';
import { workerProfileName } from '../../platforms/aws/names.ts';
import { createNodePool } from '../create/node-pool.ts';
import type { PoolFlags } from '../create/options.ts';
import type { FlagsByPath } from '../create/refusal.ts';
import type { AwsPoolFlags, InstanceFlags } from './options.ts';
import { resourceTagsFrom } from './requests.ts';

export const instanceFlagsByPath: FlagsByPath = {
  'spec.platform.aws.instanceType': '--instance-type',
  'spec.platform.aws.ami': '--ami',
  'spec.platform.aws.rootVolume.type': '--root-volume-type',
  'spec.platform.aws.rootVolume.size': '--root-volume-size',
  'spec.platform.aws.rootVolume.iops': '--root-volume-iops',
  'spec.platform.aws.rootVolume.encryptionKey': '--root-volume-kms-key',
  'spec.platform.aws.placement.spot': '--spot-max-price',
  'spec.platform.aws.resourceTags': '--additional-tags',
};

/** The part of a pool's `platform.aws` that does not depend on its cluster. */
export function instanceSettings(flags: InstanceFlags & { arch: string }): object {
  const { rootVolumeKmsKey: key, spotMaxPrice: maxPrice } = flags;
  return {
    instanceType: flags.instanceType ?? defaultInstanceType(flags.arch),
    ami: flags.ami,
    rootVolume: {
      type: flags.rootVolumeType,
      size: flags.rootVolumeSize,
      iops: flags.rootVolumeIops || undefined,
      ...(key && { encrypted: true, encryptionKey: key }),
    },
    ...((flags.spot || maxPrice) && { placement: { marketType: 'Spot', spot: { maxPrice } } }),
  };
}

export async function createAwsPool(flags: PoolFlags & AwsPoolFlags): Promise<void> {
  const { subnetId, instanceProfile } = flags;
  const block = (subnet: object, profile: string | undefined): object => ({
    aws: {
      ...instanceSettings(flags),
      subnet: subnetId ? { id: subnetId } : subnet,
      instanceProfile: instanceProfile ?? profile,
      securityGroups: flags.securitygroupId?.map((id) => ({ id })),
      resourceTags: resourceTagsFrom(flags),
    },
  });
  const complete = ({ metadata, spec }: HostedCluster): object => {
    const subnet = spec.platform.aws?.cloudProviderConfig?.subnet ?? {};
    if (!subnetId && !subnet.id && !subnet.filters?.length)
      throw new Error(
        `the cluster ${metadata.name} names no subnet in cloudProviderConfig. Give --subnet-id`,
      );
    return block(subnet, spec.infraID && workerProfileName(spec.infraID));
  };
  await createNodePool('AWS', flags, {
    flags: {
      ...instanceFlagsByPath,
      'spec.platform.aws.subnet': '--subnet-id',
      'spec.platform.aws.securityGroups': '--securitygroup-id',
      'spec.platform.aws.instanceProfile': '--instance-profile',
    },
    draft: block({ id: 'subnet-00000000' }, undefined),
    complete: subnetId && instanceProfile ? undefined : complete,
  });
}
