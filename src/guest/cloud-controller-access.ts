import type { KubeObject } from '../kube/resources.ts';
import { leaseRules, userAccess } from './rbac.ts';

export const cloudControllerUser = 'system:cloud-controller-manager';
export const cloudControllerLease = 'cloud-controller-manager';

/** It keeps nodes and Services in step with the cloud, and reads no Secret. */
export function cloudControllerAccess(): KubeObject[] {
  const keep = ['get', 'list', 'watch', 'patch', 'update'];
  return userAccess('cloud-controller-manager', cloudControllerUser, [
    { apiGroups: [''], resources: ['nodes'], verbs: [...keep, 'delete'] },
    { apiGroups: [''], resources: ['services'], verbs: keep },
    { apiGroups: [''], resources: ['nodes/status', 'services/status'], verbs: ['patch', 'update'] },
    { apiGroups: [''], resources: ['events'], verbs: ['create', 'patch', 'update'] },
    ...leaseRules(cloudControllerLease),
    // To know who may read its metrics.
    { apiGroups: ['authentication.k8s.io'], resources: ['tokenreviews'], verbs: ['create'] },
    { apiGroups: ['authorization.k8s.io'], resources: ['subjectaccessreviews'], verbs: ['create'] },
  ]);
}
