// One step of removal for each kind of EC2 resource. As in leftovers.ts, none waits, and each says what is left.
import * as ec2 from '@aws-sdk/client-ec2';
import type { Aws } from '../aws.ts';
import { isAwsError, notFound, unless } from '../errors.ts';
import { leftAfter, type Progress } from '../leftovers.ts';
import * as resources from './resources.ts';

export type Step = (aws: Aws, infraID: string, progress: Progress) => Promise<string[]>;

function each<T extends resources.Tagged>(
  kind: resources.Kind<T>,
  remove: (client: ec2.EC2Client, item: T, what: string, progress: Progress) => Promise<string[]>,
): Step {
  return async (aws, infraID, progress) => {
    const left: string[] = [];
    for (const item of await resources.owned(aws, infraID, kind))
      left.push(...(await remove(aws.ec2, item, resources.labelOf(kind, item), progress)));
    return left;
  };
}

/** For a deletion that only begins with the call. */
async function begin(what: string, deletion: Promise<unknown>, progress: Progress): Promise<string[]> {
  const refused = await leftAfter(what, deletion, () => progress(`Removing ${what}`));
  return refused.length > 0 ? refused : [what];
}

/** These calls succeed as a whole, and list their failures. */
async function beginInBatch(
  what: string,
  deletion: Promise<{ Unsuccessful?: ec2.UnsuccessfulItem[] | undefined }>,
  progress: Progress,
): Promise<string[]> {
  const code = (await unless(deletion, notFound))?.Unsuccessful?.[0]?.Error?.Code;
  if (code && !notFound.test(code)) return [`${what} (${code})`];
  progress(`Removing ${what}`);
  return [what];
}

export const removeInstances: Step = each(
  resources.instances,
  async (client, { InstanceId = '', State }, what, progress) => {
    if (State?.Name === 'shutting-down') return [what];
    return begin(
      what,
      client.send(new ec2.TerminateInstancesCommand({ InstanceIds: [InstanceId] })),
      progress,
    );
  },
);

export const removeEndpoints: Step = each(resources.endpoints, async (client, endpoint, what, progress) => {
  if (resources.endpointState(endpoint) === 'deleting') return [what];
  const VpcEndpointIds = [endpoint.VpcEndpointId ?? ''];
  return beginInBatch(what, client.send(new ec2.DeleteVpcEndpointsCommand({ VpcEndpointIds })), progress);
});

export const removeEndpointServices: Step = each(
  resources.endpointServices,
  async (client, service, what, progress) => {
    if (service.ServiceState === 'Deleting') return [what];
    const ServiceIds = [service.ServiceId ?? ''];
    return beginInBatch(
      what,
      client.send(new ec2.DeleteVpcEndpointServiceConfigurationsCommand({ ServiceIds })),
      progress,
    );
  },
);

export const removeNatGateways: Step = each(
  resources.natGateways,
  async (client, { NatGatewayId, State }, what, progress) => {
    if (State === 'deleting') return [what];
    return begin(what, client.send(new ec2.DeleteNatGatewayCommand({ NatGatewayId })), progress);
  },
);

/** One that is in use goes with what uses it. */
export const removeNetworkInterfaces: Step = each(
  resources.networkInterfaces,
  async (client, item, what, progress) => {
    if (item.Status !== 'available') return [];
    const { NetworkInterfaceId } = item;
    return leftAfter(
      what,
      client.send(new ec2.DeleteNetworkInterfaceCommand({ NetworkInterfaceId })),
      progress,
    );
  },
);

export const removeAddresses: Step = each(resources.addresses, async (client, address, what, progress) => {
  const { AllocationId, AssociationId } = address;
  try {
    return await leftAfter(what, client.send(new ec2.ReleaseAddressCommand({ AllocationId })), progress);
  } catch (error) {
    // This is how EC2 refuses while a NAT gateway has yet to let go.
    if (AssociationId && isAwsError(error, 'AuthFailure')) return [`${what} (still associated)`];
    throw error;
  }
});

export const removeRouteTables: Step = each(resources.routeTables, async (client, table, what, progress) => {
  if (resources.isMainTable(table)) return [];
  for (const { RouteTableAssociationId: AssociationId } of table.Associations ?? [])
    await unless(client.send(new ec2.DisassociateRouteTableCommand({ AssociationId })), notFound);
  return leftAfter(
    what,
    client.send(new ec2.DeleteRouteTableCommand({ RouteTableId: table.RouteTableId })),
    progress,
  );
});

export const removeInternetGateways: Step = each(
  resources.internetGateways,
  async (client, gateway, what, progress) => {
    const { InternetGatewayId, Attachments = [] } = gateway;
    for (const { VpcId } of Attachments) {
      const detachment = client.send(new ec2.DetachInternetGatewayCommand({ InternetGatewayId, VpcId }));
      const left = await leftAfter(what, unless(detachment, 'Gateway.NotAttached'));
      if (left.length > 0) return left;
    }
    return leftAfter(
      what,
      client.send(new ec2.DeleteInternetGatewayCommand({ InternetGatewayId })),
      progress,
    );
  },
);

export const removeSubnets: Step = each(resources.subnets, (client, { SubnetId }, what, progress) =>
  leftAfter(what, client.send(new ec2.DeleteSubnetCommand({ SubnetId })), progress),
);

export const removeVpcs: Step = each(resources.vpcs, (client, { VpcId }, what, progress) =>
  leftAfter(what, client.send(new ec2.DeleteVpcCommand({ VpcId })), progress),
);

export const removeDhcpOptions: Step = each(
  resources.dhcpOptions,
  (client, { DhcpOptionsId }, what, progress) =>
    leftAfter(what, client.send(new ec2.DeleteDhcpOptionsCommand({ DhcpOptionsId })), progress),
);
