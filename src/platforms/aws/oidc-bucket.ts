// The bucket in which the operator publishes each hosted cluster's OIDC documents, for STS to read.
import * as s3 from '@aws-sdk/client-s3';
import * as z from 'zod';
import type { Aws } from './aws.ts';
import { isAwsError, unless } from './errors.ts';
import { accountOf } from './iam/caller.ts';
import { documentOf, isSameDocument } from './iam/grant.ts';
import { oidcDocumentARNs } from './iam/grants/operator.ts';
import { bucketProblem } from './oidc-issuer.ts';
import { settle } from './patience.ts';

const sid = 'PublicOidcDocuments';

/** S3's first region is named by leaving the location out. */
const unnamedLocation = 'us-east-1';

/** The owner is named in each call, so that none can change another account's bucket. */
interface Target {
  Bucket: string;
  ExpectedBucketOwner: string;
}

/** Can be run again, and on a bucket of the account's that has other uses. */
export async function createOidcBucket(
  aws: Aws,
  { bucket }: { bucket: string },
  progress: (line: string) => void,
): Promise<void> {
  const problem = bucketProblem(bucket);
  if (problem) throw new Error(problem);
  const { partition, account } = await accountOf(aws);
  const target = { Bucket: bucket, ExpectedBucketOwner: account };
  const isNew = await ensureBucket(aws, target);
  progress(`${isNew ? 'Created' : 'Found'} bucket ${bucket} in ${aws.region}`);
  await settle(aws, ['NoSuchBucket', 'OperationAborted'], async () => {
    if (await allowPublicPolicy(aws, target)) progress(`Allowed bucket ${bucket} a public policy`);
    if (await ensurePublicRead(aws, target, partition))
      progress(`Let anyone read the OIDC documents in bucket ${bucket}`);
  });
}

async function ensureBucket(aws: Aws, target: Target): Promise<boolean> {
  const { Bucket } = target;
  const location = aws.region === unnamedLocation ? undefined : aws.region;
  const create = new s3.CreateBucketCommand({
    Bucket,
    ObjectOwnership: 'BucketOwnerEnforced',
    // The SDK's type is a table of the regions that it knew of.
    ...(location && {
      CreateBucketConfiguration: { LocationConstraint: location as s3.BucketLocationConstraint },
    }),
  });
  // Asked first, because in us-east-1 making one's own bucket again succeeds, and resets its ACL.
  let region = await regionOf(aws, target);
  const isNew = region === undefined;
  if (isNew) {
    try {
      await settle(aws, ['OperationAborted'], () => aws.s3.send(create));
      return true;
    } catch (error) {
      if (isAwsError(error, 'BucketAlreadyExists'))
        throw new Error(
          `bucket ${Bucket} belongs to another AWS account; all accounts share one set of names, so choose another`,
          { cause: error },
        );
      if (!isAwsError(error, 'BucketAlreadyOwnedByYou')) throw error;
      region = await regionOf(aws, target);
    }
  }
  if (region && region !== aws.region)
    throw new Error(
      `bucket ${Bucket} is in ${region}, not ${aws.region}; give that region, or choose another name`,
    );
  return isNew;
}

/** Undefined unless the account has the bucket. Unlike a call to the bucket, this works from any region. */
async function regionOf(aws: Aws, { Bucket }: Target): Promise<string | undefined> {
  for await (const { Buckets } of s3.paginateListBuckets(
    { client: aws.s3, pageSize: 1000 },
    { Prefix: Bucket },
  )) {
    const found = Buckets?.find(({ Name }) => Name === Bucket);
    if (found) return found.BucketRegion ?? aws.region;
  }
  return undefined;
}

/** A new bucket blocks all public access. The blocks on ACLs stay as they are. */
async function allowPublicPolicy(aws: Aws, target: Target): Promise<boolean> {
  const reply = await unless(
    aws.s3.send(new s3.GetPublicAccessBlockCommand(target)),
    'NoSuchPublicAccessBlockConfiguration',
  );
  const blocks = reply?.PublicAccessBlockConfiguration;
  if (!blocks?.BlockPublicPolicy && !blocks?.RestrictPublicBuckets) return false;
  const PublicAccessBlockConfiguration = {
    ...blocks,
    BlockPublicPolicy: false,
    RestrictPublicBuckets: false,
  };
  await aws.s3.send(new s3.PutPublicAccessBlockCommand({ ...target, PublicAccessBlockConfiguration }));
  return true;
}

const statement = z.looseObject({ Sid: z.string().optional() });
const bucketPolicy = z.looseObject({ Statement: z.union([z.array(statement), statement]).default([]) });

/** Keeps the policy's other statements. */
async function ensurePublicRead(aws: Aws, target: Target, partition: string): Promise<boolean> {
  const ours = documentOf({
    Sid: sid,
    Principal: '*',
    Action: ['s3:GetObject'],
    Resource: oidcDocumentARNs(partition, target.Bucket),
  });
  const reply = await unless(aws.s3.send(new s3.GetBucketPolicyCommand(target)), 'NoSuchBucketPolicy');
  const stored = bucketPolicy.parse(JSON.parse(reply?.Policy ?? '{}'));
  const statements = [stored.Statement].flat();
  const earlier = { ...ours, Statement: statements.filter(({ Sid }) => Sid === sid) };
  if (isSameDocument(JSON.stringify(earlier), ours)) return false;
  const Statement = [...statements.filter(({ Sid }) => Sid !== sid), ...ours.Statement];
  const put = new s3.PutBucketPolicyCommand({
    ...target,
    Policy: JSON.stringify({ ...ours, ...stored, Statement }),
  });
  try {
    // The lifting of the bucket's own block takes a moment to be seen.
    await settle(aws, ['AccessDenied'], () => aws.s3.send(put), 10_000);
  } catch (error) {
    if (!isAwsError(error, 'AccessDenied')) throw error;
    throw new Error(
      `${error.message}. STS must be able to read the documents: check that the account's S3 Block Public Access allows public policies, or use IAM users, which need no bucket`,
      { cause: error },
    );
  }
  return true;
}
