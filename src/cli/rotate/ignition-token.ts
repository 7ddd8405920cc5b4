import { findCondition } from '../../api/conditions.ts';
import { annotations } from '../../api/names.ts';
import { nodePools, type NodePool } from '../../api/node-pool.ts';
import { pausedForMs } from '../../api/pause.ts';
import { keyOf } from '../../kube/keys.ts';
import { warnOfMissingOperator } from '../create/warnings.ts';
import { clusterFlags } from '../flags.ts';
import { requireCluster, requireInstalled, requirePool, withManagement } from '../management-cluster.ts';
import type { Step } from '../progress.ts';
import { print } from '../terminal.ts';
import { waitFor } from '../waiter.ts';
import type { RotateFlags } from './options.ts';

export function rotateIgnitionToken(flags: RotateFlags): Promise<void> {
  const { name, namespace, nodepool, timeout } = flags;
  return withManagement(flags, async (management) => {
    const { client, signal } = management;
    await requireInstalled(management);
    const cluster = await requireCluster(management, { name, namespace });
    const pools = nodepool
      ? [await requirePool(management, { namespace, name: nodepool }, name)]
      : (await client.list(nodePools, { namespace, signal })).filter(({ spec }) => spec.clusterName === name);
    if (pools.length === 0)
      return print(`The cluster ${keyOf(cluster.metadata)} has no pool, and so no token.`);
    const paused = [cluster, ...pools].find(({ spec }) => pausedForMs(spec) > 0);
    if (paused)
      throw new Error(
        `the ${paused.kind} ${keyOf(paused.metadata)} is paused, so nothing would be revoked. Remove its spec.pausedUntil first.`,
      );

    await warnOfMissingOperator(management);
    const patch = { metadata: { annotations: { [annotations.revokeTokens]: new Date().toISOString() } } };
    for (const { metadata } of pools) {
      await client.patch(nodePools, metadata, patch, { signal });
      print(`Revoking the tokens of the node pool ${keyOf(metadata)}.`);
    }
    if (!flags.wait) return undefined;
    return waitFor(management, {
      goal: 'the old tokens to be refused',
      timeout,
      advice: `The operator carries on. Look at: hypershift status ${clusterFlags({ name, namespace })}`,
      watch(watches) {
        const latest = pools.map(({ metadata }) => watches.one(nodePools, metadata));
        return () => latest.flatMap((read) => read() ?? []).map(revocationStep);
      },
    });
  });
}

function revocationStep(pool: NodePool): Step {
  const { metadata, status } = pool;
  const request = metadata.annotations?.[annotations.revokeTokens];
  const done = request !== undefined && status?.tokensRevoked === request;
  const failure = findCondition(pool, 'ReconciliationSucceeded')?.message;
  const waiting =
    failure || "waiting for the operator, and for the cluster's API server to drop the bootstrap tokens";
  return { name: `node pool ${metadata.name}`, done, message: done ? 'the old tokens are refused' : waiting };
}
