// What deleting a HostedCluster removes from AWS. No hosted API server runs here.
import * as ec2 from '@aws-sdk/client-ec2';
import * as elb from '@aws-sdk/client-elastic-load-balancing';
import * as elbv2 from '@aws-sdk/client-elastic-load-balancing-v2';
import { afterEach, beforeAll, expect, test } from 'vitest';
import { hostedClusters } from '../../../src/api/hosted-cluster.ts';
import { abandonCloudAnnotation, cleanUpCloudAnnotation } from '../../../src/api/names.ts';
import { policyOf } from '../../../src/platforms/aws/iam/grant.ts';
import { oidcBucketGrants } from '../../../src/platforms/aws/iam/grants/operator.ts';
import { awsFailure } from '../../support/aws-calls.ts';
import { AwsManagement, roleARN } from '../../support/aws-management.ts';
import { expectLeastPrivilege, policyFor } from '../../support/aws-policy.ts';
import { motoCredentials } from '../../support/moto.ts';

const management = new AwsManagement();
const names = ['keeps', 'cleans', 'stuck'];
const aws = () => management.moto.aws();
const ref = (name: string) => ({ namespace: 'clusters', name });
const annotate = (name: string, key: string) =>
  management.client.patch(hostedClusters, ref(name), { metadata: { annotations: { [key]: 'true' } } });

/** What its cloud controller and its storage driver would have made. */
async function populate(name: string): Promise<void> {
  const { vpcID: VpcId, subnetID } = management;
  const Tags = [{ Key: `kubernetes.io/cluster/${name}`, Value: 'owned' }];
  const tagged = (ResourceType) => ({ TagSpecifications: [{ ResourceType, Tags }] });
  const group = { VpcId, GroupName: `k8s-balancer-${name}`, Description: name, ...tagged('security-group') };
  const { GroupId } = await aws().ec2.send(new ec2.CreateSecurityGroupCommand(group));
  const [workers] = await management.groups(`${name}-default-sg`);
  const rule = {
    GroupId: workers.GroupId,
    IpPermissions: [{ IpProtocol: 'tcp', FromPort: 30080, ToPort: 30080, UserIdGroupPairs: [{ GroupId }] }],
  };
  await aws().ec2.send(new ec2.AuthorizeSecurityGroupIngressCommand(rule));
  await aws().ec2.send(new ec2.AuthorizeSecurityGroupEgressCommand(rule));
  const Listeners = [{ Protocol: 'TCP', LoadBalancerPort: 80, InstancePort: 30080 }];
  const placed = { Subnets: [subnetID], Tags };
  await aws().elb.send(
    new elb.CreateLoadBalancerCommand({
      LoadBalancerName: name,
      Listeners,
      SecurityGroups: [GroupId],
      ...placed,
    }),
  );
  await aws().elbv2.send(new elbv2.CreateLoadBalancerCommand({ Name: name, Type: 'network', ...placed }));
  await aws().elbv2.send(
    new elbv2.CreateTargetGroupCommand({ Name: name, Protocol: 'TCP', Port: 30080, VpcId, Tags }),
  );
  await aws().ec2.send(
    new ec2.CreateVolumeCommand({ AvailabilityZone: 'us-east-1a', Size: 1, ...tagged('volume') }),
  );
}

async function kindsLeftOf(name: string): Promise<string[]> {
  const Filters = [{ Name: 'tag-key', Values: [`kubernetes.io/cluster/${name}`] }];
  const { LoadBalancerDescriptions } = await aws().elb.send(new elb.DescribeLoadBalancersCommand());
  const { LoadBalancers } = await aws().elbv2.send(new elbv2.DescribeLoadBalancersCommand());
  const { TargetGroups } = await aws().elbv2.send(new elbv2.DescribeTargetGroupsCommand());
  const left = {
    classic: LoadBalancerDescriptions.some(({ LoadBalancerName }) => LoadBalancerName === name),
    network: LoadBalancers.some(({ LoadBalancerName }) => LoadBalancerName === name),
    targets: TargetGroups.some(({ TargetGroupName }) => TargetGroupName === name),
    groups: (await aws().ec2.send(new ec2.DescribeSecurityGroupsCommand({ Filters }))).SecurityGroups.length,
    volumes: (await aws().ec2.send(new ec2.DescribeVolumesCommand({ Filters }))).Volumes.length,
    keys: await management.document(name, 'openid/v1/jwks'),
  };
  return Object.keys(left).filter((kind) => left[kind]);
}
const everything = ['classic', 'network', 'targets', 'groups', 'volumes', 'keys'];

async function remove(name: string): Promise<void> {
  await management.client.delete(hostedClusters, ref(name));
  await management.gone(hostedClusters, 'clusters', name);
}

beforeAll(async () => {
  await management.giveBucket();
  for (const name of names) await management.createCluster(name, management.ownIssuer(name));
  for (const name of names) {
    await management.provisioned(name);
    await populate(name);
  }
});
afterEach(() => void (management.moto.intercept = undefined));

test("a cluster takes its load balancers along, and leaves its volumes and its neighbour's things", async () => {
  await remove('keeps');
  expect([await kindsLeftOf('keeps'), await kindsLeftOf('cleans')]).toEqual([['volumes'], everything]);
});

test('when asked, it takes its volumes too', async () => {
  await annotate('cleans', cleanUpCloudAnnotation);
  await remove('cleans');
  expect([await kindsLeftOf('cleans'), await kindsLeftOf('stuck')]).toEqual([[], everything]);
});

test('a refusal is named and holds the cluster, with its keys, until the rest is abandoned', async () => {
  management.moto.intercept = (call, forward) =>
    call.action.endsWith(':DeleteLoadBalancer') ? awsFailure(call, 'AccessDenied', 403) : forward();
  await management.client.delete(hostedClusters, ref('stuck'));
  await management.condition('stuck', 'CloudResourcesDestroyed', 'False', 'DeleteLoadBalancer');
  expect(await kindsLeftOf('stuck')).toEqual(everything);

  await annotate('stuck', abandonCloudAnnotation);
  await management.gone(hostedClusters, 'clusters', 'stuck');
  expect(await kindsLeftOf('stuck')).toEqual(everything.slice(0, -1));
});

test('the policies for cleaning up and for the bucket allow every call that was made above, and no other action', () => {
  const { moto, bucket } = management;
  const policy = policyFor('cloud-controller', ...names.map((infraID) => ({ infraID })));
  expectLeastPrivilege(moto.calls, [roleARN('cloud-controller')], policy);
  expectLeastPrivilege(moto.calls, [motoCredentials.accessKeyId], policyOf(oidcBucketGrants('aws', bucket)));
});
