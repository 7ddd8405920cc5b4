// The part of `destroy cluster` that follows the operator's: what `create cluster aws` made.
import type { HostedCluster } from '../../api/hosted-cluster.ts';
import { deploymentAnnotation } from '../../api/hypershift-deployment.ts';
import { cleanUpCloudAnnotation } from '../../api/names.ts';
import { keyOf } from '../../kube/controller.ts';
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
  // It would make the cluster again, on infrastructure that is being removed. It may be on another
  // management cluster, so its absence from this one proves nothing.
  const deployment = cluster?.metadata.annotations?.[deploymentAnnotation];
  if (deployment)
    refuse(
      `it belongs to the HypershiftDeployment ${deployment}`,
      'Delete that instead. If it is gone and has orphaned the cluster, first run: ' +
        `kubectl -n ${flags.namespace} annotate hostedcluster ${name} ${deploymentAnnotation}-`,
    );
  const own = (flag: string, given: string | undefined, actual: string | undefined): string | undefined =>
    given && actual && given !== actual
      ? refuse(`it has ${actual}, not ${given}`, `Leave out ${flag}.`)
      : actual || given;
  const infraID = own('--infra-id', flags.infraId, spec?.infraID);
  const region = own('--region', flags.region, spec?.platform.aws?.region);
  const keepVolumes = flags.destroyCloudResources === 'false';
  const annotations = { [cleanUpCloudAnnotation]: String(!keepVolumes) };

  if (!infraID || (preserveInfra && preserveIam)) return { annotations };

  const keep = 'To delete only the cluster, add --preserve-infra --preserve-iam.';
  const rival = await clusterSharing(management, flags, infraID);
  if (rival) refuse(`the cluster ${keyOf(rival.metadata)} has the infra ID ${infraID} too`, keep);
  const aws = await openAccount({ ...flags, ...(region && { region }) }, management.signal);
  const { account: actual } = await accountOf(aws);
  const expected = spec?.platform.aws?.rolesRef?.nodePoolManagementARN?.split(':')[4];
  // In another account, the removal would find nothing and call itself done.
  if (expected && actual !== expected)
    refuse(`its roles are in account ${expected}, but the credentials are for ${actual}`, keep);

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
