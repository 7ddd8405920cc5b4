// The calls to AWS. This file loads the SDK, so it is reached only through import().
import type { DeploymentStatus } from '../../api/hypershift-deployment.ts';
import type { Dialler } from '../../kube/dialler.ts';
import { Aws } from '../../platforms/aws/aws.ts';
import { accountOf } from '../../platforms/aws/iam/caller.ts';
import { createIam, existingIam } from '../../platforms/aws/iam/create.ts';
import { destroyIam } from '../../platforms/aws/iam/destroy.ts';
import { createInfra, existingInfra } from '../../platforms/aws/infra/create.ts';
import { destroyInfra } from '../../platforms/aws/infra/destroy.ts';
import { issuerURLOf, type OidcBucket } from '../../platforms/aws/oidc-issuer.ts';
import { accessOf, type Provider } from '../../platforms/aws/provider-secret.ts';

export type CloudRecord = DeploymentStatus['cloud'];

type OptionsOf<F extends (aws: Aws, options: never, progress: never) => unknown> = Omit<
  Parameters<F>[1],
  'infraID'
>;

export type Step =
  | { step: 'claim' }
  | { step: 'createInfra'; options: OptionsOf<typeof createInfra> }
  | { step: 'createIam'; bucket: OidcBucket; options: Omit<OptionsOf<typeof createIam>, 'issuerURL'> }
  | { step: 'destroyInfra'; options: OptionsOf<typeof destroyInfra> }
  | { step: 'destroyIam' };

/** Plain data, so that its hash tells when the work has to start over. */
export type CloudRequest = Step & {
  infraID: string;
  region: string;
  provider: Provider;
  record: CloudRecord;
};

/** Returns the record as it is to be after the step. */
export async function takeStep(
  request: CloudRequest,
  { dialler, signal }: { dialler: Dialler; signal: AbortSignal },
  progress: (line: string) => void,
): Promise<CloudRecord> {
  const { infraID, region, provider, record } = request;
  const aws = new Aws({ ...accessOf(provider), region, dialler, signal });

  const { account } = await accountOf(aws);
  // In another account, deletion would find nothing and call itself done.
  if (record && record.account !== account) {
    throw new Error(
      `${provider.identity} now has credentials for account ${account}, but infra ID ${infraID} is in account ${record.account}; give it credentials for that one`,
    );
  }

  const kept = { ...record, account };
  switch (request.step) {
    case 'claim':
      if ((await existingInfra(aws, infraID)) || (await existingIam(aws, infraID))) {
        throw new Error(
          `account ${account} has resources with infra ID ${infraID} that this object did not make; create it again with another infra-id, or with configure: false`,
        );
      }
      return kept;
    case 'createInfra':
      return { ...kept, infra: await createInfra(aws, { ...request.options, infraID }, progress) };
    case 'createIam': {
      const issuerURL = issuerURLOf(request.bucket, infraID);
      return { ...kept, iam: await createIam(aws, { ...request.options, infraID, issuerURL }, progress) };
    }
    case 'destroyInfra':
      await destroyInfra(aws, { ...request.options, infraID }, progress);
      return { account, infraDestroyed: true };
    case 'destroyIam':
      await destroyIam(aws, { infraID }, progress);
      return undefined;
  }
}
