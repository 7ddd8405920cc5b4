import { deniedTags } from '../../../api/aws-pool.ts';
import { findCondition, no, type Verdict, yes } from '../../../api/conditions.ts';
import type { NodePool } from '../../../api/node-pool.ts';
import type { Controller, Result } from '../../../kube/controller.ts';
import { keyOf, refOf } from '../../../kube/keys.ts';
import type { Aws } from '../../../platforms/aws/aws.ts';
import type { Context } from '../../context.ts';
import { controllerOf } from '../../controller-of.ts';
import { clusterOfPool, controlPlaneFor, machinesOf, poolKeyOf, poolsIn } from '../../lookup.ts';
import { writeStatus } from '../../status.ts';
import type { ClusterAccess } from '../cluster-access.ts';
import { turnSeconds, within } from '../deadline.ts';
import { failureVerdict, invalidImage } from './failures.ts';
import { findImage, newestFlatcar, requireImage } from './images.ts';
import { Pace } from './pace.ts';

const type = 'ValidPlatformImage';
const hourMs = 60 * 60_000;

/** Checks each pool's image, or finds and pins one, whichever back end makes its instances. */
export function poolImageController(context: Context, access: ClusterAccess): Controller {
  const { caches } = context;
  const pace = new Pace();
  const controller = controllerOf(context, {
    name: 'aws-pool-image',
    workers: 256,
    restMs: 200,
    reconcile: (key, current) => reconcile(current, access, pace, key),
  });
  const enqueue = ({ metadata }: NodePool): void => controller.enqueue(keyOf(metadata));
  caches.pools.onChange((pool) => pool.spec.platform.aws && enqueue(pool));
  caches.controlPlanes.onChange(
    ({ metadata, spec }) => spec.platform.aws && poolsIn(caches, metadata.namespace).forEach(enqueue),
  );
  caches.machines.onChange((each) => each.spec.platform.aws && controller.enqueue(poolKeyOf(each) ?? ''));
  return controller;
}

async function reconcile(context: Context, access: ClusterAccess, pace: Pace, key: string): Promise<Result> {
  const { caches, signal } = context;
  const pool = caches.pools.get(refOf(key));
  const cluster = pool && clusterOfPool(caches, pool);
  const controlPlane = cluster && controlPlaneFor(caches, cluster);
  const [own, shared] = [pool?.spec.platform.aws, controlPlane?.spec.platform.aws];
  if (!pool || !controlPlane || !own || !shared || pool.metadata.deletionTimestamp) {
    pace.forget(key);
    return undefined;
  }

  const isMissed = machinesOf(caches, key, controlPlane.metadata.namespace).some(
    (machine) => findCondition(machine, 'Provisioned')?.reason === invalidImage,
  );
  const factsWith = (pin: string | undefined): unknown => [
    pool.metadata.uid,
    pool.metadata.generation,
    controlPlane.metadata.generation,
    pin,
    isMissed,
  ];
  let pin = pool.status?.platform?.aws?.ami;
  const waitMs = pace.waitMs(key, factsWith(pin));
  if (waitMs > 0) return { requeueAfterMs: waitMs };

  let verdict = yes(type);
  try {
    pin = await within(context, turnSeconds, (bounded) =>
      pinOf(bounded, access.as(bounded, controlPlane, 'node-pool'), pool),
    );
  } catch (error) {
    signal.throwIfAborted();
    verdict = failureVerdict(type, error);
    if (verdict.reason !== invalidImage) verdict = { ...verdict, status: 'Unknown' };
  }
  const report = {
    platform: pin ? { aws: { ami: pin } } : undefined,
    conditions: [verdict, tagVerdict(deniedTags(shared, own))],
  };
  await writeStatus(context, caches.pools, pool, report, 'hypershift-aws-pool');
  const limits = verdict.status === 'True' ? { minMs: hourMs, maxMs: hourMs } : { maxMs: 60_000 };
  return { requeueAfterMs: pace.rest(key, factsWith(pin), limits) };
}

/** Undefined if the spec names an image, and that will do. */
async function pinOf({ events }: Context, aws: Aws, pool: NodePool): Promise<string | undefined> {
  const [named, pin] = [pool.spec.platform.aws?.ami, pool.status?.platform?.aws?.ami];
  if (named) {
    await requireImage(aws, named, pool.spec.arch);
    return undefined;
  }
  // Flatcar withdraws each image after nine months, and a pool that kept it could then neither grow nor be repaired.
  if (pin && (await findImage(aws, pin))) return pin;
  const newest = await newestFlatcar(aws, pool.spec.arch);
  if (pin) events.record(pool, 'Normal', 'ImageWithdrawn', `${pin} is gone, so new machines boot ${newest}`);
  return newest;
}

function tagVerdict(denied: string[]): Verdict {
  const conflict = 'AWSResourceTagConflict';
  const message = `Instances get the cluster's value for ${denied.join(', ')}. A pool can change only a tag with overridePolicy: Allow`;
  return denied.length > 0 ? yes(conflict, 'ConflictDetected', message) : no(conflict, 'AsExpected');
}
