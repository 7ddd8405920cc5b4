// From flags to what the infrastructure and IAM libraries are asked for.
import { messageOf } from '../../kube/errors.ts';
import { keyOf } from '../../kube/keys.ts';
import { configMaps } from '../../kube/resources.ts';
import type { IamOptions } from '../../platforms/aws/iam/options.ts';
import { type InfraOptions, infraProblems } from '../../platforms/aws/infra/options.ts';
import { regionProblem, type Tags } from '../../platforms/aws/names.ts';
import { bucketProblem, issuerURLOf, type OidcBucket } from '../../platforms/aws/oidc-issuer.ts';
import { oidcConfigMap } from '../../platforms/aws/operator-secrets.ts';
import { split } from '../create/key-values.ts';
import { refuseProblems } from '../create/refusal.ts';
import { type ConnectionFlags, requireFlags } from '../flags.ts';
import { withManagement } from '../management-cluster.ts';
import { warn } from '../terminal.ts';
import type { IdentityFlags, NetworkFlags, TagFlags } from './options.ts';

function tagsFrom({ additionalTags = [] }: TagFlags): Tags {
  return Object.fromEntries(additionalTags.map((each) => split('--additional-tags', each)));
}

/** As a spec has them. */
export function resourceTagsFrom(flags: TagFlags): object[] | undefined {
  return flags.additionalTags && Object.entries(tagsFrom(flags)).map(([key, value]) => ({ key, value }));
}

export interface InfraFlags extends NetworkFlags {
  name: string;
  infraId: string;
  baseDomain: string;
  baseDomainPrefix?: string | undefined;
}

export function infraRequest(flags: InfraFlags): InfraOptions {
  const { infraId, name, baseDomain, baseDomainPrefix, zones, vpcCidr, singleNatGateway } = flags;
  const names = { infraID: infraId, name, baseDomain, baseDomainPrefix };
  const request = { ...names, zones, vpcCIDR: vpcCidr, singleNatGateway, tags: tagsFrom(flags) };
  refuseProblems(infraProblems(request), {
    infraID: '--infra-id',
    name: '--name',
    baseDomainPrefix: '--base-domain-prefix',
    baseDomain: '--base-domain',
    zones: '--zones',
    vpcCIDR: '--vpc-cidr',
    tags: '--additional-tags',
  });
  return request;
}

export function iamRequest(flags: IdentityFlags, infraID: string, issuerURL: string | undefined): IamOptions {
  const { kmsKeyArn, iamUsers, clusterApi, storageRole } = flags;
  const tags = tagsFrom(flags);
  return { infraID, issuerURL, kmsKeyARN: kmsKeyArn, iamUsers, clusterApi, storage: storageRole, tags };
}

const bucketFlag = '--oidc-storage-provider-s3-bucket-name';
const regionFlag = '--oidc-storage-provider-s3-region';

/** The issuer, as far as the flags alone decide it. */
export function givenIssuer(flags: IdentityFlags, infraID: string): string | undefined {
  const { oidcStorageProviderS3BucketName: bucket = '', oidcStorageProviderS3Region: region = '' } = flags;
  if (!bucket && !region) return flags.oidcIssuerUrl || undefined;
  if (flags.oidcIssuerUrl) throw new Error(`give either --oidc-issuer-url or ${bucketFlag}, not both`);
  requireFlags(bucket ? bucketFlag : regionFlag, { [bucketFlag]: bucket, [regionFlag]: region });
  const problem = bucketProblem(bucket) ?? regionProblem(region);
  if (problem) throw new Error(`${bucketProblem(bucket) ? bucketFlag : regionFlag}: ${problem}`);
  return issuerURLOf({ bucket, region }, infraID);
}

/** Undefined only for IAM users, which need none. */
export async function findIssuer(
  flags: IdentityFlags & ConnectionFlags,
  infraID: string,
): Promise<string | undefined> {
  const given = givenIssuer(flags, infraID);
  if (given || flags.iamUsers) return given;
  const bucket = await operatorBucket(flags).catch((error: unknown) => {
    throw new Error(
      `cannot tell which issuer the roles are to trust: ${messageOf(error)}\n` +
        `Make a bucket with "hypershift create oidc-bucket aws" and give it to "hypershift install ${bucketFlag}". ` +
        'Or give --oidc-issuer-url, or --iam-users.',
      { cause: error },
    );
  });
  return issuerURLOf(bucket, infraID);
}

export const placeholderIssuer = 'https://issuer.invalid';

/** Policies are read before there is a bucket, or a management cluster. */
export async function issuerToRender(
  flags: IdentityFlags & ConnectionFlags,
  infraID: string,
): Promise<string | undefined> {
  return (
    givenIssuer(flags, infraID) ??
    findIssuer(flags, infraID).catch(() => {
      warn(`found no OIDC bucket, so the issuer is a placeholder. Give ${bucketFlag} or --oidc-issuer-url`);
      return placeholderIssuer;
    })
  );
}

async function operatorBucket(flags: ConnectionFlags): Promise<OidcBucket> {
  const found = await withManagement(flags, ({ client, signal }) =>
    client.get(configMaps, oidcConfigMap, { signal }),
  );
  const { name: bucket, region, endpoint } = found?.data ?? {};
  if (bucket && region) return { bucket, region, endpoint };
  throw new Error(`the management cluster names no OIDC bucket in ConfigMap ${keyOf(oidcConfigMap)}.`);
}
