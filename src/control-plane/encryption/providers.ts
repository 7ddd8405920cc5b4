import { type EncryptionState, plainText } from '../../api/encryption.ts';
import type { FindSecret } from '../keys.ts';
import { type EncryptionKey, keySecretName, nameOf, storedKey } from './keys.ts';
import { keysInUse } from './plan.ts';

export interface Provider {
  name: string;
  /** Absent for plain text. */
  key?: EncryptionKey;
}

/** In the API server's order, the one that encrypts first. It throws rather than leave one out. */
export function providersOf(
  state: EncryptionState | undefined,
  wanted: EncryptionKey[],
  find: FindSecret,
): Provider[] {
  if (!state) return [];
  const names = new Set([
    ...keysInUse(state),
    ...(state.staged ? [state.staged] : []),
    ...wanted.slice(1).map(nameOf),
  ]);
  return [...names].flatMap((name) => {
    if (name === plainText) return { name };
    const key = wanted.find((each) => nameOf(each) === name) ?? storedKey(find, name);
    if (key) return { name, key };
    if (keysInUse(state).includes(name)) throw new Error(`Secret ${keySecretName(name)} is gone or damaged`);
    return [];
  });
}
