import { textAt } from '../../api/drafts.ts';
import {
  deploymentDefinition,
  deploymentFinalizer,
  type HypershiftDeployment,
  hypershiftDeployments,
} from '../../api/hypershift-deployment.ts';
import { isInstalledByUs } from '../../api/marks.ts';
import { maxInfraIDLength, randomName } from '../../api/names.ts';
import { dnsLabelProblem } from '../../api/syntax.ts';
import type { Controller } from '../../kube/controller.ts';
import { addFinalizer } from '../../kube/finalizers.ts';
import { Informer } from '../../kube/informer.ts';
import { keyOf, refOf } from '../../kube/keys.ts';
import { crds } from '../../kube/resources.ts';
import type { Context, Runnable } from '../context.ts';
import { controllerOf } from '../controller-of.ts';
import type { CloudRecord } from './cloud-steps.ts';
import type { DeploymentContext } from './context.ts';
import { converge } from './converge.ts';
import { finalize } from './deletion.ts';
import { Jobs } from './jobs.ts';
import { infraIDOf } from './marks.ts';
import { Sites } from './sites.ts';

/** Turns each HypershiftDeployment into cloud resources, a HostedCluster and NodePools. */
export function deploymentController(context: Context): Runnable {
  const { client, log } = context;
  const enqueue = (key: string): void => controller.enqueue(key);
  // Not among the caches that the operator waits for, so that clusters are served even without this kind's CRD.
  const deployments = new Informer(client, hypershiftDeployments, { log, signal: context.signal });
  const jobs = new Jobs<CloudRecord>({ log, signal: context.signal, onChange: enqueue });
  const sites = new Sites(context, enqueue);
  let isOurKind = false;

  const controller: Controller = controllerOf(context, {
    name: 'deployment',
    workers: 16,
    // Another management cluster can send events as fast as it likes.
    restMs: 50,
    reconcile: async (key, current) => {
      const ref = refOf(key);
      if (!deployments.get(ref)) {
        jobs.cancel(key);
        sites.leave(key);
        return undefined;
      }
      isOurKind ||= await hasOurDefinition(current);
      if (!isOurKind) return undefined;
      const home = sites.use(key, ref.namespace ?? '');
      await home.waitForSync(current.signal);
      const deployment = deployments.get(ref);
      if (!deployment) return undefined;
      const own = { ...current, deployments, jobs, sites };
      return deployment.metadata.deletionTimestamp
        ? finalize(own, deployment, home)
        : converge(own, await adopt(own, deployment), home);
    },
  });
  deployments.onChange(({ metadata }) => enqueue(keyOf(metadata)));
  return {
    async run(signal) {
      await controller.run(signal);
      await jobs.ended();
    },
  };
}

async function hasOurDefinition({ client, signal }: Context): Promise<boolean> {
  const definition = await client.get(crds, { name: deploymentDefinition }, { signal });
  return definition !== undefined && isInstalledByUs(definition);
}

/** Adds the finalizer and records the infra ID, before anything is made. */
async function adopt(
  { client, deployments, signal }: DeploymentContext,
  cached: HypershiftDeployment,
): Promise<HypershiftDeployment> {
  const deployment = deployments.observe(
    await addFinalizer(client, hypershiftDeployments, cached, deploymentFinalizer, { signal }),
  );
  const { metadata, spec } = deployment;
  if (infraIDOf(deployment)) return deployment;
  const given = spec.infrastructure.configure ? undefined : textAt(spec.hostedClusterSpec, 'infraID');
  const infraID = given && !dnsLabelProblem(given) ? given : randomName(metadata.name, maxInfraIDLength);
  const patch = { metadata: { resourceVersion: metadata.resourceVersion }, spec: { 'infra-id': infraID } };
  return deployments.observe(await client.patch(hypershiftDeployments, metadata, patch, { signal }));
}
