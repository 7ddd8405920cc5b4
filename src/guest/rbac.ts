import type { PolicyRule, Subject } from 'kubernetes-types/rbac/v1.d.ts';
import {
  clusterRoleBindings,
  clusterRoles,
  manifest,
  roleBindings,
  roles,
  serviceAccounts,
  type KubeObject,
} from '../kube/resources.ts';
import { systemNamespace } from './node-daemon.ts';

const apiGroup = 'rbac.authorization.k8s.io';

export function binding(name: string, clusterRole: string, subject: Subject): KubeObject {
  return manifest(clusterRoleBindings, {
    metadata: { name: `hypershift:${name}` },
    roleRef: { apiGroup, kind: 'ClusterRole', name: clusterRole },
    subjects: [subject.kind === 'ServiceAccount' ? subject : { apiGroup, ...subject }],
  });
}

/** A role in one namespace, and its binding to users or groups. */
export function namespaceAccess(
  { namespace, name }: { namespace: string; name: string },
  rules: PolicyRule[],
  subjects: Subject[],
): KubeObject[] {
  const metadata = { namespace, name: `hypershift:${name}` };
  return [
    manifest(roles, { metadata, rules }),
    manifest(roleBindings, {
      metadata,
      roleRef: { apiGroup, kind: 'Role', name: metadata.name },
      subjects: subjects.map((subject) => ({ apiGroup, ...subject })),
    }),
  ];
}

/** A service account with a built-in cluster role, or with rules of its own. */
export function systemAccount(name: string, access: string | PolicyRule[]): KubeObject[] {
  const role = typeof access === 'string' ? access : `hypershift:${name}`;
  return [
    manifest(serviceAccounts, { metadata: { name, namespace: systemNamespace } }),
    ...(typeof access === 'string'
      ? []
      : [manifest(clusterRoles, { metadata: { name: role }, rules: access })]),
    binding(name, role, { kind: 'ServiceAccount', name, namespace: systemNamespace }),
  ];
}

/** What a program in the control plane may do, by the name in its certificate. */
export function userAccess(name: string, user: string, rules: PolicyRule[]): KubeObject[] {
  const role = `hypershift:${name}`;
  return [
    manifest(clusterRoles, { metadata: { name: role }, rules }),
    binding(name, role, { kind: 'User', name: user }),
  ];
}

/** For leader election. A rule cannot limit `create` by name. */
export function leaseRules(name: string): PolicyRule[] {
  const leases = { apiGroups: ['coordination.k8s.io'], resources: ['leases'] };
  return [
    { ...leases, verbs: ['create'] },
    { ...leases, resourceNames: [name], verbs: ['get', 'update'] },
  ];
}
