import type * as z from 'zod';
import { integer, text, withRules } from './fields.ts';

type Format = (description: string) => z.ZodString;

// A CEL rule and not an OpenAPI pattern, whose refusal would show the user a regular expression.
// The length is bounded because the API server prices each rule by the longest possible value.
function format(pattern: RegExp, message: string, maxLength: number): Format {
  return (description) =>
    withRules(
      text(description)
        .max(maxLength, `must have at most ${maxLength} characters`)
        .refine((value) => pattern.test(value), message),
      { rule: `self.matches(r'${pattern.source}')`, message },
    );
}

// A format that accepts the empty string is for optional fields, where it means unset.

export const imageName: Format = format(/^\S+$/, 'must be an image name: not empty, no white space', 1024);

export const uuid: Format = format(
  /^([0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12})?$/,
  'must be a UUID, such as 6f1c2b1e-58f4-4d0c-9d5b-0a4f6c1d7e21',
  36,
);

export const identifier: Format = format(
  /^([a-z0-9]([-a-z0-9]*[a-z0-9])?)?$/,
  'must consist of lower-case letters, digits and "-", and start and end with a letter or digit',
  253,
);

export const dnsName: Format = format(
  /^([a-zA-Z0-9]([-a-zA-Z0-9]*[a-zA-Z0-9])?(\.[a-zA-Z0-9]([-a-zA-Z0-9]*[a-zA-Z0-9])?)*)?$/,
  'must be a DNS name, such as example.com',
  253,
);

export const url: Format = format(
  /^([a-zA-Z][-+.a-zA-Z0-9]*:\/\/[^\s/]\S*)?$/,
  'must be an absolute URL',
  2048,
);

export const httpsUrl: Format = format(
  /^https:\/\/[^\s/]\S*$/,
  'must be a URL that starts with https://',
  2048,
);

export const snapshotUrl: Format = format(/^(https|s3):\/\/\S+$/, 'must be an https:// or s3:// URL', 4096);

export const arn: Format = format(/^arn:\S+$/, 'must be an ARN, which starts with "arn:"', 2048);

export const duration: Format = format(
  /^(0|([0-9]+(\.[0-9]+)?(ns|us|µs|ms|s|m|h))*)$/,
  'must be a duration, such as 90s or 1h30m',
  64,
);

export const storageSize: Format = format(
  /^([1-9][0-9]*(\.[0-9]+)?|0\.[0-9]*[1-9][0-9]*)([KMGTPE]i|[kMGTPE])?$/,
  'must be a size above zero, such as 8Gi',
  32,
);

export const pause: Format = format(
  /^([Tt]rue|[Ff]alse|\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[-+]\d\d:\d\d))?$/,
  'must be "true", "false" or an RFC 3339 time, such as 2030-01-31T08:00:00Z',
  64,
);

export function port(description: string, lowest: 0 | 1 = 1): z.ZodNumber {
  return integer(description, lowest, 65535);
}

export function timestamp(description: string): z.ZodString {
  return text(description).meta({ format: 'date-time' });
}

/** In whole seconds, as the API server stores it. */
export function timestampOf(time: Date): string {
  return time.toISOString().replace(/\.\d+Z$/, 'Z');
}
