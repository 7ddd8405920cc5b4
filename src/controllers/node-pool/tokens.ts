// When a revision's tokens change. Each pair works for one lifetime, and the next comes at half of it.
import { randomUUID } from 'node:crypto';
import { newBootstrapToken } from '../../guest/node-access.ts';

export interface TokenPair {
  ignition: string;
  bootstrap: string;
  /** Infinity for an earlier operator's, which never expired. */
  expires: number;
}

export interface Tokens {
  current: TokenPair;
  previous?: TokenPair | undefined;
  /** The pool's revoke-tokens annotation when they were issued. */
  revocation?: string | undefined;
}

export interface Schedule {
  now: number;
  lifetimeMs: number;
  revocation: string | undefined;
}

/** Removing the annotation, as a GitOps tool may, revokes nothing. */
export function isRevoked(tokens: Tokens, revocation: string | undefined): boolean {
  return Boolean(revocation) && tokens.revocation !== revocation;
}

/** When `nextTokens` will next give something else. */
export function dueAt({ current, previous }: Tokens, lifetimeMs: number): number {
  return previous?.expires ?? current.expires - lifetimeMs / 2;
}

export function nextTokens(held: Tokens | undefined, { now, lifetimeMs, revocation }: Schedule): Tokens {
  // Stored in whole seconds.
  const after = (ms: number): number => Math.ceil((now + ms) / 1000) * 1000;
  const issue = (): TokenPair => ({
    ignition: randomUUID(),
    bootstrap: newBootstrapToken(),
    expires: after(lifetimeMs),
  });
  const alive = (pair: TokenPair | undefined, atMostMs: number): TokenPair | undefined =>
    pair && pair.expires > now ? { ...pair, expires: Math.min(pair.expires, after(atMostMs)) } : undefined;

  const current = held && !isRevoked(held, revocation) && alive(held.current, lifetimeMs);
  if (!current) return { current: issue(), previous: undefined, revocation };
  const kept = { ...held, current, previous: alive(held.previous, lifetimeMs / 2) };
  return now < dueAt(kept, lifetimeMs) ? kept : { ...held, current: issue(), previous: current };
}
