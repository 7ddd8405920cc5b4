import { keyProblem } from '../../controllers/hosted-cluster/inputs.ts';
import { keyOf } from '../../kube/controller.ts';
import { secrets } from '../../kube/resources.ts';
import { secretValues } from '../../kube/secret-data.ts';
import type { Credentials } from '../../platforms/aws/credentials-file.ts';
import { withManagement } from '../management-cluster.ts';
import type { AccountFlags } from './options.ts';

interface Provider {
  identity: string;
  credentials: Credentials;
  values: Partial<Record<'baseDomain' | 'pullSecret' | 'ssh-publickey', string>>;
}

/** The Secret that --secret-creds names, if it is given. */
export async function readProviderSecret(flags: AccountFlags): Promise<Provider | undefined> {
  if (!flags.secretCreds) return undefined;
  const ref = { namespace: flags.namespace, name: flags.secretCreds };
  const identity = `Secret ${keyOf(ref)}`;
  const secret = await withManagement(flags, ({ client, signal }) => client.get(secrets, ref, { signal }));
  if (!secret) throw new Error(`--secret-creds: there is no ${identity}`);
  const values = secretValues(secret);
  const problem = keyProblem(values, { keys: ['aws_access_key_id', 'aws_secret_access_key'] });
  if (problem) throw new Error(`--secret-creds: ${identity} ${problem}`);
  const credentials = {
    accessKeyId: values['aws_access_key_id']?.trim() ?? '',
    secretAccessKey: values['aws_secret_access_key']?.trim() ?? '',
  };
  return { identity, credentials, values };
}
