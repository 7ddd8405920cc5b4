import type { PolicyRule } from 'kubernetes-types/rbac/v1.d.ts';
import { manifest, roleBindings, roles, serviceAccounts, type KubeObject } from '../kube/resources.ts';

/** A service account that may do this much in its own control-plane namespace. */
export function managementAccess(name: string, namespace: string, rules: PolicyRule[]): KubeObject[] {
  return [
    manifest(serviceAccounts, { metadata: { name } }),
    manifest(roles, { metadata: { name }, rules }),
    manifest(roleBindings, {
      metadata: { name },
      roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind: 'Role', name },
      subjects: [{ kind: 'ServiceAccount', name, namespace }],
    }),
  ];
}
