import { namespaces } from '../../kube/resources.ts';
import { waitUntilReady } from '../create/wait.ts';
import { type Management, poolRefs, requireCluster, withManagement } from '../management-cluster.ts';
import type { MoveFlags, Side } from './job.ts';
import { move } from './move.ts';
import { rollBack } from './roll-back.ts';

export function runMove(flags: MoveFlags): Promise<void> {
  const { name, namespace, toKubeconfig, toContext, timeout } = flags;
  const cluster = { name, namespace };
  if (!toKubeconfig) throw new Error('--to-kubeconfig is empty');
  return withManagement(flags, (here) =>
    withManagement({ kubeconfig: toKubeconfig, context: toContext }, async (there) => {
      const [from, to] = [await sideOf(here), await sideOf(there)];
      if (from.id === to.id)
        throw new Error('--to-kubeconfig leads to the management cluster that the cluster is in');
      await (flags.rollback ? rollBack : move)({ cluster, from, to, flags });
      if (!flags.wait || flags.dryRun) return;
      const home = flags.rollback ? from : to;
      if ((await requireCluster(home, cluster)).status?.sleep?.asleep) return;
      await waitUntilReady(home, { cluster, pools: await poolRefs(home, cluster), timeout });
    }),
  );
}

async function sideOf(management: Management): Promise<Side> {
  const system = await management.client.get(
    namespaces,
    { name: 'kube-system' },
    { signal: management.signal },
  );
  return { ...management, id: system?.metadata.uid ?? '' };
}
