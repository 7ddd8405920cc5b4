import type { Cluster, User } from '../kube/config/schema.ts';
import { toYaml } from '../kube/yaml.ts';

/** A kubeconfig of one context. Unlike `renderKubeconfig`, it takes any field, such as the path of a mounted file. */
export function podKubeconfig(name: string, cluster: Cluster, user?: User): string {
  return toYaml({
    apiVersion: 'v1',
    kind: 'Config',
    'current-context': name,
    clusters: [{ name, cluster }],
    users: user && [{ name, user }],
    contexts: [{ name, context: { cluster: name, user: user && name } }],
  });
}
