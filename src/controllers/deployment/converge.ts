// One pass over a deployment: check it, build the cloud resources, write the specs back, and place the cluster.
import { no, unknown, type Verdict, yes } from '../../api/conditions.ts';
import {
  clusterSummary,
  type DeploymentStatus,
  type HypershiftDeployment,
  hypershiftDeployments,
  isInfrastructureOnly,
} from '../../api/hypershift-deployment.ts';
import { adminKubeconfigName } from '../../api/names.ts';
import type { Result } from '../../kube/controller.ts';
import { isApiError } from '../../kube/errors.ts';
import { keyOf } from '../../kube/keys.ts';
import { mergePatch } from '../../kube/merge-patch.ts';
import { writeStatus } from '../status.ts';
import { reconciliation, validity } from '../verdicts.ts';
import { buildCloud, builtOf, recordedVerdicts } from './cloud.ts';
import type { DeploymentContext } from './context.ts';
import { findHosting, type Hosting } from './hosting.ts';
import { belongsTo } from './marks.ts';
import { appliedCondition, bringBack, conflictsOf, place } from './placing.ts';
import { planOf, requestProblems } from './plan.ts';
import { type ProviderReading, readProvider } from './provider.ts';
import type { Site } from './sites.ts';
import {
  allSettingsApplied,
  clusterCondition,
  clusterValidity,
  latestOf,
  mirrored,
  mirrorsAs,
  observe,
} from './status.ts';
import { type Home, providerKeysFor, suppliesOf } from './supplies.ts';
import { completedSpecs } from './write-back.ts';

/** For what no watch of ours covers: the OIDC bucket, a hosting cluster's identity, and other objects' claims. */
export const unwatchedMs = 10_000;

interface Surroundings {
  deployment: HypershiftDeployment;
  home: Site;
  hosting: Hosting;
  reading: ProviderReading;
}

interface Outcome {
  /** The first that is not true says why the pass went no further. */
  verdicts: Verdict[];
  records?: Pick<DeploymentStatus, 'cloud' | 'hosting'>;
  /** Whether a job in the cloud may go on. */
  isBuilding?: true;
}

export async function converge(
  context: DeploymentContext,
  deployment: HypershiftDeployment,
  home: Site,
): Promise<Result> {
  const { deployments, jobs, sites, signal } = context;
  const key = keyOf(deployment.metadata);
  const reading = readProvider(
    deployment,
    lookupIn(home).secret,
    providerKeysFor(deployment, lookupIn(home)),
  );
  const hosting = await findHosting(sites, deployment, home, signal);
  const surroundings = { deployment, home, hosting, reading };

  let outcome: Outcome | undefined;
  let failure: Error | undefined;
  try {
    const { site } = hosting;
    if (site && site !== home)
      await bringBack(deployment, observe(deployment, site).cluster, { home, site, signal });
    outcome = await advance(context, surroundings);
  } catch (error) {
    // A conflict only means that a cache lags.
    if (isApiError(error, 409) || !(error instanceof Error)) throw error;
    failure = error;
  }
  if (outcome && !outcome.isBuilding) jobs.cancel(key);
  const verdict = reconciliation(failure);
  const found = { ...outcome, verdicts: [...(outcome?.verdicts ?? []), verdict] };
  await writeStatus(context, deployments, deployment, reportOf(surroundings, found));
  if (failure) throw failure;
  return outcome?.isBuilding || !hosting.site ? { requeueAfterMs: unwatchedMs } : undefined;
}

function lookupIn(home: Site): Home {
  return {
    secret: (name) => home.secrets.get(home.ref(name)),
    configMap: (name) => home.configMaps.get(home.ref(name)),
  };
}

async function advance(context: DeploymentContext, surroundings: Surroundings): Promise<Outcome> {
  const { client, deployments, signal } = context;
  const { deployment, home, hosting, reading } = surroundings;
  const { metadata, spec, status } = deployment;
  const [{ site }, { provider }] = [hosting, reading];
  const invalid = (problems: Parameters<typeof validity>[2]): Outcome => ({
    verdicts: [validity('ValidConfiguration', 'MisConfigured', problems)],
  });

  const problems = requestProblems(deployment);
  if (problems.length > 0) return invalid(problems);
  if (reading.verdict.status !== 'True' || !site) {
    const unchecked = unknown('ValidConfiguration', 'Waiting', 'The specs have not been checked.');
    return { verdicts: [reading.verdict, hosting.verdict, unchecked] };
  }

  const [supplies, built] = [suppliesOf(deployment, lookupIn(home), provider), builtOf(deployment)];
  const sources = { deployment, supplies, built, live: observe(deployment, site).cluster };
  const plan = planOf(sources, site.namespace);
  if (!plan.wanted) return invalid(plan.problems);
  const places = { home, site, signal };
  const wantsCluster = !isInfrastructureOnly(deployment);
  const conflicts = wantsCluster ? conflictsOf(deployment, plan.wanted, supplies.objects, places) : [];
  if (conflicts.length > 0) return { verdicts: [no(appliedCondition, 'Conflict', conflicts.join(' '))] };

  if (spec.infrastructure.configure && provider && !built) {
    const { record, verdicts } = await buildCloud(context, deployment, {
      provider,
      site,
      cluster: plan.wanted.cluster,
    });
    return { verdicts, records: { cloud: record }, isBuilding: true };
  }
  const changes = mergePatch(spec, { ...spec, ...completedSpecs(sources) });
  if (changes) {
    const patch = { metadata: { resourceVersion: metadata.resourceVersion }, spec: changes };
    deployments.observe(await client.patch(hypershiftDeployments, metadata, patch, { signal }));
  }
  if (!wantsCluster) return { verdicts: [yes(appliedCondition, 'NA', 'Only infrastructure is wanted.')] };
  if (!status?.hosting) {
    // First, so that deletion knows that it has to look there.
    const records = { hosting: { namespace: site.namespace, clusterUID: site.identity?.uid } };
    return { verdicts: [no(appliedCondition, 'BeingConfigured', 'Making the HostedCluster.')], records };
  }
  return { verdicts: [await place(deployment, plan.wanted, supplies.objects, places)] };
}

function reportOf(
  { deployment, home, hosting, reading }: Surroundings,
  { verdicts, records }: Outcome,
): Omit<DeploymentStatus, 'conditions'> & { conditions: Verdict[] } {
  const { metadata, status } = deployment;
  const observed = hosting.site && observe(deployment, hosting.site);
  const infrastructureOnly = isInfrastructureOnly(deployment);
  const obstacle = verdicts.find((each) => each.status !== 'True');
  const cause = obstacle?.message ?? '';

  const { reason, message } = hosting.verdict;
  let mirrors = observed ? mirrored(observed) : mirrorsAs((type) => unknown(type, reason, message));
  if (infrastructureOnly) mirrors = mirrorsAs((type) => no(type, 'NA', 'Only infrastructure is wanted.'));
  // A cluster that runs is available, even if an edit cannot be applied.
  const isPlaced = observed ? observed.cluster !== undefined : status?.hosting !== undefined;
  const summary =
    (isPlaced ? undefined : obstacle) ??
    (infrastructureOnly
      ? yes('', 'InfrastructureOnly', 'The infrastructure is ready. No cluster is wanted.')
      : mirrors.find(({ type }) => type === clusterCondition));

  const kubeconfig = home.secrets.get(home.ref(adminKubeconfigName(metadata.name)));
  const hasKubeconfig =
    kubeconfig &&
    (hosting.site === home ? observed?.cluster?.status?.kubeconfig : belongsTo(deployment, kubeconfig));
  return {
    phase: summary?.status === 'True' ? 'Ready' : 'NotReady',
    cloud: status?.cloud,
    hosting: status?.hosting,
    ...records,
    infrastructureOnly: infrastructureOnly || undefined,
    kubeconfig: hasKubeconfig ? { name: kubeconfig.metadata.name } : undefined,
    hostedCluster: observed ? clusterSummary.safeParse(observed.cluster?.status).data : status?.hostedCluster,
    conditions: latestOf([
      ...(summary ? [{ ...summary, type: 'Available' }] : []),
      ...recordedVerdicts(deployment, cause),
      reading.verdict,
      hosting.verdict,
      clusterValidity(observed ?? { cluster: undefined, pools: [] }),
      no(appliedCondition, 'Waiting', cause),
      ...mirrors,
      allSettingsApplied(deployment, observed),
      ...verdicts,
    ]),
  };
}
