import { type AwsEndpointService, awsEndpointServices } from '../../../api/aws-endpoint-service.ts';
import { findCondition } from '../../../api/conditions.ts';
import { keepsOffCloud } from '../../../api/halt.ts';
import type { HostedControlPlane } from '../../../api/hosted-control-plane.ts';
import { finalizer } from '../../../api/names.ts';
import { routerServices } from '../../../control-plane/publishing.ts';
import type { Applier } from '../../../kube/applier.ts';
import type { Result } from '../../../kube/controller.ts';
import { addFinalizer, removeFinalizer } from '../../../kube/finalizers.ts';
import type { Informer } from '../../../kube/informer.ts';
import type { Aws } from '../../../platforms/aws/aws.ts';
import { privateLinkSecretName } from '../../../platforms/aws/operator-secrets.ts';
import { privateLinkConditions, usesPrivateLink } from '../../../platforms/aws/private-link.ts';
import type { Context } from '../../context.ts';
import { isHeld } from '../../hold.ts';
import { isEnding } from '../../hosted-control-plane/ending.ts';
import { clusterOfObject, controlPlaneIn, poolsIn } from '../../lookup.ts';
import { recheckMs } from '../../recheck.ts';
import { writeStatus } from '../../status.ts';
import { failureOf } from '../../verdicts.ts';
import type { ClusterAccess } from '../cluster-access.ts';
import { turnSeconds, within } from '../deadline.ts';
import { operatorAccess } from '../operator-access.ts';
import { connect, judge } from './connect.ts';
import { Pending, type Work } from './link.ts';
import { loadBalancerName } from './load-balancer.ts';
import { linkObject, publishHost } from './objects.ts';
import { disconnect } from './removal.ts';

interface LinkContext extends Context {
  access: ClusterAccess;
  links: Informer<AwsEndpointService>;
  linkApplier: Applier;
}

/** What a reconciliation leaves to be reported. */
type Outcome = Partial<Work> & Pick<Work, 'made'>;

const role = 'control-plane-operator';
const fieldManager = 'hypershift-private-link';
// No watch tells of a change in AWS.
const driftCheckMs = 10 * 60_000;

export async function reconcile(context: LinkContext, namespace: string): Promise<Result> {
  const { caches, client, links, signal } = context;
  const ref = { namespace, name: routerServices.private };
  const [controlPlane, link] = [controlPlaneIn(caches, namespace), links.get(ref)];
  // The cluster's new management cluster finds the same connection by its tags.
  if (link && keepsOffCloud(clusterOfObject(caches, link))) return undefined;
  if (link?.metadata.deletionTimestamp) return finalize(context, link, controlPlane);
  if (!controlPlane) return undefined;

  // AWS deletes no load balancer that an endpoint service has, so its Service would never go.
  const isReplaced = caches.services.get(ref)?.metadata.deletionTimestamp;
  if (isEnding(caches, controlPlane) || isReplaced || !usesPrivateLink(controlPlane.spec)) {
    if (link) await client.delete(awsEndpointServices, ref, { uid: link.metadata.uid, signal });
    return undefined;
  }
  if (isHeld(context, controlPlane)) return undefined;

  const { conditions: _, ...made } = link?.status ?? {};
  const outcome: Outcome = { controlPlane, ...(link && { link }), made };
  const failure = await failureOf(
    within(context, turnSeconds, (bounded) => keep(bounded, controlPlane, outcome)),
  );
  return report(context, outcome, failure);
}

async function keep(context: LinkContext, controlPlane: HostedControlPlane, outcome: Outcome): Promise<void> {
  const { access, caches, client, links, linkApplier, signal } = context;
  const { namespace } = controlPlane.metadata;
  const provider = await providerOf(context);
  const service = caches.services.get({ namespace, name: routerServices.private });
  const name = (service && loadBalancerName(service)) ?? outcome.link?.spec.networkLoadBalancerName;
  if (!name) throw new Pending(`Service ${routerServices.private} has no load balancer yet`);

  const apply = (subnetIDs: string[] | undefined): Promise<AwsEndpointService> =>
    linkApplier.apply(linkObject(controlPlane, name, subnetIDs), signal);
  const applied = await apply(outcome.link?.spec.subnetIDs);
  const link = links.observe(await addFinalizer(client, awsEndpointServices, applied, finalizer, { signal }));
  await connect(Object.assign(outcome, { controlPlane, link }), {
    provider,
    consumer: access.as(context, controlPlane, role),
    poolSubnets: poolsIn(caches, namespace).flatMap(({ spec }) => spec.platform.aws?.subnet ?? []),
    recordSubnets: apply,
    publish: (host) => publishHost(context, controlPlane, host),
  });
}

async function finalize(
  context: LinkContext,
  link: AwsEndpointService,
  controlPlane: HostedControlPlane | undefined,
): Promise<Result> {
  const { access, client, log, signal } = context;
  if (!link.metadata.finalizers?.includes(finalizer)) return undefined;
  const failure = await failureOf(
    within(context, turnSeconds, (bounded) =>
      disconnect(link, {
        provider: () => providerOf(bounded),
        consumer: controlPlane && { controlPlane, aws: () => access.as(bounded, controlPlane, role) },
      }),
    ),
  );
  const { conditions: _, ...made } = link.status ?? {};
  if (failure)
    return report(
      context,
      { link, ...(controlPlane && { controlPlane }), made: { ...made, dnsNames: undefined } },
      failure,
    );
  if (!controlPlane) {
    log.warn(
      { namespace: link.metadata.namespace, endpoint: made.endpointID },
      'the control plane is gone, so its VPC endpoint is left for "hypershift destroy infra aws"',
    );
  }
  await removeFinalizer(client, awsEndpointServices, link, finalizer, { signal });
  return undefined;
}

async function providerOf(context: Context): Promise<Aws> {
  const access = await operatorAccess(context, privateLinkSecretName);
  if (access) return access.aws;
  throw new Error(
    'the operator has no credentials for PrivateLink. Install it with --private-platform AWS, --aws-private-region and --aws-private-creds',
  );
}

/** The HostedCluster copies the conditions from its control plane. */
async function report(context: LinkContext, outcome: Outcome, failure: Error | undefined): Promise<Result> {
  const { controlPlane, link, made } = outcome;
  const conditions = judge(outcome, failure);
  if (link) await writeStatus(context, context.links, link, { ...made, conditions });
  const written =
    controlPlane &&
    (await writeStatus(context, context.caches.controlPlanes, controlPlane, { conditions }, fieldManager));
  if (!failure) return { requeueAfterMs: driftCheckMs };
  if (!(failure instanceof Pending)) throw failure;
  // An endpoint takes minutes.
  const pending = findCondition(written ?? link, privateLinkConditions.endpoint);
  return { requeueAfterMs: recheckMs(pending, 500, 15_000) };
}
