// A token in a Secret of type kubernetes.io/service-account-token never expires, so nothing renews it.
import { createHash, createPublicKey } from 'node:crypto';
import {
  type FindSecret,
  requireValue,
  serviceAccountFields,
  serviceAccountKey,
} from '../../control-plane/keys.ts';
import type { Client } from '../../kube/client.ts';
import { isRecord, parseJson } from '../../kube/json.ts';
import { secrets } from '../../kube/resources.ts';
import { secretValue } from '../../kube/secret-data.ts';

/** Empties each that another key signed, and the controller manager fills it again. Returns what is left to wait for. */
export async function reissueLegacyTokens(
  client: Client,
  find: FindSecret,
  signal: AbortSignal,
): Promise<string | undefined> {
  const key = createPublicKey(requireValue(find, serviceAccountKey, serviceAccountFields.key));
  const keyID = createHash('sha256')
    .update(key.export({ type: 'spki', format: 'der' }))
    .digest('base64url');
  let left = 0;
  for await (const { items } of client.pages(secrets, {
    fieldSelector: 'type=kubernetes.io/service-account-token',
    signal,
  })) {
    for (const secret of items) {
      const token = secretValue(secret, 'token');
      const header = parseJson(Buffer.from(token?.split('.')[0] ?? '', 'base64url').toString());
      if (!token || secret.immutable || (isRecord(header) && header['kid'] === keyID)) continue;
      await client.patch(secrets, secret.metadata, { data: { token: null } }, { signal });
      left++;
    }
  }
  return left > 0 ? `${left} token Secrets of service accounts` : undefined;
}
