import {
  actionsOf,
  ec2ARNs,
  type Grant,
  ifOwned,
  ifTaggedAsOwned,
  type Scope,
  tagAtCreation,
  volumeEncryption,
} from '../grant.ts';

/** The EBS CSI driver tags what it makes as the cluster's when its --k8s-tag-cluster-id is the infra ID. */
export function storageGrants(scope: Scope): Grant[] {
  return [
    {
      sid: 'EbsRead',
      why: 'Find volumes, snapshots and nodes',
      actions: actionsOf(
        'ec2',
        'DescribeAvailabilityZones',
        'DescribeInstances',
        'DescribeInstanceTypes',
        'DescribeSnapshots',
        'DescribeTags',
        'DescribeVolumes',
        'DescribeVolumesModifications',
        'DescribeVolumeStatus',
      ),
    },
    {
      sid: 'EbsCreateVolume',
      why: 'Make volumes',
      actions: ['ec2:CreateVolume'],
      on: ec2ARNs(scope, 'volume'),
      when: ifTaggedAsOwned(scope),
    },
    {
      sid: 'EbsCreateSnapshot',
      why: 'Make snapshots',
      actions: ['ec2:CreateSnapshot'],
      on: ec2ARNs(scope, 'snapshot'),
      when: ifTaggedAsOwned(scope),
    },
    tagAtCreation('EbsTagAtCreation', ['CreateSnapshot', 'CreateVolume']),
    {
      sid: 'EbsChange',
      why: "Attach, resize, snapshot, restore and delete the cluster's own",
      actions: actionsOf(
        'ec2',
        'AttachVolume',
        'CreateSnapshot',
        'CreateVolume',
        'DeleteSnapshot',
        'DeleteVolume',
        'DetachVolume',
        'ModifyVolume',
      ),
      on: ec2ARNs(scope, 'instance', 'snapshot', 'volume'),
      when: ifOwned(scope),
    },
    ...volumeEncryption(scope, 'EbsEncrypt'),
  ];
}
