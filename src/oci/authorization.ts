// Answers a registry's challenge: with a password, or with a token from the realm that it names.
import * as z from 'zod';
import { parseJson } from '../kube/json.ts';
import type { Credential } from './credentials.ts';
import { readBounded, RegistryError, type Http, type HttpRequest } from './http.ts';

const maxTokenReplyBytes = 64 << 10;
const headerText = z.string().regex(/^[!-~]*$/);
const tokenReply = z.object({ token: headerText.optional(), access_token: headerText.optional() });

export interface Challenge {
  /** The WWW-Authenticate header. */
  header: string;
  /** Who sent it. */
  origin: URL;
  scopes: string[];
  credential: Credential | undefined;
  signal: AbortSignal | undefined;
}

/** An Authorization header, or undefined if the credential, or the lack of one, is not accepted. */
export async function answer(http: Http, challenge: Challenge): Promise<string | undefined> {
  const { header, credential } = challenge;
  if (!/^bearer\s/i.test(header)) return basic(credential);
  const token = credential?.registryToken ?? (await fetchToken(http, challenge));
  return token && headerText.safeParse(token).success ? `Bearer ${token}` : undefined;
}

function basic({ username, password }: Credential = {}): string | undefined {
  return username && `Basic ${Buffer.from(`${username}:${password}`).toString('base64')}`;
}

async function fetchToken(http: Http, challenge: Challenge): Promise<string | undefined> {
  const request = tokenRequest(challenge);
  const { host } = request.url;
  const reply = await http.send(request);
  if (reply.statusCode !== 200) {
    reply.destroy();
    if ([400, 401, 403].includes(reply.statusCode ?? 0)) return undefined;
    throw new RegistryError(`the token service ${host} answered with status ${reply.statusCode}`);
  }
  const body = await readBounded(reply, host, maxTokenReplyBytes);
  const { data } = tokenReply.safeParse(parseJson(body?.toString() ?? ''));
  const token = data?.token || data?.access_token;
  if (!token) throw new RegistryError(`the token service ${host} gave no token`);
  return token;
}

function tokenRequest({ header, origin, scopes, credential, signal }: Challenge): HttpRequest {
  const parameter = (name: string): string | undefined => {
    const [, quoted, bare] = new RegExp(`[\\s,]${name}=(?:"([^"]*)"|([^\\s,]+))`, 'i').exec(header) ?? [];
    return quoted ?? bare;
  };
  const url = URL.parse(parameter('realm') ?? '');
  // Plain HTTP only to the very host that was already judged fit for it.
  const isAsSafe = url?.protocol === origin.protocol && url.hostname === origin.hostname;
  if (!url || !(url.protocol === 'https:' || isAsSafe))
    throw new RegistryError(`${origin.host} names a token service that is not an https URL`);
  const service = parameter('service');

  if (credential?.identityToken) {
    const form = new URLSearchParams({
      grant_type: 'refresh_token',
      refresh_token: credential.identityToken,
      client_id: 'hypershift',
      scope: scopes.join(' '),
      ...(service && { service }),
    });
    const bytes = Buffer.from(form.toString());
    const body = { mediaType: 'application/x-www-form-urlencoded', size: bytes.length, open: () => [bytes] };
    return { method: 'POST', url, body, signal };
  }
  if (service) url.searchParams.set('service', service);
  for (const scope of scopes) url.searchParams.append('scope', scope);
  const authorization = basic(credential);
  return { method: 'GET', url, headers: authorization ? { authorization } : {}, signal };
}
