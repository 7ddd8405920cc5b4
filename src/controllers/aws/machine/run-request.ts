// What EC2 is asked to launch for a Machine.
import type {
  _InstanceType,
  BlockDeviceMapping,
  CapacityReservationPreference,
  Image,
  ResourceType,
  RunInstancesRequest,
  VolumeType,
} from '@aws-sdk/client-ec2';
import { instanceTags, marketOf } from '../../../api/aws-pool.ts';
import type { HostedControlPlane } from '../../../api/hosted-control-plane.ts';
import type { Machine } from '../../../api/machine.ts';
import { group } from '../../../api/names.ts';
import type { AwsPool } from '../../../api/spec/aws.ts';
import { ownedTags, tagsOf, workerProfileName } from '../../../platforms/aws/names.ts';
import { Obstacle } from './failures.ts';

/** Its value is `<clusterID>/<Machine's name>`. A Machine that is restored from a backup has another UID. */
export const machineTag = `${group}/machine`;

const maxUserDataBytes = 16 * 1024;
const defaultVolumeGiB = 16;

const preferences: Partial<Record<string, CapacityReservationPreference>> = {
  Open: 'open',
  None: 'none',
  CapacityReservationsOnly: 'capacity-reservations-only',
};

export interface Launch {
  cluster: Pick<HostedControlPlane['spec'], 'clusterID' | 'infraID' | 'platform'>;
  machine: Machine['metadata'];
  settings: AwsPool;
  image: Image;
  subnet: string;
  groups: string[];
  userData: string;
}

export function runRequest(launch: Launch): RunInstancesRequest {
  const { cluster, machine, settings, image, subnet, groups, userData } = launch;
  const size = Buffer.byteLength(userData);
  if (size > maxUserDataBytes)
    throw new Obstacle(
      'UserDataTooLarge',
      `its user data has ${size} bytes, and EC2 takes ${maxUserDataBytes}. It holds the proxy's settings and, for an https proxy, the cluster's trust bundles; shorten those`,
    );
  const { placement = {} } = settings;
  const profile = settings.instanceProfile || workerProfileName(cluster.infraID);
  const Tags = ownedTags(cluster.infraID, machine.name, {
    ...tagsOf(instanceTags(cluster.platform.aws ?? {}, settings)),
    [machineTag]: `${cluster.clusterID}/${machine.name}`,
  });
  const tagged: ResourceType[] = ['instance', 'volume', 'network-interface'];
  return {
    ClientToken: machine.uid,
    MinCount: 1,
    MaxCount: 1,
    ImageId: image.ImageId,
    // The SDK lists only the types that existed when it was built.
    InstanceType: settings.instanceType as _InstanceType,
    SubnetId: subnet,
    SecurityGroupIds: [...new Set(groups)].toSorted(),
    IamInstanceProfile: profile.startsWith('arn:') ? { Arn: profile } : { Name: profile },
    BlockDeviceMappings: [rootVolume(image, settings)],
    UserData: Buffer.from(userData).toString('base64'),
    // One hop keeps pods on the pod network from the user data, whose token opens the node config.
    MetadataOptions: { HttpEndpoint: 'enabled', HttpTokens: 'required', HttpPutResponseHopLimit: 1 },
    TagSpecifications: tagged.map((ResourceType) => ({ ResourceType, Tags })),
    ...(placement.tenancy && { Placement: { Tenancy: placement.tenancy } }),
    ...market(placement),
    ...reservation(placement),
  };
}

/** Under any other name than the image's own, this would be a second disk. */
function rootVolume(
  { RootDeviceName, BlockDeviceMappings }: Image,
  { rootVolume: asked }: AwsPool,
): BlockDeviceMapping {
  const least =
    BlockDeviceMappings?.find(({ DeviceName }) => DeviceName === RootDeviceName)?.Ebs?.VolumeSize ?? 0;
  if (asked && asked.size < least)
    throw new Obstacle(
      'InvalidConfiguration',
      `spec.platform.aws.rootVolume.size: must be at least ${least}, the size of the image`,
    );
  return {
    DeviceName: RootDeviceName,
    Ebs: {
      VolumeSize: asked?.size ?? Math.max(least, defaultVolumeGiB),
      VolumeType: (asked?.type || 'gp3') as VolumeType,
      Iops: asked?.iops || undefined,
      // EC2 refuses false for an image that is encrypted. Absent, the account's default applies.
      Encrypted: asked?.encrypted || asked?.encryptionKey ? true : undefined,
      KmsKeyId: asked?.encryptionKey || undefined,
      DeleteOnTermination: true,
    },
  };
}

type Placement = NonNullable<AwsPool['placement']>;

function market(placement: Placement): Partial<RunInstancesRequest> {
  const type = marketOf(placement);
  if (type === 'CapacityBlocks') return { InstanceMarketOptions: { MarketType: 'capacity-block' } };
  if (type !== 'Spot') return {};
  // A persistent request would launch again what the pool has ended.
  const SpotOptions = {
    SpotInstanceType: 'one-time',
    InstanceInterruptionBehavior: 'terminate',
    MaxPrice: placement.spot?.maxPrice || undefined,
  } as const;
  return { InstanceMarketOptions: { MarketType: 'spot', SpotOptions } };
}

function reservation({
  capacityReservation: { id, preference } = {},
}: Placement): Partial<RunInstancesRequest> {
  if (!id && !preference) return {};
  return {
    CapacityReservationSpecification: {
      CapacityReservationPreference: preferences[preference ?? ''],
      CapacityReservationTarget: id ? { CapacityReservationId: id } : undefined,
    },
  };
}
