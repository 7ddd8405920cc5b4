import { findCondition } from '../../api/conditions.ts';
import { admissionOf, admissionPatch, rolloutSwitch, standings, upToDate } from '../../api/fleet.ts';
import { hostedClusters } from '../../api/hosted-cluster.ts';
import { hostedControlPlanes } from '../../api/hosted-control-plane.ts';
import { controlPlaneNamespace, labels, managedBy } from '../../api/names.ts';
import { inShard, shardLabelOf } from '../../api/shard.ts';
import { keyOf } from '../../kube/keys.ts';
import { type ConfigMap, configMaps, manifest, type ObjectRef } from '../../kube/resources.ts';
import type { ConnectionFlags } from '../flags.ts';
import { findOperators, withManagement, type Management } from '../management-cluster.ts';
import { print, warn } from '../terminal.ts';

export function pauseRollout(flags: ConnectionFlags): Promise<void> {
  return withManagement(flags, async (management) => {
    await setPaused(management, true);
    print('The rollout is paused. A batch that has started runs to its end.');
  });
}

export function resumeRollout(flags: ConnectionFlags & { skipFailed?: boolean }): Promise<void> {
  return withManagement(flags, async (management) => {
    const { client, signal } = management;
    await setPaused(management, false);
    const failed = (await client.list(hostedClusters, { signal })).filter(
      (cluster) => findCondition(cluster, upToDate)?.reason === standings.failed,
    );
    for (const { metadata } of failed) {
      if (flags.skipFailed) await skip(management, metadata);
      else warn(`${keyOf(metadata)} has failed, so no batch starts. To go on without it, add --skip-failed.`);
    }
    print('The rollout is not paused.');
  });
}

export async function isPaused(management: Management): Promise<boolean> {
  const { client, signal } = management;
  const live = await Promise.all(
    (await switches(management)).map(({ metadata }) => client.get(configMaps, metadata, { signal })),
  );
  return live.some((each) => each?.data?.paused === 'true');
}

/** One for each shard's operator. */
async function switches(management: Management): Promise<ConfigMap[]> {
  const operators = await findOperators(management);
  if (operators.length === 0) throw new Error('the operator is not installed. Run: hypershift install');
  return operators.map((operator) => {
    const metadata = {
      namespace: operator.metadata.namespace,
      name: rolloutSwitch,
      labels: { [labels.managedBy]: managedBy },
    };
    return inShard(shardLabelOf(operator), manifest(configMaps, { metadata }));
  });
}

async function setPaused(management: Management, paused: boolean): Promise<void> {
  const { client, signal } = management;
  for (const each of await switches(management))
    await client.apply(configMaps, { ...each, data: { paused: String(paused) } }, { signal });
}

async function skip({ client, signal }: Management, cluster: ObjectRef): Promise<void> {
  const ref = { namespace: controlPlaneNamespace(cluster), name: cluster.name };
  const controlPlane = await client.get(hostedControlPlanes, ref, { signal });
  const admission = controlPlane && admissionOf(controlPlane);
  if (!admission) return;
  await client.patch(hostedControlPlanes, ref, admissionPatch({ ...admission, outcome: 'skipped' }), {
    signal,
  });
  print(`Skipped ${keyOf(cluster)}.`);
}
