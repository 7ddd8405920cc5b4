// An adopted cluster's EncryptionConfiguration. It is run as given, since each stored value names its key.
import * as z from 'zod';
import { toDotPath } from 'zod/v4/core';
import { messageOf } from '../kube/errors.ts';
import { parseYaml } from '../kube/yaml.ts';

function cipher(
  ...lengths: number[]
): z.ZodOptional<z.ZodType<{ keys: { name: string; secret: string }[] }>> {
  const message = `must be ${lengths.join(' or ')} bytes in base64`;
  const secret = z
    .string(message)
    .trim()
    .pipe(z.base64(message).refine((text) => lengths.includes(Buffer.byteLength(text, 'base64')), message));
  return z
    .strictObject({ keys: z.array(z.strictObject({ name: z.string().min(1), secret })).min(1) })
    .optional();
}

const provider = z
  .strictObject({
    aescbc: cipher(16, 24, 32),
    aesgcm: cipher(16, 24, 32),
    secretbox: cipher(32),
    identity: z.strictObject({}).optional(),
    kms: z
      .never('needs a plug-in that cannot run here. Move its data to aescbc, aesgcm or secretbox first')
      .optional(),
  })
  .refine((each) => Object.keys(each).length === 1, 'must hold exactly one provider');

const configuration = z.strictObject({
  apiVersion: z.literal('apiserver.config.k8s.io/v1'),
  kind: z.literal('EncryptionConfiguration'),
  resources: z
    .array(
      z.strictObject({ resources: z.array(z.string().min(1)).min(1), providers: z.array(provider).min(1) }),
    )
    .min(1),
});

type Configuration = z.output<typeof configuration>;

interface Key {
  name: string;
  /** Equal only for keys that read the same stored values. */
  id: string;
}

const plainText: Key = { name: 'identity', id: 'identity' };

/** What is wrong with it, or with putting it in the place of `inUse`, as the end of a sentence. It quotes no key. */
export function encryptionProblem(
  text: string,
  inUse: string | undefined,
  retired: string[],
): string | undefined {
  let document: unknown;
  try {
    document = parseYaml(text);
  } catch (error) {
    return `holds ${messageOf(error)}.`;
  }
  const { data: next, error } = configuration.safeParse(document);
  if (!next) {
    const [first] = error.issues.map(({ path, code, message }) =>
      [toDotPath(path), code === 'unrecognized_keys' ? 'has an unknown field' : message]
        .filter(Boolean)
        .join(': '),
    );
    return `is not an EncryptionConfiguration that can be used (${first}).`;
  }
  return inUse === undefined
    ? undefined
    : strandingProblem(configuration.parse(parseYaml(inUse)), next, retired);
}

function strandingProblem(
  before: Configuration,
  after: Configuration,
  retired: string[],
): string | undefined {
  const resources = new Set([...before.resources, ...after.resources].flatMap((each) => each.resources));
  for (const resource of resources) {
    const kept = new Set(keysFor(after, resource).map(({ id }) => id));
    // The first is still being written with, whatever the user says of it.
    const lost = keysFor(before, resource).find(
      ({ name, id }, index) => !kept.has(id) && (index === 0 || !retired.includes(name)),
    );
    if (lost) {
      return `would leave unreadable the ${resource} that are stored with "${lost.name}". Keep it. To drop it, put another key first, write them all again, and only then list it in spec.adoption.retiredEncryptionKeys.`;
    }
  }
  return undefined;
}

/** As the API server chooses: by the resource's own name, else by its group's wildcard, else by the full one. */
function keysFor({ resources }: Configuration, resource: string): Key[] {
  const group = resource.split('.').slice(1).join('.');
  const entries = [resource, `*.${group}`, '*.*']
    .map((name) => resources.filter((entry) => entry.resources.includes(name)))
    .find((matching) => matching.length > 0);
  return entries?.flatMap(({ providers }) => providers).flatMap(keysOf) ?? [plainText];
}

function keysOf(each: z.output<typeof provider>): Key[] {
  if (each.identity) return [plainText];
  return (['aescbc', 'aesgcm', 'secretbox'] as const).flatMap(
    (type) => each[type]?.keys.map(({ name, secret }) => ({ name, id: `${type}:${name}:${secret}` })) ?? [],
  );
}
