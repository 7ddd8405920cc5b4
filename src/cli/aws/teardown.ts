// The part of `destroy cluster` that follows the operator's: what `create cluster aws` made.
import type { HostedCluster } from '../../api/hosted-cluster.ts';
import { cleanUpCloudAnnotation } from '../../api/names.ts';
import { tolerating } from '../../kube/errors.ts';
import { keyOf } from '../../kube/keys.ts';
import { secrets } from '../../kube/resources.ts';
import { secretValue } from '../../kube/secret-data.ts';
import { Aws } from '../../platforms/aws/aws.ts';
import { credentialsKey, parseCredentials } from '../../platforms/aws/credentials-file.ts';
import { accountOf } from '../../platforms/aws/iam/caller.ts';
import { destroyIam } from '../../platforms/aws/iam/destroy.ts';
import { destroyInfra } from '../../platforms/aws/infra/destroy.ts';
import type { DestroyFlags, Teardown } from '../destroy/options.ts';
import type { Management } from '../management-cluster.ts';
import { print } from '../terminal.ts';
import { openAccount } from './account.ts';
import { clusterSharing } from './sharing.ts';

/** Throws, before anything is deleted, if the removal could not follow or would harm another cluster. */
export async function awsTeardown(
  management: Management,
  flags: DestroyFlags,
  cluster: HostedCluster | undefined,
): Promise<Teardown> {
  const { name, preserveInfra, preserveIam } = flags;
  const spec = cluster?.spec;
  const refuse = (cause: string, fix: string): never => {
    throw new Error(`cannot destroy ${keyOf(flags)}: ${cause}. Nothing was changed.\n${fix}`);
  };
  const own = (flag: string, given: string | undefined, actual: string | undefined): string | undefined =>
    given && actual && given !== actual
      ? refuse(`it has ${actual}, not ${given}`, `Leave out ${flag}.`)
      : actual || given;
  const infraID = own('--infra-id', flags.infraId, spec?.infraID);
  const region = own('--region', flags.region, spec?.platform.aws?.region);
  const asked = flags.destroyCloudResources ?? cluster?.metadata.annotations?.[cleanUpCloudAnnotation];
  const keepVolumes = asked === undefined ? preserveInfra === true : asked !== 'true';
  const annotations = { [cleanUpCloudAnnotation]: String(!keepVolumes) };

  if (!infraID || (preserveInfra && preserveIam)) return { annotations };

  const keep = 'To delete only the cluster, add --preserve-infra --preserve-iam.';
  const rival = await clusterSharing(management, flags, infraID);
  if (rival) refuse(`the cluster ${keyOf(rival.metadata)} has the infra ID ${infraID} too`, keep);
  const aws = await openAccount({ ...flags, ...(region && { region }) }, management.signal);
  const { account: actual } = await accountOf(aws);
  const expected = cluster && (await accountOfCluster(management, cluster, aws));
  // In another account, the removal would find nothing and call itself done.
  if (expected && actual !== expected)
    refuse(`it is in account ${expected}, but the credentials are for ${actual}`, keep);

  const prefix = spec?.dns?.baseDomainPrefix;
  const domain = {
    baseDomain: spec?.dns?.baseDomain ?? flags.baseDomain,
    baseDomainPrefix: prefix === '' ? 'none' : (prefix ?? flags.baseDomainPrefix),
  };
  return {
    annotations,
    async removeResources() {
      if (!preserveInfra) await destroyInfra(aws, { infraID, name, ...domain, keepVolumes }, print);
      if (!preserveIam) await destroyIam(aws, { infraID }, print);
    },
  };
}

/** Unknown if it has users whose key no longer works, as after a run that got as far as IAM. */
async function accountOfCluster(
  { client, signal }: Management,
  { metadata, spec }: HostedCluster,
  { access }: Aws,
): Promise<string | undefined> {
  const { rolesRef, nodePoolManagementCreds } = spec.platform.aws ?? {};
  const name = nodePoolManagementCreds?.name;
  if (!name) return rolesRef?.nodePoolManagementARN?.split(':')[4];
  const secret = await tolerating(
    403,
    client.get(secrets, { namespace: metadata.namespace, name }, { signal }),
  );
  try {
    const credentials = parseCredentials(secretValue(secret, credentialsKey) ?? '');
    return (await accountOf(new Aws({ ...access, credentials }))).account;
  } catch {
    signal.throwIfAborted();
    return undefined;
  }
}
