import { findCondition, unknown } from '../../api/conditions.ts';
import type { HostedControlPlane } from '../../api/hosted-control-plane.ts';
import { pausedForMs } from '../../api/pause.ts';
import { etcd } from '../../control-plane/components/etcd.ts';
import type { Result } from '../../kube/controller.ts';
import type { Context } from '../context.ts';
import { writeStatus } from '../status.ts';
import { etcdConditions, fieldManager, nextCheckMs } from './conditions.ts';
import { nextStep, relieveLeader } from './plan.ts';
import { verdictsOn } from './report.ts';
import { take } from './steps.ts';
import { surveyOf } from './survey.ts';

const afterStepMs = 100;
const afterRefusalMs = 1000;
// Each attempt stalls a member, and the usual cause of a failure, a full disk, does not pass.
const defragmentationRetryMs = 10 * 60_000;

/** `defragmenting` holds when each cluster began a defragmentation that has not succeeded. */
export async function tendManaged(
  context: Context,
  initial: HostedControlPlane,
  defragmenting: Map<string, number>,
): Promise<Result> {
  const { caches } = context;
  const { namespace = '' } = initial.metadata;
  const workload = caches.statefulSets.get({ namespace, name: etcd.name });
  if (!workload) return undefined;
  if (workload.spec?.replicas === 0) {
    const { quorum, members, quota } = etcdConditions;
    const conditions = [quorum, members, quota].map((type) =>
      unknown(type, 'StatusUnknown', 'etcd is stopped'),
    );
    await writeStatus(context, caches.controlPlanes, initial, { conditions }, fieldManager);
    return undefined;
  }

  const survey = await surveyOf(context, initial, workload);
  // One that waits for a new operator's rollout is tended, since no step depends on how it is rendered.
  const frozen = pausedForMs(initial.spec) > 0 || findCondition(initial, 'DataIntact')?.status === 'False';
  const conditions = verdictsOn(survey, initial.status?.state?.volumes ?? [], frozen);
  const object = await writeStatus(context, caches.controlPlanes, initial, { conditions }, fieldManager);
  const idleMs = Math.min(
    ...[etcdConditions.members, etcdConditions.quota].map((type) => nextCheckMs(findCondition(object, type))),
  );

  // A leader that is being stopped gives up its place in any case, so helping it changes nothing.
  const step = frozen ? relieveLeader(survey) : nextStep(survey);
  if (!step) return { requeueAfterMs: idleMs };
  if (step.action === 'defragment') {
    if (Date.now() < (defragmenting.get(namespace) ?? 0) + defragmentationRetryMs)
      return { requeueAfterMs: idleMs };
    defragmenting.set(namespace, Date.now());
  }
  if (!(await take(context, object, survey, step)))
    return { requeueAfterMs: step.action === 'compact' ? idleMs : afterRefusalMs };
  if (step.action === 'defragment') defragmenting.delete(namespace);
  return { requeueAfterMs: afterStepMs };
}
