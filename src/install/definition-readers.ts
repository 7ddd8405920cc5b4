// Cluster API's manager finds the version of a kind from the labels of its CRD, which no Role can let it read.
import { nameInShard, type Shard } from '../api/shard.ts';
import { clusterRoleBindings, clusterRoles, type KubeObject, manifest } from '../kube/resources.ts';

/** Names the ClusterRole and its one binding. The operator may choose the subjects, and make no other binding. */
export const definitionReaders = 'hypershift-crd-readers';

export function definitionReaderObjects(labels: Record<string, string>, shard: Shard): KubeObject[] {
  const metadata = { name: nameInShard(definitionReaders, shard), labels };
  return [
    manifest(clusterRoles, {
      metadata,
      rules: [
        {
          apiGroups: ['apiextensions.k8s.io'],
          resources: ['customresourcedefinitions'],
          verbs: ['get', 'list', 'watch'],
        },
      ],
    }),
    manifest(clusterRoleBindings, {
      metadata,
      roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind: clusterRoles.kind, name: metadata.name },
    }),
  ];
}
