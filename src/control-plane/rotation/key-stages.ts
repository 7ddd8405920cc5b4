// What a key's Secret holds at each stage of a rotation. Each step can be repeated.
import * as z from 'zod';
import type { RotationStage } from '../../api/rotation.ts';
import { crossSign, type KeyPair } from '../../pki/certificates.ts';
import { isSameAuthority } from '../../pki/inspection.ts';
import { certificatesToPem, readCertificates } from '../../pki/pem.ts';
import { pairIn, rootCA, rootIn } from '../identity-roles.ts';
import type { Inputs, Values } from '../inputs.ts';
import {
  generateKey,
  type KeyName,
  serviceAccountFields,
  serviceAccountKey,
  signerFields,
  signers,
} from '../keys.ts';

/** All that the Secret will hold once the rotation has ended, as JSON. */
const successorField = 'successor';

/** Their clients read a CA once: running pods, and machines that were launched earlier. */
const crossSigned: KeyName[] = [signers.root, signers.ignition];
const maxCrossSigned = 4;

/** What `spec.pki.rootCA` puts in the root's Secret. */
export function suppliedRoot(inputs: Inputs): Values | undefined {
  const input = inputs[rootCA.role];
  if (!input) return undefined;
  const authority = rootIn(input.values);
  if ('problem' in authority) throw new Error(`the copy of spec.pki.rootCA ${authority.problem}`);
  const whole = [authority.cert, ...authority.above];
  return {
    [signerFields.cert]: authority.cert,
    [signerFields.key]: authority.key,
    [signerFields.bundle]: whole.join(''),
    [signerFields.chain]: whole.slice(0, -1).join(''),
    [signerFields.supplied]: 'true',
  };
}

const pairOf = (values: Values): KeyPair => pairIn(values, signerFields);

/** Whether the spec asks for another root than the one in use, and not only for a renewal of it. */
export function isOtherRoot(live: Values, supplied: Values | undefined): boolean {
  return supplied ? !isSameAuthority(pairOf(live), pairOf(supplied)) : signerFields.supplied in live;
}

/** The root's Secret after its own CA was renewed. What earlier CAs have signed for it is kept. */
export function renewedRoot(live: Values, supplied: Values): Values {
  const isRenewed = [signerFields.cert, signerFields.bundle].some((field) => live[field] !== supplied[field]);
  if (!isRenewed) return live;
  const earlier = chainOf(live).filter((each) => !live[signerFields.bundle]?.includes(each.toString()));
  return { ...supplied, [signerFields.chain]: certificatesToPem([...chainOf(supplied), ...earlier]) };
}

function chainOf(values: Values): NonNullable<ReturnType<typeof readCertificates>> {
  return readCertificates(values[signerFields.chain] ?? '') ?? [];
}

export function successorIn(values: Values): Values | undefined {
  const text = values[successorField];
  return text === undefined ? undefined : z.record(z.string(), z.string()).parse(JSON.parse(text));
}

/** `supplied` is the successor, where the spec gives one. */
export async function atStage(
  name: KeyName,
  live: Values,
  stage: RotationStage,
  supplied?: Values,
): Promise<Values> {
  const { bundle } = name === serviceAccountKey ? serviceAccountFields : signerFields;
  const successor = successorIn(live);
  if (stage === 'TrustBoth') {
    if (successor) return live;
    const next = await successorOf(name, live, supplied);
    return {
      ...live,
      [bundle]: `${live[bundle]?.trim()}\n${next[bundle]}`,
      [successorField]: JSON.stringify(next),
    };
  }
  if (!successor) return live;
  return stage === 'DropOld'
    ? successor
    : { ...successor, [bundle]: live[bundle] ?? '', [successorField]: live[successorField] ?? '' };
}

async function successorOf(name: KeyName, live: Values, supplied: Values | undefined): Promise<Values> {
  const next = supplied ?? (await generateKey(name, `${name}@${Date.now()}`));
  // A CA of the user's signs no other CA unless they do it.
  if (!crossSigned.includes(name) || signerFields.supplied in live) return next;
  const link = crossSign(pairOf(live), pairOf(next).cert);
  const earlier = certificatesToPem(chainOf(live).slice(0, maxCrossSigned - 1));
  return { ...next, [signerFields.chain]: (next[signerFields.chain] ?? '') + link + earlier };
}
