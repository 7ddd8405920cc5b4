// The setting of the tests of infrastructure: an account with a public zone, emptied before each test.
import { readFileSync } from 'node:fs';
import { afterAll, afterEach, beforeAll, beforeEach, expect, vi } from 'vitest';
import { createInfra } from '../../src/platforms/aws/infra/create.ts';
import { destroyInfra } from '../../src/platforms/aws/infra/destroy.ts';
import { createPublicZone, infraSnapshot } from './aws-account.ts';
import { clientOf, type Intercept, isMutation, withDhcpTags } from './aws-faults.ts';
import { type Moto, startMoto } from './moto.ts';

export const demo = { infraID: 'demo-1', name: 'demo', baseDomain: 'example.com' };

export function useInfraAccount() {
  const manual = readFileSync(new URL('../../docs/aws-infrastructure.md', import.meta.url), 'utf8');
  const account = {
    moto: undefined as Moto,
    region: '',
    publicZoneID: '',
    /** The progress of all runs. */
    lines: [] as string[],
    /** For the test's own calls. */
    get aws() {
      return account.moto.aws(account.region);
    },
    async moveTo(region: string) {
      account.region = region;
      account.intercept();
      await account.moto.reset();
      account.publicZoneID = await createPublicZone(account.aws, demo.baseDomain);
    },
    intercept: (intercept?: Intercept) => {
      account.moto.intercept = withDhcpTags(account.moto, account.region, intercept);
    },
    client: (access?: object) => clientOf(account.moto, account.region, access),
    create: (options: object = {}, access?: object) =>
      createInfra(account.client(access), { ...demo, ...options }, (line) => account.lines.push(line)),
    destroy: (options: object = {}, access?: object) =>
      destroyInfra(account.client(access), { infraID: demo.infraID, ...options }, (line) =>
        account.lines.push(line),
      ),
    snapshot: () => infraSnapshot(account.aws),
    /** The mutating actions that `work` calls. */
    mutationsOf: async (work: () => Promise<unknown>) => {
      const start = account.moto.calls.length;
      await work();
      return account.moto.calls
        .slice(start)
        .filter(isMutation)
        .map(({ action }) => action);
    },
  };
  beforeAll(async () => void (account.moto = await startMoto()));
  beforeEach(() => account.moveTo('ca-central-1'));
  afterEach(() => {
    vi.useRealTimers();
    account.lines.length = 0;
    const actions = new Set(account.moto.calls.splice(0).map(({ action }) => action));
    expect(
      [...actions].filter((action) => !manual.includes(`${action}\n`)),
      'actions that the manual lacks',
    ).toEqual([]);
  });
  afterAll(() => account.moto.stop());
  return account;
}

/** Moves the date on, so that a deadline passes without being waited for. */
export function skipMinutes(minutes: number): void {
  vi.setSystemTime(Date.now() + minutes * 60_000);
}

export function tagOf({ Tags = [] }: { Tags?: { Key?: string; Value?: string }[] }, key = 'Name') {
  return Tags.find(({ Key }) => Key === key)?.Value;
}

/** The demo cluster's resources with names in place of IDs, so that two builds can be compared. */
export function layoutOf(snapshot: Awaited<ReturnType<typeof infraSnapshot>>) {
  const ours = <T extends object>(items: T[]) =>
    items.filter((item) => tagOf(item, `kubernetes.io/cluster/${demo.infraID}`) === 'owned');
  const { vpcs, dhcpOptions, internetGateways, subnets, routeTables, addresses, natGateways, endpoints } =
    snapshot;
  const names = new Map([
    ...vpcs.map((item) => [item.VpcId, tagOf(item)] as const),
    ...dhcpOptions.map((item) => [item.DhcpOptionsId, tagOf(item)] as const),
    ...internetGateways.map((item) => [item.InternetGatewayId, tagOf(item)] as const),
    ...subnets.map((item) => [item.SubnetId, tagOf(item)] as const),
    ...routeTables.map((item) => [item.RouteTableId, tagOf(item)] as const),
    ...addresses.map((item) => [item.AllocationId, tagOf(item)] as const),
    ...natGateways.map((item) => [item.NatGatewayId, tagOf(item)] as const),
  ]);
  const line = (item: object, ...facts: string[]) =>
    [tagOf(item), ...facts.map((fact) => names.get(fact) ?? fact)].join(' ');
  return [
    ...ours(vpcs).map((item) => line(item, item.CidrBlock, item.DhcpOptionsId)),
    ...ours(dhcpOptions).map((item) => line(item)),
    ...ours(internetGateways).map((item) => line(item, ...item.Attachments.map(({ VpcId }) => VpcId))),
    ...ours(subnets).map((item) =>
      line(
        item,
        item.AvailabilityZone,
        item.CidrBlock,
        ...item.Tags.map(({ Key }) => Key).filter((key) => key.includes('/role/')),
      ),
    ),
    ...ours(routeTables).map((item) => {
      const route = item.Routes.find(({ DestinationCidrBlock }) => DestinationCidrBlock === '0.0.0.0/0');
      return line(
        item,
        'to',
        route?.NatGatewayId ?? route?.GatewayId,
        'for',
        ...item.Associations.map(({ SubnetId }) => SubnetId),
      );
    }),
    ...ours(addresses).map((item) => line(item)),
    ...ours(natGateways).map((item) => line(item, item.SubnetId, item.NatGatewayAddresses[0].AllocationId)),
    ...ours(endpoints).map((item) => line(item, item.ServiceName, ...item.RouteTableIds)),
    ...ours(snapshot.dnsZones).map((item) => line(item, item.Name, ...item.VPCs.map(({ VPCId }) => VPCId))),
  ];
}

/** What `layoutOf` gives for a build with no options. */
export function defaultLayout(region: string): string[] {
  const zone = `${region}a`;
  return [
    'demo-1-vpc 10.0.0.0/16 demo-1-dhcp',
    'demo-1-dhcp',
    'demo-1-igw demo-1-vpc',
    `demo-1-public-${zone} ${zone} 10.0.0.0/20 kubernetes.io/role/elb`,
    `demo-1-private-${zone} ${zone} 10.0.128.0/20 kubernetes.io/role/internal-elb`,
    `demo-1-public to demo-1-igw for demo-1-public-${zone}`,
    `demo-1-private-${zone} to demo-1-nat-${zone} for demo-1-private-${zone}`,
    `demo-1-eip-${zone}`,
    `demo-1-nat-${zone} demo-1-public-${zone} demo-1-eip-${zone}`,
    `demo-1-s3 com.amazonaws.${region}.s3 demo-1-public demo-1-private-${zone}`,
    'demo.example.com demo.example.com. demo-1-vpc',
    'demo.hypershift.local demo.hypershift.local. demo-1-vpc',
  ];
}
