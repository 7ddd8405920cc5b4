// What a Machine's status says of its instance.
import type { Instance } from '@aws-sdk/client-ec2';
import { no, type Verdict, yes } from '../../../api/conditions.ts';
import type { Machine } from '../../../api/machine.ts';
import type { Report } from '../../status.ts';

type Addresses = NonNullable<NonNullable<Machine['status']>['addresses']>;

export const provisioned = 'Provisioned';
export const instanceGone = 'InstanceGone';

const endings: Partial<Record<string, string>> = {
  'Server.SpotInstanceTermination': 'EC2 reclaimed the spot capacity',
  'Client.InvalidKMSKey.InvalidState': "check the state and the policy of the root volume's key",
  'Client.InternalError': "check that the node-pool role may use the root volume's key",
  'Client.VolumeLimitExceeded': "the account's quota of EBS storage is used up",
};

export function hasEnded({ State }: Instance): boolean {
  return State?.Name === 'shutting-down' || State?.Name === 'terminated';
}

export function instanceIDOf({ status }: Machine): string | undefined {
  return status?.providerID?.split('/').at(-1);
}

/** The facts stay, so that a failure unties no Machine from its node. */
export function failureReport({ status }: Machine, verdict: Verdict): Report<Machine> {
  // Its addresses may go to another instance, and must then get this node no certificate.
  const isGone = verdict.reason === instanceGone;
  const addresses = isGone ? status?.addresses?.filter(({ type }) => type === 'Hostname') : status?.addresses;
  return { providerID: status?.providerID, addresses, conditions: [verdict] };
}

export function instanceReport(machine: Machine, instance: Instance): Report<Machine> {
  const { InstanceId: id = '', Placement, State, StateReason, PrivateDnsName } = instance;
  const zone = Placement?.AvailabilityZone ?? '';
  // A spec chooses who answers, so only what looks like EC2's is repeated.
  if (!/^[a-z\d-]{1,64}\/i-[\da-f]{8,32}$/.test(`${zone}/${id}`))
    throw new Error("an instance lacks its ID or its zone, so the reply is not EC2's; check the endpoint");
  const providerID = `aws:///${zone}/${id}`;
  if (hasEnded(instance)) {
    const code = /^(Client|Server)\.[\w.]{1,64}$/.exec(StateReason?.Code ?? '')?.[0];
    const cause = code ? ` (${[code, endings[code]].filter(Boolean).join(': ')})` : '';
    const verdict = no(provisioned, instanceGone, `its instance ${id} was terminated${cause}`);
    return { ...failureReport(machine, verdict), providerID };
  }
  let verdict = yes(provisioned);
  if (State?.Name === 'stopping' || State?.Name === 'stopped')
    verdict = no(
      provisioned,
      'InstanceStopped',
      `its instance ${id} is stopped. Start it, or delete the Machine`,
    );
  else if (!PrivateDnsName)
    verdict = no(
      provisioned,
      'Waiting',
      `its instance ${id} has no private DNS name yet. The VPC needs DNS host names`,
    );
  return { providerID, addresses: addressesOf(instance), conditions: [verdict] };
}

/** All that the cloud controller may put on the Node, since the kubelet asks for a certificate with those. */
function addressesOf(instance: Instance): Addresses {
  const interfaces = instance.NetworkInterfaces ?? [];
  const internal = interfaces.flatMap(({ PrivateIpAddresses = [], Ipv6Addresses = [] }) => [
    ...PrivateIpAddresses.map((each) => each.PrivateIpAddress),
    ...Ipv6Addresses.map((each) => each.Ipv6Address),
  ]);
  const byType: [Addresses[number]['type'], (string | undefined)[]][] = [
    ['Hostname', [instance.PrivateDnsName]],
    ['InternalDNS', [instance.PrivateDnsName]],
    // EC2 lists interfaces in no fixed order.
    ['InternalIP', [instance.PrivateIpAddress, ...internal.flatMap((each) => each ?? []).toSorted()]],
    ['ExternalIP', [instance.PublicIpAddress]],
    ['ExternalDNS', [instance.PublicDnsName]],
  ];
  return byType.flatMap(([type, values]) =>
    [...new Set(values)].flatMap((address = '') =>
      /^[\w.:-]{1,253}$/.test(address) ? { type, address } : [],
    ),
  );
}
