// The Secret `token-<pool>-<revision>`: a revision's tokens, and the config that it was made from.
import { gunzipSync, gzipSync } from 'node:zlib';
import * as z from 'zod';
import { timestampOf } from '../../api/formats.ts';
import type { BootstrapToken } from '../../guest/node-access.ts';
import { parseJson } from '../../kube/json.ts';
import type { Secret } from '../../kube/resources.ts';
import { encodeData, secretValue } from '../../kube/secret-data.ts';
import type { Source } from '../../node-config/pool/documents.ts';
import type { Caches } from '../caches.ts';
import { poolKeyOf } from '../lookup.ts';
import type { TokenPair, Tokens } from './tokens.ts';

const keys = {
  current: { ignition: 'token', bootstrap: 'bootstrap-token', expires: 'expires' },
  previous: { ignition: 'old_token', bootstrap: 'old_bootstrap-token', expires: 'old_expires' },
};
const sources = z.array(z.object({ origin: z.string(), text: z.string() }));
const maxSourceBytes = 4 << 20;

export function revisionObjectName(
  kind: 'token' | 'user-data' | 'payload' | 'old-payload',
  pool: string,
  revision: string,
): string {
  return `${kind}-${pool}-${revision}`;
}

export function expiryOf({ expires }: TokenPair): string | undefined {
  return Number.isFinite(expires) ? timestampOf(new Date(expires)) : undefined;
}

export function expiryData(expires: number): Record<string, string> {
  return encodeData({ [keys.current.expires]: timestampOf(new Date(expires)) });
}

export function readTokens(secret: Secret | undefined): Tokens | undefined {
  const [current, previous] = [keys.current, keys.previous].map((names): TokenPair | undefined => {
    const [ignition, bootstrap] = [secretValue(secret, names.ignition), secretValue(secret, names.bootstrap)];
    const expires = Date.parse(secretValue(secret, names.expires) ?? '') || Infinity;
    return ignition && bootstrap ? { ignition, bootstrap, expires } : undefined;
  });
  return current && { current, previous, revocation: secretValue(secret, 'revocation') };
}

export function tokenData(tokens: Tokens, config: Source[]): Record<string, string> {
  const values = (['current', 'previous'] as const).flatMap((which) => {
    const [pair, names] = [tokens[which], keys[which]];
    if (!pair) return [];
    return [
      [names.ignition, pair.ignition],
      [names.bootstrap, pair.bootstrap],
      [names.expires, expiryOf(pair) ?? ''],
    ] as const;
  });
  return {
    ...encodeData({
      ...Object.fromEntries(values),
      ...(tokens.revocation && { revocation: tokens.revocation }),
    }),
    ...(config.length > 0 && { config: gzipSync(JSON.stringify(config)).toString('base64') }),
  };
}

/** Undefined if it is damaged. */
export function storedSources({ data: { config } = {} }: Secret): Source[] | undefined {
  if (!config) return [];
  try {
    const text = gunzipSync(Buffer.from(config, 'base64'), { maxOutputLength: maxSourceBytes }).toString();
    return sources.parse(parseJson(text));
  } catch {
    return undefined;
  }
}

/** Those of every pool that have not expired. */
export function bootstrapTokensIn(caches: Caches, namespace: string): BootstrapToken[] {
  return caches.secrets
    .list(namespace)
    .filter(poolKeyOf)
    .map(readTokens)
    .flatMap((tokens) => [tokens?.current ?? [], tokens?.previous ?? []].flat())
    .filter(({ expires }) => expires > Date.now())
    .map((pair) => ({ token: pair.bootstrap, expires: expiryOf(pair) }));
}
