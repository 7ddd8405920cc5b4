// Chooses the next step in the cloud from what status has recorded, and says how that step fares.
import { no, type Verdict, yes } from '../../api/conditions.ts';
import { textAt, valueAt } from '../../api/drafts.ts';
import type { HostedCluster } from '../../api/hosted-cluster.ts';
import type { HypershiftDeployment } from '../../api/hypershift-deployment.ts';
import { cleanUpCloudAnnotation } from '../../api/names.ts';
import { contentHash } from '../../kube/content-hash.ts';
import { messageOf } from '../../kube/errors.ts';
import { keyOf } from '../../kube/keys.ts';
import type { AwsResources } from '../../platforms/aws/cluster-spec.ts';
import { kmsKeyNeedingRole } from '../../platforms/aws/deployment-specs.ts';
import { isAwsError, wrongCredentials } from '../../platforms/aws/errors.ts';
import { iamOutput } from '../../platforms/aws/iam/output.ts';
import { infraOutput } from '../../platforms/aws/infra/output.ts';
import { clusterTag, tagsOf } from '../../platforms/aws/names.ts';
import type { Provider } from '../../platforms/aws/provider-secret.ts';
import type { CloudRecord, CloudRequest, Step } from './cloud-steps.ts';
import type { DeploymentContext } from './context.ts';
import { infraIDOf } from './marks.ts';
import { readBucket } from './oidc-bucket.ts';
import { providerCondition } from './provider.ts';
import type { Site } from './sites.ts';

export const infraCondition = 'PlatformInfrastructureConfigured';
export const iamCondition = 'PlatformIAMConfigured';

export interface CloudProgress {
  /** To be stored. A step starts only from a record that has been, so nothing is made before it is claimed. */
  record: CloudRecord;
  /** Only those that are false. */
  verdicts: [Verdict, ...Verdict[]];
}

export function builtOf({ metadata: { name }, status }: HypershiftDeployment): AwsResources | undefined {
  const { infra, iam } = status?.cloud ?? {};
  return infra && iam && { name, infra: infraOutput.parse(infra), iam: iamOutput.parse(iam) };
}

/** The two conditions as the record has them. `cause` is why what is missing is not being made. */
export function recordedVerdicts({ spec, status }: HypershiftDeployment, cause: string): Verdict[] {
  return Object.entries({ [infraCondition]: status?.cloud?.infra, [iamCondition]: status?.cloud?.iam }).map(
    ([type, made]) => {
      if (!spec.infrastructure.configure) return yes(type, 'NA', 'spec.infrastructure.configure is false.');
      return made ? yes(type, 'ConfiguredAsExpected') : no(type, 'Waiting', cause);
    },
  );
}

export async function buildCloud(
  context: DeploymentContext,
  deployment: HypershiftDeployment,
  { provider, site, cluster }: { provider: Provider; site: Site; cluster: HostedCluster },
): Promise<CloudProgress> {
  const { metadata, spec, status } = deployment;
  const record = status?.cloud;
  const take = (step: Step, type: string, doing: string): CloudProgress =>
    advance(context, deployment, provider, step, no(type, 'BeingConfigured', doing));
  const { aws } = cluster.spec.platform;
  const infraID = infraIDOf(deployment);
  // Upstream wrote the owner's tag into the specs that it completed.
  const tags = tagsOf(aws?.resourceTags?.filter(({ key }) => key !== clusterTag(infraID)));
  const bucket = await readBucket(site, context.signal);
  const iamWaits =
    typeof bucket === 'string'
      ? no(iamCondition, 'MisConfigured', bucket)
      : no(iamCondition, 'Waiting', 'Waiting for the infrastructure.');

  if (record?.infra) {
    if (typeof bucket === 'string') return halt(context, deployment, iamWaits);
    const options = {
      localZoneID: textAt(record.infra, 'localZoneID'),
      kmsKeyARN: kmsKeyNeedingRole(spec.hostedClusterSpec),
      clusterApi: aws?.machineBackEnd === 'ClusterAPI',
      // IAM is made only once, and the EBS driver may be added at any time.
      storage: true,
      tags,
    };
    return take({ step: 'createIam', bucket, options }, iamCondition, 'Making the roles.');
  }

  let progress: CloudProgress;
  if (record) {
    const prefix = valueAt(spec.hostedClusterSpec, 'dns.baseDomainPrefix');
    const options = {
      name: metadata.name,
      baseDomain: provider.values.baseDomain ?? '',
      baseDomainPrefix: typeof prefix === 'string' ? prefix.toLowerCase() || 'none' : undefined,
      zones: spec.infrastructure.platform?.aws?.zones,
      tags,
    };
    progress = take({ step: 'createInfra', options }, infraCondition, 'Making the network.');
  } else if (hasRival(context, deployment)) {
    const message = `Another HypershiftDeployment has infra ID ${infraID}. Create this one again with another infra-id.`;
    progress = halt(context, deployment, no(infraCondition, 'Conflict', message));
  } else {
    progress = take({ step: 'claim' }, infraCondition, `Checking that infra ID ${infraID} is unused.`);
  }
  return { ...progress, verdicts: [...progress.verdicts, iamWaits] };
}

export function destroyCloud(
  context: DeploymentContext,
  deployment: HypershiftDeployment,
  provider: Provider,
): CloudProgress {
  const { metadata, status } = deployment;
  const take = (step: Step, type: string, doing: string): CloudProgress =>
    advance(context, deployment, provider, step, no(type, 'Destroying', doing));
  if (status?.cloud?.infraDestroyed) return take({ step: 'destroyIam' }, iamCondition, 'Removing the roles.');
  const options = { keepVolumes: metadata.annotations?.[cleanUpCloudAnnotation] !== 'true' };
  return take({ step: 'destroyInfra', options }, infraCondition, 'Removing the network.');
}

/** A job counts as a claim, or two objects could both find the ID unused. The OIDC bucket makes it one for all accounts. */
function hasRival({ deployments, jobs }: DeploymentContext, deployment: HypershiftDeployment): boolean {
  return deployments
    .list()
    .filter((other) => other.metadata.uid !== deployment.metadata.uid)
    .filter((other) => infraIDOf(other) === infraIDOf(deployment))
    .some(({ metadata, status }) => status?.cloud !== undefined || jobs.has(keyOf(metadata)));
}

function halt(
  { jobs }: DeploymentContext,
  { metadata, status }: HypershiftDeployment,
  why: Verdict,
): CloudProgress {
  jobs.cancel(keyOf(metadata));
  return { record: status?.cloud, verdicts: [why] };
}

function advance(
  { jobs, dialler }: DeploymentContext,
  deployment: HypershiftDeployment,
  provider: Provider,
  step: Step,
  underWay: Verdict,
): CloudProgress {
  const { metadata, spec, status } = deployment;
  const record = status?.cloud;
  const region = spec.infrastructure.platform?.aws?.region ?? '';
  const request: CloudRequest = { ...step, infraID: infraIDOf(deployment), region, provider, record };
  const { done, error, line } = jobs.run(
    keyOf(metadata),
    contentHash([metadata.uid, request], 32),
    async (signal, progress) =>
      (await import('./cloud-steps.ts')).takeStep(request, { dialler, signal }, progress),
  );
  if (done || !error)
    return {
      record: done ? done.value : record,
      verdicts: [{ ...underWay, message: line ?? underWay.message }],
    };

  const failed = no(underWay.type, 'MisConfigured', messageOf(error));
  const blame = isAwsError(error, wrongCredentials) ? [{ ...failed, type: providerCondition }] : [];
  return { record, verdicts: [failed, ...blame] };
}
