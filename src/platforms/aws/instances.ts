import { type Filter, type Instance, paginateDescribeInstances } from '@aws-sdk/client-ec2';
import { allOf, type Aws } from './aws.ts';

/** EC2 lists an instance some seconds after its launch, and for about an hour after its termination. */
export function listInstances({ ec2 }: Aws, Filters: Filter[]): Promise<Instance[]> {
  return allOf(paginateDescribeInstances({ client: ec2, pageSize: 500 }, { Filters }), ({ Reservations }) =>
    Reservations?.flatMap(({ Instances = [] }) => Instances),
  );
}

export function tagOf({ Tags }: Instance, key: string): string | undefined {
  return Tags?.find(({ Key }) => Key === key)?.Value;
}
