// What a running cluster's controllers add to its infrastructure.
import * as ec2 from '@aws-sdk/client-ec2';
import * as elb from '@aws-sdk/client-elastic-load-balancing';
import * as elbv2 from '@aws-sdk/client-elastic-load-balancing-v2';
import { ChangeResourceRecordSetsCommand } from '@aws-sdk/client-route-53';
import type { Aws } from '../../src/platforms/aws/aws.ts';
import type { Infra } from '../../src/platforms/aws/infra/output.ts';

/** One of each kind, in the first zone of `infra`, tagged for `infraID` with `ownership`. */
export async function populate(aws: Aws, infra: Infra, infraID = infra.infraID, ownership = 'owned') {
  const { vpcID: VpcId, zone: AvailabilityZone } = infra;
  const SubnetId = infra.zones[0].subnetID;
  const Tags = [{ Key: `kubernetes.io/cluster/${infraID}`, Value: ownership }];
  const tagged = (ResourceType: ec2.ResourceType) => ({ TagSpecifications: [{ ResourceType, Tags }] });
  const Name = `${infraID}-${ownership}`;

  async function group(GroupName: string) {
    const request = { VpcId, GroupName, Description: GroupName, ...tagged('security-group') };
    return (await aws.ec2.send(new ec2.CreateSecurityGroupCommand(request))).GroupId;
  }
  const workerGroup = await group(`${infraID}-default-sg`);
  const balancerGroup = await group(`k8s-elb-a${crypto.randomUUID().replaceAll('-', '').slice(1)}`);
  const UserIdGroupPairs = [{ GroupId: balancerGroup }, { GroupId: workerGroup }];
  const IpPermissions = [{ IpProtocol: 'tcp', FromPort: 30000, ToPort: 32767, UserIdGroupPairs }];
  await aws.ec2.send(new ec2.AuthorizeSecurityGroupIngressCommand({ GroupId: workerGroup, IpPermissions }));

  const machine = {
    ImageId: 'ami-12345678',
    MinCount: 1,
    MaxCount: 1,
    SubnetId,
    SecurityGroupIds: [workerGroup],
  };
  const { Instances } = await aws.ec2.send(
    new ec2.RunInstancesCommand({ ...machine, ...tagged('instance') }),
  );
  const { VolumeId } = await aws.ec2.send(
    new ec2.CreateVolumeCommand({ AvailabilityZone, Size: 1, ...tagged('volume') }),
  );

  const Listeners = [{ Protocol: 'TCP', LoadBalancerPort: 80, InstancePort: 30080 }];
  await aws.elb.send(
    new elb.CreateLoadBalancerCommand({
      LoadBalancerName: Name,
      Listeners,
      Subnets: [SubnetId],
      SecurityGroups: [balancerGroup],
      Tags,
    }),
  );
  const { LoadBalancers } = await aws.elbv2.send(
    new elbv2.CreateLoadBalancerCommand({ Name, Type: 'network', Subnets: [SubnetId], Tags }),
  );
  await aws.elbv2.send(
    new elbv2.CreateTargetGroupCommand({ Name, Protocol: 'TCP', Port: 30080, VpcId, Tags }),
  );

  const { ServiceConfiguration } = await aws.ec2.send(
    new ec2.CreateVpcEndpointServiceConfigurationCommand({
      NetworkLoadBalancerArns: [LoadBalancers[0].LoadBalancerArn],
      ...tagged('vpc-endpoint-service'),
    }),
  );
  const endpoint = { VpcId, ServiceName: ServiceConfiguration.ServiceName, SubnetIds: [SubnetId] };
  await aws.ec2.send(
    new ec2.CreateVpcEndpointCommand({
      ...endpoint,
      VpcEndpointType: 'Interface',
      ...tagged('vpc-endpoint'),
    }),
  );
  await addRecords(aws, infra.localZoneID, [`${Name}.${infra.Name}.hypershift.local`]);
  return { instanceID: Instances[0].InstanceId, volumeID: VolumeId, workerGroup, balancerGroup };
}

/** Each has three values. */
export async function addRecords(aws: Aws, HostedZoneId: string, names: string[]): Promise<void> {
  const ResourceRecords = ['10.0.0.1', '10.0.0.2', '10.0.0.3'].map((Value) => ({ Value }));
  const Changes = names.map((Name) => ({
    Action: 'CREATE' as const,
    ResourceRecordSet: { Name, Type: 'A' as const, TTL: 60, ResourceRecords },
  }));
  await aws.route53.send(new ChangeResourceRecordSetsCommand({ HostedZoneId, ChangeBatch: { Changes } }));
}
