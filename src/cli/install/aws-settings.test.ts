import { mkdtemp, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { rootCertificates } from 'node:tls';
import { expect, test } from 'vitest';
import { awsGrants } from './aws-settings.ts';
import type { AwsFlags } from './options.ts';

async function file(content: string | Buffer): Promise<string> {
  const path = join(await mkdtemp(join(tmpdir(), 'aws-settings-')), 'file');
  await writeFile(path, content);
  return path;
}

const profile = '[default]\naws_access_key_id = id\naws_secret_access_key = hunter2\n';
const privately: AwsFlags = { privatePlatform: 'AWS', awsPrivateRegion: 'ca-central-1' };
const bySecret = { ...privately, awsPrivateSecret: 'mine' };

test.each(['utf8', 'utf16le'] as const)('files that Windows saved as %s read clean', async (encoding) => {
  const saved = (text: string) => file(Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`, encoding));
  const [grant] = await awsGrants({
    ...privately,
    awsPrivateCreds: await saved(`${profile}[other]\naws_secret_access_key = not-for-the-operator\n`),
    awsCaBundle: await saved(`${rootCertificates[0]}\n`),
    awsEndpoint: 'https://aws.example/',
  });
  expect(grant.source).toEqual({ credentials: profile });
  expect(grant.settings).toMatchObject({ region: 'ca-central-1', endpoint: 'https://aws.example' });
  expect(grant.settings['ca.crt'].replaceAll('\n', '')).toBe(rootCertificates[0].replaceAll('\n', ''));
});

test.each<[AwsFlags, string]>([
  [{ awsPrivateRegion: 'us-east-1' }, '--aws-private-region needs --private-platform AWS'],
  [{ oidcStorageProviderS3Secret: 'a' }, 's3-secret needs --oidc-storage-provider-s3-bucket-name'],
  [{ awsEndpoint: 'https://aws.example' }, '--aws-endpoint needs --oidc-storage-provider-s3-bucket-name or'],
  [{ privatePlatform: 'AWS' }, '--private-platform AWS needs --aws-private-region'],
  [privately, 'needs --aws-private-creds or --aws-private-secret'],
  [{ ...privately, awsPrivateRegion: 'US East' }, '--aws-private-region: "US East" is not'],
  [{ ...privately, awsPrivateCreds: 'package.json' }, '-creds: package.json has no profile [default]'],
  [{ ...privately, awsPrivateSecretKey: 'k' }, '--aws-private-secret-key needs --aws-private-secret'],
  [{ ...bySecret, awsPrivateCreds: 'x' }, 'not both'],
  [{ ...bySecret, awsPrivateSecret: '' }, '--aws-private-secret: the name ""'],
  [{ ...bySecret, awsPrivateSecretKey: 'a/b' }, '"a/b" cannot be the key'],
  [{ ...bySecret, awsEndpoint: 'https://me:pw@aws.example' }, '--aws-endpoint: must be'],
  [{ ...bySecret, awsEndpoint: 'aws.example:443' }, '--aws-endpoint: must be'],
  [{ ...bySecret, awsCaBundle: 'package.json' }, 'package.json is not a file of PEM certificates'],
  [{ oidcStorageProviderS3BucketName: 'a.b.c', oidcStorageProviderS3Region: 'us-east-1' }, 'no dot'],
])('%j is refused', async (flags, message) => {
  await expect(awsGrants(flags)).rejects.toThrow(message);
});
