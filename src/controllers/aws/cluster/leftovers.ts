// Removes the load balancers and volumes that a cluster made by itself. They carry only its infra ID.
import type { HostedCluster } from '../../../api/hosted-cluster.ts';
import { cleanUpCloudAnnotation, labels } from '../../../api/names.ts';
import { isFinished } from '../../../kube/readiness.ts';
import { deployments } from '../../../kube/resources.ts';
import type { Aws } from '../../../platforms/aws/aws.ts';
import { accountOf } from '../../../platforms/aws/iam/caller.ts';
import { removeLoadBalancers, removeVolumes } from '../../../platforms/aws/leftovers.ts';
import type { Context } from '../../context.ts';
import { isCloudController } from '../../hosted-control-plane/ending.ts';
import { everyCluster, controlPlaneFor } from '../../lookup.ts';
import { within } from '../deadline.ts';
import { claims, holds } from './claims.ts';
import type { Subject } from './subject.ts';

export function wantsVolumesRemoved({ metadata }: HostedCluster): boolean {
  return metadata.annotations?.[cleanUpCloudAnnotation] === 'true';
}

/** While it runs, it makes again the load balancer of every Service. */
async function stopCloudController({ caches, client, signal }: Context, namespace = ''): Promise<string[]> {
  const running = caches.deployments
    .list(namespace)
    .filter(({ metadata }) => isCloudController(metadata.name));
  for (const { metadata } of running) await client.delete(deployments, metadata, { signal });
  const pods = caches.pods
    .list(namespace)
    .filter(({ metadata }) => isCloudController(metadata.labels?.[labels.component] ?? ''))
    .filter((pod) => !isFinished(pod));
  return running.length + pods.length > 0 ? ['the cloud controller manager'] : [];
}

/** Whether another cluster in the same account and region has this infra ID, and still `needs` its resources. */
async function isShared(
  context: Context,
  { access, cluster }: Subject,
  aws: Aws,
  needs: (other: HostedCluster) => boolean,
): Promise<boolean> {
  const { caches, events } = context;
  const { infraID } = cluster.spec;
  for (const other of everyCluster(caches)) {
    const isAlike = other.spec.infraID === infraID && other.spec.platform.aws?.region === aws.region;
    if (!isAlike || other.metadata.uid === cluster.metadata.uid || !needs(other)) continue;
    const controlPlane = controlPlaneFor(caches, other);
    const theirs = await within(context, 10, async (step) => {
      return controlPlane && accountOf(access.as(step, controlPlane, 'cloud-controller'));
    }).catch(() => undefined);
    // An account that cannot be told may be the same.
    if (theirs && theirs.account !== (await accountOf(aws)).account) continue;
    const message = `Load balancers or volumes tagged ${infraID} are left, because another HostedCluster has that infra ID`;
    events.record(cluster, 'Warning', 'SharedInfraID', message);
    return true;
  }
  return false;
}

export async function removeOwnLoadBalancers(context: Context, subject: Subject): Promise<string[]> {
  const { access, controlPlane } = subject;
  const running = await stopCloudController(context, controlPlane.metadata.namespace);
  if (running.length > 0) return running;
  const aws = access.as(context, controlPlane, 'cloud-controller');
  const needs = (other: HostedCluster): boolean =>
    holds(other, claims.leftovers) && !other.metadata.deletionTimestamp;
  return (await isShared(context, subject, aws, needs))
    ? []
    : removeLoadBalancers(aws, controlPlane.spec.infraID);
}

export async function removeOwnVolumes(context: Context, subject: Subject): Promise<string[]> {
  const { access, controlPlane } = subject;
  const aws = access.as(context, controlPlane, 'cloud-controller');
  const needs = (other: HostedCluster): boolean =>
    other.metadata.deletionTimestamp ? !wantsVolumesRemoved(other) : holds(other, claims.leftovers);
  return (await isShared(context, subject, aws, needs)) ? [] : removeVolumes(aws, controlPlane.spec.infraID);
}
