// IBM Key Protect. IBM's Node.js client brings over a hundred packages for these three calls.
import * as z from 'zod';
import type { KmsKey } from '../../api/kms-protocol.ts';
import { KmsError, purpose, type CloudKey, type Deadline } from './cloud-key.ts';
import { callIbm } from './ibm-request.ts';
import type { Post } from './post.ts';
import { Session, type Grant } from './session.ts';

type Key = Extract<KmsKey, { provider: 'IBMCloud' }>;

const publicIam = 'https://iam.cloud.ibm.com';
const keyAction = 'application/vnd.ibm.kms.key_action+json';
const headerValue = /^[ -~]*$/;

const tokenReply = z.object({
  access_token: z.string().min(1).regex(headerValue),
  expires_in: z.number().positive(),
});
const wrapReply = z.object({ ciphertext: z.string().min(1) });
// After a rotation it also offers the value wrapped anew. KMS v2 has no way to hand that to the API server.
const unwrapReply = z.object({ plaintext: z.base64(), keyVersion: z.object({ id: z.string() }).optional() });

export function keyProtectKey(key: Key, post: Post): CloudKey {
  const session = new Session(
    (deadline) => logIn(key, post, deadline),
    (error) => error instanceof KmsError && error.details.status === 401,
  );

  async function act<T>(action: string, fields: object, reply: z.ZodType<T>, deadline: Deadline): Promise<T> {
    for (const field of ['instanceID', 'correlationID'] as const) {
      if (!headerValue.test(key[field])) throw new KmsError(`its ${field} is not printable ASCII`);
    }
    const url = endpoint('url', key.url, `/api/v2/keys/${encodeURIComponent(key.crkID)}/actions/${action}`);
    const body = Buffer.from(JSON.stringify({ ...fields, aad: [purpose] }));
    return session.use(deadline, (token) => {
      const headers = {
        accept: keyAction,
        'content-type': keyAction,
        authorization: `Bearer ${token}`,
        'bluemix-instance': key.instanceID,
        ...(key.correlationID && { 'correlation-id': key.correlationID }),
      };
      return callIbm(post, { service: 'Key Protect', url, headers, body, reply }, deadline);
    });
  }

  return {
    async wrap(plaintext, deadline) {
      const reply = await act('wrap', { plaintext: plaintext.toString('base64') }, wrapReply, deadline);
      return Buffer.from(reply.ciphertext);
    },
    async unwrap(ciphertext, deadline) {
      const reply = await act('unwrap', { ciphertext: ciphertext.toString() }, unwrapReply, deadline);
      return {
        plaintext: Buffer.from(reply.plaintext, 'base64'),
        keyID: [key.crkID, reply.keyVersion?.id].filter(Boolean).join('#'),
      };
    },
  };
}

async function logIn(key: Key, post: Post, deadline: Deadline): Promise<Grant<string>> {
  // A key that was saved to a file and then to a Secret has a line ending, and perhaps a byte order mark.
  const form = { grant_type: 'urn:ibm:params:oauth:grant-type:apikey', apikey: key.apiKey.trim() };
  const call = {
    service: 'IBM Cloud IAM',
    url: endpoint('iamURL', key.iamURL ?? publicIam, '/identity/token'),
    headers: { accept: 'application/json', 'content-type': 'application/x-www-form-urlencoded' },
    body: Buffer.from(new URLSearchParams(form).toString()),
    reply: tokenReply,
  };
  const reply = await callIbm(post, call, deadline);
  return { value: reply.access_token, lifetimeMs: reply.expires_in * 1000 };
}

/** IBM's pages give an endpoint now as a host and now with the start of the path, so `base` may be either. */
function endpoint(field: string, base: string, path: string): URL {
  if (!URL.canParse(base)) throw new KmsError(`its ${field} is not a URL`);
  const url = new URL(base);
  url.pathname = url.pathname.replace(/(\/api\/v2(\/keys)?|\/identity\/token)?\/?$/, '') + path;
  return url;
}
