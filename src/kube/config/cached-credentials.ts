import type { Credentials, CredentialSource } from '../connection.ts';

export interface Issued extends Credentials {
  /** Milliseconds since the epoch. */
  expiresAt: number;
}

/** Calls `issue` when there are no credentials, or they expired or were refused. Callers share one call. */
export function cachedCredentials(issue: () => Promise<Issued>): CredentialSource {
  let current: Issued | undefined;
  let pending: Promise<Issued> | undefined;
  return {
    async get() {
      if (current && Date.now() < current.expiresAt) return current;
      pending ??= issue()
        .then((issued) => (current = issued))
        .finally(() => (pending = undefined));
      return pending;
    },
    invalidate({ token, cert }) {
      // A late refusal of older credentials says nothing about the current ones.
      const same = (current?.token ?? token) === token && (current?.cert ?? cert) === cert;
      if (same) current = undefined;
    },
  };
}
