// Takes one step of a deletion: the cluster, then the cloud resources. Every step can be repeated.
import { findCondition, no, type Verdict } from '../../api/conditions.ts';
import {
  deploymentFinalizer,
  type DeploymentStatus,
  hasOverride,
  hostingSecretOf,
  type HypershiftDeployment,
  hypershiftDeployments,
} from '../../api/hypershift-deployment.ts';
import type { Result } from '../../kube/controller.ts';
import { isApiError, messageOf } from '../../kube/errors.ts';
import { removeFinalizer } from '../../kube/finalizers.ts';
import { keyOf } from '../../kube/keys.ts';
import { type KubeObject, namespaces } from '../../kube/resources.ts';
import { accessKeys } from '../../platforms/aws/provider-secret.ts';
import { everyCluster } from '../lookup.ts';
import { writeStatus } from '../status.ts';
import { destroyCloud, iamCondition, infraCondition } from './cloud.ts';
import type { DeploymentContext } from './context.ts';
import { unwatchedMs } from './converge.ts';
import { releaseCopies } from './copies.ts';
import { findHosting } from './hosting.ts';
import { belongsTo, infraIDOf } from './marks.ts';
import { deleteOwn } from './placing.ts';
import { readProvider } from './provider.ts';
import type { Site } from './sites.ts';
import { clusterCondition, latestOf, mirrorsAs, observe } from './status.ts';

const giveUp = 'To leave what remains, set spec.override to ORPHAN.';

interface Progress {
  /** The first says what the deletion waits for. */
  verdicts: [Verdict, ...Verdict[]];
  records?: Pick<DeploymentStatus, 'cloud' | 'hosting'>;
}

export async function finalize(
  context: DeploymentContext,
  deployment: HypershiftDeployment,
  home: Site,
): Promise<Result> {
  const { client, deployments, jobs, signal } = context;
  const { metadata, spec, status } = deployment;
  if (!metadata.finalizers?.includes(deploymentFinalizer)) return undefined;
  const reading = readProvider(deployment, (name) => home.secrets.get(home.ref(name)), accessKeys);

  const report = ({ verdicts, records }: Progress): Promise<unknown> => {
    const [{ message }] = verdicts;
    const removed = (type: string): Verdict => no(type, 'Destroyed', 'Removed.');
    const cloud = [
      status?.cloud?.infraDestroyed ? removed(infraCondition) : no(infraCondition, 'Destroying', message),
      no(iamCondition, 'Destroying', message),
      reading.verdict,
    ];
    return writeStatus(context, deployments, deployment, {
      ...status,
      ...records,
      phase: 'Deleting',
      conditions: latestOf([
        ...(status?.conditions ?? []),
        no('Available', 'Deleting', `Being deleted. ${message}`),
        ...mirrorsAs((type) => (status?.hosting ? no(type, 'Removing', message) : removed(type))),
        ...(spec.infrastructure.configure && status?.cloud ? cloud : []),
        ...verdicts,
      ]),
    });
  };

  const step = async (): Promise<Progress | undefined> => {
    const left = (await removeCluster(context, deployment, home)) ?? tenantOf(context, deployment);
    if (left || !status?.cloud || !reading.provider) jobs.cancel(keyOf(metadata));
    if (left || !status?.cloud) return left;
    if (!reading.provider) {
      const message = `Cannot remove the cloud resources of infra ID ${infraIDOf(deployment)}. ${reading.verdict.message.replace(/\.$/, '')}. ${giveUp}`;
      return {
        verdicts: [no(status.cloud.infraDestroyed ? iamCondition : infraCondition, 'MisConfigured', message)],
      };
    }
    const { record, verdicts } = destroyCloud(context, deployment, reading.provider);
    return { verdicts, records: { cloud: record } };
  };

  if (!hasOverride(deployment, 'ORPHAN')) {
    const progress = await step().catch(async (error: unknown) => {
      if (!isApiError(error, 409))
        await report({ verdicts: [no(clusterCondition, 'Removing', messageOf(error))] });
      throw error;
    });
    if (progress) {
      await report(progress);
      return { requeueAfterMs: unwatchedMs };
    }
    await deleteOwn(deployment, home, [home.secrets, home.configMaps], signal);
  }
  await removeFinalizer(client, hypershiftDeployments, deployment, deploymentFinalizer, { signal });
  return undefined;
}

async function removeCluster(
  { sites, signal }: DeploymentContext,
  deployment: HypershiftDeployment,
  home: Site,
): Promise<Progress | undefined> {
  const [isRemote, isRecorded] = [hostingSecretOf(deployment), deployment.status?.hosting];
  if (isRemote && !isRecorded) return undefined;
  const { site, verdict } = await findHosting(sites, deployment, home, signal);
  const waiting = (message: string): Progress => ({
    verdicts: [no(clusterCondition, 'Removing', message), verdict],
  });
  if (!site) return waiting(`${verdict.message} Nothing is removed until it answers. ${giveUp}`);

  await deleteOwn(deployment, site, [site.clusters, site.pools], signal);
  const { cluster, pools } = observe(deployment, site);
  if (cluster) {
    const detail = findCondition(cluster, 'HostedClusterDestroyed')?.message ?? '';
    return waiting(`Waiting for HostedCluster ${keyOf(cluster.metadata)} to be deleted. ${detail}`.trim());
  }
  // A cache may have missed an object that was made a moment ago, and a get takes any 404 for an answer.
  const selection = { namespace: site.namespace, signal };
  const present: KubeObject[] =
    pools.length > 0
      ? pools
      : [
          ...(await site.client.list(site.clusters.resource, selection)),
          ...(await site.client.list(site.pools.resource, selection)),
        ];
  const own = present.find((each) => belongsTo(deployment, each));
  if (own) return waiting(`Waiting for ${own.kind} ${keyOf(own.metadata)} to be deleted.`);

  if (isRemote) {
    await releaseCopies(deployment, site, [], signal);
    if (hasOverride(deployment, 'DELETE-HOSTING-NAMESPACE') && present.length === 0) {
      const namespace = await site.client.get(namespaces, { name: site.namespace }, { signal });
      if (namespace && belongsTo(deployment, namespace) && !namespace.metadata.deletionTimestamp)
        await site.client.delete(namespaces, namespace.metadata, { uid: namespace.metadata.uid, signal });
    }
  }
  return isRecorded && { ...waiting('The cluster is gone.'), records: { hosting: undefined } };
}

/** Bare infrastructure is there to be used. Only its own namespace counts, so that no stranger can hold a deletion up. */
function tenantOf({ caches }: DeploymentContext, deployment: HypershiftDeployment): Progress | undefined {
  const infraID = infraIDOf(deployment);
  const tenant = everyCluster(caches, deployment.metadata.namespace).find(
    ({ spec }) => spec.infraID === infraID,
  );
  if (!tenant || !deployment.status?.cloud) return undefined;
  const message = `HostedCluster ${keyOf(tenant.metadata)} uses infra ID ${infraID}. Delete it first. ${giveUp}`;
  return { verdicts: [no(infraCondition, 'Waiting', message)] };
}
