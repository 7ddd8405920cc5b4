// Whether the name in a simple signature is the one that a requirement asks for, as containers-policy.json defines it.
import type { SignedIdentity } from '../../api/image-policy-rules.ts';
import { formatReference, tryReference, type Reference } from '../../oci/reference.ts';

export function identityMatches(
  identity: SignedIdentity | undefined,
  image: Reference,
  signedName: string,
): boolean {
  const signed = exactly(signedName);
  if (!signed) return false;
  switch (identity?.type ?? '') {
    case '':
      return sameTagOrRepository(image, signed);
    case 'matchExact':
      return sameImage(image, signed);
    case 'matchRepository':
      return sameRepository(image, signed);
    case 'matchExactReference':
      return sameImage(exactly(identity?.dockerReference), signed);
    case 'matchExactRepository':
      return sameRepository(exactly(identity?.dockerRepository), signed);
    case 'remapIdentity':
      return sameTagOrRepository(remapped(image, identity ?? {}), signed);
  }
}

/** Here a name without a tag does not mean `latest`. */
function exactly(name = ''): Reference | undefined {
  const reference = tryReference(name);
  const isImplied = reference && !reference.digest && !name.endsWith(`:${reference.tag}`);
  return isImplied ? { ...reference, tag: undefined } : reference;
}

function sameRepository(wanted: Reference | undefined, signed: Reference): boolean {
  return wanted?.registry === signed.registry && wanted.repository === signed.repository;
}

/** A pinned image has both a tag and a digest, and is judged by its tag. */
function sameImage(wanted: Reference | undefined, signed: Reference): boolean {
  const agrees = signed.tag
    ? wanted?.tag === signed.tag
    : !wanted?.tag && Boolean(signed.digest) && wanted?.digest === signed.digest;
  return agrees && sameRepository(wanted, signed);
}

function sameTagOrRepository(wanted: Reference | undefined, signed: Reference): boolean {
  if (wanted?.tag) return sameImage(wanted, signed);
  return Boolean(signed.tag ?? signed.digest) && sameRepository(wanted, signed);
}

function remapped(
  image: Reference,
  { prefix = '', signedPrefix = '' }: SignedIdentity,
): Reference | undefined {
  const applies = `${image.registry}/${image.repository}/`.startsWith(`${prefix}/`);
  return applies ? exactly(signedPrefix + formatReference(image).slice(prefix.length)) : image;
}
