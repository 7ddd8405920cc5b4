import { clusterRoles, manifest, type KubeObject } from '../kube/resources.ts';
import { binding } from './rbac.ts';

export const autoscalerUser = 'system:cluster-autoscaler';

/** It only looks, and tells pods what it decided. Draining and removing nodes is the operator's work. */
export function autoscalerAccess(): KubeObject[] {
  const name = 'hypershift:cluster-autoscaler';
  const verbs = ['list', 'watch'];
  const rules = [
    { apiGroups: [''], resources: ['nodes', 'persistentvolumeclaims', 'persistentvolumes', 'pods'], verbs },
    { apiGroups: ['policy'], resources: ['poddisruptionbudgets'], verbs },
    { apiGroups: [''], resources: ['events'], verbs: ['create', 'patch'] },
  ];
  return [
    manifest(clusterRoles, { metadata: { name }, rules }),
    binding('cluster-autoscaler', name, { kind: 'User', name: autoscalerUser }),
  ];
}
