import { isTrue } from '../../api/conditions.ts';
import { nodeGroups } from '../../api/node-group.ts';
import { keyOf } from '../../kube/controller.ts';
import { isKind } from '../../kube/resources.ts';
import type { Context } from '../context.ts';
import { machinesOf } from '../lookup.ts';
import { isAutoscaled, nodeGroupOf } from './autoscaling.ts';
import { isFirstReleases } from './inheritance.ts';
import { tendMachines } from './machines.ts';
import { hasMachines, isOutdated, updatesInPlace } from './members.ts';
import { prunePool, pruneRevisions } from './pruning.ts';
import { ensureRevision, ownedByPool, type Revision } from './revision.ts';
import type { Survey } from './survey.ts';

/** Writes the tokens, payloads and user data of the pool's target, and removes those that are of no more use. */
export async function publishRevision(context: Context, survey: Survey): Promise<Revision | undefined> {
  const { caches, releases, signal } = context;
  const { pool, cluster, object, controlPlane, namespace, target, paused } = survey;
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
    const machines = machinesOf(caches, keyOf(pool.metadata), namespace);
    await pruneRevisions(context, pool, namespace, { revision, machines });
  }
  return revision;
}

/** Or the autoscaler would wait for nodes that nobody makes, and not try another pool. */
async function holdGroup({ caches, client, signal }: Context, { group }: Survey): Promise<void> {
  if (group && !group.spec.held)
    caches.nodeGroups.observe(
      await client.patch(nodeGroups, group.metadata, { spec: { held: true } }, { signal }),
    );
}

export async function keepMachines(
  context: Context,
  survey: Survey,
  revision: Revision | undefined,
): Promise<void> {
  const { pool, cluster, controlPlane, namespace, members, wanted, diagnosis, group, checks, management } =
    survey;
  const isValid = checks.some(({ type, status }) => type === 'ValidConfiguration' && status === 'True');
  if (!revision || !isValid) return holdGroup(context, survey);
  // Without the API server we cannot tell which machines are of use, and a new one could not join.
  if (!controlPlane || !members || !hasMachines(pool)) return;

  if (isAutoscaled(pool, cluster)) {
    const rolls =
      !survey.hold && (updatesInPlace(pool) || pool.spec.management.replace.strategy !== 'OnDelete');
    const updating = rolls && members.some((member) => isOutdated(member, revision.id));
    const desired = nodeGroupOf(pool, { replicas: wanted, revision: revision.id, updating });
    await context.applier.apply(ownedByPool(controlPlane, pool, desired), context.signal);
  } else if (group) {
    await prunePool(context, keyOf(pool.metadata), namespace, (live) => isKind(nodeGroups, live));
  }

  const repairs =
    pool.spec.management.autoRepair &&
    management.status === 'True' &&
    !diagnosis.hold &&
    !isFirstReleases(survey.object);
  await tendMachines(context, {
    pool,
    controlPlane,
    revision,
    members,
    wanted,
    surplus: (pool.spec.autoScaling && group?.status?.surplus) ?? [],
    toRepair: repairs ? diagnosis.broken : [],
    mayRoll: !survey.hold,
  });
}
