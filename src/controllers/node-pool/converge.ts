import { isTrue } from '../../api/conditions.ts';
import { repairSettings } from '../../api/pool-management.ts';
import type { Context } from '../context.ts';
import { forgetVanishedNodes } from './after-restore.ts';
import { isAutoscaled } from './autoscaling.ts';
import { isFirstReleases } from './inheritance.ts';
import { hasMachines } from './members.ts';
import { pruneRevisions } from './pruning.ts';
import { ensureRevision, type Revision } from './revision.ts';
import type { Survey } from './survey.ts';

/** Writes the tokens, payloads and user data of the pool's target, and removes those that are of no more use. */
export async function publishRevision(context: Context, survey: Survey): Promise<Revision | undefined> {
  const { releases, signal } = context;
  const { pool, cluster, object, controlPlane, target, paused } = survey;
  if (!object || !controlPlane || paused) return undefined;
  const isLeaving = [pool, cluster].some((each) => each?.metadata.deletionTimestamp);
  let revision: Revision | undefined;
  try {
    if (target && !isLeaving && isTrue(object, 'DataIntact')) {
      if (target.input.release.name === pool.spec.release.image)
        await releases.pinForPool(pool, object, signal);
      revision = await ensureRevision(context, pool, controlPlane, target);
    }
  } finally {
    // Whatever else fails, a revoked token must go.
    await pruneRevisions(context, survey, revision);
  }
  return revision;
}

export async function keepMachines(
  context: Context,
  survey: Survey,
  revision: Revision | undefined,
): Promise<void> {
  const { pool, cluster, object, controlPlane, members, wanted, diagnosis, backEnd, checks, management } =
    survey;
  const isValid = checks.some(({ type, status }) => type === 'ValidConfiguration' && status === 'True');
  if (!revision || !isValid) return backEnd.hold(survey.paused && !pool.metadata.deletionTimestamp);
  if (survey.asleep) return backEnd.sleep();
  // Without the API server we cannot tell which machines are of use, and a new one could not join.
  if (!object || !controlPlane || !members || !hasMachines(pool, cluster)) return;

  const repairs = pool.spec.management.autoRepair && management.status === 'True' && !isFirstReleases(object);
  await backEnd.keep({
    pool,
    object,
    controlPlane,
    revision,
    replicas: wanted,
    autoscaled: isAutoscaled(pool, cluster),
    mayRoll: !survey.hold,
    repair: repairs ? repairSettings(pool, cluster, wanted) : undefined,
    members,
    diagnosis,
  });
  // Last, because a tenant's webhook may refuse it until there is a new node to run on.
  await forgetVanishedNodes(context, pool, object, members);
}
