import { errorCode, isApiError } from '../kube/errors.ts';

/** With `--detailed-exit-codes`. Without it every failure is 1, which scripts rely on. */
export const exitCodes = {
  failed: [1, 'Any other failure'],
  usage: [2, 'A command or a flag is wrong'],
  missing: [3, 'The cluster or pool does not exist, or HyperShift is not installed'],
  refused: [4, 'The management cluster refuses the credentials, or the request'],
  unreachable: [5, 'A server cannot be reached'],
  timeout: [6, 'A wait has timed out'],
  unhealthy: [7, '`status` has found trouble. Without the flag this is 0'],
  interrupted: [130, 'Interrupted'],
} as const;

type Kind = keyof typeof exitCodes;

export class Failure extends Error {
  readonly kind: Kind;

  constructor(kind: Kind, message: string, options?: ErrorOptions) {
    super(message, options);
    this.kind = kind;
  }
}

const networkCodes = /^E(CONNREFUSED|CONNRESET|HOSTUNREACH|NETUNREACH|NOTFOUND|AI_AGAIN|TIMEDOUT)$/;

function ownKind(error: Error): Kind | undefined {
  if (error instanceof Failure) return error.kind;
  if (isApiError(error, 401) || isApiError(error, 403)) return 'refused';
  const isSilence = /^no (answer|connection) within/.test(error.message);
  return isSilence || networkCodes.test(errorCode(error) ?? '') ? 'unreachable' : undefined;
}

/** The innermost cause that has a kind decides. */
export function kindOf(error: unknown): Kind | undefined {
  return error instanceof Error ? (kindOf(error.cause) ?? ownKind(error)) : undefined;
}
