// What `create iam aws` prints and `--iam-json` reads. The keys are upstream's, but for `users`.
import * as z from 'zod';
import { id, text } from '../output-fields.ts';

/** Upstream writes the empty string for what it did not make. */
const optional = text.default('');

/** What calls AWS for a hosted cluster. Its role or user is named `<infra ID>-<consumer>`. */
export const consumers = [
  'cloud-controller',
  'node-pool',
  'control-plane-operator',
  'kms-provider',
  'aws-ebs-csi-driver-controller',
] as const;

export type Consumer = (typeof consumers)[number];

const user = z.object({ arn: id, accessKeyId: id, secretAccessKey: id });

export const iamOutput = z.object({
  region: id,
  profileName: text.regex(/^[\w+=,.@-]+$/),
  infraID: id,
  issuerURL: optional,
  /** As `spec.platform.aws.rolesRef` has them. */
  roles: z
    .object({
      ingressARN: optional,
      imageRegistryARN: optional,
      storageARN: optional,
      networkARN: optional,
      kubeCloudControllerARN: optional,
      nodePoolManagementARN: optional,
      controlPlaneOperatorARN: optional,
    })
    .prefault({}),
  kmsKeyARN: optional,
  kmsProviderRoleARN: optional,
  /** In place of roles. These are secrets, which no log or status may show. */
  users: z.partialRecord(z.enum(consumers), user).optional(),
});

export type Iam = z.output<typeof iamOutput>;
