import { generateKeyPairSync } from 'node:crypto';
import { sshKeysIn, sshKeysProblem } from '../../api/ssh-keys.ts';
import { readFlagFile } from './flag-file.ts';
import type { ClusterFlags } from './options.ts';

/** The values of the cluster's SSH Secret, if the flags ask for one. */
export async function sshKeyValues(
  { sshKey, generateSsh }: ClusterFlags,
  fallback: string | undefined,
): Promise<Record<string, string> | undefined> {
  if (generateSsh) return generateSshKey();
  if (!sshKey) return fallback ? { 'id_rsa.pub': `${fallback}\n` } : undefined;
  const text = await readFlagFile('--ssh-key', sshKey);
  const keys = sshKeysIn(text);
  const problem = sshKeysProblem(text) ?? (keys.length === 0 && 'holds no key.');
  if (problem) throw new Error(`--ssh-key: ${sshKey} ${problem}`);
  return { 'id_rsa.pub': keys.map((key) => `${key}\n`).join('') };
}

function generateSshKey(): Record<string, string> {
  const { publicKey, privateKey } = generateKeyPairSync('rsa', { modulusLength: 3072 });
  const { e = '', n = '' } = publicKey.export({ format: 'jwk' });
  // RFC 4253, 6.6. The modulus has its top bit set, so it needs a zero in front in order to be positive.
  const fields = [
    Buffer.from('ssh-rsa'),
    Buffer.from(e, 'base64url'),
    Buffer.concat([Buffer.of(0), Buffer.from(n, 'base64url')]),
  ];
  const blob = Buffer.concat(
    fields.flatMap((field) => [Buffer.of(0, 0, field.length >> 8, field.length & 0xff), field]),
  );
  return {
    'id_rsa.pub': `ssh-rsa ${blob.toString('base64')}\n`,
    id_rsa: privateKey.export({ type: 'pkcs1', format: 'pem' }).toString(),
  };
}
