// Keys that a spec brings. They go into the Secrets that would hold ours, so nothing that uses a key knows the difference.
import { createPublicKey } from 'node:crypto';
import { secretValue } from '../kube/secret-data.ts';
import { authorityOf } from '../pki/authority.ts';
import { keyToPem, readPrivateKey, readPublicKeys } from '../pki/pem.ts';
import { adoptedCA, pairIn, signingKey } from './identity-roles.ts';
import type { Inputs, Values } from './inputs.ts';
import {
  serviceAccountFields,
  serviceAccountKey,
  signerFields,
  signers,
  type FindSecret,
  type KeyName,
} from './keys.ts';

export type SuppliedKeys = Partial<Record<KeyName, Values>>;

/** What was trusted before a key was first supplied. It is empty where one always was. */
const generatedField = 'generated.pub';

export function suppliedKeys(inputs: Inputs, find: FindSecret): SuppliedKeys {
  const [authority, tokens] = [inputs[adoptedCA.role], inputs[signingKey.role]];
  return {
    ...(authority && adoptedSigners(authority.values)),
    ...(tokens && { [serviceAccountKey]: tokenKeys(tokens.values, find) }),
  };
}

/** `inputs`, with the signing key that stays in use after its field is removed. */
export function withLingeringKey(inputs: Inputs, find: FindSecret): Inputs {
  const live = find(serviceAccountKey);
  if (inputs[signingKey.role] || secretValue(live, generatedField) === undefined) return inputs;
  const values = { [signingKey.key]: secretValue(live, serviceAccountFields.key) ?? '' };
  return { ...inputs, [signingKey.role]: { secret: serviceAccountKey, values } };
}

/** Existing kubelets know one CA: for the API server, for their own certificates, and for whoever calls them. */
function adoptedSigners(values: Values): SuppliedKeys {
  const authority = authorityOf(pairIn(values, adoptedCA));
  if ('problem' in authority) throw new Error(`the copy of the adopted CA ${authority.problem}`);
  const signer = (bundle: string): Values => ({
    [signerFields.cert]: authority.cert,
    [signerFields.key]: authority.key,
    [signerFields.bundle]: bundle,
  });
  return {
    [signers.root]: signer(authority.bundle),
    [signers.cluster]: signer(authority.clientBundle),
    [signers.kubeletClient]: signer(authority.clientBundle),
  };
}

function tokenKeys(values: Values, find: FindSecret): Values {
  const key = readPrivateKey(values[signingKey.key] ?? '');
  if (!key) throw new Error('the copy of the service account signing key is damaged');
  // Running pods hold tokens from the key that we made, and the user has no copy of it to list.
  const live = find(serviceAccountKey);
  const generated = secretValue(live, generatedField) ?? secretValue(live, serviceAccountFields.bundle) ?? '';
  const others = readPublicKeys(`${values[signingKey.old] ?? ''}\n${generated}`) ?? [];
  return {
    [serviceAccountFields.key]: keyToPem(key),
    [serviceAccountFields.bundle]: [...new Set([createPublicKey(key), ...others].map(keyToPem))].join(''),
    [generatedField]: generated,
  };
}
