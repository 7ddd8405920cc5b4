// Where a hosted cluster's OIDC documents are, in the operator's bucket.
// Only the SDK's data on partitions is bundled with this, and none of its clients.
import { partition } from '@aws-sdk/core/client';

export interface OidcBucket {
  bucket: string;
  region: string;
  /** Of an S3 that is not at the region's public endpoint. */
  endpoint?: string | undefined;
}

/** Under the issuer's URL, and so under `<infra ID>/` in the bucket. */
export const oidcPaths = { discovery: '.well-known/openid-configuration', keys: 'openid/v1/jwks' };

export function issuerURLOf({ bucket, region, endpoint }: OidcBucket, infraID: string): string {
  if (endpoint) return `${endpoint.replace(/(?<!\/)\/+$/, '')}/${bucket}/${infraID}`;
  return `https://${bucket}.s3.${region}.${partition(region).dnsSuffix}/${infraID}`;
}

/** Such as aws-cn. Where there are credentials, the caller's ARN is the better source. */
export function partitionOf(region: string): string {
  return partition(region).name;
}

export function bucketProblem(bucket: string): string | undefined {
  const name = `the bucket name ${JSON.stringify(bucket)}`;
  if (bucket.includes('.'))
    return `${name} has a dot, so S3's certificate would not cover the issuer's host; use "-" in its place`;
  if (!/^[a-z\d][-a-z\d]{1,61}[a-z\d]$/.test(bucket))
    return `${name} must be 3 to 63 lower-case letters, digits and "-", and start and end with a letter or digit`;
  return undefined;
}
