// A pool's config holds credentials, and the Ignition server faces the network. So the server is given each
// config encrypted under the token that may fetch it: it needs no access to Secrets, and holds none at rest.
import { createCipheriv, createDecipheriv, createHmac, hkdfSync } from 'node:crypto';

const cipher = 'aes-256-gcm';
const ivLength = 12;
const tagLength = 16;

function derive(token: string, purpose: string): Buffer {
  return Buffer.from(hkdfSync('sha256', token, '', `hypershift ignition ${purpose}`, 32));
}

/** The name under which a token's payload is stored. It does not reveal the token. */
export function payloadName(token: string): string {
  return derive(token, 'name').toString('hex');
}

export function sealPayload(token: string, payload: string): string {
  // The nonce comes from the text, so sealing the same payload again changes nothing and causes no write.
  const iv = createHmac('sha256', derive(token, 'nonce')).update(payload).digest().subarray(0, ivLength);
  const encrypt = createCipheriv(cipher, derive(token, 'key'), iv);
  return Buffer.concat([iv, encrypt.update(payload), encrypt.final(), encrypt.getAuthTag()]).toString(
    'base64',
  );
}

/** Throws if the token is another, or the payload was altered. */
export function openPayload(token: string, sealed: string): Buffer {
  const bytes = Buffer.from(sealed, 'base64');
  const decrypt = createDecipheriv(cipher, derive(token, 'key'), bytes.subarray(0, ivLength), {
    authTagLength: tagLength,
  });
  decrypt.setAuthTag(bytes.subarray(-tagLength));
  return Buffer.concat([decrypt.update(bytes.subarray(ivLength, -tagLength)), decrypt.final()]);
}
