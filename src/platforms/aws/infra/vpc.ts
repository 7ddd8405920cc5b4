// The VPC, and what it has one of.
import * as ec2 from '@aws-sdk/client-ec2';
import { notFound, unless } from '../errors.ts';
import { attempts, lagMs, onceVisible } from '../patience.ts';
import { type Build, ensure } from './ensure.ts';
import { dhcpOptions, endpoints, endpointState, internetGateways, owned, vpcs } from './resources.ts';

export async function ensureVpc(
  build: Build,
  CidrBlock: string,
  existing: ec2.Vpc | undefined,
): Promise<string> {
  const { aws } = build;
  const { id: VpcId, DhcpOptionsId: current } = await ensure(build, {
    kind: vpcs,
    type: 'vpc',
    suffix: 'vpc',
    pick: (all) => existing ?? all[0],
    make: async (client, TagSpecifications) =>
      (await client.send(new ec2.CreateVpcCommand({ CidrBlock, TagSpecifications }))).Vpc,
  });
  // Private zones, and the names of nodes, need both. EC2 takes one in a call.
  for (const [Attribute, field] of [
    ['enableDnsSupport', 'EnableDnsSupport'],
    ['enableDnsHostnames', 'EnableDnsHostnames'],
  ] as const) {
    await onceVisible(aws, async () => {
      const reply = await aws.ec2.send(new ec2.DescribeVpcAttributeCommand({ VpcId, Attribute }));
      if (!reply[field]?.Value)
        await aws.ec2.send(new ec2.ModifyVpcAttributeCommand({ VpcId, [field]: { Value: true } }));
    });
  }
  const DhcpOptionsId = await ensureDhcpOptions(build, current);
  if (DhcpOptionsId !== current)
    await onceVisible(aws, () => aws.ec2.send(new ec2.AssociateDhcpOptionsCommand({ VpcId, DhcpOptionsId })));
  return VpcId;
}

async function ensureDhcpOptions(build: Build, current: string | undefined): Promise<string> {
  const { region } = build.aws;
  // The domain of EC2's private DNS names. Its first region has one of its own.
  const domain = region === 'us-east-1' ? 'ec2.internal' : `${region}.compute.internal`;
  const DhcpConfigurations = [
    { Key: 'domain-name', Values: [domain] },
    { Key: 'domain-name-servers', Values: ['AmazonProvidedDNS'] },
  ];
  const { id } = await ensure(build, {
    kind: dhcpOptions,
    type: 'dhcp-options',
    suffix: 'dhcp',
    pick: (all) => all.find(({ DhcpOptionsId }) => DhcpOptionsId === current) ?? all[0],
    make: async (client, TagSpecifications) =>
      (await client.send(new ec2.CreateDhcpOptionsCommand({ DhcpConfigurations, TagSpecifications })))
        .DhcpOptions,
  });
  return id;
}

/** Returns once the gateway is attached, since a NAT gateway that is made sooner fails. */
export async function ensureInternetGateway(build: Build, VpcId: string): Promise<string> {
  const { aws, infraID } = build;
  const attachmentOf = (
    gateway: ec2.InternetGateway | undefined,
  ): ec2.InternetGatewayAttachment | undefined =>
    gateway?.Attachments?.find(({ State }) => State !== 'detached');
  const { id } = await ensure(build, {
    kind: internetGateways,
    type: 'internet-gateway',
    suffix: 'igw',
    pick: (all) =>
      all.find((gateway) => attachmentOf(gateway)?.VpcId === VpcId) ??
      all.find((gateway) => !attachmentOf(gateway)),
    make: async (client, TagSpecifications) =>
      (await client.send(new ec2.CreateInternetGatewayCommand({ TagSpecifications }))).InternetGateway,
  });
  const attachment = async (): Promise<ec2.InternetGatewayAttachment | undefined> =>
    attachmentOf(
      (await owned(aws, infraID, internetGateways)).find((gateway) => gateway.InternetGatewayId === id),
    );
  for await (const _ of attempts(aws, lagMs)) {
    let current = await attachment();
    if (!current) {
      const attach = new ec2.AttachInternetGatewayCommand({ InternetGatewayId: id, VpcId });
      await unless(aws.ec2.send(attach), notFound, 'Resource.AlreadyAssociated');
      current = await attachment();
    }
    // EC2 says "available", which the SDK's type lacks.
    if (current?.VpcId === VpcId && /^(available|attached)$/.test(current.State ?? '')) return id;
  }
  throw new Error(
    `internet gateway ${id} did not attach to ${VpcId}; detach any other gateway from that VPC, and try again`,
  );
}

/** Keeps traffic to S3, where registries hold their layers, off the NAT gateways. */
export async function ensureS3Endpoint(build: Build, VpcId: string, RouteTableIds: string[]): Promise<void> {
  const { aws } = build;
  // In China too: only its interface endpoints have names that start with "cn.".
  const ServiceName = `com.amazonaws.${aws.region}.s3`;
  const request = { VpcId, ServiceName, RouteTableIds, VpcEndpointType: 'Gateway' } as const;
  const isUsable = (endpoint: ec2.VpcEndpoint): boolean =>
    endpoint.VpcId === VpcId &&
    endpoint.ServiceName === ServiceName &&
    endpoint.VpcEndpointType === 'Gateway' &&
    ['pending', 'available'].includes(endpointState(endpoint));
  const endpoint = await ensure(build, {
    kind: endpoints,
    type: 'vpc-endpoint',
    suffix: 's3',
    pick: (all) => all.find(isUsable),
    make: async (client, TagSpecifications, ClientToken) =>
      (await client.send(new ec2.CreateVpcEndpointCommand({ ...request, TagSpecifications, ClientToken })))
        .VpcEndpoint,
  });
  const AddRouteTableIds = RouteTableIds.filter((id) => !endpoint.RouteTableIds?.includes(id));
  if (AddRouteTableIds.length === 0) return;
  const change = { VpcEndpointId: endpoint.id, AddRouteTableIds };
  await onceVisible(aws, () => aws.ec2.send(new ec2.ModifyVpcEndpointCommand(change)));
}
