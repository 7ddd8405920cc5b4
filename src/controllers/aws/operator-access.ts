import { messageOf } from '../../kube/errors.ts';
import { secrets } from '../../kube/resources.ts';
import { keyProblem } from '../../kube/secret-data.ts';
import { Aws } from '../../platforms/aws/aws.ts';
import { type Credentials, credentialsKey, parseCredentials } from '../../platforms/aws/credentials-file.ts';
import { referenceKeys } from '../../platforms/aws/operator-secrets.ts';
import type { Context } from '../context.ts';
import { textsOf } from '../user-objects.ts';

export interface OperatorAccess {
  aws: Aws;
  /** Every key of the Secret. */
  values: Partial<Record<string, string>>;
}

interface Contents {
  identity: string;
  values: Record<string, string>;
}

/** Calls AWS with one of the Secrets in operator-secrets.ts. Undefined if the operator was installed without it. */
export async function operatorAccess(
  context: Context,
  name: string,
  otherKeys: string[] = [],
): Promise<OperatorAccess | undefined> {
  const own = await read(context, name);
  if (!own) return undefined;
  const { values } = own;
  const { [referenceKeys.secret]: other, [referenceKeys.key]: key = credentialsKey } = values;
  const holder = other ? await read(context, other) : own;
  if (!holder)
    throw new Error(
      `Secret ${context.namespace}/${other}, which should hold AWS credentials, does not exist`,
    );
  const credentials = credentialsIn(holder, key);
  requireKeys(own, ['region', ...otherKeys]);
  const { region = '', endpoint, 'ca.crt': ca } = values;
  const { identity } = holder;
  return {
    aws: new Aws({ region, credentials, identity, endpoints: { '*': endpoint }, ca, signal: context.signal }),
    values,
  };
}

async function read({ client, namespace, signal }: Context, name: string): Promise<Contents | undefined> {
  const secret = await client.get(secrets, { namespace, name }, { signal });
  if (!secret) return undefined;
  const values = Object.fromEntries(Object.entries(textsOf(secret)).map(([key, text]) => [key, text.trim()]));
  return { identity: `Secret ${namespace}/${name}`, values };
}

function requireKeys({ identity, values }: Contents, keys: string[]): void {
  const problem = keyProblem(values, keys);
  if (problem) throw new Error(`${identity} ${problem}`);
}

function credentialsIn(contents: Contents, key: string): Credentials {
  requireKeys(contents, [key]);
  try {
    return parseCredentials(contents.values[key] ?? '');
  } catch (error) {
    throw new Error(`${contents.identity} ${messageOf(error)}`, { cause: error });
  }
}
