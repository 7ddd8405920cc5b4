import { randomUUID } from 'node:crypto';
import { haltOf, isPaused, isUnfinished } from '../../api/halt.ts';
import type { HostedCluster } from '../../api/hosted-cluster.ts';
import { deploymentAnnotation } from '../../api/hypershift-deployment.ts';
import { annotations, controlPlaneNamespace } from '../../api/names.ts';
import { collect } from '../../backup/collect.ts';
import { type Contents, machineryKinds } from '../../backup/contents.ts';
import { findMember } from '../../backup/etcd-source.ts';
import { snapshotOf } from '../../etcd/client.ts';
import { messageOf, tolerating } from '../../kube/errors.ts';
import { keyOf } from '../../kube/keys.ts';
import { clusterFlags } from '../flags.ts';
import { requireCluster, requireCurrentOperator } from '../management-cluster.ts';
import { print } from '../terminal.ts';
import { annotate } from '../transplant/annotate.ts';
import { deliver } from '../transplant/deliver.ts';
import { throughApiServer } from '../transplant/origin.ts';
import { type Plan, planFor } from '../transplant/plan.ts';
import { plant } from '../transplant/plant.ts';
import { clusterOn, type Job, moveID } from './job.ts';
import { leave } from './leave.ts';

// All that a move remembers is on the two HostedClusters, so it goes on from wherever it was interrupted:
//   source    Leaving .................................... Detached
//   target            Restoring, awaits the snapshot, runs

export async function move(job: Job): Promise<void> {
  const { from, to, flags } = job;
  const key = keyOf(job.cluster);
  const [source, target] = [await requireCluster(from, job.cluster), await clusterOn(to, job)];
  const earlier = moveID(source, to);
  if (haltOf(target) === 'Leaving')
    throw new Error(
      `${key} is on its way back, or the two kubeconfigs are swapped. Run the command again with --rollback`,
    );

  if (haltOf(source) === 'Detached') return print(`${key} has moved already`);
  const isPlanted =
    earlier !== undefined && !haltOf(target) && target?.status?.state?.restore?.id === earlier;
  if (!isPlanted) {
    const { consequences, clashes } = await check(job, source).catch((error: unknown) => {
      throw new Error(`cannot move ${key}: ${messageOf(error)}${earlier ? '' : '\nNothing was changed.'}`, {
        cause: error,
      });
    });
    for (const line of [...consequences.lines, ...clashes]) print(line);
    if (!consequences.breaksClients) print('Its addresses stay, so its nodes and kubeconfigs keep working.');
    const doubt = consequences.breaksClients
      ? 'its addresses would change'
      : clashes.length > 0 && 'it would use other Secrets or ConfigMaps';
    if (doubt && !flags.yes && !flags.dryRun && !flags.rollback && !earlier)
      throw new Error(`${doubt}. Nothing was changed. To go on, add --yes`);
  }
  if (flags.dryRun) return undefined;

  try {
    await carryOver(job, source, { id: earlier ?? randomUUID(), isPlanted });
  } catch (error) {
    const advice = flags.rollback
      ? 'Run the same command again.'
      : 'Run the same command again to finish it, or add --rollback.';
    throw new Error(`${messageOf(error)}\nThe move is unfinished, and the cluster may be down. ${advice}`, {
      cause: error,
    });
  }
  return print(
    `Moved ${key}. A stopped copy is left where it came from. Deleting that harms no machine: hypershift destroy cluster ${clusterFlags(job.cluster)}`,
  );
}

async function carryOver(
  job: Job,
  source: HostedCluster,
  { id, isPlanted }: { id: string; isPlanted: boolean },
): Promise<void> {
  const {
    from,
    to,
    flags: { timeout },
  } = job;
  await leave(job, source, id);
  const origin = throughApiServer(from);
  const held = await collect(from.client, await requireCluster(from, job.cluster), from.signal);
  if (!isPlanted) {
    const revision = source.spec.etcd.unmanaged ? undefined : (await findMember(origin, held)).revision;
    await plant(to, { ...held, revision }, await planOn(job, held), { id, keepsSleep: true, timeout });
  }
  async function* snapshot(): AsyncGenerator<Buffer> {
    yield* snapshotOf((await findMember(origin, held)).target, from.signal);
  }
  await deliver(to, job.cluster, snapshot, timeout);
  await annotate(from, job.cluster, { [annotations.halt]: 'Detached' });
}

async function check(job: Job, source: HostedCluster): Promise<Plan> {
  const { client, signal } = job.from;
  await requireCurrentOperator(job.from);
  if (source.metadata.deletionTimestamp) throw new Error('it is being deleted');
  if (isUnfinished(source)) throw new Error('it is being restored');
  if (!haltOf(source)) {
    if (isPaused(source)) throw new Error('it is paused. Remove spec.pausedUntil first');
    const owner = source.metadata.annotations?.[deploymentAnnotation];
    if (owner)
      throw new Error(
        `HypershiftDeployment ${owner} manages it, and would destroy its cloud resources. Delete that with override ORPHAN first, and remove the annotation ${deploymentAnnotation}`,
      );
    const selection = { namespace: controlPlaneNamespace(source.metadata), signal };
    for (const kind of machineryKinds(source)) {
      const going = (await tolerating(404, client.list(kind, selection)))?.find(
        ({ metadata }) => metadata.deletionTimestamp,
      );
      if (going)
        throw new Error(`${kind.kind} ${going.metadata.name} is being deleted. Try again when it is gone`);
    }
  }
  return planOn(job, await collect(client, source, signal));
}

async function planOn({ to, flags }: Job, held: Contents): Promise<Plan> {
  const plan = await planFor(to, held, { address: flags.externalApiServerAddress, isMove: true }).catch(
    (error: unknown) => {
      throw new Error(`at the destination, ${messageOf(error)}`, { cause: error });
    },
  );
  if (plan.replacesAnother) throw new Error('the destination has another cluster of that name');
  if (plan.live && !isUnfinished(plan.live) && haltOf(plan.live) !== 'Detached')
    throw new Error(
      `it runs at the destination too. Delete the copy that is not wanted, after giving it the annotation ${annotations.halt}=Detached so that it spares the machines`,
    );
  return plan;
}
