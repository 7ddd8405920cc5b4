// What the rotations of a cluster's keys have in common.
import { findCondition } from '../../api/conditions.ts';
import { type HostedCluster, hostedClusters } from '../../api/hosted-cluster.ts';
import { pausedForMs } from '../../api/pause.ts';
import { keyOf } from '../../kube/keys.ts';
import { warnOfMissingOperator } from '../create/warnings.ts';
import { clusterFlags } from '../flags.ts';
import { type Management, requireCluster, requireInstalled } from '../management-cluster.ts';
import type { Step } from '../progress.ts';
import { print } from '../terminal.ts';
import { waitFor } from '../waiter.ts';
import type { RotateFlags } from './options.ts';

export function cannotRotate({ metadata }: HostedCluster, cause: string): Error {
  return new Error(`cannot rotate in ${keyOf(metadata)}: ${cause}. Nothing was changed.`);
}

export async function clusterToRotate(
  management: Management,
  { name, namespace }: RotateFlags,
): Promise<HostedCluster> {
  await requireInstalled(management);
  const cluster = await requireCluster(management, { name, namespace });
  if (pausedForMs(cluster.spec) > 0)
    throw cannotRotate(cluster, 'it is paused. Remove its spec.pausedUntil first');
  const validity = findCondition(cluster, 'ValidConfiguration');
  if (validity?.status === 'False')
    throw cannotRotate(cluster, `its spec is not valid (${validity.message})`);
  await warnOfMissingOperator(management);
  return cluster;
}

export async function follow(
  management: Management,
  flags: RotateFlags,
  goal: string,
  judge: (cluster: HostedCluster) => Step,
): Promise<void> {
  const ref = { name: flags.name, namespace: flags.namespace };
  const command = `hypershift status ${clusterFlags(ref)}`;
  if (!flags.wait) return print(`Follow it with: ${command}`);
  return waitFor(management, {
    goal,
    timeout: flags.timeout,
    advice: `The operator carries on. Look at: ${command}`,
    watch(watches) {
      const read = watches.one(hostedClusters, ref);
      return () => {
        const cluster = read();
        if (!cluster) throw new Error(`the hosted cluster ${keyOf(ref)} was deleted`);
        const step = judge(cluster);
        const failure = ['ValidConfiguration', 'DataIntact', 'ReconciliationSucceeded', 'KMSAvailable']
          .map((type) => findCondition(cluster, type))
          .find((each) => each?.status === 'False');
        return [failure && !step.done ? { ...step, message: failure.message } : step];
      };
    },
  });
}
