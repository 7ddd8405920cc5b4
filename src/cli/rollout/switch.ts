import { findCondition } from '../../api/conditions.ts';
import { admissionOf, admissionPatch, rolloutSwitch, standings, upToDate } from '../../api/fleet.ts';
import { hostedClusters } from '../../api/hosted-cluster.ts';
import { hostedControlPlanes } from '../../api/hosted-control-plane.ts';
import { controlPlaneNamespace, labels, managedBy } from '../../api/names.ts';
import { keyOf } from '../../kube/controller.ts';
import { configMaps, manifest, type ObjectRef } from '../../kube/resources.ts';
import type { ConnectionFlags } from '../flags.ts';
import { findOperator, withManagement, type Management } from '../management-cluster.ts';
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
  return (await client.get(configMaps, await switchRef(management), { signal }))?.data?.paused === 'true';
}

async function switchRef(management: Management): Promise<ObjectRef> {
  const operator = await findOperator(management);
  if (!operator) throw new Error('the operator is not installed. Run: hypershift install');
  return { namespace: operator.metadata.namespace, name: rolloutSwitch };
}

async function setPaused(management: Management, paused: boolean): Promise<void> {
  const { client, signal } = management;
  const metadata = { ...(await switchRef(management)), labels: { [labels.managedBy]: managedBy } };
  await client.apply(configMaps, manifest(configMaps, { metadata, data: { paused: String(paused) } }), {
    signal,
  });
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
