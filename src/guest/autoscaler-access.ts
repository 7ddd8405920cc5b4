import type { PolicyRule } from 'kubernetes-types/rbac/v1.d.ts';
import type { KubeObject } from '../kube/resources.ts';
import { leaseRules, userAccess } from './rbac.ts';

export const autoscalerUser = 'system:cluster-autoscaler';

/** It only looks, and tells pods what it decided. Draining and removing nodes is the operator's work. */
export function autoscalerAccess(): KubeObject[] {
  const verbs = ['list', 'watch'];
  return userAccess('cluster-autoscaler', autoscalerUser, [
    { apiGroups: [''], resources: ['nodes', 'persistentvolumeclaims', 'persistentvolumes', 'pods'], verbs },
    { apiGroups: ['policy'], resources: ['poddisruptionbudgets'], verbs },
    { apiGroups: [''], resources: ['events'], verbs: ['create', 'patch'] },
  ]);
}

/** Kubernetes' own autoscaler runs the scheduler's plug-ins, and taints and drains nodes itself. */
export function upstreamAutoscalerAccess(): KubeObject[] {
  const read = (apiGroup: string, ...resources: string[]): PolicyRule => ({
    apiGroups: [apiGroup],
    resources,
    verbs: ['get', 'list', 'watch'],
  });
  return userAccess('cluster-autoscaler', autoscalerUser, [
    read(
      '',
      'namespaces',
      'nodes',
      'persistentvolumeclaims',
      'persistentvolumes',
      'pods',
      'replicationcontrollers',
      'services',
    ),
    read('apps', 'daemonsets', 'replicasets', 'statefulsets'),
    read('batch', 'jobs'),
    read('policy', 'poddisruptionbudgets'),
    read('resource.k8s.io', 'deviceclasses', 'resourceclaims', 'resourceslices'),
    read(
      'storage.k8s.io',
      'csidrivers',
      'csinodes',
      'csistoragecapacities',
      'storageclasses',
      'volumeattachments',
    ),
    { apiGroups: [''], resources: ['nodes'], verbs: ['update'] },
    { apiGroups: [''], resources: ['pods/eviction'], verbs: ['create'] },
    { apiGroups: [''], resources: ['events'], verbs: ['create', 'patch'] },
    ...leaseRules('cluster-autoscaler'),
  ]);
}
