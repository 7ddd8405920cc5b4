// Which entry of a Docker config file serves an image. The matching is the kubelet's, so both read a pull secret alike.
import * as z from 'zod';
import { parseJson } from '../kube/json.ts';
import type { Reference } from './reference.ts';

export interface Credential {
  username?: string;
  password?: string;
  /** Is exchanged for a token. */
  identityToken?: string;
  /** Is a token. */
  registryToken?: string;
}

export type Repository = Pick<Reference, 'registry' | 'repository'>;
export type Keychain = (repository: Repository) => Credential | undefined;

const text = z.string().optional();
const entry = z.object({
  auth: text,
  username: text,
  password: text,
  identitytoken: text,
  registrytoken: text,
});
const config = z.object({ auths: z.record(z.string(), entry) });

/** The most specific entry wins. What is not a Docker config file holds no credentials. */
export function keychainOf(dockerConfig: string | undefined): Keychain {
  const { data } = config.safeParse(parseJson(dockerConfig?.replace(/^\uFEFF/, '') ?? ''));
  const entries = Object.entries(data?.auths ?? {})
    .flatMap(([key, value]) => {
      const credential = credentialOf(value);
      return credential ? [{ scope: scopeOf(key), credential }] : [];
    })
    // In reverse order a path comes before its start, and a name before "*".
    .toSorted((a, b) => (a.scope < b.scope ? 1 : -1));
  return (repository) => entries.find(({ scope }) => covers(scope, repository))?.credential;
}

function credentialOf(value: z.output<typeof entry>): Credential | undefined {
  const [, username = value.username, password = value.password] =
    /^([^:]*):(.*)$/s.exec(Buffer.from(value.auth ?? '', 'base64').toString()) ?? [];
  const credential = {
    ...(username && password && { username, password }),
    ...(value.identitytoken && { identityToken: value.identitytoken }),
    ...(value.registrytoken && { registryToken: value.registrytoken }),
  };
  return Object.keys(credential).length > 0 ? credential : undefined;
}

function scopeOf(key: string): string {
  return key
    .toLowerCase()
    .replace(/^https?:\/\//, '')
    .replace(/^([^/]+)\/v[12](?=\/|$)/, '$1')
    .replace(/^(?:index|registry-1)\.docker\.io(?=\/|$)/, 'docker.io')
    .replace(/(?<!\/)\/+$/, '');
}

function covers(scope: string, { registry, repository }: Repository): boolean {
  const [host = '', ...path] = scope.split('/');
  const [patterns = [], labels = []] = [host, registry.toLowerCase()].map((each) => each.split(/(?=[.:])/));
  const parts = repository.split('/');
  return (
    patterns.length === labels.length &&
    patterns.every((pattern, index) => matches(pattern, labels[index] ?? '')) &&
    path.every((part, index) => part === parts[index])
  );
}

function matches(pattern: string, label: string): boolean {
  const star = pattern.indexOf('*');
  if (star < 0) return pattern === label;
  const [start, end] = [pattern.slice(0, star), pattern.slice(star + 1)];
  return label.startsWith(start) && label.slice(start.length).endsWith(end);
}
