import { messageOf } from '../../kube/errors.ts';
import { secrets } from '../../kube/resources.ts';
import { Aws } from '../../platforms/aws/aws.ts';
import { credentialsKey, parseCredentials } from '../../platforms/aws/credentials-file.ts';
import type { Context } from '../context.ts';
import { keyProblem } from '../hosted-cluster/inputs.ts';
import { textsOf } from '../user-objects.ts';

export interface OperatorAccess {
  aws: Aws;
  /** Every key of the Secret. */
  values: Partial<Record<string, string>>;
}

/** Calls AWS with one of the Secrets in operator-secrets.ts. Undefined if the operator was installed without it. */
export async function operatorAccess(
  { client, namespace, signal }: Context,
  name: string,
  otherKeys: string[] = [],
): Promise<OperatorAccess | undefined> {
  const secret = await client.get(secrets, { namespace, name }, { signal });
  if (!secret) return undefined;
  const identity = `Secret ${namespace}/${name}`;
  const values = Object.fromEntries(Object.entries(textsOf(secret)).map(([key, text]) => [key, text.trim()]));
  const problem = keyProblem(values, { keys: [credentialsKey, 'region', ...otherKeys] });
  if (problem) throw new Error(`${identity} ${problem}`);
  let credentials;
  try {
    credentials = parseCredentials(values[credentialsKey] ?? '');
  } catch (error) {
    throw new Error(`${identity} ${messageOf(error)}`, { cause: error });
  }
  const { region = '', endpoint, 'ca.crt': ca } = values;
  return {
    aws: new Aws({ region, credentials, identity, endpoints: { '*': endpoint }, ca, signal }),
    values,
  };
}
