// The objects that hand the operator its AWS credentials.
import { credentialsProblem } from '../../api/aws-credentials.ts';
import { textsOf } from '../../controllers/user-objects.ts';
import { operatorLabels } from '../../install/operator.ts';
import { configMaps, type KubeObject, manifest, secrets } from '../../kube/resources.ts';
import { encodeData } from '../../kube/secret-data.ts';
import { credentialsKey } from '../../platforms/aws/credentials-file.ts';
import { oidcConfigMap, referenceKeys } from '../../platforms/aws/operator-secrets.ts';
import type { Management } from '../management-cluster.ts';
import { warn } from '../terminal.ts';
import { type AwsGrant, grantFlags } from './aws-settings.ts';
import { removeIfOurs } from './installed.ts';

/** Whether the user's Secret has the very name that the operator reads, as it has in upstream's guides. */
function isUsersOwn({ name, source }: AwsGrant): boolean {
  return 'secret' in source && source.secret === name;
}

export function grantObjects(namespace: string, grants: AwsGrant[]): KubeObject[] {
  return grants.flatMap((grant) => {
    const { name, settings, source } = grant;
    const { bucket, region, endpoint } = settings;
    const credentials: Record<string, string> =
      'secret' in source
        ? { [referenceKeys.secret]: source.secret, [referenceKeys.key]: source.key }
        : { [credentialsKey]: source.credentials };
    const secret = manifest(secrets, {
      metadata: { namespace, name, labels: operatorLabels },
      data: encodeData({ ...settings, ...credentials }),
    });
    const announcement =
      bucket &&
      manifest(configMaps, {
        metadata: { ...oidcConfigMap, labels: operatorLabels },
        data: { name: bucket, region, ...(endpoint && { endpoint }) },
      });
    return [...(isUsersOwn(grant) ? [] : [secret]), ...(announcement ? [announcement] : [])];
  });
}

/** A missing Secret is only a warning, because its namespace may be one that this install makes. */
export async function checkUsersSecret(
  { client, signal }: Management,
  namespace: string,
  grant: AwsGrant,
): Promise<void> {
  if (!('secret' in grant.source)) return;
  const { flag, secret: name, key } = grant.source;
  const secret = await client.get(secrets, { namespace, name }, { signal });
  const what = `Secret ${namespace}/${name}`;
  if (!secret) {
    const keys = [key, ...(isUsersOwn(grant) ? Object.keys(grant.settings) : [])];
    return warn(`there is no ${what} yet. Create it with the keys: ${keys.join(', ')}`);
  }
  const problem = secretProblem(grant, textsOf(secret), key);
  if (problem) throw new Error(`${flag}: ${what} ${problem} Nothing was changed.`);
}

function secretProblem(grant: AwsGrant, values: Record<string, string>, key: string): string | undefined {
  const file = values[key];
  if (file === undefined) return `has no key "${key}".`;
  const expected = isUsersOwn(grant) ? Object.entries({ ...grant.settings, [credentialsKey]: file }) : [];
  const [differing] = expected.find(([each, value]) => values[each]?.trim() !== value.trim()) ?? [];
  return differing
    ? `is the one that the operator reads, and its key "${differing}" is not what the flags say. Set that key, or give the Secret another name.`
    : credentialsProblem(file);
}

/** Removes what an earlier install made, and this one did not. */
export async function pruneGrants(
  management: Management,
  namespace: string,
  grants: AwsGrant[],
): Promise<void> {
  const kept = grants.flatMap(({ name, source }) => ('secret' in source ? [name, source.secret] : name));
  for (const [name, flag] of Object.entries(grantFlags)) {
    if (!kept.includes(name) && (await removeIfOurs(management, secrets, { namespace, name })))
      warn(`Secret ${namespace}/${name} was removed, since ${flag} was not given`);
  }
  if (!grants.some(({ settings }) => settings.bucket))
    await removeIfOurs(management, configMaps, oidcConfigMap);
}
