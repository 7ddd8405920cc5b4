import type { Cluster, Kubeconfig, User } from './schema.ts';

export interface Source {
  config: Kubeconfig;
  /** Where its relative paths start. */
  folder: string;
}

export interface Chosen {
  cluster: Cluster;
  clusterFolder: string;
  user: User;
  userFolder: string;
  namespace: string | undefined;
}

function find<T extends { name: string }>(
  sources: Source[],
  what: string,
  entriesOf: (config: Kubeconfig) => T[] | undefined,
  name: string,
): T & { folder: string } {
  const entries = sources.flatMap(({ config, folder }) =>
    (entriesOf(config) ?? []).map((entry) => ({ ...entry, folder })),
  );
  const found = entries.find((entry) => entry.name === name);
  if (found) return found;
  const names = [...new Set(entries.map((entry) => JSON.stringify(entry.name)))];
  throw new Error(
    `there is no ${what} ${JSON.stringify(name)} (it has ${names.slice(0, 20).join(', ') || 'none'})`,
  );
}

/** kubectl's rules: the first file that sets current-context, or that has an entry of a name, wins. */
export function chooseContext(sources: Source[], wanted: string | undefined): Chosen {
  if (!sources.some(({ config }) => config.contexts?.length))
    throw new Error('it is empty or has no contexts');
  const name = wanted || sources.map(({ config }) => config['current-context']).find(Boolean);
  if (!name) throw new Error('no current-context is set; choose one with: kubectl config use-context NAME');

  const { context } = find(sources, 'context', (config) => config.contexts, name);
  if (!context?.cluster) throw new Error(`context "${name}" names no cluster`);
  const cluster = find(sources, 'cluster', (config) => config.clusters, context.cluster);
  const user = context.user ? find(sources, 'user', (config) => config.users, context.user) : undefined;
  return {
    cluster: cluster.cluster ?? {},
    clusterFolder: cluster.folder,
    user: user?.user ?? {},
    userFolder: user?.folder ?? cluster.folder,
    namespace: context.namespace,
  };
}
