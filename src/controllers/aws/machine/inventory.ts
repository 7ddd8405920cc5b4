// Which of a cluster's instances is whose.
import { type Instance, TerminateInstancesCommand } from '@aws-sdk/client-ec2';
import type { HostedControlPlane } from '../../../api/hosted-control-plane.ts';
import type { Machine } from '../../../api/machine.ts';
import type { Aws } from '../../../platforms/aws/aws.ts';
import { notFound, unless } from '../../../platforms/aws/errors.ts';
import { listInstances, tagOf } from '../../../platforms/aws/instances.ts';
import { ownedFilter } from '../../../platforms/aws/names.ts';
import { hasEnded, instanceIDOf } from './instance-status.ts';
import { machineTag } from './run-request.ts';

const maxFilterValues = 200;

export interface Inventory {
  /** By the Machine's name. */
  instances: Map<string, Instance>;
  /** Launched for a Machine that is gone. */
  orphans: Instance[];
}

/** One call for the whole cluster, as a rule. */
export async function takeInventory(
  aws: Aws,
  { spec }: HostedControlPlane,
  machines: Machine[],
): Promise<Inventory> {
  const listed = await listInstances(aws, [ownedFilter(spec.infraID)]);
  // One whose tags were removed must not be taken for gone.
  const missing = machines
    .flatMap((machine) => instanceIDOf(machine) ?? [])
    .filter((id) => !listed.some(({ InstanceId }) => InstanceId === id));
  for (let start = 0; start < missing.length; start += maxFilterValues) {
    const Values = missing.slice(start, start + maxFilterValues);
    listed.push(...(await listInstances(aws, [{ Name: 'instance-id', Values }])));
  }

  const prefix = `${spec.clusterID}/`;
  const byID = new Map(listed.map((each) => [each.InstanceId, each]));
  const byTag = new Map(listed.map((each) => [tagOf(each, machineTag), each]));
  const instances = new Map<string, Instance>();
  for (const machine of machines) {
    const [id, { name }] = [instanceIDOf(machine), machine.metadata];
    const instance = id ? byID.get(id) : byTag.get(prefix + name);
    if (instance) instances.set(name, instance);
  }
  const known = new Set(machines.flatMap((each) => [prefix + each.metadata.name, instanceIDOf(each)]));
  const orphans = listed.filter((each) => {
    const tag = tagOf(each, machineTag);
    return tag?.startsWith(prefix) && !known.has(tag) && !known.has(each.InstanceId) && !hasEnded(each);
  });
  return { instances, orphans };
}

/** One at a time, or an instance that is protected would keep others from ending. */
export async function terminate({ ec2 }: Aws, { InstanceId = '' }: Instance): Promise<void> {
  await unless(ec2.send(new TerminateInstancesCommand({ InstanceIds: [InstanceId] })), notFound);
}
