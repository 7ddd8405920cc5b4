// The commands that make or remove one kind of resource in AWS. Progress goes to stderr, since stdout holds JSON.
import { messageOf } from '../../kube/errors.ts';
import type { Aws } from '../../platforms/aws/aws.ts';
import { createIam } from '../../platforms/aws/iam/create.ts';
import { destroyIam } from '../../platforms/aws/iam/destroy.ts';
import { renderIam } from '../../platforms/aws/iam/policies.ts';
import { createInfra } from '../../platforms/aws/infra/create.ts';
import { type DestroyOptions, destroyInfra } from '../../platforms/aws/infra/destroy.ts';
import { createOidcBucket } from '../../platforms/aws/oidc-bucket.ts';
import { partitionOf } from '../../platforms/aws/oidc-issuer.ts';
import { interruptSignal } from '../interrupt.ts';
import { note, print } from '../terminal.ts';
import { openAccount } from './account.ts';
import { outputJson } from './json-files.ts';
import { type AccountFlags, defaultRegion, type IdentityFlags } from './options.ts';
import { findIssuer, iamRequest, type InfraFlags, infraRequest, issuerToRender } from './requests.ts';

interface CommonFlags extends AccountFlags {
  infraId: string;
  outputFile?: string;
}

type Work<T> = (aws: Aws, progress: (line: string) => void) => Promise<T>;

/** A failure after the first step says how to go on. */
async function resumable<T>(flags: AccountFlags, work: Work<T>): Promise<{ result: T; steps: number }> {
  const aws = await openAccount(flags, interruptSignal());
  let steps = 0;
  const progress = (line: string): void => {
    steps++;
    note(line);
  };
  const result = await work(aws, progress).catch((error: unknown) => {
    if (steps === 0) throw error;
    throw new Error(`${messageOf(error)}\nRun the command again to go on from here.`, { cause: error });
  });
  return { result, steps };
}

export async function createInfraCommand(flags: CommonFlags & InfraFlags): Promise<void> {
  const request = infraRequest(flags);
  await outputJson(
    flags.outputFile,
    async () => (await resumable(flags, (aws, progress) => createInfra(aws, request, progress))).result,
  );
}

export async function createIamCommand(
  flags: CommonFlags & IdentityFlags & { localZoneId?: string; render?: boolean },
): Promise<void> {
  const { infraId, region = defaultRegion, localZoneId: localZoneID, outputFile } = flags;
  const issuerURL = await (flags.render ? issuerToRender : findIssuer)(flags, infraId);
  const request = { ...iamRequest(flags, infraId, issuerURL), localZoneID };
  const rendered = renderIam(request, { partition: partitionOf(region) });
  if (flags.render) return outputJson(outputFile, () => Promise.resolve(rendered));
  return outputJson(
    outputFile,
    async () => (await resumable(flags, (aws, progress) => createIam(aws, request, progress))).result,
    flags.iamUsers,
  );
}

export async function createBucketCommand(flags: AccountFlags & { bucketName: string }): Promise<void> {
  const { bucketName: bucket, region = defaultRegion } = flags;
  await resumable(flags, (aws, progress) => createOidcBucket(aws, { bucket }, progress));
  const flag = '--oidc-storage-provider-s3';
  print(
    'The bucket is ready. Give it to the operator with:\n' +
      `hypershift install ${flag}-bucket-name ${bucket} ${flag}-region ${region} ${flag}-credentials FILE`,
  );
}

export async function destroyInfraCommand(
  flags: CommonFlags & Omit<DestroyOptions, 'infraID'> & { preserveVolumes?: boolean },
): Promise<void> {
  const { infraId: infraID, name, baseDomain, baseDomainPrefix, region = defaultRegion } = flags;
  const request = { infraID, name, baseDomain, baseDomainPrefix, keepVolumes: flags.preserveVolumes };
  const { result: found } = await resumable(flags, (aws, progress) => destroyInfra(aws, request, progress));
  if (found) print(`Destroyed the infrastructure of ${infraID} in ${region}.`);
}

export async function destroyIamCommand(flags: CommonFlags): Promise<void> {
  const { infraId: infraID } = flags;
  const { steps } = await resumable(flags, (aws, progress) => destroyIam(aws, { infraID }, progress));
  print(steps > 0 ? `Nothing of ${infraID} is left in IAM.` : `Nothing in IAM has the infra ID ${infraID}.`);
}
