// The two documents from which AWS learns a cluster's keys, and who may write them.
import type { KeyObject } from 'node:crypto';
import * as z from 'zod';
import { parseJson } from '../../../kube/json.ts';
import { tokenHeader } from '../../../pki/web-identity.ts';
import { issuerURLOf, type OidcBucket, oidcPaths } from '../../../platforms/aws/oidc-issuer.ts';

/** An object in the bucket. */
export interface Stored {
  body: string;
  /** The mark of the cluster that wrote it. */
  owner: string | undefined;
}

/** The folder of the bucket that the issuer names. Undefined for an issuer elsewhere. */
export function prefixOf(bucket: OidcBucket, issuerURL: string): string | undefined {
  const root = issuerURLOf(bucket, '');
  if (!issuerURL.startsWith(root)) return undefined;
  const prefix = issuerURL.slice(root.length);
  // Anything more could be a second spelling of another cluster's folder, or lie inside it.
  if (!/^[a-z\d][\w.-]*$/i.test(prefix))
    throw new Error(
      `spec.issuerURL is in the operator's bucket, where it must be ${root} followed by one name, such as the infra ID`,
    );
  return prefix;
}

/** As kube-apiserver serves them. Both have the shape of `oidcPaths`. */
export function documentsOf(issuer: string, publicKeys: KeyObject[]): typeof oidcPaths {
  const all = publicKeys.map((key) => ({
    use: 'sig',
    ...tokenHeader(key),
    ...key.export({ format: 'jwk' }),
  }));
  const keys = [...new Map(all.map((key) => [key.kid, key])).values()];
  return {
    keys: JSON.stringify({ keys }),
    discovery: JSON.stringify({
      issuer,
      jwks_uri: `${issuer}/${oidcPaths.keys}`,
      response_types_supported: ['id_token'],
      subject_types_supported: ['public'],
      id_token_signing_alg_values_supported: [...new Set(keys.map(({ alg }) => alg))].toSorted(),
    }),
  };
}

const keySet = z.object({ keys: z.array(z.object({ kid: z.string().optional() })) });

export function keyIDsIn(jwks: string): string[] {
  return keySet.safeParse(parseJson(jwks)).data?.keys.flatMap(({ kid }) => kid ?? []) ?? [];
}

/**
 * Whoever writes an issuer's keys can assume its roles. Documents without a mark were put there by other means, and
 * are taken over only by a cluster that holds one of their private keys: anyone can list a public one.
 */
export function mayWrite(
  stored: Record<keyof typeof oidcPaths, Stored | undefined>,
  { owner, signingKeyID }: { owner: string; signingKeyID: string },
): boolean {
  const { keys, discovery } = stored;
  if ([keys, discovery].some((each) => each?.owner !== undefined && each.owner !== owner)) return false;
  if (!keys) return !discovery || discovery.owner === owner;
  return keys.owner === owner || keyIDsIn(keys.body).includes(signingKeyID);
}
