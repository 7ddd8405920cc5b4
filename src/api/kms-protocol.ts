// What passes between the operator and the KMS plug-in.
import * as z from 'zod';

const aws = z.object({
  provider: z.literal('AWS'),
  arn: z.string(),
  region: z.string(),
  /** Either this or `credentials`. */
  roleARN: z.string().optional(),
  credentials: z
    .object({ accessKeyId: z.string(), secretAccessKey: z.string(), sessionToken: z.string().optional() })
    .optional(),
  endpoint: z.string().optional(),
  stsEndpoint: z.string().optional(),
});

const ibmCloud = z.object({
  provider: z.literal('IBMCloud'),
  crkID: z.string(),
  instanceID: z.string(),
  correlationID: z.string(),
  url: z.string(),
  iamURL: z.string().optional(),
  apiKey: z.string(),
});

export const kmsKey = z.discriminatedUnion('provider', [aws, ibmCloud]);
export type KmsKey = z.output<typeof kmsKey>;

/** The plug-in's file. It serves KMS v2 on a socket for each key. */
export const kmsConfig = z.object({
  keys: z.array(z.object({ name: z.string(), socket: z.string(), key: kmsKey })),
  /** What it signs its own token with, as the hosted cluster's service account kube-system/kms-provider. */
  issuer: z.string(),
  signingKeyFile: z.string(),
  /** Authorities to trust besides the public ones, as PEM. */
  ca: z.string().optional(),
});
export type KmsConfig = z.output<typeof kmsConfig>;

export const kmsReportPath = '/keys';

/** Whether each key has lately wrapped and unwrapped a value. `problem` is a clause, and never quotes a reply. */
export const kmsReport = z.array(
  z.object({ name: z.string(), works: z.boolean(), problem: z.string().optional() }),
);
export type KmsReport = z.output<typeof kmsReport>;
