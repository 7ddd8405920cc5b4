import type { PolicyRule, Subject } from 'kubernetes-types/rbac/v1.d.ts';
import { kubeadmin, loginInfo, loginNamespace, oauthServerUser } from '../api/login-names.ts';
import {
  configMaps,
  manifest,
  namespaces,
  roleBindings,
  roles,
  type KubeObject,
  type Resource,
} from '../kube/resources.ts';
import { binding, namespaceAccess } from './rbac.ts';

export interface LoginInput {
  /** Undefined while a load balancer has no address. */
  issuer: string | undefined;
  /** What clients must trust for the OAuth server, besides the cluster's own CA. */
  ca: string;
  hasKubeadmin: boolean;
}

/** The kinds that only login needs. */
export const loginResources: Resource[] = [namespaces, roles, roleBindings];

function access(namespace: string, rule: Omit<PolicyRule, 'apiGroups'>, subjects: Subject[]): KubeObject[] {
  return namespaceAccess({ namespace, name: 'oauth-server' }, [{ apiGroups: [''], ...rule }], subjects);
}

export function loginObjects(login: LoginInput | undefined): KubeObject[] {
  // It stays while there is no OAuth server: without its records, anyone could later claim a name that has rights.
  const namespace = manifest(namespaces, { metadata: { name: loginNamespace } });
  if (!login) return [namespace];
  const { issuer, ca, hasKubeadmin } = login;
  return [
    namespace,
    ...access(
      loginNamespace,
      { resources: ['secrets'], verbs: ['create', 'delete', 'get', 'list', 'update'] },
      [{ kind: 'User', name: oauthServerUser }],
    ),
    ...(hasKubeadmin ? [binding('kubeadmin', 'cluster-admin', { kind: 'User', name: kubeadmin.user })] : []),
    ...access(
      loginInfo.namespace,
      { resources: ['configmaps'], resourceNames: [loginInfo.name], verbs: ['get'] },
      [
        { kind: 'Group', name: 'system:unauthenticated' },
        { kind: 'Group', name: 'system:authenticated' },
      ],
    ),
    ...(issuer
      ? [manifest(configMaps, { metadata: loginInfo, data: { issuer, ...(ca && { 'ca.crt': ca }) } })]
      : []),
  ];
}
