// Reads the flags that give the operator AWS credentials of its own. No message here may quote them.
import { dnsSubdomainProblem } from '../../api/syntax.ts';
import { messageOf } from '../../kube/errors.ts';
import { readTextFile } from '../../kube/text-file.ts';
import { certificatesToPem, readCertificates } from '../../pki/pem.ts';
import { credentialsFile, credentialsKey, parseCredentials } from '../../platforms/aws/credentials-file.ts';
import { regionProblem } from '../../platforms/aws/names.ts';
import { bucketProblem } from '../../platforms/aws/oidc-issuer.ts';
import { oidcSecretName, privateLinkSecretName } from '../../platforms/aws/operator-secrets.ts';
import { blameFlag } from '../blame-flag.ts';
import { warn } from '../terminal.ts';
import type { AwsFlags } from './options.ts';

export interface AwsGrant {
  /** Of the Secret that the operator reads. */
  name: string;
  settings: { region: string; bucket?: string; endpoint?: string; 'ca.crt'?: string };
  source: { credentials: string } | { flag: string; secret: string; key: string };
}

/** A flag's name and its value. */
type Given = [flag: string, value: string | undefined];

interface Purpose {
  name: string;
  /** The flag that asks for it. */
  flag: string;
  isWanted: boolean;
  bucket?: string | undefined;
  given: Record<'region' | 'file' | 'secret' | 'key', Given>;
}

export const grantFlags = {
  [oidcSecretName]: '--oidc-storage-provider-s3-bucket-name',
  [privateLinkSecretName]: '--private-platform AWS',
};

function purposes(flags: AwsFlags): Purpose[] {
  const oidc = '--oidc-storage-provider-s3';
  return [
    {
      name: oidcSecretName,
      flag: grantFlags[oidcSecretName],
      isWanted: flags.oidcStorageProviderS3BucketName !== undefined,
      bucket: flags.oidcStorageProviderS3BucketName,
      given: {
        region: [`${oidc}-region`, flags.oidcStorageProviderS3Region],
        file: [`${oidc}-credentials`, flags.oidcStorageProviderS3Credentials],
        secret: [`${oidc}-secret`, flags.oidcStorageProviderS3Secret],
        key: [`${oidc}-secret-key`, flags.oidcStorageProviderS3SecretKey],
      },
    },
    {
      name: privateLinkSecretName,
      flag: grantFlags[privateLinkSecretName],
      isWanted: flags.privatePlatform === 'AWS',
      given: {
        region: ['--aws-private-region', flags.awsPrivateRegion],
        file: ['--aws-private-creds', flags.awsPrivateCreds],
        secret: ['--aws-private-secret', flags.awsPrivateSecret],
        key: ['--aws-private-secret-key', flags.awsPrivateSecretKey],
      },
    },
  ];
}

/** Refuses here what would keep the operator from using them. */
export async function awsGrants(flags: AwsFlags): Promise<AwsGrant[]> {
  const { awsEndpoint, awsCaBundle } = flags;
  const all = purposes(flags);
  for (const { flag, isWanted, given } of all) if (!isWanted) refuseStray(Object.values(given), flag);
  const wanted = all.filter(({ isWanted }) => isWanted);
  if (wanted.length === 0) {
    const shared: Given[] = [
      ['--aws-endpoint', awsEndpoint],
      ['--aws-ca-bundle', awsCaBundle],
    ];
    refuseStray(shared, Object.values(grantFlags).join(' or '));
  }
  const way = {
    ...(awsEndpoint !== undefined && { endpoint: checkedEndpoint(awsEndpoint) }),
    ...(awsCaBundle !== undefined && {
      'ca.crt': await blameFlag('--aws-ca-bundle', () => readBundle(awsCaBundle)),
    }),
  };
  const grants: AwsGrant[] = [];
  for (const each of wanted)
    grants.push({ name: each.name, settings: { ...placeOf(each), ...way }, source: await sourceOf(each) });
  return grants;
}

function refuseStray(given: Given[], needed: string): void {
  const stray = given.find(([, value]) => value !== undefined);
  if (stray) throw new Error(`${stray[0]} needs ${needed}`);
}

function placeOf({ flag, bucket, given }: Purpose): { region: string; bucket?: string } {
  const [regionFlag, region] = given.region;
  if (region === undefined) throw new Error(`${flag} needs ${regionFlag}`);
  const problem = regionProblem(region);
  if (problem) throw new Error(`${regionFlag}: ${problem}`);
  if (bucket === undefined) return { region };
  if (!bucketProblem(bucket)) return { region, bucket };
  throw new Error(
    `${flag}: ${JSON.stringify(bucket)} must be 3 to 63 lower-case letters, digits and inner hyphens, with no dot`,
  );
}

async function sourceOf({ flag, given }: Purpose): Promise<AwsGrant['source']> {
  const [fileFlag, file] = given.file;
  const [secretFlag, secret] = given.secret;
  const [keyFlag, key = credentialsKey] = given.key;
  if (secret === undefined) {
    refuseStray([given.key], secretFlag);
    if (file === undefined) throw new Error(`${flag} needs ${fileFlag} or ${secretFlag}`);
    return { credentials: await blameFlag(fileFlag, () => readProfile(file)) };
  }
  if (file !== undefined) throw new Error(`give either ${fileFlag} or ${secretFlag}, not both`);
  const problem = dnsSubdomainProblem(secret);
  if (problem) throw new Error(`${secretFlag}: the name ${problem}`);
  if (!/^[\w.-]{1,253}$/.test(key))
    throw new Error(`${keyFlag}: ${JSON.stringify(key)} cannot be the key of a Secret`);
  return { flag: secretFlag, secret, key };
}

/** The default profile alone: the file's other profiles are none of the operator's business. */
async function readProfile(path: string): Promise<string> {
  const text = await readTextFile(path, 64 * 1024);
  try {
    const credentials = parseCredentials(text);
    if (credentials.sessionToken) warn(`${path} has a session token, so these credentials will expire`);
    return credentialsFile(credentials);
  } catch (error) {
    throw new Error(`${path} ${messageOf(error)}`, { cause: error });
  }
}

/** It is published in a ConfigMap, so it may hold no password. */
function checkedEndpoint(text: string): string {
  const url = URL.parse(text);
  if (url && /^https?:$/.test(url.protocol) && url.href === url.origin + url.pathname)
    return url.href.replace(/\/$/, '');
  throw new Error('--aws-endpoint: must be an https:// or http:// URL with no user, password or query');
}

async function readBundle(path: string): Promise<string> {
  const certificates = readCertificates(await readTextFile(path, 512 * 1024));
  if (!certificates?.length) throw new Error(`${path} is not a file of PEM certificates`);
  return certificatesToPem(certificates);
}
