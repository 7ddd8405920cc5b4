// Where the operator publishes the issuer's keys, none signs before it is published: the cloud would refuse its tokens.
import { createPublicKey } from 'node:crypto';
import type { Values } from '../../control-plane/inputs.ts';
import { serviceAccountFields } from '../../control-plane/keys.ts';
import { keyToPem, readPublicKeys } from '../../pki/pem.ts';
import { tokenHeader } from '../../pki/web-identity.ts';

const { key, bundle } = serviceAccountFields;

/** Whether the issuer lacks one of these keys. `published` is undefined where it is not ours to keep. */
export function awaitsPublishing(published: string[] | undefined, pem = ''): boolean {
  if (!published) return false;
  return (readPublicKeys(pem) ?? []).some((each) => !published.includes(tokenHeader(each).kid));
}

/** The signing key's Secret on its way to a key that the spec supplies: that is trusted first, and signs later. */
export function onceItIsPublished(published: string[] | undefined, wanted: Values, live: Values): Values {
  const signer = live[key];
  if (!signer || !awaitsPublishing(published, wanted[key])) return wanted;
  const [trusted = '', current] = [wanted[bundle], keyToPem(createPublicKey(signer))];
  return { ...wanted, [key]: signer, [bundle]: trusted.includes(current) ? trusted : trusted + current };
}
