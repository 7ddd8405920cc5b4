import * as z from 'zod';

/** AWS answered a call with an error. The message is fit for status and logs. */
export class AwsError extends Error {
  override readonly name = 'AwsError';
  /** Such as InvalidVpcID.NotFound. */
  readonly code: string;

  constructor(message: string, code: string) {
    super(message);
    this.code = code;
  }
}

export function isAwsError(error: unknown, ...codes: (string | RegExp)[]): error is AwsError {
  if (!(error instanceof AwsError)) return false;
  const matches = (code: string | RegExp): boolean =>
    typeof code === 'string' ? code === error.code : code.test(error.code);
  return codes.length === 0 || codes.some(matches);
}

/** Undefined where the call fails with one of these codes. */
export async function unless<T>(
  call: Promise<T>,
  ...codes: [string | RegExp, ...(string | RegExp)[]]
): Promise<T | undefined> {
  try {
    return await call;
  } catch (error) {
    if (isAwsError(error, ...codes)) return undefined;
    throw error;
  }
}

export const notFound: RegExp = /NotFound|^NoSuch/;

/** The codes with which the services refuse the credentials themselves, whatever the call. */
export const wrongCredentials: RegExp =
  /^(AuthFailure|InvalidClientTokenId|InvalidAccessKeyId|SignatureDoesNotMatch|UnrecognizedClient|InvalidToken|ExpiredToken)(Exception)?$/;

const sdkError = z.object({
  name: z.string(),
  message: z.string(),
  Code: z.string().optional(),
  $metadata: z.object({ httpStatusCode: z.number() }),
});

export interface Call {
  /** As in a policy, such as ec2:RunInstances. */
  action: string;
  /** Where the credentials are from. */
  identity: string;
  /** Whether the reply's own words may be repeated. Not if a spec chose who answers. */
  quotes: boolean;
}

const maxQuoteLength = 400;

/** Any other error, such as one of the network, is returned as it is. */
export function explain(error: unknown, { action, identity, quotes }: Call): unknown {
  const failure = sdkError.safeParse(error).data;
  if (!failure) return error;
  const status = failure.$metadata.httpStatusCode;
  const code = failure.Code ?? failure.name;
  // The SDK makes these names up for a reply that has no code. Only S3 answers so, to HEAD.
  const isMadeUp =
    /^(Error|SyntaxError|Unknown)$/.test(code) || (code === 'NotFound' && !action.startsWith('s3:'));
  if (status < 300 || isMadeUp || !/^[A-Z][\w.]{2,80}$/.test(code)) {
    return new AwsError(
      `${action} got a reply (HTTP ${status}) that is not AWS's; check the endpoint`,
      `HTTP${status}`,
    );
  }
  // The reply to a wrong signature repeats the request, and with it the session token.
  if (wrongCredentials.test(code))
    return new AwsError(`AWS does not accept the credentials of ${identity} (${code} from ${action})`, code);
  const words = failure.message
    .replace(/ Encoded authorization failure message:.*/s, '')
    .replaceAll(/\s+/g, ' ');
  const detail =
    quotes && words !== 'UnknownError' ? `: ${words.slice(0, maxQuoteLength).replace(/\.$/, '')}` : '';
  return new AwsError(`${action} as ${identity} failed with ${code}${detail}`, code);
}
