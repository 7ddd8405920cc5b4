import { randomUUID } from 'node:crypto';
import { awaitsSnapshot } from '../../api/backup.ts';
import { haltOf, isArriving, isUnfinished } from '../../api/halt.ts';
import { type HostedCluster, hostedClusters } from '../../api/hosted-cluster.ts';
import { hostedControlPlanes } from '../../api/hosted-control-plane.ts';
import { annotations, controlPlaneNamespace } from '../../api/names.ts';
import { keyOf } from '../../kube/keys.ts';
import { print } from '../terminal.ts';
import { annotate } from '../transplant/annotate.ts';
import { untilDeleted } from '../transplant/until-deleted.ts';
import { clusterOn, type Job, moveID } from './job.ts';
import { leave } from './leave.ts';
import { move } from './move.ts';

/** The source's data is still the truth only if the target never ran. Otherwise the cluster moves back. */
export async function rollBack(job: Job): Promise<void> {
  const { from, to, cluster } = job;
  const back = { ...job, from: to, to: from };
  const [source, target] = [await clusterOn(from, job), await clusterOn(to, job)];
  const id = moveID(source, to);
  if (source && !haltOf(source) && !isUnfinished(source) && haltOf(target) !== 'Leaving')
    return print(`${keyOf(cluster)} runs where it came from; there is nothing to roll back`);
  if (haltOf(source) !== 'Leaving') return move(back);

  const isSame = target && target.spec.clusterID === source?.spec.clusterID;
  // It throws if the cluster has gone on from there.
  if (isSame) moveID(target, from);
  // Otherwise it is what an earlier stay has left.
  const isTouched = isSame && (haltOf(target) !== 'Detached' || target.status?.state?.restore?.id === id);
  if (isTouched && (await hasRun(back, target))) {
    await annotate(from, cluster, { [annotations.halt]: 'Detached' });
    return move(back);
  }
  if (isTouched) {
    await annotate(to, cluster, {
      [annotations.halt]: 'Detached',
      [annotations.move]: `${from.id}/${randomUUID()}`,
    });
    await to.client.delete(hostedClusters, cluster, { uid: target.metadata.uid, signal: to.signal });
  }
  await annotate(from, cluster, { [annotations.halt]: null, [annotations.move]: null });
  print(`${keyOf(cluster)} starts again where it came from`);
  return isTouched ? untilDeleted(to, cluster, job.flags.timeout) : undefined;
}

/** It is stopped first, since it could start at any moment. */
async function hasRun(back: Job, target: HostedCluster): Promise<boolean> {
  const { client, signal } = back.from;
  if (haltOf(target) === 'Detached') return false;
  if (isUnfinished(target) && !isArriving(target))
    throw new Error('it has run at the destination, and is being restored there. Finish that first');
  if (haltOf(target) === 'Restoring') return false;
  await leave(back, target, randomUUID());
  const ref = { name: back.cluster.name, namespace: controlPlaneNamespace(back.cluster) };
  const state = (await client.get(hostedControlPlanes, ref, { signal }))?.status?.state;
  if (!state && target.spec.etcd.unmanaged) return false;
  return !awaitsSnapshot(state ?? (await clusterOn(back.from, back))?.status?.state);
}
