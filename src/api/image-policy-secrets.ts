// The content of the Secrets that image policies name.
import { createPublicKey, type KeyObject } from 'node:crypto';
import type { SecretUse } from './image-policy-rules.ts';

const maxKiB = 256;
const maxKeys = 32;

export const secretKeys: Record<SecretUse, string[]> = {
  openpgp: ['key'],
  cosign: ['key'],
  store: ['username', 'password'],
};

function blocksIn(text: string, label: string): string[] {
  const end = `-----END ${label}-----`;
  return text
    .replaceAll('\r', '')
    .split(`-----BEGIN ${label}-----`)
    .slice(1)
    .map((rest) => `-----BEGIN ${label}-----${rest.split(end)[0]}${end}\n`);
}

export function armouredKeys(text: string): string[] {
  return blocksIn(text, 'PGP PUBLIC KEY BLOCK');
}

/** Throws if one is damaged. */
export function cosignKeys(text: string): KeyObject[] {
  return blocksIn(text, 'PUBLIC KEY').map((block) => createPublicKey(block.replaceAll(/\n\s+/g, '\n')));
}

/** The end of a sentence that starts with the Secret's name. */
export function secretProblem(use: SecretUse, values: Partial<Record<string, string>>): string | undefined {
  const lacking = secretKeys[use].find((key) => values[key] === undefined);
  if (lacking) return `has no key "${lacking}"`;
  if (secretKeys[use].some((key) => (values[key]?.length ?? 0) > maxKiB << 10))
    return `is larger than ${maxKiB} KiB`;
  if (use === 'store') return undefined;

  const { key = '' } = values;
  if (key.includes('PRIVATE KEY')) return 'holds a private key. Leave only public keys in it';
  if (key.split('-----BEGIN ').length - 1 > maxKeys) return `holds more than ${maxKeys} keys`;
  if (use === 'cosign') return cosignProblem(key);
  return armouredKeys(key).length > 0
    ? undefined
    : 'holds no OpenPGP public key. Export one with: gpg --armor --export';
}

function cosignProblem(text: string): string | undefined {
  try {
    const types = cosignKeys(text).map((key) => key.asymmetricKeyType);
    if (types.length === 0) return 'holds no public key (-----BEGIN PUBLIC KEY-----), such as cosign.pub';
    return types.every((type) => type === 'ec' || type === 'rsa')
      ? undefined
      : 'holds a key that is neither ECDSA nor RSA';
  } catch {
    return 'holds a damaged public key';
  }
}
