// What a provider offers, and how it fails.
import { withDeadline } from '../../kube/waiting.ts';

export interface Deadline {
  signal: AbortSignal;
  /** In milliseconds since 1970. A retry that would begin later is not waited for. */
  at: number;
}

export interface Unwrapped {
  plaintext: Buffer;
  /** Names the key and, where the cloud tells it, the version of its material that wrapped the value. */
  keyID: string;
}

export interface CloudKey {
  wrap(plaintext: Buffer, deadline: Deadline): Promise<Buffer>;
  unwrap(ciphertext: Buffer, deadline: Deadline): Promise<Unwrapped>;
}

/** Wrapped values are bound to this alone, so that they survive a cluster's move, renaming or restore. */
export const purpose = 'kubernetes-kms-v2';

interface Details {
  status?: number;
  /** The same request may well succeed later. */
  transient?: boolean;
  retryAfterMs?: number | undefined;
}

/** Its message is a clause that holds no secret and no text from a reply, so it may be logged and reported. */
export class KmsError extends Error {
  override readonly name = 'KmsError';
  readonly details: Details;

  constructor(message: string, details: Details = {}) {
    super(message);
    this.details = details;
  }
}

/** Keeps the cloud's error code only if it is a plain identifier. */
export function answered(service: string, status: number, code: string | undefined): string {
  const plain = code !== undefined && /^[A-Z]\w{0,39}$/.test(code);
  return `${service} answered HTTP ${status}${plain ? ` (${code})` : ''}`;
}

/** Any other error may quote what it failed on, so only its kind is given. */
export function problemOf(error: unknown): string {
  if (error instanceof KmsError) return error.message;
  return `the plug-in failed with ${error instanceof Error ? error.name : 'an unknown error'}`;
}

export function within<T>(ms: number, work: (deadline: Deadline) => Promise<T>): Promise<T> {
  const message = `the key service did not answer within ${Math.round(ms / 100) / 10} s`;
  return withDeadline({ ms, message }, (signal) =>
    work({ signal, at: Date.now() + ms }).catch((error: unknown) => {
      throw signal.aborted && !(error instanceof KmsError) ? new KmsError(message) : error;
    }),
  );
}
