import { GetCallerIdentityCommand } from '@aws-sdk/client-sts';
import type { Aws } from '../aws.ts';
import type { Account } from './grant.ts';

/** The call needs no permission. */
export async function accountOf(aws: Aws): Promise<Account> {
  const { Arn = '' } = await aws.sts.send(new GetCallerIdentityCommand());
  const [, partition, , , account] = Arn.split(':');
  if (!partition || !account) throw new Error('the reply of STS names no caller; check its endpoint');
  return { partition, account };
}
