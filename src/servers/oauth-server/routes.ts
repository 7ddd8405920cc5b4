import { createHash, randomBytes } from 'node:crypto';
import * as z from 'zod';
import { oauthClients, oauthPaths } from '../../api/login-names.ts';
import { authorizeRoutes, type Route } from './authorize.ts';
import { SealedCookie } from './cookies.ts';
import { fullScope, type Grants } from './grants.ts';
import { json, page, parseFields, readBody, redirect, Refusal, withHeaders, type Handler } from './http.ts';
import { Logins, type LoginContext } from './logins.ts';
import { tokenPage } from './pages.ts';
import { digest } from './records.ts';
import { Tokens } from './tokens.ts';

/** RFC 8414. */
function metadataOf(issuer: string): object {
  return {
    issuer,
    authorization_endpoint: issuer + oauthPaths.authorize,
    token_endpoint: issuer + oauthPaths.token,
    revocation_endpoint: issuer + oauthPaths.revoke,
    scopes_supported: [fullScope],
    response_types_supported: ['code'],
    grant_types_supported: ['authorization_code'],
    token_endpoint_auth_methods_supported: ['none'],
    revocation_endpoint_auth_methods_supported: ['none'],
    code_challenge_methods_supported: ['S256'],
  };
}

/** The server as a client of itself, for those who have a browser and no `hypershift`. */
function tokenPageRoutes(context: LoginContext, grants: Grants): Record<'request' | 'display', Route> {
  const { issuer, loginURL, sharedSecret } = context;
  const cookie = new SealedCookie('token-page', z.object({ verifier: z.string() }), issuer, sharedSecret);
  const client = { client_id: oauthClients.tokenPage, redirect_uri: issuer + oauthPaths.displayToken };
  return {
    async request() {
      const verifier = randomBytes(32).toString('base64url');
      const query = new URLSearchParams({
        ...client,
        response_type: 'code',
        code_challenge: createHash('sha256').update(verifier).digest('base64url'),
        code_challenge_method: 'S256',
      });
      return withHeaders(
        redirect(`${oauthPaths.authorize}?${query.toString()}`),
        await cookie.set({ verifier }),
      );
    },
    async display(request, url) {
      const { verifier } = await cookie.read(request);
      const { code } = parseFields(url.search);
      const grant = { ...client, grant_type: 'authorization_code', code, code_verifier: verifier };
      const { issued } = await grants.exchange(grant);
      if (!issued) throw new Refusal(400, 'This login has expired. Start it again.');
      return withHeaders(
        page(tokenPage(issued.user, issued.token, issued.expires, loginURL)),
        cookie.clear(),
      );
    },
  };
}

/** All that the published port serves. */
export function loginRoutes(context: LoginContext): Handler {
  const { issuer, client } = context;
  const logins = new Logins(context);
  const tokens = new Tokens(client);
  const { authorize, callback } = authorizeRoutes(context, logins);
  const tokenPages = tokenPageRoutes(context, logins.grants);

  const exchange: Route = async (request) => {
    const form = parseFields(await readBody(request));
    const { status, body } = await logins.grants.exchange(form, request.headers.authorization);
    return json(body, status);
  };
  // RFC 7009: whoever holds a token may end it, and learns nothing about one that is unknown.
  const revoke: Route = async (request) => {
    const { token } = parseFields(await readBody(request));
    if (!token) throw new Refusal(400, 'token is required.');
    await tokens.revoke(digest(token));
    return json({});
  };

  const routes = new Map<string, Partial<Record<string, Route>>>([
    ['/', { GET: async () => redirect(oauthPaths.requestToken) }],
    ['/healthz', { GET: async () => json('ok') }],
    [oauthPaths.metadata, { GET: async () => json(metadataOf(issuer)) }],
    [oauthPaths.authorize, { GET: authorize, POST: authorize }],
    [oauthPaths.callbacks, { GET: callback }],
    [oauthPaths.token, { POST: exchange }],
    [oauthPaths.revoke, { POST: revoke }],
    [oauthPaths.requestToken, { GET: tokenPages.request }],
    [oauthPaths.displayToken, { GET: tokenPages.display }],
  ]);

  return async (request) => {
    if (!request.url?.startsWith('/')) throw new Refusal(400, 'The request has no path.');
    const url = new URL(issuer + request.url);
    const methods = routes.get(
      url.pathname.startsWith(oauthPaths.callbacks) ? oauthPaths.callbacks : url.pathname,
    );
    if (!methods) throw new Refusal(404, 'There is no such page.');
    const route = methods[request.method ?? ''];
    if (!route)
      throw new Refusal(405, 'That method is not allowed.', { allow: Object.keys(methods).join(', ') });
    return route(request, url);
  };
}
