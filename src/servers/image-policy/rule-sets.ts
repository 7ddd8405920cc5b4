// Where rules, keys and pull secrets come from. Those of the hosted cluster are read for each request from the API
// server beside us, as Portieris reads them. So a change holds at once, and there is no cache to wait for at start.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { secretKeys } from '../../api/image-policy-secrets.ts';
import { policySecretRole, type VerifierConfig } from '../../control-plane/image-policy-config.ts';
import { clusterImagePolicies, imagePolicies } from '../../guest/image-policy-kinds.ts';
import type { Client } from '../../kube/client.ts';
import { messageOf } from '../../kube/errors.ts';
import { secrets, serviceAccounts } from '../../kube/resources.ts';
import { secretValue } from '../../kube/secret-data.ts';
import { keychainOf, type Keychain } from '../../oci/credentials.ts';
import type { RuleSet } from './verifier.ts';
import type { Workload } from './workloads.ts';

const maxRules = 5000;
const maxNameLength = 512;
const maxWildcards = 8;
const maxPullSecrets = 16;

/** None or one. Nothing in the hosted cluster has a say in it. */
export function fixedRules({ rules, secretFolders }: VerifierConfig): RuleSet[] {
  const readSecret: RuleSet['readSecret'] = async (secret) => {
    const folder = secretFolders[policySecretRole(secret)];
    const origin = `the HostedCluster's Secret ${secret.name}`;
    if (!folder) return { origin, values: undefined };
    const read = async (key: string): Promise<[string, string]> => [
      key,
      await readFile(join(folder, key), 'utf8'),
    ];
    return { origin, values: Object.fromEntries(await Promise.all(secretKeys[secret.use].map(read))) };
  };
  return rules.length > 0 ? [{ origin: "the HostedCluster's imagePolicy", rules, readSecret }] : [];
}

/** A namespace's ImagePolicies or, if it has none, the ClusterImagePolicies. Empty if there are neither. */
export async function hostedRules(
  client: Client,
  namespace: string,
  signal: AbortSignal,
): Promise<RuleSet[]> {
  try {
    const own = await client.list(imagePolicies, { namespace, signal });
    const objects = own.length > 0 ? own : await client.list(clusterImagePolicies, { signal });
    if (objects.length === 0) return [];

    const origin =
      own.length > 0 ? `the ImagePolicies of namespace ${namespace}` : 'the ClusterImagePolicies';
    const rules = objects
      .flatMap(({ spec }) => spec?.repositories ?? [])
      .map(({ name = '', policy }) => ({ name, policy }));
    if (rules.length > maxRules) throw new Error(`${origin} have more than ${maxRules} rules`);
    if (rules.some(({ name }) => name.length > maxNameLength || name.split('*').length > maxWildcards + 1))
      throw new Error(
        `${origin} have a repository name of more than ${maxNameLength} characters or ${maxWildcards} wildcards`,
      );

    const readSecret: RuleSet['readSecret'] = async ({ use, name, namespace: other }) => {
      const ref = { name, namespace: other || namespace };
      const secret = await client.get(secrets, ref, { signal });
      const values =
        secret && Object.fromEntries(secretKeys[use].map((key) => [key, secretValue(secret, key)]));
      return { origin: `Secret ${ref.namespace}/${name}`, values };
    };
    return [{ origin, rules, readSecret }];
  } catch (cause) {
    throw new Error(`the image policies cannot be read: ${messageOf(cause)}`, { cause });
  }
}

/** The workload's pull secrets or, if it names none, its service account's. */
export async function workloadKeychains(
  client: Client,
  { namespace, pullSecrets, serviceAccount }: Workload,
  signal: AbortSignal,
): Promise<Keychain[]> {
  const named =
    pullSecrets.length > 0
      ? pullSecrets
      : ((await client.get(serviceAccounts, { namespace, name: serviceAccount }, { signal }))
          ?.imagePullSecrets ?? []);
  const read = async ({ name }: { name?: string | undefined }): Promise<Keychain> => {
    const secret = name ? await client.get(secrets, { namespace, name }, { signal }) : undefined;
    const legacy = secretValue(secret, '.dockercfg');
    return keychainOf(secretValue(secret, '.dockerconfigjson') ?? (legacy && `{"auths":${legacy}}`));
  };
  return Promise.all(named.slice(0, maxPullSecrets).map(read));
}
