// Removes what a cluster has in AWS, in order. Each step can be repeated, and none needs the hosted API server.
import { no, type Verdict, yes } from '../../../api/conditions.ts';
import { type HostedCluster, hostedClusters } from '../../../api/hosted-cluster.ts';
import { abandonCloudAnnotation } from '../../../api/names.ts';
import type { Result } from '../../../kube/controller.ts';
import { messageOf } from '../../../kube/errors.ts';
import { removeFinalizer } from '../../../kube/finalizers.ts';
import type { Context } from '../../context.ts';
import { cloudCondition, cloudUsers, isAbandoning } from '../../hosted-cluster/cloud-deletion.ts';
import { controlPlaneFor } from '../../lookup.ts';
import { writeStatus } from '../../status.ts';
import type { ClusterAccess } from '../cluster-access.ts';
import { within } from '../deadline.ts';
import { claims, fieldManager, holds } from './claims.ts';
import { handDownCredentials } from './late-credentials.ts';
import { removeOwnLoadBalancers, removeOwnVolumes, wantsVolumesRemoved } from './leftovers.ts';
import { removeDocuments } from './oidc.ts';
import type { Subject } from './subject.ts';
import { removeWorkerGroup } from './worker-group.ts';

const retryMs = 3000;
const groupCondition = 'AWSDefaultSecurityGroupDeleted';

interface Step {
  what: string;
  /** It is skipped unless the cluster has this finalizer. */
  claim: string;
  /** A later step needs the finalizer too. */
  keepsClaim?: boolean;
  /** It waits until instances and endpoints are gone, which use what it removes. */
  isInUse?: boolean;
  /** Describes what is still left. */
  run: (context: Context) => Promise<string[]>;
}

function stepsFor(cluster: HostedCluster, subject: () => Subject): Step[] {
  const hasVolumes = wantsVolumesRemoved(cluster);
  const volumes: Step = {
    what: 'the volumes',
    claim: claims.leftovers,
    isInUse: true,
    run: (context) => removeOwnVolumes(context, subject()),
  };
  return [
    {
      what: 'the load balancers',
      claim: claims.leftovers,
      keepsClaim: hasVolumes,
      run: (context) => removeOwnLoadBalancers(context, subject()),
    },
    ...(hasVolumes ? [volumes] : []),
    {
      what: "the workers' security group",
      claim: claims.workerGroup,
      isInUse: true,
      run: (context) => removeWorkerGroup(context, subject()),
    },
    {
      // Last, because without them no role can be assumed.
      what: 'the OIDC documents',
      claim: claims.documents,
      isInUse: true,
      run: async (context) => {
        const whyNot = await removeDocuments(context, cluster);
        if (whyNot)
          context.events.record(cluster, 'Warning', 'Abandoned', `The OIDC documents are left: ${whyNot}`);
        return [];
      },
    },
  ];
}

export async function tearDown(
  context: Context,
  access: ClusterAccess,
  cluster: HostedCluster,
): Promise<Result> {
  const { caches, client, events, signal } = context;
  const live = controlPlaneFor(caches, cluster);
  const controlPlane = live && (await handDownCredentials(context, cluster, live));
  const subject = (): Subject => {
    if (!controlPlane) throw new Error('the control plane is gone, and with it the credentials');
    return { access, cluster, controlPlane };
  };
  const steps = stepsFor(cluster, subject).filter(({ claim }) => holds(cluster, claim));
  let current = cluster;
  for (const step of steps) {
    const users = step.isInUse ? await cloudUsers(context, cluster) : [];
    const obstacle =
      users.length > 0 ? `Removing ${step.what} after ${users.join(', ')}.` : await attempt(context, step);
    if (obstacle && (users.length > 0 || !isAbandoning(cluster))) {
      await report(context, current, obstacle);
      return { requeueAfterMs: retryMs };
    }
    if (obstacle) events.record(cluster, 'Warning', 'Abandoned', obstacle);
    if (step === steps.at(-1)) await report(context, current);
    if (step.keepsClaim) continue;
    await removeFinalizer(client, hostedClusters, current, step.claim, { signal });
    current = (await client.get(hostedClusters, cluster.metadata, { signal })) ?? current;
  }
  return undefined;
}

/** Says why the step is not done, if it is not. */
async function attempt(context: Context, { what, run }: Step): Promise<string | undefined> {
  try {
    const left = await within(context, 60, run);
    return left.length > 0 ? `Removing ${what}. Waiting for ${left.join(', ')}.` : undefined;
  } catch (error) {
    context.signal.throwIfAborted();
    return `Cannot remove ${what}: ${messageOf(error)}. If that cannot be mended, the annotation ${abandonCloudAnnotation}=true leaves in AWS what is still there.`;
  }
}

function report(context: Context, cluster: HostedCluster, obstacle?: string): Promise<HostedCluster> {
  const done = (type: string): Verdict =>
    isAbandoning(cluster) ? no(type, 'Abandoned', 'The events say what is left in AWS') : yes(type);
  const conditions = [
    obstacle ? no(cloudCondition, 'Deleting', obstacle) : done(cloudCondition),
    obstacle && holds(cluster, claims.workerGroup)
      ? no(groupCondition, 'Deleting', obstacle)
      : done(groupCondition),
  ];
  return writeStatus(context, context.caches.clusters, cluster, { conditions }, fieldManager);
}
