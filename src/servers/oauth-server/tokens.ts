import { randomBytes } from 'node:crypto';
import * as z from 'zod';
import type { OAuthSettings } from '../../api/login-settings.ts';
import type { Client } from '../../kube/client.ts';
import { digest, labelPrefix, Records, type Found } from './records.ts';

/** Who logged in, and through which identity. */
export const login = z.object({
  user: z.string(),
  groups: z.array(z.string()),
  provider: z.string(),
  id: z.string(),
});
export type Login = z.output<typeof login>;

const time = z.int().min(0).max(8e15);
const record = z.object({
  login,
  created: time,
  expires: time,
  used: time,
  idleSeconds: z.number().optional(),
});
type Token = z.output<typeof record>;

const userLabel = `${labelPrefix}user`;
const maxTokensPerUser = 200;

/** Upstream's shape, which secret scanners know. */
export function randomToken(): string {
  return `sha256~${randomBytes(32).toString('base64url')}`;
}

/** When it ends, unless it is used before then. */
export function endOf({ expires, used, idleSeconds = Infinity }: Token): number {
  return Math.min(expires, used + idleSeconds * 1000);
}

export class Tokens {
  readonly #records: Records<Token>;

  constructor(client: Client) {
    this.#records = new Records(client, {
      name: 'token',
      schema: record,
      labels: (token) => ({ [userLabel]: digest(token.login.user) }),
      expiry: endOf,
    });
  }

  /** Returns when it expires. A user who has too many loses the oldest. */
  async save(
    token: string,
    who: Login,
    { maxAgeSeconds, idleSeconds }: OAuthSettings['tokens'],
  ): Promise<Date> {
    for (const { id } of (await this.list(who.user)).slice(maxTokensPerUser - 1)) await this.revoke(id);
    const now = Date.now();
    const expires = now + maxAgeSeconds * 1000;
    await this.#records.create(token, { login: who, created: now, expires, used: now, idleSeconds });
    return new Date(expires);
  }

  /** Whose token it is, if it is valid. This counts as a use. */
  async use(token: string): Promise<Login | undefined> {
    const found = /^sha256~[-\w]{43}$/.test(token) ? await this.#records.get(token) : undefined;
    const now = Date.now();
    if (!found || endOf(found.value) <= now) return undefined;
    const { used, idleSeconds = Infinity } = found.value;
    // A use is recorded only every tenth of the timeout. A failure to record it must not fail the request.
    if (now - used > (idleSeconds * 1000) / 10)
      await this.#records.replace(found, { ...found.value, used: now }).catch(() => false);
    return found.value.login;
  }

  /** The valid ones, newest first. */
  async list(user?: string): Promise<Found<Token>[]> {
    const all = await this.#records.list(user === undefined ? undefined : `${userLabel}=${digest(user)}`);
    return all
      .filter(({ value }) => endOf(value) > Date.now())
      .toSorted((a, b) => b.value.created - a.value.created);
  }

  revoke(id: string): Promise<boolean> {
    return this.#records.delete(id);
  }
}
