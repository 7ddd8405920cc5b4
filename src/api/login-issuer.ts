// The outside issuer of `authentication.type: OIDC`. The CRD stores it unchecked, so it is parsed here.
// Whatever the API server would refuse must be refused here, or it would not start.
import * as z from 'zod';
import { toDotPath } from 'zod/v4/core';
import type { HostedClusterSpec } from './hosted-cluster.ts';
import { issuerProblem } from './login-providers.ts';
import { problemsAt, type Problem } from './syntax.ts';

export const authenticationPath = 'spec.configuration.authentication';
export const issuerPath = `${authenticationPath}.oidcProviders[0]`;

const required = z.string('is required').min(1, 'is required');
const areDistinct = (values: string[]): boolean => new Set(values).size === values.length;

const username = z
  .strictObject({
    claim: required,
    prefixPolicy: z.enum(['', 'NoPrefix', 'Prefix']).optional(),
    prefix: z.strictObject({ prefixString: required }).nullish(),
  })
  .refine(
    ({ prefixPolicy, prefix }) => (prefixPolicy === 'Prefix') === Boolean(prefix),
    'needs prefix when prefixPolicy is Prefix, and not otherwise',
  );

const rule = z.strictObject({
  // An expression that does not compile would keep the API server from starting, and we cannot compile CEL.
  type: z.enum(['', 'RequiredClaim'], 'must be RequiredClaim').optional(),
  requiredClaim: z.strictObject({ claim: required, requiredValue: required }),
});

// Strict, because a field that is passed over could be one that keeps someone out.
const provider = z.strictObject({
  name: z.string().optional(),
  issuer: z.strictObject({
    issuerURL: required,
    audiences: z.array(required, 'is required').min(1).max(10).refine(areDistinct, 'has an entry twice'),
    issuerCertificateAuthority: z.strictObject({ name: z.string().optional() }).nullish(),
  }),
  claimMappings: z
    .strictObject({
      username: username.prefault({ claim: 'sub' }),
      groups: z.strictObject({ claim: z.string().optional(), prefix: z.string().optional() }).nullish(),
      uid: z.strictObject({ claim: z.string().optional(), expression: z.string().optional() }).nullish(),
      extra: z.array(z.unknown()).nullish(),
    })
    .prefault({}),
  claimValidationRules: z
    .array(rule)
    .refine((rules) => areDistinct(rules.map((each) => each.requiredClaim.claim)), 'has a claim twice')
    .nullish(),
  oidcClients: z.array(z.unknown()).nullish(),
});

export type OutsideIssuer = z.output<typeof provider>;
export type IssuerSpec = Pick<HostedClusterSpec, 'configuration' | 'issuerURL' | 'adoption'>;

/** Neither an issuer nor a problem, unless the type is OIDC. */
export function readIssuer(spec: IssuerSpec): { issuer?: OutsideIssuer; problems: Problem[] } {
  const { type, oidcProviders: [given] = [] } = spec.configuration?.authentication ?? {};
  if (type !== 'OIDC') return { problems: [] };
  if (!given) return { problems: problemsAt(issuerPath, 'is required when the type is OIDC') };
  const { data, error } = provider.safeParse(given);
  if (error) {
    const pathOf = (steps: PropertyKey[]): string => [issuerPath, toDotPath(steps)].filter(Boolean).join('.');
    return { problems: error.issues.map(({ path, message }) => ({ path: pathOf(path), message })) };
  }
  const url = data.issuer.issuerURL;
  const isTaken = [spec.issuerURL, ...(spec.adoption?.serviceAccountIssuers ?? [])].includes(url);
  const problem = isTaken ? 'is the issuer of service account tokens' : issuerProblem(url);
  return problem
    ? { problems: problemsAt(`${issuerPath}.issuer.issuerURL`, problem) }
    : { issuer: data, problems: [] };
}
