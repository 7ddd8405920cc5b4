// From a deployment's specs to the HostedCluster and NodePools that they ask for.
import type * as z from 'zod';
import { type Draft, droppedPaths, isBlank, textAt, withDefaults, withValues } from '../../api/drafts.ts';
import { type HostedCluster, hostedClusters, hostedClusterSpec } from '../../api/hosted-cluster.ts';
import { hasOverride, hostingSecretOf, type HypershiftDeployment } from '../../api/hypershift-deployment.ts';
import { group } from '../../api/names.ts';
import { type NodePool, nodePools, nodePoolSpec } from '../../api/node-pool.ts';
import { type Upgraded, upgradeClusterSpec, upgradePoolSpec } from '../../api/older-specs.ts';
import { type Problem, problemsAt } from '../../api/syntax.ts';
import { validateHostedCluster, validateNodePool } from '../../api/validation.ts';
import { manifest, type Metadata } from '../../kube/resources.ts';
import { configureProblems, poolDefaults } from '../../platforms/aws/deployment-specs.ts';
import { roles } from '../../platforms/aws/roles.ts';
import { infraIDOf, marked } from './marks.ts';
import { completedSpecs, type Sources, withClusterDefaults } from './write-back.ts';

export interface Wanted {
  cluster: HostedCluster;
  pools: NodePool[];
}

export interface Plan {
  problems: Problem[];
  /** Only without problems. */
  wanted?: Wanted;
}

const clusterPath = 'spec.hostedClusterSpec';

/** What is wrong whatever the provider Secret and the hosting cluster say. */
export function requestProblems(deployment: HypershiftDeployment): Problem[] {
  const { metadata, spec } = deployment;
  const { configure } = spec.infrastructure;
  const infraID = textAt(spec.hostedClusterSpec, 'infraID');
  const crossesNamespaces =
    !hostingSecretOf(deployment) && (spec.hostingNamespace || metadata.namespace) !== metadata.namespace;
  return [
    ...(configure ? configureProblems(deployment) : []),
    ...problemsAt(
      'spec.hostingNamespace',
      crossesNamespaces &&
        `on this management cluster, the cluster is made beside this object. Create the object in ${spec.hostingNamespace}, or without this field.`,
    ),
    ...problemsAt(
      clusterPath,
      !configure && !spec.hostedClusterSpec && 'is required when configure is false.',
    ),
    ...problemsAt(
      `${clusterPath}.infraID`,
      !configure &&
        infraID &&
        infraID !== infraIDOf(deployment) &&
        `must be spec.infra-id, ${infraIDOf(deployment)}.`,
    ),
  ];
}

export function planOf(sources: Sources, namespace: string): Plan {
  const { deployment, supplies, live } = sources;
  const { name } = deployment.metadata;
  const specs = completedSpecs(sources);

  const upgraded = upgradeClusterSpec(specs.hostedClusterSpec ?? {});
  const complete = withClusterDefaults(withCredentials(upgraded.draft, deployment), sources);
  const draft = supplies.redirect({ ...complete, infraID: infraIDOf(deployment) });
  const { spec, problems } = parsed(hostedClusterSpec, { ...upgraded, draft }, clusterPath);
  if (!spec) return { problems };
  const cluster = manifest(hostedClusters, {
    metadata: marked(deployment, { namespace, name, annotations: settingAnnotations(deployment.metadata) }),
    spec,
  });
  // Much of a HostedCluster cannot be corrected once it exists. From then on, it judges its own spec.
  if (!live) problems.push(...beneath(clusterPath, validateHostedCluster(cluster)));

  const pools = (specs.nodePools ?? []).flatMap((entry, index) => {
    const path = `spec.nodePools[${index}].spec`;
    const older = upgradePoolSpec(entry.spec);
    const defaults = {
      release: spec.release,
      'platform.type': spec.platform.type,
      'management.upgradeType': 'Replace',
      ...(deployment.spec.infrastructure.configure && poolDefaults(older.draft)),
    };
    const reading = parsed(
      nodePoolSpec,
      { ...older, draft: withDefaults({ ...older.draft, clusterName: name }, defaults) },
      path,
    );
    problems.push(...reading.problems);
    if (!reading.spec) return [];
    const metadata = marked(deployment, { namespace, name: entry.name });
    const pool = manifest(nodePools, { metadata, spec: reading.spec });
    problems.push(...beneath(path, validateNodePool(pool), `spec.nodePools[${index}]`));
    return [pool];
  });
  return problems.length > 0 ? { problems } : { problems, wanted: { cluster, pools } };
}

/** The paths of the deployment's own settings that are present but not acted on. */
export function unappliedSettings(deployment: HypershiftDeployment): string[] {
  const { metadata, spec } = deployment;
  const { configure, platform } = spec.infrastructure;
  const idle = {
    hostedClusterReference: spec.hostedClusterReference,
    nodePoolReferences: spec.nodePoolReferences,
    hostedManagedClusterSet: spec.hostedManagedClusterSet,
    credentials: configure ? spec.credentials : undefined,
    'infrastructure.platform': configure ? undefined : platform,
    override:
      hasOverride(deployment, 'DELETE-HOSTING-NAMESPACE') && !hostingSecretOf(deployment) ? true : undefined,
  };
  return [
    ...Object.entries(idle).flatMap(([path, value]) => (isBlank(value) ? [] : `spec.${path}`)),
    ...(configure ? [] : (spec.nodePools ?? [])).flatMap((pool, index) =>
      (textAt(pool.spec, 'clusterName') ?? metadata.name) === metadata.name
        ? []
        : `spec.nodePools[${index}].spec.clusterName`,
    ),
  ];
}

/** Upstream made a Secret of each of these roles, so the references to such Secrets go. */
function withCredentials(draft: Draft, { spec }: HypershiftDeployment): Draft {
  const arns = spec.credentials?.aws;
  if (!arns || spec.infrastructure.configure) return draft;
  const values = Object.values(roles).flatMap(({ arnField, secretField }) => [
    [`platform.aws.rolesRef.${arnField}`, arns[arnField]] as const,
    [`platform.aws.${secretField}`, undefined] as const,
  ]);
  return withValues(draft, Object.fromEntries(values));
}

function settingAnnotations({ annotations = {} }: Metadata): Record<string, string> {
  return Object.fromEntries(Object.entries(annotations).filter(([key]) => `.${key}`.includes(`.${group}/`)));
}

function parsed<T>(
  schema: z.ZodType<T>,
  upgraded: Upgraded,
  root: string,
): { spec?: T; problems: Problem[] } {
  const { data, error } = schema.safeParse(upgraded.draft, {
    error: ({ input }) => (input === undefined ? 'is required' : undefined),
  });
  const problems = [
    ...upgraded.problems.map(({ path, message }) => ({ path: `${root}.${path}`, message })),
    ...(error?.issues ?? []).map(({ path, message }) => ({
      path: root + path.map((step) => (typeof step === 'number' ? `[${step}]` : `.${String(step)}`)).join(''),
      message,
    })),
  ];
  if (error) return { problems };
  const unknown = droppedPaths(upgraded.draft, data, root).map((path) => ({
    path,
    message: 'there is no such field',
  }));
  return { spec: data, problems: [...problems, ...unknown] };
}

/** Turns the paths of an object's problems into those of the deployment. */
function beneath(specPath: string, problems: Problem[], metadataPath = 'metadata'): Problem[] {
  return problems.map(({ path, message }) => ({
    path: path.replace(/^(spec|metadata)/, (root) => (root === 'spec' ? specPath : metadataPath)),
    message,
  }));
}
