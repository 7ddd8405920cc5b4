import * as client from 'openid-client';
import type { OpenIDSettings } from '../../api/login-settings.ts';
import type { Http } from '../../oci/http.ts';
import { Refusal } from './http.ts';
import { discover, fetchThrough, type IssuerMetadata } from './outside-requests.ts';
import type { Identity } from './users.ts';

/** What the browser keeps for us while it is at the provider. */
export interface Checks {
  state: string;
  verifier: string;
  nonce?: string | undefined;
}

const discoveryLastsMs = 10 * 60_000;

function identityOf(claims: Record<string, unknown>, wanted: OpenIDSettings['claims']): Identity {
  const isText = (value: unknown): value is string => typeof value === 'string' && value !== '';
  const first = (names: string[]): string | undefined => names.map((name) => claims[name]).find(isText);
  const id = first(wanted.id);
  if (!id) throw new Refusal(403, `The provider gave no claim ${wanted.id.join(' or ')}.`);
  // Many providers let anyone type any address.
  const isUnverified = String(claims['email_verified']) === 'false';
  const used = [wanted.id, wanted.preferredUsername].map((names) =>
    names.find((name) => isText(claims[name])),
  );
  if (isUnverified && used.includes('email'))
    throw new Refusal(403, 'The provider has not verified your email address.');
  const groups = wanted.groups
    .map((name) => claims[name])
    .find((value) => isText(value) || Array.isArray(value));
  return {
    id,
    preferredName: first(wanted.preferredUsername) ?? id,
    groups: [...new Set([groups].flat().filter(isText))],
    fullName: first(wanted.name),
    email: first(wanted.email),
  };
}

/** Our side of OpenID Connect. An ID token is believed because it comes straight from the provider over TLS. */
export class OpenID {
  readonly #settings: OpenIDSettings;
  readonly #secret: string;
  readonly #http: Http;
  #discovered: { metadata: IssuerMetadata; until: number } | undefined;

  constructor(settings: OpenIDSettings, secret: string, http: Http) {
    this.#settings = settings;
    this.#secret = secret;
    this.#http = http;
  }

  async begin(redirectURI: string): Promise<{ url: URL; checks: Checks }> {
    const { scopes, parameters, urls } = this.#settings;
    const [state, verifier] = [client.randomState(), client.randomPKCECodeVerifier()];
    // Upstream sends no nonce, and a provider without discovery may not return one.
    const nonce = urls ? undefined : client.randomNonce();
    const url = client.buildAuthorizationUrl(await this.#configuration(), {
      ...parameters,
      redirect_uri: redirectURI,
      scope: scopes.join(' '),
      state,
      ...(nonce && { nonce }),
      code_challenge: await client.calculatePKCECodeChallenge(verifier),
      code_challenge_method: 'S256',
    });
    return { url, checks: { state, verifier, nonce } };
  }

  async finish(redirectURI: string, query: string, { state, verifier, nonce }: Checks): Promise<Identity> {
    const configuration = await this.#configuration();
    const checks = {
      expectedState: state,
      pkceCodeVerifier: verifier,
      expectedNonce: nonce,
      idTokenExpected: true,
    };
    try {
      const tokens = await client.authorizationCodeGrant(configuration, new URL(redirectURI + query), checks);
      return await this.#identity(configuration, tokens);
    } catch (error) {
      if (error instanceof client.AuthorizationResponseError || error instanceof client.ResponseBodyError)
        throw new Refusal(403, `${this.#settings.name} refused the login: ${error.error.slice(0, 64)}.`);
      throw explained(error);
    }
  }

  async checkPassword(username: string, password: string): Promise<Identity | undefined> {
    const configuration = await this.#configuration();
    const grant = { username, password, scope: this.#settings.scopes.join(' ') };
    try {
      return await this.#identity(
        configuration,
        await client.genericGrantRequest(configuration, 'password', grant),
      );
    } catch (error) {
      if (isWrongPassword(error)) return undefined;
      throw explained(error);
    }
  }

  async #identity(
    configuration: client.Configuration,
    tokens: client.TokenEndpointResponse & client.TokenEndpointResponseHelpers,
  ): Promise<Identity> {
    const claims = tokens.claims();
    if (!claims) throw new Error(`${this.#settings.name} gave no ID token`);
    const more = configuration.serverMetadata().userinfo_endpoint
      ? await client.fetchUserInfo(configuration, tokens.access_token, claims.sub)
      : {};
    return identityOf({ ...claims, ...more }, this.#settings.claims);
  }

  async #metadata(): Promise<IssuerMetadata> {
    const { issuer, urls } = this.#settings;
    if (urls) {
      const { authorize, token, userInfo } = urls;
      return {
        issuer,
        authorization_endpoint: authorize,
        token_endpoint: token,
        userinfo_endpoint: userInfo,
      };
    }
    if (!this.#discovered || this.#discovered.until < Date.now())
      this.#discovered = {
        metadata: await discover(this.#http, issuer),
        until: Date.now() + discoveryLastsMs,
      };
    return this.#discovered.metadata;
  }

  async #configuration(): Promise<client.Configuration> {
    const metadata = await this.#metadata();
    // In the form, as upstream sends it, unless the provider says that it cannot take that.
    const inForm = metadata.token_endpoint_auth_methods_supported?.includes('client_secret_post') ?? true;
    const authentication = (inForm ? client.ClientSecretPost : client.ClientSecretBasic)(this.#secret);
    const configuration = new client.Configuration(
      metadata,
      this.#settings.clientID,
      undefined,
      authentication,
    );
    configuration[client.customFetch] = (url, request) => fetchThrough(this.#http, url, request);
    return configuration;
  }
}

/** Not every provider words it as OAuth does, so a bare 400 or 401 counts too. */
function isWrongPassword(error: unknown): boolean {
  if (error instanceof client.ResponseBodyError) return error.error === 'invalid_grant';
  return error instanceof Error && error.cause instanceof Response && [400, 401].includes(error.cause.status);
}

/** The library's own message is general, and the particulars are beside it. */
function explained(error: unknown): unknown {
  if (error instanceof client.ResponseBodyError)
    return new Error(`the provider answered ${JSON.stringify(error.error.slice(0, 64))}`, { cause: error });
  return error instanceof client.ClientError && error.cause instanceof Error ? error.cause : error;
}
