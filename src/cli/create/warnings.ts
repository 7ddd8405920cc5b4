import type { HostedCluster } from '../../api/hosted-cluster.ts';
import { shardLabelOf, shardOf } from '../../api/shard.ts';
import { isApiError } from '../../kube/errors.ts';
import { findOperators, type Management } from '../management-cluster.ts';
import { warn } from '../terminal.ts';
import { type FlagsByPath, flagFor } from './refusal.ts';

export function warnOfUnapplied(paths: string[], flags: FlagsByPath): void {
  for (const path of paths) {
    const flag = flagFor(path, flags);
    warn(`${flag ? `${flag} (${path})` : path} is stored, but this version does not act on it`);
  }
}

export function warnOfMissingMachineCidrFlag({ spec }: HostedCluster): void {
  if (spec.platform.type !== 'None' || spec.networking.machineNetwork?.length) return;
  warn(
    'without --machine-cidr, kubelets get no serving certificates, so kubectl logs and exec fail ' +
      'until spec.networking.machineNetwork is set',
  );
}

/** Only a warning, because the operator may be running outside the cluster. */
export async function warnOfMissingOperator(management: Management, cluster?: HostedCluster): Promise<void> {
  const shard = cluster && shardOf(cluster);
  try {
    if ((await findOperators(management)).some((each) => !cluster || shardLabelOf(each) === shard)) return;
    warn(
      shard
        ? `the shard ${shard} has no operator, so nothing will start. Run: hypershift install --shard ${shard}`
        : 'the management cluster has the CRDs but no operator, so nothing will start. Run: hypershift install',
    );
  } catch (error) {
    if (!isApiError(error, 403)) throw error;
  }
}

export function warnOfMissingMachineNetwork({ metadata, spec }: HostedCluster): void {
  if (spec.networking.machineNetwork?.length) return;
  warn(
    `the cluster ${metadata.name} has no spec.networking.machineNetwork, so a host that you bring gets no serving certificate, and logs and exec will fail on it. Set it to the range of your hosts.`,
  );
}
