// Requests to a server that someone else chose: bounded, and never redirected.
import { Readable } from 'node:stream';
import * as z from 'zod';
import { parseJson } from '../../kube/json.ts';
import { withDeadline } from '../../kube/waiting.ts';
import { readBounded, type Http } from '../../oci/http.ts';

const maxReplyBytes = 1024 * 1024;

interface Outgoing {
  method?: string;
  headers?: Record<string, string>;
  body?: unknown;
  signal?: AbortSignal | undefined;
}

interface Answer {
  status: number;
  headers: Record<string, string>;
  text: string;
}

export function send(http: Http, address: string, outgoing: Outgoing = {}, ms = 10_000): Promise<Answer> {
  const url = new URL(address);
  const { method = 'GET', headers, body: form } = outgoing;
  const bytes = form instanceof URLSearchParams ? Buffer.from(form.toString()) : undefined;
  const body = bytes && {
    mediaType: 'application/x-www-form-urlencoded',
    size: bytes.length,
    open: () => Readable.from([bytes]),
  };
  const deadline = {
    ms,
    message: `${url.host} did not answer within ${ms / 1000} s`,
    signal: outgoing.signal,
  };
  return withDeadline(deadline, async (signal) => {
    const reply = await http.send({ method, url, headers, body, signal });
    const content = await readBounded(reply, url.host, maxReplyBytes).finally(() => reply.destroy());
    if (!content) throw new Error(`${url.host} answered with more than ${maxReplyBytes} bytes`);
    return {
      status: reply.statusCode ?? 0,
      headers: Object.fromEntries(
        Object.entries(reply.headers).map(([name, value]) => [name, String(value)]),
      ),
      text: content.toString(),
    };
  });
}

/** For openid-client, since `fetch` takes neither a dialler nor a CA. */
export async function fetchThrough(http: Http, address: string, outgoing: Outgoing): Promise<Response> {
  const { status, headers, text } = await send(http, address, outgoing);
  return new Response(text || undefined, { status, headers });
}

const https = z.url({ protocol: /^https$/ });
const metadata = z.object({
  issuer: z.string(),
  authorization_endpoint: https.optional(),
  token_endpoint: https.optional(),
  userinfo_endpoint: https.optional(),
  jwks_uri: https.optional(),
  token_endpoint_auth_methods_supported: z.array(z.string()).optional(),
  id_token_signing_alg_values_supported: z.array(z.string()).optional(),
  authorization_response_iss_parameter_supported: z.boolean().optional(),
});
export type IssuerMetadata = z.output<typeof metadata>;

/** An error quotes nothing of the reply, so it may go into status. */
export async function discover(http: Http, issuer: string, signal?: AbortSignal): Promise<IssuerMetadata> {
  const url = `${issuer.replace(/\/$/, '')}/.well-known/openid-configuration`;
  const { status, text } = await send(http, url, { headers: { accept: 'application/json' }, signal });
  if (status !== 200) throw new Error(`${url} answered with status ${status}`);
  const { data } = metadata.safeParse(parseJson(text));
  if (!data) throw new Error(`${url} is not an OpenID discovery document with https endpoints`);
  if (data.issuer !== issuer)
    throw new Error(`${url} is for another issuer. They must match, to the last slash`);
  return data;
}
