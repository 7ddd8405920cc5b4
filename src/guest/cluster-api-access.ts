import type { KubeObject } from '../kube/resources.ts';
import { userAccess } from './rbac.ts';

export const clusterApiUser = 'system:cluster-api';

/** The manager links nodes to its Machines, and drains and removes them. */
export function clusterApiAccess(): KubeObject[] {
  const read = ['get', 'list', 'watch'];
  return userAccess('cluster-api', clusterApiUser, [
    // Its health check.
    { nonResourceURLs: ['/'], verbs: ['get'] },
    { apiGroups: [''], resources: ['nodes'], verbs: [...read, 'patch', 'update', 'delete'] },
    { apiGroups: [''], resources: ['namespaces', 'persistentvolumes', 'pods'], verbs: read },
    { apiGroups: [''], resources: ['pods/eviction'], verbs: ['create'] },
    { apiGroups: ['apps'], resources: ['daemonsets'], verbs: ['get'] },
    { apiGroups: ['storage.k8s.io'], resources: ['volumeattachments'], verbs: read },
  ]);
}
