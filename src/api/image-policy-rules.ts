// What a rule asks of an image: Portieris's policy, with `cosign` added.
import * as z from 'zod';
import { toDotPath } from 'zod/v4/core';
import { isRepositoryPrefix, tryReference } from '../oci/reference.ts';
import { choice, flag, list, text } from './fields.ts';
import { dnsLabelProblem, dnsSubdomainProblem, type Problem } from './syntax.ts';

/** `policy` is read only when it is needed, so that one bad rule denies its own images and no others. */
export interface ImageRule {
  name: string;
  policy?: unknown;
}

// The API server would drop a misspelt requirement, and the rule would then admit anything. So it is kept, and denies.
function closed<T extends z.ZodRawShape>(description: string, shape: T): z.ZodObject<T, z.core.$strict> {
  return z.strictObject(shape).meta({ description, 'x-kubernetes-preserve-unknown-fields': true });
}

function checked(
  description: string,
  problem: (value: string) => string | false | undefined,
): z.ZodOptional<z.ZodString> {
  return text(description)
    .superRefine((value, context) => {
      const message = value && problem(value);
      if (message) context.addIssue({ code: 'custom', message });
    })
    .optional();
}

function demand<T>(value: T, fields: (keyof T & string)[], reason: string, context: z.RefinementCtx): void {
  for (const field of fields.filter((each) => !value[each]))
    context.addIssue({ code: 'custom', path: [field], message: `is required ${reason}` });
}

const notAnImage = (value: string): string | false => !tryReference(value) && 'must be an image name';
const notAPrefix = (value: string): string | false =>
  !isRepositoryPrefix(value) && 'must be a registry with an optional path';

const identityFields = {
  matchExactReference: ['dockerReference'],
  matchExactRepository: ['dockerRepository'],
  remapIdentity: ['prefix', 'signedPrefix'],
} as const;

const signedIdentity = closed("The name that a signature must give the image. By default, the image's own.", {
  type: choice('How the names are compared.', [
    '',
    'matchExact',
    'matchRepository',
    'matchExactReference',
    'matchExactRepository',
    'remapIdentity',
  ]).optional(),
  dockerReference: checked('For matchExactReference: the name, with its tag.', notAnImage),
  dockerRepository: checked('For matchExactRepository: the repository.', notAnImage),
  prefix: checked("For remapIdentity: the start of the image's name.", notAPrefix),
  signedPrefix: checked('For remapIdentity: what the signature has in its place.', notAPrefix),
}).superRefine((identity, context) => {
  for (const [type, fields] of Object.entries(identityFields))
    if (identity.type === type) demand(identity, [...fields], `when type is ${type}`, context);
});

const keyFields = {
  keySecret: checked(
    'A Secret whose key "key" holds public keys. Any one of them may sign.',
    dnsSubdomainProblem,
  ),
  keySecretNamespace: checked("The Secret's namespace. By default, the workload's.", dnsLabelProblem),
};

const requirement = closed('One requirement.', {
  type: choice('What is required.', ['signedBy', 'reject', 'insecureAcceptAnything']),
  ...keyFields,
  signedIdentity: signedIdentity.optional(),
}).superRefine((value, context) => {
  if (value.type === 'signedBy') demand(value, ['keySecret'], 'when type is signedBy', context);
});

function storeProblem(value: string): string | false {
  const url = URL.parse(value);
  if (!url || !['http:', 'https:'].includes(url.protocol)) return 'must be an http or https URL';
  return Boolean(url.username || url.password) && 'must hold no credentials; put them in storeSecret';
}

const simple = closed('Simple signing, with OpenPGP keys.', {
  requirements: list('All of these must pass.', requirement, 16).optional(),
  storeURL: checked('A lookaside store of signatures, for a registry that holds none.', storeProblem),
  storeSecret: checked('A Secret with the keys username and password for the store.', dnsSubdomainProblem),
}).refine(({ storeURL, storeSecret }) => !storeSecret || /^https:/i.test(storeURL ?? ''), {
  path: ['storeSecret'],
  message: 'needs a storeURL that starts with https://',
});

export const policySchema = closed('What the images must meet. An empty policy admits them unchecked.', {
  mutateImage: flag('Pins a verified image to its digest. True by default.').optional(),
  simple: simple.optional(),
  cosign: closed('A signature made by cosign with a key. Portieris itself lacks this.', keyFields)
    .superRefine((value, context) => demand(value, ['keySecret'], 'for cosign', context))
    .optional(),
  trust: closed('Docker Content Trust. Only Portieris itself can check it.', {
    enabled: flag('Requires a signature in Notary.').optional(),
    trustServer: text("Notary's URL.").optional(),
    signerSecrets: list('Who must have signed.', closed('A Secret.', { name: text('Its name.') })).optional(),
  }).optional(),
  vulnerability: closed('Scanners. Only Portieris itself can consult them.', {
    ICCRVA: closed("IBM Cloud's Vulnerability Advisor.", {
      enabled: flag('Requires a clean report.').optional(),
      account: text('The account whose exemptions count.').optional(),
    }).optional(),
  }).optional(),
});

export type Policy = z.output<typeof policySchema>;
export type SignedIdentity = z.output<typeof signedIdentity>;

/** The paths of its problems start with `path`. */
export function readPolicy(value: unknown, path: string): { policy?: Policy; problems: Problem[] } {
  const { data, error } = policySchema.safeParse(value ?? {});
  const problems = (error?.issues ?? []).map((issue) => ({
    path: [path, toDotPath(issue.path)].filter(Boolean).join('.'),
    message:
      issue.code === 'unrecognized_keys'
        ? `has the unknown field ${JSON.stringify(issue.keys[0]?.slice(0, 64))}`
        : issue.message,
  }));
  return { policy: data, problems };
}

export type SecretUse = 'openpgp' | 'cosign' | 'store';

export interface PolicySecret {
  use: SecretUse;
  name: string;
  namespace?: string | undefined;
}

/** Each Secret that a policy names, with its field. */
export function secretsOf({ simple: signing, cosign }: Policy): (PolicySecret & { field: string })[] {
  const keys = (signing?.requirements ?? []).map((each, index) => ({
    use: 'openpgp' as const,
    name: each.type === 'signedBy' ? each.keySecret : undefined,
    namespace: each.keySecretNamespace,
    field: `simple.requirements[${index}].keySecret`,
  }));
  return [
    ...keys,
    { use: 'store' as const, name: signing?.storeSecret, field: 'simple.storeSecret' },
    {
      use: 'cosign' as const,
      name: cosign?.keySecret,
      namespace: cosign?.keySecretNamespace,
      field: 'cosign.keySecret',
    },
  ].flatMap(({ name, ...rest }) => (name ? [{ name, ...rest }] : []));
}
