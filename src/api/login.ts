// What status says about a cluster's login settings.
import type { HostedCluster } from './hosted-cluster.ts';
import { readLoginAnnotations } from './login-annotations.ts';
import { authenticationPath, issuerPath, readIssuer } from './login-issuer.ts';
import {
  httpsProblem,
  isSupported,
  oauthPath,
  providerEntries,
  providerProblems,
  wantsOAuth,
} from './login-providers.ts';
import { problemsAt, type Problem } from './syntax.ts';

/** What is wrong with the identity providers, besides the objects that they refer to. */
export function identityProviderProblems(cluster: HostedCluster): Problem[] {
  if (!wantsOAuth(cluster.spec)) return [];
  const { problems, ...spec } = readLoginAnnotations(cluster);
  const loginURL = spec.configuration?.oauth?.loginURL;
  const written = providerEntries(cluster.spec);
  return [
    ...problems,
    ...problemsAt(`${oauthPath}.loginURL`, loginURL && httpsProblem(loginURL)),
    ...providerEntries(spec)
      // A provider that lost its block to a bad annotation has been reported already.
      .filter(({ provider, index }) => provider.openID || !written[index]?.provider.openID)
      .flatMap((entry) => providerProblems(spec, entry)),
  ];
}

/** Under `oauth.identityProviders`, `tokenConfig`, `loginURL` and `authentication.oidcProviders`. */
export function unappliedLogin({ spec }: HostedCluster, runsOAuth: boolean): string[] {
  const { oauth: { identityProviders = [], tokenConfig = {}, loginURL } = {}, authentication } =
    spec.configuration ?? {};
  const { issuer } = readIssuer(spec);
  const needs = wantsOAuth(spec) ? 'an address for the service OAuthServer' : 'type IntegratedOAuth';
  const unsupported = providerEntries(spec).filter(({ provider }) => !isSupported(provider));
  return Object.entries({
    [`${oauthPath} (it needs ${needs})`]:
      !runsOAuth && (identityProviders.length > 0 || Object.values(tokenConfig).some(Boolean) || loginURL),
    ...Object.fromEntries(unsupported.map(({ path }) => [path, runsOAuth])),
    [`${authenticationPath}.oidcProviders (it needs type OIDC)`]:
      authentication?.type !== 'OIDC' && authentication?.oidcProviders?.length,
    [`${issuerPath}.oidcClients`]: issuer?.oidcClients?.length,
    [`${issuerPath}.claimMappings.uid.expression`]: issuer?.claimMappings.uid?.expression,
    [`${issuerPath}.claimMappings.extra`]: issuer?.claimMappings.extra?.length,
  }).flatMap(([path, isIdle]) => (isIdle ? path : []));
}
