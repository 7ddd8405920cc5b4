// All that the OAuth server remembers is in Secrets of the hosted cluster, which every replica reads afresh.
import { createHash } from 'node:crypto';
import type * as z from 'zod';
import { loginNamespace as namespace } from '../../api/login-names.ts';
import { group } from '../../api/names.ts';
import type { Client } from '../../kube/client.ts';
import { isApiError } from '../../kube/errors.ts';
import { parseJson } from '../../kube/json.ts';
import { manifest, secrets, type Secret } from '../../kube/resources.ts';
import { encodeData, secretValue } from '../../kube/secret-data.ts';

export const labelPrefix = `oauth.${group}/`;
const kindLabel = `${labelPrefix}kind`;
const expiryLabel = `${labelPrefix}expires`;
const maxAttempts = 8;

export interface RecordKind<T> {
  name: string;
  schema: z.ZodType<T>;
  labels?: (value: T) => Record<string, string>;
  /** When it may be deleted, in milliseconds since 1970. */
  expiry?: (value: T) => number;
}

export interface Found<T> {
  /** The digest of its key. */
  id: string;
  value: T;
  resourceVersion: string | undefined;
}

/** 224 bits of SHA-256, which fit in a label. */
export function digest(...parts: string[]): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 56);
}

/** A record is stored under the digest of its key, so a key that is a secret is never stored. */
export class Records<T> {
  readonly #client: Client;
  readonly #kind: RecordKind<T>;

  constructor(client: Client, kind: RecordKind<T>) {
    this.#client = client;
    this.#kind = kind;
  }

  async get(key: string): Promise<Found<T> | undefined> {
    const secret = await this.#client.get(secrets, this.#ref(digest(key)));
    return secret && this.#read(secret);
  }

  async list(selector?: string): Promise<Found<T>[]> {
    const labelSelector = [`${kindLabel}=${this.#kind.name}`, selector].filter(Boolean).join(',');
    const all = await this.#client.list(secrets, { namespace, labelSelector });
    return all.flatMap((secret) => this.#read(secret) ?? []);
  }

  async create(key: string, value: T): Promise<void> {
    await this.#client.create(secrets, this.#secret(digest(key), value));
  }

  /** False if the record has been changed or deleted since it was found. */
  async replace({ id, resourceVersion }: Found<T>, value: T): Promise<boolean> {
    try {
      await this.#client.update(secrets, this.#secret(id, value, resourceVersion));
      return true;
    } catch (error) {
      if (isApiError(error, 409) || isApiError(error, 404)) return false;
      throw error;
    }
  }

  /** Stores what `change` makes of the record, and starts again if another replica wrote first. */
  async change(key: string, change: (value: T | undefined) => T): Promise<void> {
    for (let attempt = 0; attempt < maxAttempts; attempt++) {
      const found = await this.get(key);
      const value = change(found?.value);
      try {
        if (!found) return await this.create(key, value);
        if (await this.replace(found, value)) return;
      } catch (error) {
        if (!isApiError(error, 409)) throw error;
      }
    }
    throw new Error(`Secret ${namespace}/${this.#ref(digest(key)).name} is damaged, or keeps changing`);
  }

  /** Of several callers, only one gets true. */
  delete(id: string): Promise<boolean> {
    return this.#client.delete(secrets, this.#ref(id));
  }

  #ref(id: string): { namespace: string; name: string } {
    return { namespace, name: `${this.#kind.name}-${id}` };
  }

  #read(secret: Secret): Found<T> | undefined {
    const { name, resourceVersion, deletionTimestamp } = secret.metadata;
    const { success, data } = this.#kind.schema.safeParse(parseJson(secretValue(secret, 'record') ?? ''));
    if (!success || deletionTimestamp) return undefined;
    return { id: name.slice(this.#kind.name.length + 1), value: data, resourceVersion };
  }

  #secret(id: string, value: T, resourceVersion?: string): Secret {
    const { name, labels, expiry } = this.#kind;
    const expires = expiry && { [expiryLabel]: String(Math.ceil(expiry(value) / 1000)) };
    return manifest(secrets, {
      metadata: {
        ...this.#ref(id),
        resourceVersion,
        labels: { [kindLabel]: name, ...expires, ...labels?.(value) },
      },
      type: `${labelPrefix}${name}`,
      data: encodeData({ record: JSON.stringify(value) }),
    });
  }
}

export async function deleteExpired(client: Client, signal: AbortSignal): Promise<void> {
  const labelSelector = `${expiryLabel}<${Math.floor(Date.now() / 1000)}`;
  for await (const { items } of client.pages(secrets, { namespace, labelSelector, signal }))
    for (const { metadata } of items) await client.delete(secrets, metadata, { uid: metadata.uid, signal });
}
