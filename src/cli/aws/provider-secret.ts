import { textsOf } from '../../controllers/user-objects.ts';
import { keyOf } from '../../kube/keys.ts';
import { secrets } from '../../kube/resources.ts';
import { parseProvider, type Provider, type ProviderKeys } from '../../platforms/aws/provider-secret.ts';
import { withManagement } from '../management-cluster.ts';
import type { AccountFlags } from './options.ts';

/** The Secret that --secret-creds names, if it is given. */
export async function readProviderSecret(
  flags: AccountFlags,
  keys: ProviderKeys,
): Promise<Provider | undefined> {
  if (!flags.secretCreds) return undefined;
  const ref = { namespace: flags.namespace, name: flags.secretCreds };
  const identity = `Secret ${keyOf(ref)}`;
  const secret = await withManagement(flags, ({ client, signal }) => client.get(secrets, ref, { signal }));
  if (!secret) throw new Error(`--secret-creds: there is no ${identity}`);
  const parsed = parseProvider(identity, textsOf(secret), keys);
  if ('problem' in parsed) throw new Error(`--secret-creds: ${parsed.problem}`);
  return parsed.provider;
}
