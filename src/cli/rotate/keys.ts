import { findCondition } from '../../api/conditions.ts';
import { hostedClusters } from '../../api/hosted-cluster.ts';
import { pkiAnnotations, pkiOf, rotationRefusal } from '../../api/pki-settings.ts';
import { rotationCondition, type RotationKind } from '../../api/rotation.ts';
import { durationMs } from '../../kube/duration.ts';
import { keyOf } from '../../kube/keys.ts';
import { withManagement } from '../management-cluster.ts';
import { print, warn } from '../terminal.ts';
import { cannotRotate, clusterToRotate, follow } from './cluster.ts';
import type { RotateFlags } from './options.ts';

const subjects = { ca: 'CAs', serviceAccountKey: 'service account key' };

export function rotateKeys(kind: RotationKind, flags: RotateFlags): Promise<void> {
  const { gracePeriod } = flags;
  if (gracePeriod !== undefined && durationMs(gracePeriod) === undefined)
    throw new Error(
      `--grace-period must be a duration such as 0s, 90s or 1h30m, not ${JSON.stringify(gracePeriod)}`,
    );
  return withManagement(flags, async (management) => {
    const { client, signal } = management;
    const cluster = await clusterToRotate(management, flags);
    const { metadata, spec, status } = cluster;
    const pki = pkiOf(cluster);
    const refusal = rotationRefusal({ ...spec, pki }, kind);
    if (refusal) throw cannotRotate(cluster, refusal);
    if (gracePeriod && spec.pki?.rotationGracePeriod)
      throw cannotRotate(cluster, 'spec.pki.rotationGracePeriod overrides --grace-period');
    if (kind === 'ca' && spec.pki?.rootCA?.name)
      warn(`your own CA, in Secret ${spec.pki.rootCA.name}, stays. To replace it, change that Secret`);

    // Running the command again follows the rotation that it began, and does not ask for another.
    const isUnderWay =
      pki?.rotate?.[kind] !== undefined && pki.rotate[kind] !== status?.state?.rotated?.[kind];
    const annotations = {
      ...(!isUnderWay && { [pkiAnnotations[kind]]: new Date().toISOString() }),
      ...((gracePeriod ?? !isUnderWay) && { [pkiAnnotations.gracePeriod]: gracePeriod ?? null }),
    };
    const request = pkiOf(
      await client.patch(hostedClusters, metadata, { metadata: { annotations } }, { signal }),
    )?.rotate?.[kind];
    print(`${isUnderWay ? 'Already rotating' : 'Rotating'} the ${subjects[kind]} of ${keyOf(metadata)}.`);

    await follow(management, flags, 'the rotation', (live) => {
      const done = live.status?.state?.rotated?.[kind] === request;
      const condition = findCondition(live, rotationCondition);
      const progress =
        condition?.status === 'True'
          ? `${condition.reason}: ${condition.message}`
          : 'waiting for the operator';
      return { name: subjects[kind], done, message: done ? 'replaced' : progress };
    });
  });
}
