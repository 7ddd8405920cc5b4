// The three ways to prove who one is: a Basic challenge, our form, and a visit to an OpenID provider.
import type { IncomingMessage } from 'node:http';
import * as z from 'zod';
import { oauthClients, oauthPaths } from '../../api/login-names.ts';
import { SealedCookie } from './cookies.ts';
import { authorization, type Authorization } from './grants.ts';
import { page, parseFields, readBody, redirect, Refusal, withHeaders, type Reply } from './http.ts';
import type { LoginContext, Logins } from './logins.ts';
import { choicePage, passwordPage } from './pages.ts';
import type { Provider } from './providers.ts';

export type Route = (request: IncomingMessage, url: URL) => Promise<Reply>;

const visit = z.object({
  asked: authorization,
  provider: z.string(),
  checks: z.object({ state: z.string(), verifier: z.string(), nonce: z.string().optional() }),
});

/** The one that is named, or the only one. Undefined if there is a choice. */
function choose(providers: Provider[], name: string | undefined, which: string): Provider | undefined {
  const fitting = providers.filter((each) => !name || each.name === name);
  if (fitting.length > 0) return fitting.length === 1 ? fitting[0] : undefined;
  throw new Refusal(400, `This cluster has no ${which}${name ? ` named "${name.slice(0, 128)}"` : ''}.`);
}

function basicCredentials({ headers }: IncomingMessage): [string, string] {
  // A browser sends remembered credentials to whoever asks, but never with this header.
  if (!headers['x-csrf-token']) throw new Refusal(400, 'Basic authentication needs an X-CSRF-Token header.');
  const [, encoded = ''] = /^Basic (\S+)$/i.exec(headers.authorization ?? '') ?? [];
  const [, username, password = ''] = /^([^:]+):(.*)$/s.exec(Buffer.from(encoded, 'base64').toString()) ?? [];
  if (username) return [username, password];
  throw new Refusal(401, 'Send a user name and password.', { 'www-authenticate': 'Basic realm="openshift"' });
}

export function authorizeRoutes(
  context: LoginContext,
  logins: Logins,
): Record<'authorize' | 'callback', Route> {
  const { issuer, providers, sharedSecret } = context;
  const cookie = new SealedCookie('visit', visit, issuer, sharedSecret);
  const callbackOf = ({ name }: Provider): string => issuer + oauthPaths.callbacks + encodeURIComponent(name);

  function byChallenge(
    request: IncomingMessage,
    asked: Authorization,
    name: string | undefined,
  ): Promise<Reply> {
    const candidates = providers.filter(({ checkPassword }) => checkPassword);
    const provider = choose(candidates, name, 'identity provider for passwords');
    // Trying each in turn would hand one provider's passwords to another.
    if (!provider)
      throw new Refusal(
        400,
        `Choose an identity provider: ${candidates.map((each) => each.name).join(', ')}.`,
      );
    return logins.withPassword(asked, provider, ...basicCredentials(request));
  }

  async function byForm(request: IncomingMessage, asked: Authorization, provider: Provider): Promise<Reply> {
    if (request.method !== 'POST') return page(passwordPage(provider.name));
    if (request.headers.origin !== new URL(issuer).origin)
      throw new Refusal(403, 'The form was sent from another site.');
    const { username = '', password = '' } = parseFields(await readBody(request));
    try {
      return await logins.withPassword(asked, provider, username, password);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return withHeaders(
        page(passwordPage(provider.name, username, error.message), error.status),
        error.headers,
      );
    }
  }

  return {
    async authorize(request, url) {
      const query = parseFields(url.search);
      const asked = logins.grants.check(query);
      if (asked.client_id === oauthClients.challenging) return byChallenge(request, asked, query['idp']);
      const provider = choose(providers, query['idp'], 'usable identity provider');
      if (!provider) {
        const hrefOf = (idp: string): string => `?${new URLSearchParams({ ...asked, idp }).toString()}`;
        return page(choicePage(providers.map(({ name }) => ({ name, href: hrefOf(name) }))));
      }
      if (!provider.openID) return byForm(request, asked, provider);
      const { url: location, checks } = await (await provider.openID()).begin(callbackOf(provider));
      return withHeaders(
        redirect(location.href),
        await cookie.set({ asked, provider: provider.name, checks }),
      );
    },

    async callback(request, url) {
      const { asked, provider: name, checks } = await cookie.read(request);
      const provider = providers.find((each) => each.name === name);
      // An answer at another provider's path is how one provider would pass for another.
      const isAwaited =
        provider &&
        url.pathname === new URL(callbackOf(provider)).pathname &&
        url.searchParams.get('state') === checks.state;
      if (!isAwaited || !provider.openID)
        throw new Refusal(400, 'This is not the login that was begun last.');
      const identity = await (await provider.openID()).finish(callbackOf(provider), url.search, checks);
      return withHeaders(await logins.withIdentity(asked, provider, identity), cookie.clear());
    },
  };
}
