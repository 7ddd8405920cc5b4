// Upstream's annotations about login, read into the typed fields of `spec.configuration.oauth`.
import * as z from 'zod';
import { toDotPath } from 'zod/v4/core';
import { nestingProblem, parseJson } from '../kube/json.ts';
import type { HostedCluster } from './hosted-cluster.ts';
import { httpsProblem, type IdentityProvider, type LoginSpec } from './login-providers.ts';
import { group } from './names.ts';
import { annotationPath, type Problem } from './syntax.ts';

const overridesPrefix = `idpoverrides.${group}/`;
const loginURLAnnotation = `oauth.${group}/login-url-override`;

/** Go writes null for what is not set. */
function unset<T extends z.ZodType>(schema: T) {
  return z.preprocess((value) => value ?? undefined, schema.optional());
}

const [url, names] = [unset(z.string()), unset(z.array(z.string()))];
const overrides = z.strictObject(
  {
    urls: unset(z.strictObject({ authorize: url, token: url, userInfo: url })),
    claims: unset(
      z.strictObject({ id: names, preferredUsername: names, name: names, email: names, groups: names }),
    ),
    challenge: unset(z.boolean()),
  },
  'must be a JSON object with only urls, claims and challenge',
);

export function isLoginAnnotation(key: string): boolean {
  return key === loginURLAnnotation || key.startsWith(overridesPrefix);
}

interface Reading extends LoginSpec {
  problems: Problem[];
}

/** As upstream, an annotation's `urls`, `claims` and `challenge` each replace the spec's. */
export function readLoginAnnotations({ metadata, spec: { configuration } }: HostedCluster): Reading {
  const oauth = { ...configuration?.oauth };
  const problems: Problem[] = [];
  const given = Object.entries(metadata.annotations ?? {})
    .map(([key, text]) => [key, text.trim()] as const)
    .filter(([key, text]) => isLoginAnnotation(key) && text);
  for (const [key, text] of given) {
    const report = (message: string): unknown => problems.push({ path: annotationPath(key), message });
    if (key === loginURLAnnotation) {
      const problem = httpsProblem(text);
      if (problem) report(problem);
      else oauth.loginURL = text;
      continue;
    }
    const isMeant = ({ name, type }: IdentityProvider): boolean =>
      type === 'OpenID' && overridesPrefix + name === key;
    const { data, error } = overrides.safeParse(parseJson(text));
    const [issue] = error?.issues ?? [];
    if (!oauth.identityProviders?.some(isMeant)) report('names no identity provider of type OpenID');
    else if (issue)
      report(nestingProblem(text) ?? [toDotPath(issue.path), issue.message].filter(Boolean).join(': '));
    // Without its overrides a provider would take other claims for IDs, so it loses the block that makes it usable.
    oauth.identityProviders &&= oauth.identityProviders.map((each) =>
      isMeant(each) ? { ...each, openID: data && overridden(each.openID, data) } : each,
    );
  }
  return { configuration: given.length > 0 ? { ...configuration, oauth } : configuration, problems };
}

function overridden(
  openID: IdentityProvider['openID'] = {},
  { urls = openID.urls, claims = openID.claims, challenge = openID.challenge }: z.output<typeof overrides>,
): IdentityProvider['openID'] {
  return { ...openID, urls, claims, challenge };
}
