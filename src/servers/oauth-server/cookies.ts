import { hkdfSync } from 'node:crypto';
import type { IncomingMessage, OutgoingHttpHeaders } from 'node:http';
import { EncryptJWT, jwtDecrypt } from 'jose';
import type * as z from 'zod';
import { Refusal } from './http.ts';
import { digest } from './records.ts';

const lifetimeSeconds = 15 * 60;

/**
 * A login under way is kept by the browser, so any replica can finish it and anonymous clients store nothing.
 * It is encrypted because browsers send a cookie to every port of a host, and clusters may share one.
 */
export class SealedCookie<T extends Record<string, unknown>> {
  readonly #name: string;
  readonly #schema: z.ZodType<T>;
  readonly #key: Uint8Array;

  /** `secret` is one that all replicas have. */
  constructor(purpose: string, schema: z.ZodType<T>, issuer: string, secret: string) {
    this.#name = `__Host-${purpose}-${digest(issuer).slice(0, 8)}`;
    this.#schema = schema;
    this.#key = new Uint8Array(hkdfSync('sha256', secret, issuer, `cookie ${purpose}`, 32));
  }

  async set(value: T): Promise<OutgoingHttpHeaders> {
    const sealed = await new EncryptJWT(value)
      .setProtectedHeader({ alg: 'dir', enc: 'A256GCM' })
      .setExpirationTime(`${lifetimeSeconds}s`)
      .encrypt(this.#key);
    return this.#header(sealed, lifetimeSeconds);
  }

  clear(): OutgoingHttpHeaders {
    return this.#header('', 0);
  }

  async read({ headers }: IncomingMessage): Promise<T> {
    const pair = headers.cookie?.split(/;\s*/).find((each) => each.startsWith(`${this.#name}=`)) ?? '';
    const opened = await jwtDecrypt(pair.slice(this.#name.length + 1), this.#key, {
      keyManagementAlgorithms: ['dir'],
    }).catch(() => undefined);
    const { data } = this.#schema.safeParse(opened?.payload);
    if (!data) throw new Refusal(400, 'This login has expired, or began in another browser. Start it again.');
    return data;
  }

  #header(value: string, seconds: number): OutgoingHttpHeaders {
    return {
      'set-cookie': `${this.#name}=${value}; Max-Age=${seconds}; Path=/; Secure; HttpOnly; SameSite=Lax`,
    };
  }
}
