// What `create iam aws` prints and `--iam-json` reads. The keys are upstream's, but for `users`.
import { z } from 'zod';

const id = z.string().min(1);
/** Upstream writes the empty string for what it did not make. */
const optional = z.string().default('');

const user = z.object({ arn: id, accessKeyId: id, secretAccessKey: id }).optional();

export const iamOutput = z.object({
  region: id,
  profileName: id,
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
  users: z
    .object({
      'cloud-controller': user,
      'node-pool': user,
      'control-plane-operator': user,
      'kms-provider': user,
      'aws-ebs-csi-driver-controller': user,
    })
    .optional(),
});

export type Iam = z.output<typeof iamOutput>;

/** What calls AWS for a hosted cluster. Its role or user is named `<infra ID>-<consumer>`. */
export type Consumer = keyof NonNullable<Iam['users']>;
