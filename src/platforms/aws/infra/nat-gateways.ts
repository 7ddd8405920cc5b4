import * as ec2 from '@aws-sdk/client-ec2';
import { ownedFilter } from '../names.ts';
import { attempts, slowMs } from '../patience.ts';
import { type Build, ensure } from './ensure.ts';
import { addresses, natGateways, owned } from './resources.ts';

export interface NatPlace {
  zone: string;
  publicSubnetID: string;
}

// A gateway fails, minutes after it was accepted, if its address or the internet gateway was too new.
const maxFailures = 3;

/** The ID of an available gateway for each place. All are started first, since each takes minutes. */
export async function ensureNatGateways(build: Build, places: NatPlace[]): Promise<string[]> {
  const started: { place: NatPlace; id: string }[] = [];
  for (const place of places) started.push({ place, id: await start(build, place) });
  const ids: string[] = [];
  for (const { place, id } of started) ids.push(await finish(build, place, id));
  return ids;
}

async function start(build: Build, { zone, publicSubnetID: SubnetId }: NatPlace): Promise<string> {
  const address = await ensure(build, {
    kind: addresses,
    type: 'elastic-ip',
    suffix: `eip-${zone}`,
    pick: (_, named) => named.find(({ AssociationId }) => AssociationId) ?? named[0],
    async make(client, TagSpecifications) {
      const { AllocationId } = await client.send(
        new ec2.AllocateAddressCommand({ Domain: 'vpc', TagSpecifications }),
      );
      return { AllocationId, Tags: TagSpecifications[0]?.Tags };
    },
  });
  if (address.AssociationId) await outlastDeletion(build, SubnetId);
  const request = { SubnetId, AllocationId: address.id };
  const { id } = await ensure(build, {
    kind: natGateways,
    type: 'natgateway',
    suffix: `nat-${zone}`,
    pick(all) {
      const here = all.filter((gateway) => gateway.SubnetId === SubnetId);
      return here.find(({ State }) => State === 'available') ?? here.find(({ State }) => State === 'pending');
    },
    make: async (client, TagSpecifications, ClientToken) =>
      (await client.send(new ec2.CreateNatGatewayCommand({ ...request, TagSpecifications, ClientToken })))
        .NatGateway,
  });
  return id;
}

/** A gateway holds its address until it is gone. */
async function outlastDeletion({ aws, infraID, progress }: Build, subnetID: string): Promise<void> {
  for await (const attempt of attempts(aws, slowMs)) {
    const gateways = await owned(aws, infraID, natGateways);
    const old = gateways.find(({ SubnetId, State }) => SubnetId === subnetID && State === 'deleting');
    if (!old) return;
    if (attempt === 1) progress(`Waiting for NAT gateway ${old.NatGatewayId} to be deleted`);
  }
  throw new Error(`the old NAT gateway in ${subnetID} is still being deleted; try again later`);
}

async function finish(build: Build, place: NatPlace, firstID: string): Promise<string> {
  let id = firstID;
  for (let failures = 1; ; failures++) {
    const { State, FailureMessage, FailureCode } = await outcomeOf(build, id);
    if (State === 'available') return id;
    const reason = FailureMessage ?? FailureCode ?? `it is ${State}`;
    if (failures === maxFailures)
      throw new Error(`${failures} NAT gateways in ${place.zone} failed, the last with: ${reason}`);
    build.progress(`NAT gateway ${id} failed: ${reason}`);
    id = await start(build, place);
  }
}

async function outcomeOf({ aws, infraID, progress }: Build, id: string): Promise<ec2.NatGateway> {
  for await (const attempt of attempts(aws, slowMs)) {
    const gateways = await natGateways.list(aws, [ownedFilter(infraID)]);
    const gateway = gateways.find(({ NatGatewayId }) => NatGatewayId === id);
    if (gateway && gateway.State !== 'pending') return gateway;
    if (attempt === 1) progress(`Waiting for NAT gateway ${id} to become available`);
  }
  throw new Error(
    `NAT gateway ${id} is not available after ${slowMs / 60_000} minutes; try again to go on waiting`,
  );
}
