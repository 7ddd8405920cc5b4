// The parts of a hosted cluster that call AWS. Each has a role, or a Secret with a user's key.
import { credentialsKey, credentialsProblem } from '../../api/aws-credentials.ts';
import type { AwsCluster } from '../../api/spec/aws.ts';
import type { Reference } from '../../control-plane/inputs.ts';

export const roles = {
  'cloud-controller': {
    arnField: 'kubeCloudControllerARN',
    secretField: 'kubeCloudControllerCreds',
    subject: 'system:serviceaccount:kube-system:kube-controller-manager',
  },
  'node-pool': {
    arnField: 'nodePoolManagementARN',
    secretField: 'nodePoolManagementCreds',
    subject: 'system:serviceaccount:kube-system:capa-controller-manager',
  },
  'control-plane-operator': {
    arnField: 'controlPlaneOperatorARN',
    secretField: 'controlPlaneOperatorCreds',
    subject: 'system:serviceaccount:kube-system:control-plane-operator',
  },
} as const;

export type RoleName = keyof typeof roles;

export const roleNames = Object.keys(roles) as RoleName[];

/** The input that holds a role's credentials file, where the spec gives one. */
export function credentialsInput(role: RoleName): string {
  return `aws-${role}`;
}

/** The Secret in the control plane's namespace whose key `token` the operator keeps valid, for a pod to assume the role. */
export function tokenSecretName(role: RoleName): string {
  return `${role}-token`;
}

export function awsReferences(aws: AwsCluster | undefined): Reference[] {
  return roleNames.map((role) => ({
    role: credentialsInput(role),
    path: `spec.platform.aws.${roles[role].secretField}`,
    kind: 'Secret',
    name: aws?.[roles[role].secretField]?.name,
    keys: [credentialsKey],
    problem: (values) => credentialsProblem(values[credentialsKey] ?? ''),
  }));
}
