// The authorisation code grant with PKCE, which is the only one. The library runs it, and this gives it its storage.
import OAuth2Server from '@node-oauth/oauth2-server';
import * as z from 'zod';
import { kubeadmin, oauthClients, oauthPaths } from '../../api/login-names.ts';
import type { OAuthSettings } from '../../api/login-settings.ts';
import type { Client } from '../../kube/client.ts';
import { Refusal, type Fields } from './http.ts';
import { digest, Records } from './records.ts';
import { login, randomToken, Tokens, type Login } from './tokens.ts';
import { Users } from './users.ts';

export const fullScope = 'user:full';

export const authorization = z.object({
  client_id: z.enum(Object.values(oauthClients), 'is not a client of this server'),
  response_type: z.literal('code', 'must be code'),
  redirect_uri: z.string('is required').max(512),
  code_challenge: z.string('is required').regex(/^[-\w]{43}$/, 'must be a SHA-256 digest in base64url'),
  code_challenge_method: z.literal('S256', 'must be S256'),
  state: z
    .string()
    .regex(/^[ -~]{0,512}$/, 'must be at most 512 ASCII characters')
    .optional(),
  scope: z.enum([fullScope, ''], `must be ${fullScope}`).optional(),
});
export type Authorization = z.output<typeof authorization>;

const code = z.object({
  login,
  clientID: z.string(),
  redirectUri: z.string(),
  codeChallenge: z.string(),
  expires: z.number(),
});

function allowsRedirect(issuer: string, clientID: string, uri: string): boolean {
  // RFC 8252: a native client listens on whichever port is free.
  if (clientID === oauthClients.loopback)
    return /^http:\/\/(127\.0\.0\.1|\[::1\])(:\d{1,5})?\/callback$/.test(uri) && URL.canParse(uri);
  return (
    uri === issuer + (clientID === oauthClients.tokenPage ? oauthPaths.displayToken : oauthPaths.challenged)
  );
}

function storage(
  client: Client,
  issuer: string,
  limits: OAuthSettings['tokens'],
): OAuth2Server.AuthorizationCodeModel {
  const tokens = new Tokens(client);
  const users = new Users(client);
  const codes = new Records(client, { name: 'code', schema: code, expiry: ({ expires }) => expires });
  const clientOf = (id: string): OAuth2Server.Client => ({
    id,
    grants: ['authorization_code'],
    redirectUris: [issuer],
  });
  return {
    getClient: async (id) => Object.values(oauthClients).includes(id) && clientOf(id),
    validateRedirectUri: async (uri, { id }) => allowsRedirect(issuer, id, uri),
    validateScope: async () => [fullScope],
    generateAuthorizationCode: async () => randomToken(),
    generateAccessToken: async () => randomToken(),
    async saveAuthorizationCode(made, asker, user) {
      const { authorizationCode, redirectUri, codeChallenge = '', expiresAt } = made;
      const kept = { redirectUri, codeChallenge, clientID: asker.id, expires: expiresAt.getTime() };
      await codes.create(authorizationCode, { ...kept, login: login.parse(user) });
      return { ...made, client: asker, user };
    },
    async getAuthorizationCode(authorizationCode) {
      const found = await codes.get(authorizationCode);
      if (!found) return undefined;
      const { login: user, clientID, expires, ...rest } = found.value;
      // The user may have been deleted since.
      if (user.user !== kubeadmin.user && !(await users.isMapped(user))) return undefined;
      return { ...rest, authorizationCode, user, client: clientOf(clientID), expiresAt: new Date(expires) };
    },
    revokeAuthorizationCode: ({ authorizationCode }) => codes.delete(digest(authorizationCode)),
    async saveToken({ accessToken }, asker, user) {
      const accessTokenExpiresAt = await tokens.save(accessToken, login.parse(user), limits);
      return { accessToken, accessTokenExpiresAt, scope: [fullScope], client: asker, user };
    },
    // Only the API server presents tokens, and it has a port of its own.
    getAccessToken: async () => undefined,
  };
}

interface Exchanged {
  status: number;
  body: unknown;
  issued?: { token: string; user: string; expires: Date };
}

export class Grants {
  readonly #issuer: string;
  readonly #server: OAuth2Server;

  constructor(client: Client, issuer: string, limits: OAuthSettings['tokens']) {
    this.#issuer = issuer;
    this.#server = new OAuth2Server({
      model: storage(client, issuer, limits),
      requirePKCE: true,
      // PKCE does the work of the state, and `oc` sends none.
      allowEmptyState: true,
    });
  }

  /** The library checks a request only after the login, and nobody should type a password in vain. */
  check(query: Fields): Authorization {
    const { data, error } = authorization.safeParse(query);
    if (error)
      throw new Refusal(
        400,
        error.issues.map(({ path, message }) => `${path.join('.')} ${message}.`).join(' '),
      );
    if (allowsRedirect(this.#issuer, data.client_id, data.redirect_uri)) return data;
    throw new Refusal(400, 'redirect_uri is not allowed for this client.');
  }

  /** Returns the client's redirect URI with a code in it. */
  async authorize(query: Authorization, who: Login): Promise<string> {
    const response = new OAuth2Server.Response();
    const request = new OAuth2Server.Request({ method: 'GET', headers: {}, query });
    await this.#server.authorize(request, response, { authenticateHandler: { handle: () => who } });
    return String(response.get('location'));
  }

  async exchange(body: Fields, clientAuthorization?: string): Promise<Exchanged> {
    const headers = {
      authorization: clientAuthorization,
      // The form has been read already. The library only wants to see that there was one.
      'content-type': 'application/x-www-form-urlencoded',
      'transfer-encoding': 'chunked',
    };
    const response = new OAuth2Server.Response();
    try {
      const request = new OAuth2Server.Request({ method: 'POST', headers, query: {}, body });
      const {
        accessToken,
        accessTokenExpiresAt = new Date(),
        user,
      } = await this.#server.token(request, response);
      const issued = { token: accessToken, user: login.parse(user).user, expires: accessTokenExpiresAt };
      return { status: 200, body: response.body, issued };
    } catch (error) {
      if (!(error instanceof OAuth2Server.OAuthError) || error.code >= 500) throw error;
      return { status: error.code, body: response.body };
    }
  }
}
