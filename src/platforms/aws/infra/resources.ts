// The kinds of EC2 resource that can carry an infra ID, and how each is listed.
import * as ec2 from '@aws-sdk/client-ec2';
import { allOf, type Aws } from '../aws.ts';
import { type AwsTags, isOwned, ownedFilter } from '../names.ts';

export interface Tagged {
  Tags?: AwsTags;
}

export interface Kind<T extends Tagged> {
  noun: string;
  idOf(item: T): string | undefined;
  list(aws: Aws, Filters: ec2.Filter[]): Promise<T[]>;
  /** Some kinds stay listed for about an hour after their end. */
  isGone?(item: T): boolean;
}

export const vpcs: Kind<ec2.Vpc> = {
  noun: 'VPC',
  idOf: (item) => item.VpcId,
  list: (aws, Filters) =>
    allOf(ec2.paginateDescribeVpcs({ client: aws.ec2 }, { Filters }), (page) => page.Vpcs),
};

export const dhcpOptions: Kind<ec2.DhcpOptions> = {
  noun: 'DHCP options',
  idOf: (item) => item.DhcpOptionsId,
  list: (aws, Filters) =>
    allOf(ec2.paginateDescribeDhcpOptions({ client: aws.ec2 }, { Filters }), (page) => page.DhcpOptions),
};

export const internetGateways: Kind<ec2.InternetGateway> = {
  noun: 'internet gateway',
  idOf: (item) => item.InternetGatewayId,
  list: (aws, Filters) =>
    allOf(
      ec2.paginateDescribeInternetGateways({ client: aws.ec2 }, { Filters }),
      (page) => page.InternetGateways,
    ),
};

export const subnets: Kind<ec2.Subnet> = {
  noun: 'subnet',
  idOf: (item) => item.SubnetId,
  list: (aws, Filters) =>
    allOf(ec2.paginateDescribeSubnets({ client: aws.ec2 }, { Filters }), (page) => page.Subnets),
};

export const routeTables: Kind<ec2.RouteTable> = {
  noun: 'route table',
  idOf: (item) => item.RouteTableId,
  list: (aws, Filters) =>
    allOf(ec2.paginateDescribeRouteTables({ client: aws.ec2 }, { Filters }), (page) => page.RouteTables),
};

/** A VPC's main table goes only with the VPC. */
export function isMainTable(table: ec2.RouteTable): boolean {
  return (table.Associations ?? []).some(({ Main }) => Main);
}

export const addresses: Kind<ec2.Address> = {
  noun: 'Elastic IP address',
  idOf: (item) => item.AllocationId,
  list: async (aws, Filters) =>
    (await aws.ec2.send(new ec2.DescribeAddressesCommand({ Filters }))).Addresses ?? [],
};

export const natGateways: Kind<ec2.NatGateway> = {
  noun: 'NAT gateway',
  idOf: (item) => item.NatGatewayId,
  list: (aws, Filter) =>
    allOf(ec2.paginateDescribeNatGateways({ client: aws.ec2 }, { Filter }), (page) => page.NatGateways),
  // AWS removes a failed one by itself.
  isGone: ({ State }) => State === 'deleted' || State === 'failed',
};

export const endpoints: Kind<ec2.VpcEndpoint> = {
  noun: 'VPC endpoint',
  idOf: (item) => item.VpcEndpointId,
  list: (aws, Filters) =>
    allOf(ec2.paginateDescribeVpcEndpoints({ client: aws.ec2 }, { Filters }), (page) => page.VpcEndpoints),
  isGone: (item) => endpointState(item) === 'deleted',
};

/** The SDK's type has capitals, which EC2's replies lack. */
export function endpointState({ State = 'Pending' }: ec2.VpcEndpoint): string {
  return State.toLowerCase();
}

export const endpointServices: Kind<ec2.ServiceConfiguration> = {
  noun: 'endpoint service',
  idOf: (item) => item.ServiceId,
  list: (aws, Filters) =>
    allOf(
      ec2.paginateDescribeVpcEndpointServiceConfigurations({ client: aws.ec2 }, { Filters }),
      (page) => page.ServiceConfigurations,
    ),
  isGone: ({ ServiceState }) => ServiceState === 'Deleted',
};

export const instances: Kind<ec2.Instance> = {
  noun: 'instance',
  idOf: (item) => item.InstanceId,
  list: (aws, Filters) =>
    allOf(ec2.paginateDescribeInstances({ client: aws.ec2 }, { Filters }), (page) =>
      page.Reservations?.flatMap(({ Instances = [] }) => Instances),
    ),
  isGone: ({ State }) => State?.Name === 'terminated',
};

export const securityGroups: Kind<ec2.SecurityGroup> = {
  noun: 'security group',
  idOf: (item) => item.GroupId,
  list: (aws, Filters) =>
    allOf(
      ec2.paginateDescribeSecurityGroups({ client: aws.ec2 }, { Filters }),
      (page) => page.SecurityGroups,
    ),
};

export const volumes: Kind<ec2.Volume> = {
  noun: 'volume',
  idOf: (item) => item.VolumeId,
  list: (aws, Filters) =>
    allOf(ec2.paginateDescribeVolumes({ client: aws.ec2 }, { Filters }), (page) => page.Volumes),
  isGone: ({ State }) => State === 'deleting' || State === 'deleted',
};

export const networkInterfaces: Kind<ec2.NetworkInterface & Tagged> = {
  noun: 'network interface',
  idOf: (item) => item.NetworkInterfaceId,
  list: (aws, Filters) =>
    allOf(ec2.paginateDescribeNetworkInterfaces({ client: aws.ec2 }, { Filters }), (page) =>
      page.NetworkInterfaces?.map((item) => ({ ...item, Tags: item.TagSet })),
    ),
};

/** What is returned may be deleted, so the tag is checked here as well as by the filter. */
export async function owned<T extends Tagged>(aws: Aws, infraID: string, kind: Kind<T>): Promise<T[]> {
  const items = await kind.list(aws, [ownedFilter(infraID)]);
  return items.filter((item) => isOwned(infraID, item.Tags) && !kind.isGone?.(item));
}

export function nameOf({ Tags }: Tagged): string | undefined {
  return Tags?.find(({ Key }) => Key === 'Name')?.Value;
}

/** Such as "subnet subnet-0a1b (demo-public-us-east-1a)". */
export function labelOf<T extends Tagged>(kind: Kind<T>, item: T): string {
  const name = nameOf(item);
  return `${kind.noun} ${kind.idOf(item)}${name ? ` (${name})` : ''}`;
}
