// What the tests of backups and moves share.
import { randomBytes } from 'node:crypto';
import { mkdtempSync, writeFileSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CreateBucketCommand } from '@aws-sdk/client-s3';
import { expect } from 'vitest';
import { Client } from '../../src/kube/client.ts';
import { secrets, manifest } from '../../src/kube/resources.ts';
import { encodeData } from '../../src/kube/secret-data.ts';
import { credentialsFile } from '../../src/platforms/aws/credentials-file.ts';
import { Hosted } from './hosted.ts';
import { type Moto, motoCredentials } from './moto.ts';

/** A new file in the run's own folder. */
export function scratchPath(name: string): string {
  return join(mkdtempSync(join(process.env.HYPERSHIFT_TEST_TMP ?? tmpdir(), 'backup-')), name);
}

export function keyFile(): string {
  const path = scratchPath('backup.key');
  writeFileSync(path, `${randomBytes(32).toString('base64')}\n`);
  return path;
}

/** Stores a Secret and a service account. Returns a check that the first reads and a token of the second verifies. */
export async function leaveMarks(cluster: Hosted): Promise<(restored?: Hosted) => Promise<void>> {
  await cluster.kubectl(['create', 'secret', 'generic', 'launch', '--from-literal=code=open-sesame']);
  await cluster.kubectl(['create', 'serviceaccount', 'robot']);
  const token = (await cluster.kubectl(['create', 'token', 'robot', '--duration=2h'])).trim();
  return async (restored = cluster) => {
    const code = await restored.kubectl(['get', 'secret', 'launch', '-o=jsonpath={.data.code}']);
    expect(atob(code)).toBe('open-sesame');
    expect(await restored.stored('/registry/secrets/default/launch')).toMatch(/^k8s:enc:aescbc:/);
    const review = { apiVersion: 'authentication.k8s.io/v1', kind: 'TokenReview', spec: { token } };
    expect(
      await restored.kubectl(
        ['create', '-f=-', '-o=jsonpath={.status.user.username}'],
        JSON.stringify(review),
      ),
    ).toBe('system:serviceaccount:default:robot');
  };
}

export async function revisionOf(cluster: Hosted): Promise<bigint> {
  const list = JSON.parse(await cluster.kubectl(['get', '--raw=/api/v1/namespaces?limit=1']));
  return BigInt(list.metadata.resourceVersion);
}

/** Makes a bucket and the Secrets that `spec.backup` needs for it, and returns that. */
export async function scheduledInto(moto: Moto, client: Client, bucket: string, key: string) {
  await moto.aws().s3.send(new CreateBucketCommand({ Bucket: bucket }));
  const contents = {
    key: { key: readFileSync(key, 'utf8') },
    store: { credentials: credentialsFile(motoCredentials), 'ca.crt': moto.ca },
  };
  for (const [name, values] of Object.entries(contents)) {
    const metadata = { namespace: 'clusters', name: `${bucket}-${name}` };
    await client.apply(secrets, manifest(secrets, { metadata, data: encodeData(values) }));
  }
  return {
    schedule: '0 3 1 1 *',
    encryptionKey: { name: `${bucket}-key` },
    s3: { bucket, prefix: 'fleet', endpoint: moto.url, credentials: { name: `${bucket}-store` } },
  };
}
