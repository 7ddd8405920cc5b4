// The account that the user's own credentials open. A spec never chooses where these calls go.
import { AssumeRoleCommand } from '@aws-sdk/client-sts';
import { defaultProvider } from '@aws-sdk/credential-provider-node';
import * as z from 'zod';
import { messageOf } from '../../kube/errors.ts';
import { Aws } from '../../platforms/aws/aws.ts';
import type { AwsAccess } from '../../platforms/aws/clients.ts';
import { type Credentials, parseCredentials } from '../../platforms/aws/credentials-file.ts';
import { regionProblem } from '../../platforms/aws/names.ts';
import { accessKeys, accessOf } from '../../platforms/aws/provider-secret.ts';
import { readFlagFile } from '../create/flag-file.ts';
import { readJson } from './json-files.ts';
import { type AccountFlags, defaultRegion } from './options.ts';
import { readProviderSecret } from './provider-secret.ts';

type Source = Pick<AwsAccess, 'credentials' | 'identity' | 'endpoints' | 'ca'>;

export async function openAccount(flags: AccountFlags, signal: AbortSignal): Promise<Aws> {
  const { region = defaultRegion, roleArn } = flags;
  const problem = regionProblem(region);
  if (problem) throw new Error(`--region: ${problem}`);
  const bundle = process.env['AWS_CA_BUNDLE'];
  const ca = bundle ? await readFlagFile('AWS_CA_BUNDLE', bundle) : undefined;
  const source = await sourceOf(flags, region);
  const aws = new Aws({ ...source, region, ca: source.ca ?? ca, signal });
  return roleArn ? assuming(aws, roleArn) : aws;
}

async function sourceOf(flags: AccountFlags, region: string): Promise<Source> {
  const { awsCreds, stsCreds } = flags;
  if (awsCreds) return { identity: awsCreds, credentials: await readCredentialsFile(awsCreds) };
  if (stsCreds) return { identity: stsCreds, credentials: await readSession(stsCreds) };
  const provider = await readProviderSecret(flags, accessKeys);
  // Its endpoint sees only requests that are signed with its own keys.
  if (provider) return accessOf(provider);

  const credentials = defaultProvider({ clientConfig: { region } });
  const { accessKeyId } = await credentials().catch((error: unknown) => {
    const fix = 'Give --aws-creds, or set AWS_PROFILE, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.';
    throw new Error(`found no AWS credentials (${messageOf(error)}).\n${fix}`, { cause: error });
  });
  return { identity: `the access key ending in ${accessKeyId.slice(-4)}`, credentials };
}

async function readCredentialsFile(file: string): Promise<Credentials> {
  const text = await readFlagFile('--aws-creds', file);
  try {
    return parseCredentials(text, process.env['AWS_PROFILE'] || undefined);
  } catch (error) {
    throw new Error(`--aws-creds: ${file} ${messageOf(error)}`, { cause: error });
  }
}

const token = z
  .string()
  .trim()
  .regex(/^[!-~]+$/);
const session = z
  .object({ Credentials: z.object({ AccessKeyId: token, SecretAccessKey: token, SessionToken: token }) })
  .transform(({ Credentials: { AccessKeyId, SecretAccessKey, SessionToken } }) => ({
    accessKeyId: AccessKeyId,
    secretAccessKey: SecretAccessKey,
    sessionToken: SessionToken,
  }));

function readSession(file: string): Promise<Credentials> {
  return readJson('--sts-creds', file, session, 'aws sts get-session-token --output json');
}

/** The session lasts an hour, which is longer than any of our deadlines. */
async function assuming(aws: Aws, RoleArn: string): Promise<Aws> {
  const reply = await aws.sts.send(new AssumeRoleCommand({ RoleArn, RoleSessionName: 'hypershift-cli' }));
  const credentials = session.safeParse(reply).data;
  if (!credentials) throw new Error('--role-arn: the reply of STS has no credentials; check its endpoint');
  return new Aws({ ...aws.access, identity: `role ${RoleArn}`, credentials });
}
