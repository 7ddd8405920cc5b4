import * as oauth from 'openid-client';
import * as z from 'zod';
import { loginInfo, oauthClients, oauthPaths } from '../../api/login-names.ts';
import { issuerProblem } from '../../api/login-providers.ts';
import { Client } from '../../kube/client.ts';
import type { Connection } from '../../kube/connection.ts';
import { isApiError } from '../../kube/errors.ts';
import { parseJson } from '../../kube/json.ts';
import { configMaps } from '../../kube/resources.ts';
import { Http } from '../../oci/http.ts';
import { fetchThrough, send } from '../../servers/oauth-server/outside-requests.ts';
import { asPerson, waking } from '../waking.ts';

/** A hosted cluster's API server, without credentials. */
export type Target = Pick<Connection, 'server' | 'ca' | 'tlsServerName' | 'proxyUrl'>;

export interface Grant {
  url: URL;
  state: string;
  /** Takes the URL that the server redirected to, and gives the token. */
  finish(answer: URL): Promise<string>;
}

// The server may hold a password back while others are being checked.
const passwordWaitMs = 60_000;

const refusal = z.object({ error_description: z.string() });

export class OAuthClient {
  readonly #issuer: string;
  readonly #http: Http;
  readonly #signal: AbortSignal;

  private constructor(issuer: string, http: Http, signal: AbortSignal) {
    this.#issuer = issuer;
    this.#http = http;
    this.#signal = signal;
  }

  /** Asks the API server, as nobody, where its OAuth server is. */
  static async of(target: Target, signal: AbortSignal): Promise<OAuthClient> {
    const client = new Client(asPerson(target));
    const info = await waking(() => client.get(configMaps, loginInfo, { signal }))
      .catch((error: unknown) => {
        if (!isApiError(error, 401) && !isApiError(error, 403)) throw error;
      })
      .finally(() => client.close());
    const { issuer, 'ca.crt': named } = info?.data ?? {};
    if (!issuer || issuerProblem(issuer))
      throw new Error(
        `${target.server} has no OAuth server, or none yet. Choose a hosted cluster with --server or --name`,
      );
    const ca = [target.ca, named].filter(Boolean).join('\n');
    return new OAuthClient(issuer, new Http({ ca, env: process.env }), signal);
  }

  async begin(clientID: string, redirectURI: string, provider: string | undefined): Promise<Grant> {
    const configuration = this.#configuration(clientID);
    const [state, verifier] = [oauth.randomState(), oauth.randomPKCECodeVerifier()];
    const url = oauth.buildAuthorizationUrl(configuration, {
      redirect_uri: redirectURI,
      state,
      code_challenge: await oauth.calculatePKCECodeChallenge(verifier),
      code_challenge_method: 'S256',
      ...(provider && { idp: provider }),
    });
    const checks = { expectedState: state, pkceCodeVerifier: verifier };
    const finish: Grant['finish'] = async (answer) =>
      (await oauth.authorizationCodeGrant(configuration, answer, checks).catch(explain)).access_token;
    return { url, state, finish };
  }

  async withPassword(username: string, password: string, provider: string | undefined): Promise<string> {
    const grant = await this.begin(oauthClients.challenging, this.#issuer + oauthPaths.challenged, provider);
    const authorization = `Basic ${Buffer.from(`${username}:${password}`).toString('base64')}`;
    const request = { headers: { authorization, 'x-csrf-token': '1' }, signal: this.#signal };
    const { status, headers, text } = await send(this.#http, grant.url.href, request, passwordWaitMs);
    if (headers['location']) return grant.finish(new URL(headers['location']));
    const reason = refusal.safeParse(parseJson(text)).data?.error_description;
    throw new Error(`cannot log in: ${reason ?? `${this.#issuer} answered with status ${status}`}`);
  }

  async revoke(token: string): Promise<void> {
    await oauth.tokenRevocation(this.#configuration(oauthClients.loopback), token).catch(explain);
  }

  #configuration(clientID: string): oauth.Configuration {
    const issuer = this.#issuer;
    const metadata = {
      issuer,
      authorization_endpoint: issuer + oauthPaths.authorize,
      token_endpoint: issuer + oauthPaths.token,
      revocation_endpoint: issuer + oauthPaths.revoke,
    };
    const configuration = new oauth.Configuration(metadata, clientID, undefined, oauth.None());
    configuration[oauth.customFetch] = (url, request) =>
      fetchThrough(this.#http, url, { ...request, signal: this.#signal });
    return configuration;
  }
}

function explain(error: unknown): never {
  if (error instanceof oauth.ResponseBodyError)
    throw new Error(`the OAuth server refused: ${error.error_description ?? error.error}`, { cause: error });
  throw error instanceof oauth.ClientError && error.cause instanceof Error ? error.cause : error;
}
