// What a spec says about identity providers. One that is wrong is left out, and never holds up its cluster.
import type { HostedClusterSpec } from './hosted-cluster.ts';
import { problemsAt, type Problem } from './syntax.ts';

export type LoginSpec = Pick<HostedClusterSpec, 'configuration'>;
type OAuth = NonNullable<NonNullable<LoginSpec['configuration']>['oauth']>;
export type IdentityProvider = NonNullable<OAuth['identityProviders']>[number];

export const oauthPath = 'spec.configuration.oauth';

/** The authorisation request's own, on which the login's safety rests. */
const ownParameters = new Set([
  'client_id',
  'code_challenge',
  'code_challenge_method',
  'nonce',
  'redirect_uri',
  'response_mode',
  'response_type',
  'scope',
  'state',
]);

export interface ProviderEntry {
  provider: IdentityProvider;
  index: number;
  path: string;
}

export function wantsOAuth({ configuration }: LoginSpec): boolean {
  const type = configuration?.authentication?.type;
  return type !== 'OIDC' && type !== 'None';
}

export function providerEntries({ configuration }: LoginSpec): ProviderEntry[] {
  return (configuration?.oauth?.identityProviders ?? []).map((provider, index) => ({
    provider,
    index,
    path: `${oauthPath}.identityProviders[${index}]`,
  }));
}

export function isSupported({ type }: IdentityProvider): boolean {
  return type === 'OpenID' || type === 'HTPasswd';
}

export function httpsProblem(text: string | undefined): string | undefined {
  // Narrower than what a browser takes, so that Go reads the same URL from it.
  const isPlain = /^https:\/\/[-.:[\]\w]+([/?]([-\w.~:/?@!$&()*+,;=]|%[\da-fA-F]{2})*)?$/.test(text ?? '');
  return isPlain && URL.canParse(text ?? '')
    ? undefined
    : 'must be an https URL with no user name or fragment';
}

export function issuerProblem(text: string | undefined): string | undefined {
  return httpsProblem(text) ?? (text?.includes('?') ? 'must have no query' : undefined);
}

function nameProblem(spec: LoginSpec, { provider: { name }, index }: ProviderEntry): string | undefined {
  if (!name) return 'is required';
  // It becomes a segment of the callback's path.
  if (name.length > 128 || /[/%:\p{Cc}\p{Cs}]|^\.\.?$/u.test(name))
    return 'must have at most 128 characters, and no "/", "%" or ":"';
  const first = providerEntries(spec).findIndex(({ provider }) => provider.name === name);
  return first < index ? 'is that of an earlier provider' : undefined;
}

function openIDProblems(path: string, openID: IdentityProvider['openID'] = {}): Problem[] {
  const { urls = {}, extraAuthorizeParameters = {} } = openID;
  const hasURLs = Object.values(urls).some(Boolean);
  const taken = Object.keys(extraAuthorizeParameters).find((name) => ownParameters.has(name));
  return [
    ...problemsAt(`${path}.issuer`, issuerProblem(openID.issuer)),
    ...problemsAt(`${path}.clientID`, !openID.clientID && 'is required'),
    ...problemsAt(`${path}.clientSecret.name`, !openID.clientSecret?.name && 'is required'),
    ...problemsAt(`${path}.urls.authorize`, hasURLs && httpsProblem(urls.authorize)),
    ...problemsAt(`${path}.urls.token`, hasURLs && httpsProblem(urls.token)),
    ...problemsAt(`${path}.urls.userInfo`, urls.userInfo && httpsProblem(urls.userInfo)),
    ...problemsAt(`${path}.extraAuthorizeParameters`, taken && `may not set ${taken}`),
  ];
}

export function providerProblems(spec: LoginSpec, entry: ProviderEntry): Problem[] {
  const { provider, path } = entry;
  const lacksFile = provider.type === 'HTPasswd' && !provider.htpasswd?.fileData?.name;
  return [
    ...problemsAt(`${path}.name`, nameProblem(spec, entry)),
    ...problemsAt(`${path}.type`, !isSupported(provider) && 'must be OpenID or HTPasswd'),
    ...problemsAt(`${path}.htpasswd.fileData.name`, lacksFile && 'is required'),
    ...(provider.type === 'OpenID' ? openIDProblems(`${path}.openID`, provider.openID) : []),
  ];
}
