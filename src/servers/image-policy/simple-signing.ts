// A simple signature is an OpenPGP message that holds a claim: this digest goes by this name.
import type { Key } from 'openpgp';
import * as z from 'zod';
import type { SignedIdentity } from '../../api/image-policy-rules.ts';
import { armouredKeys } from '../../api/image-policy-secrets.ts';
import { messageOf } from '../../kube/errors.ts';
import { digestPattern, type Reference } from '../../oci/reference.ts';
import { identityMatches } from './identity.ts';
import { shaped, signatureLimits } from './image-source.ts';

// The build leaves the library in a file of its own, as its licence asks.
const library = (): Promise<typeof import('openpgp')> => import('openpgp');

/** The format demands that a claim with an unknown critical field be refused. */
export function claimOfType(type: string): z.ZodType<{ digest: string; name: string }> {
  const critical = z.strictObject({
    type: z.literal(type),
    image: z.strictObject({ 'docker-manifest-digest': z.string().regex(digestPattern) }),
    identity: z.strictObject({ 'docker-reference': z.string().max(512) }),
  });
  return z.object({ critical }).transform(({ critical: { image, identity } }) => ({
    digest: image['docker-manifest-digest'],
    name: identity['docker-reference'],
  }));
}

const claim = claimOfType('atomic container signature');

export interface Signer {
  /** How messages name the keys. */
  origin: string;
  keys: string;
}

/** Throws unless one of the signatures is the signer's, for this digest, under the name that `identity` asks for. */
export async function checkSimpleSignatures(
  signatures: Buffer[],
  { image, digest }: { image: Reference; digest: string },
  signer: Signer,
  identity: SignedIdentity | undefined,
): Promise<void> {
  const keys = await readKeys(signer);
  let nearest: string | undefined;
  for (const signature of signatures) {
    const opened = await open(signature, keys).catch((error: unknown) => {
      nearest ??= `its signature by a key in ${signer.origin} is not valid: ${messageOf(error)}`;
      return undefined;
    });
    if (!opened) continue;
    const signed = shaped(opened, claim);
    if (!signed) nearest ??= 'what was signed is not a container signature';
    else if (signed.digest !== digest)
      nearest = `its signature is for ${signed.digest}, and the image is ${digest}`;
    else if (identityMatches(identity, image, signed.name)) return;
    else
      nearest = `it was signed as ${JSON.stringify(signed.name)}, which is not the name that the rule asks for`;
  }
  throw new Error(nearest ?? `none of its simple signatures is by a key in ${signer.origin}`);
}

async function readKeys({ origin, keys }: Signer): Promise<Key[]> {
  const openpgp = await library();
  try {
    return (
      await Promise.all(armouredKeys(keys).map((armoredKeys) => openpgp.readKeys({ armoredKeys })))
    ).flat();
  } catch {
    throw new Error(`${origin} holds a damaged OpenPGP key`);
  }
}

/** What one of the keys signed. Undefined if the message is not theirs; throws if it is theirs and does not hold. */
async function open(binaryMessage: Buffer, keys: Key[]): Promise<Uint8Array | undefined> {
  const openpgp = await library();
  const config = { maxDecompressedMessageSize: signatureLimits.bytes };
  const message = await openpgp.readMessage({ binaryMessage, config }).catch(() => undefined);
  const [keyID, ...others] = message?.getSigningKeyIDs() ?? [];
  const key = keyID && keys.find((each) => each.getKeys(keyID).length > 0);
  if (!message || !key || others.length > 0) return undefined;

  // The library asks whether the key was valid on the date in the signature, which the signer chooses.
  await key.getSigningKey(keyID);
  const { data } = await openpgp.verify({
    message,
    verificationKeys: key,
    expectSigned: true,
    format: 'binary',
    config,
  });
  return data;
}
