import type { PolicyRule } from 'kubernetes-types/rbac/v1.d.ts';
import { deploymentDefinition } from '../api/hypershift-deployment.ts';
import { group } from '../api/names.ts';
import { nameInShard, type Shard } from '../api/shard.ts';
import { definitionReaders } from './definition-readers.ts';

const read = ['get', 'list', 'watch'];
// A server-side apply needs `patch`, and `create` too when the object is new.
const manage = [...read, 'create', 'patch', 'delete'];

export const operatorClusterRules = (shard?: Shard): PolicyRule[] => [
  {
    apiGroups: [group],
    resources: [
      'hostedclusters',
      'nodepools',
      'hostedcontrolplanes',
      'machines',
      'nodegroups',
      'awsendpointservices',
    ],
    verbs: manage,
  },
  {
    apiGroups: ['cluster.open-cluster-management.io'],
    resources: ['hypershiftdeployments'],
    verbs: [...read, 'patch'],
  },
  {
    apiGroups: ['cluster.open-cluster-management.io'],
    resources: ['hypershiftdeployments/status'],
    verbs: ['patch'],
  },
  {
    apiGroups: ['apiextensions.k8s.io'],
    resources: ['customresourcedefinitions'],
    resourceNames: [deploymentDefinition],
    verbs: ['get'],
  },
  {
    apiGroups: [group],
    resources: [
      'hostedclusters/status',
      'hostedcontrolplanes/status',
      'nodepools/status',
      'machines/status',
      'nodegroups/status',
      'awsendpointservices/status',
    ],
    verbs: ['patch'],
  },
  {
    apiGroups: [''],
    resources: ['namespaces', 'secrets', 'configmaps', 'services', 'serviceaccounts'],
    verbs: manage,
  },
  { apiGroups: [''], resources: ['persistentvolumeclaims'], verbs: manage },
  { apiGroups: [''], resources: ['pods/eviction'], verbs: ['create'] },
  { apiGroups: [''], resources: ['pods'], verbs: ['list', 'watch', 'delete'] },
  { apiGroups: [''], resources: ['nodes'], verbs: ['list', 'watch'] },
  { apiGroups: ['scheduling.k8s.io'], resources: ['priorityclasses'], verbs: ['list', 'watch'] },
  { apiGroups: ['policy'], resources: ['poddisruptionbudgets'], verbs: manage },
  { apiGroups: [''], resources: ['events'], verbs: ['create', 'patch'] },
  { apiGroups: ['apps'], resources: ['deployments', 'statefulsets'], verbs: manage },
  { apiGroups: ['rbac.authorization.k8s.io'], resources: ['roles', 'rolebindings'], verbs: manage },
  {
    apiGroups: ['rbac.authorization.k8s.io'],
    resources: ['clusterrolebindings'],
    resourceNames: [nameInShard(definitionReaders, shard)],
    verbs: ['get', 'patch'],
  },
  {
    apiGroups: ['rbac.authorization.k8s.io'],
    resources: ['clusterroles'],
    resourceNames: [nameInShard(definitionReaders, shard)],
    verbs: ['bind'],
  },
  { apiGroups: ['networking.k8s.io'], resources: ['networkpolicies'], verbs: manage },
  { apiGroups: ['route.openshift.io'], resources: ['routes'], verbs: manage },
  // OpenShift asks for this before it lets a Route choose or change its host.
  { apiGroups: ['route.openshift.io'], resources: ['routes/custom-host'], verbs: ['create', 'update'] },
  // They lead a sleeping cluster's Services to the activator.
  { apiGroups: ['discovery.k8s.io'], resources: ['endpointslices'], verbs: manage },
  // OpenShift asks for this where the address is a pod's.
  { apiGroups: ['discovery.k8s.io'], resources: ['endpointslices/restricted'], verbs: ['create'] },
];

export const operatorNamespaceRules: PolicyRule[] = [
  { apiGroups: ['coordination.k8s.io'], resources: ['leases'], verbs: ['get', 'create', 'update'] },
  { apiGroups: [''], resources: ['pods'], verbs: ['get'] },
];
