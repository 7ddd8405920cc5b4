import * as z from 'zod';
import { toDotPath } from 'zod/v4/core';
import { messageOf } from '../errors.ts';
import { parseYaml } from '../yaml.ts';

/** kubectl writes `null` and `""` for what is not set. */
function optional<T extends z.ZodType>(schema: T) {
  return z.preprocess((value) => (value === null || value === '' ? undefined : value), schema.optional());
}

const text = optional(z.string());
// Tools write names such as 2024 without quotes.
const name = z.union([z.string(), z.number().transform(String)], { error: 'expected a name' });

const cluster = z.object({
  server: text,
  'certificate-authority': text,
  'certificate-authority-data': text,
  'tls-server-name': text,
  'insecure-skip-tls-verify': optional(z.boolean()),
  'proxy-url': text,
  extensions: optional(z.array(z.object({ name, extension: z.unknown().optional() }))),
});

const exec = z.object({
  apiVersion: z.enum(['client.authentication.k8s.io/v1', 'client.authentication.k8s.io/v1beta1']),
  command: z.string().min(1),
  args: optional(z.array(z.string())),
  env: optional(z.array(z.object({ name: z.string(), value: z.string() }))),
  installHint: text,
  provideClusterInfo: optional(z.boolean()),
  interactiveMode: optional(z.enum(['Never', 'IfAvailable', 'Always'])),
});

const user = z.object({
  'client-certificate': text,
  'client-certificate-data': text,
  'client-key': text,
  'client-key-data': text,
  token: text,
  tokenFile: text,
  username: text,
  password: text,
  as: text,
  'as-uid': text,
  'as-groups': optional(z.array(z.string())),
  'as-user-extra': optional(z.record(z.string(), z.array(z.string()))),
  // Checked only if this user is the chosen one: a stale plug-in elsewhere in the file does no harm.
  exec: optional(z.unknown()),
  'auth-provider': optional(z.object({ name: text, config: optional(z.record(z.string(), z.unknown())) })),
});

const context = z.object({ cluster: optional(name), user: optional(name), namespace: optional(name) });

const kubeconfig = z.object(
  {
    kind: optional(z.literal('Config', { error: 'expected Config; this is not a kubeconfig' })),
    'current-context': optional(name),
    clusters: optional(z.array(z.object({ name, cluster: optional(cluster) }))),
    users: optional(z.array(z.object({ name, user: optional(user) }))),
    contexts: optional(z.array(z.object({ name, context: optional(context) }))),
  },
  { error: 'expected a YAML mapping with clusters, users and contexts; is it still base64-encoded?' },
);

export type Kubeconfig = z.infer<typeof kubeconfig>;
export type Cluster = z.infer<typeof cluster>;
export type User = z.infer<typeof user>;
export type Exec = z.infer<typeof exec>;

// zod's messages name types and never values, so they cannot leak a key.
function parse<T>(schema: z.ZodType<T>, value: unknown, prefix: string[] = []): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const { path = [], message } = result.error.issues[0] ?? {};
  const field = toDotPath([...prefix, ...path]);
  throw new Error(field ? `${field}: ${message}` : message);
}

export function parseExec(value: unknown): Exec {
  return parse(exec, value, ['exec']);
}

/** `origin` names the text in errors. */
export function parseKubeconfig(content: string, origin: string): Kubeconfig {
  try {
    const config = parse(kubeconfig, parseYaml(content) ?? {});
    for (const section of ['clusters', 'users', 'contexts'] as const) {
      const names = new Set<string>();
      for (const entry of config[section] ?? []) {
        if (names.has(entry.name)) throw new Error(`two ${section} are named "${entry.name}"; remove one`);
        names.add(entry.name);
      }
    }
    return config;
  } catch (error) {
    throw new Error(`${origin}: ${messageOf(error)}`, { cause: error });
  }
}
