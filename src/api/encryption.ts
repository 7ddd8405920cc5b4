// Which keys a cluster's stored Secrets may be under, and how a change of key is getting on.
import type * as z from 'zod';
import { choice, flag, integer, object, options, text, texts } from './fields.ts';

/** The name of no encryption, as a key. */
export const plainText = 'identity';

export const encryptionConditions = { upToDate: 'EtcdDataEncryptionUpToDate', kms: 'KMSAvailable' };

const stage = choice('How far a change of key has come.', [
  'ReadOnlyDeploy',
  'WritePromote',
  'Migrating',
  'Completed',
]);

export const encryptionState = object('The keys that the API server runs with.', {
  stage,
  writer: text('The key that encrypts.'),
  readers: texts('Earlier keys that stored data may still be under.'),
  staged: text('The next key. Nothing is written with it until every API server can read it.').optional(),
  epoch: integer('Rises with each change of the key that encrypts.', 0),
});
export type EncryptionState = z.output<typeof encryptionState>;

export const encryptionStatus = options('The encryption of Secrets and ConfigMaps in etcd.', {
  stage,
  activeKey: text('The key that encrypts.'),
  targetKey: text('The key that is about to.'),
  workingKeys: texts('The KMS keys that every API server has lately used with success.'),
  rewrite: object('How much has been written again with the active key.', {
    epoch: integer('The change of key that this is for.', 0),
    objects: integer('How many objects so far.', 0),
    complete: flag('Whether that is all of them.'),
  }),
});
export type EncryptionStatus = z.output<typeof encryptionStatus>;

export function hasEverEncrypted(state: EncryptionState | undefined): boolean {
  return state !== undefined && state.writer !== plainText;
}
