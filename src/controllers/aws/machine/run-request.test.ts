import { expect, test } from 'vitest';
import { runRequest } from './run-request.ts';

const image = {
  ImageId: 'ami-1',
  RootDeviceName: '/dev/xvda',
  BlockDeviceMappings: [
    { DeviceName: '/dev/xvdb', Ebs: { VolumeSize: 500 } },
    { DeviceName: '/dev/xvda', Ebs: { VolumeSize: 20 } },
  ],
};

function request(settings = {}, { userData = '{}', resourceTags = [] } = {}) {
  return runRequest({
    cluster: { clusterID: 'id', infraID: 'infra', platform: { aws: { resourceTags } } },
    machine: { name: 'pool-a', uid: 'uid' },
    settings: { instanceType: 'm5.large', ...settings },
    image,
    subnet: 'subnet-1',
    groups: ['sg-1'],
    userData,
  });
}

test('the root volume is the root device of the image, and no smaller', () => {
  expect(request().BlockDeviceMappings).toEqual([
    { DeviceName: '/dev/xvda', Ebs: { VolumeSize: 20, VolumeType: 'gp3', DeleteOnTermination: true } },
  ]);
  expect(() => request({ rootVolume: { size: 19, type: 'gp3' } })).toThrow('must be at least 20');
});

test('a key implies encryption', () => {
  const rootVolume = { size: 30, type: 'io2', iops: 0, encryptionKey: 'key' };
  const [{ Ebs }] = request({ rootVolume }).BlockDeviceMappings;
  expect(Ebs).toMatchObject({ Encrypted: true, KmsKeyId: 'key', Iops: undefined });
});

test('a profile is named, given by its ARN, or the one that `create iam aws` makes', () => {
  const profiles = ['own', 'arn:aws-cn:iam::1:instance-profile/own', undefined].map(
    (instanceProfile) => request({ instanceProfile }).IamInstanceProfile,
  );
  expect(profiles).toEqual([
    { Name: 'own' },
    { Arn: 'arn:aws-cn:iam::1:instance-profile/own' },
    { Name: 'infra-worker' },
  ]);
});

test("a pool changes only the cluster's tags that allow it, and none of ours", () => {
  const resourceTags = [
    { key: 'open', value: 'cluster', overridePolicy: 'Allow' },
    { key: 'closed', value: 'cluster', overridePolicy: 'Deny' },
    { key: 'plain', value: 'cluster' },
  ];
  const keys = ['open', 'closed', 'plain', 'kubernetes.io/cluster/infra', 'hypershift.openshift.io/machine'];
  const own = { resourceTags: keys.map((key) => ({ key, value: 'pool' })) };
  const [{ Tags }] = request(own, { resourceTags }).TagSpecifications;
  const values = keys.map((key) => Tags.filter(({ Key }) => Key === key).map(({ Value }) => Value));
  expect(values).toEqual([['pool'], ['cluster'], ['cluster'], ['owned'], ['id/pool-a']]);
});

test.each([
  [{ marketType: 'OnDemand' }, undefined, undefined],
  [
    { spot: {} },
    {
      MarketType: 'spot',
      SpotOptions: { SpotInstanceType: 'one-time', InstanceInterruptionBehavior: 'terminate' },
    },
    undefined,
  ],
  [{ capacityReservation: { preference: 'None' } }, undefined, { CapacityReservationPreference: 'none' }],
  [
    { capacityReservation: { id: 'cr-1', marketType: 'CapacityBlocks' } },
    { MarketType: 'capacity-block' },
    { CapacityReservationTarget: { CapacityReservationId: 'cr-1' } },
  ],
])('the placement %j is put in the terms of EC2', (placement, market, reservation) => {
  const { InstanceMarketOptions, CapacityReservationSpecification } = request({ placement });
  expect([InstanceMarketOptions, CapacityReservationSpecification]).toEqual([market, reservation]);
});

test('user data may have 16 KiB, counted in bytes before base64', () => {
  expect(atob(request({}, { userData: 'a'.repeat(16_384) }).UserData)).toHaveLength(16_384);
  expect(() => request({}, { userData: 'é'.repeat(8193) })).toThrow('has 16386 bytes, and EC2 takes 16384');
});
