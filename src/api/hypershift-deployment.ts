import * as z from 'zod';
import { type KubeObject, resource } from '../kube/resources.ts';
import { conditions } from './conditions.ts';
import {
  choice,
  flag,
  freeForm,
  immutable,
  list,
  object,
  optionalChoice,
  optionalReference,
  options,
  reference,
  setOnce,
  text,
  texts,
  withRules,
} from './fields.ts';
import { identifier } from './formats.ts';
import { hostedClusterStatus } from './hosted-cluster.ts';
import { maxNameLength } from './names.ts';

const deploymentGroup = 'cluster.open-cluster-management.io';
/** Open Cluster Management has a CRD of this name too, whose objects are not ours to act on. */
export const deploymentDefinition = `hypershiftdeployments.${deploymentGroup}`;
export const deploymentFinalizer = `hypershiftdeployment.${deploymentGroup}/finalizer`;
/** `<namespace>/<name>` of the HypershiftDeployment that an object belongs to. */
export const deploymentAnnotation = `${deploymentGroup}/hypershiftdeployment`;

/** Upstream's name for the management cluster that holds the object. */
const thisCluster = 'local-cluster';

const overrides = ['ORPHAN', 'INFRA-ONLY', 'DELETE-HOSTING-NAMESPACE'] as const;

const infrastructure = object('The cloud resources, and the credentials that make them.', {
  configure: immutable(flag('Whether they are made. If not, the specs must be complete.')),
  cloudProvider: optionalReference(
    'The provider Secret: aws_access_key_id, aws_secret_access_key, baseDomain and pullSecret, and optionally aws_session_token, ssh-publickey, endpoint and ca.crt.',
  ),
  platform: options('Where they are made.', {
    aws: object('Settings for AWS.', {
      region: setOnce(text('The region.').min(1).max(64)),
      zones: immutable(texts("The availability zones. The default is the region's first.", 8)).optional(),
    }),
    azure: object('Settings for Azure, which is refused.', { location: text('The location.') }),
  }).optional(),
  override: optionalChoice('The older place of spec.override.', overrides),
});

const nodePools = withRules(
  list(
    'The node pools. With configure, they are generated if this is unset at first; [] asks for none.',
    z.object({
      name: text('The name of the NodePool.').min(1).max(maxNameLength),
      spec: freeForm('The spec of a NodePool, in its present or its v1alpha1 form. The operator checks it.'),
    }),
    100,
  ),
  { rule: 'self.all(a, self.exists_one(b, a.name == b.name))', message: 'must not list a name twice' },
);

const infraID = 'infra__dash__id';
const isInfraOnly = (root: string): string =>
  [root, `${root}.infrastructure`]
    .map((at) => `has(${at}.override) && ${at}.override == 'INFRA-ONLY'`)
    .join(' || ');

export const hypershiftDeploymentSpec = withRules(
  object('What is wanted. Settings that are not acted on are listed by AllSettingsApplied.', {
    infrastructure,
    'infra-id': identifier('The name that cloud resources are tagged with. Generated if unset.').optional(),
    hostedClusterSpec: freeForm(
      'The spec of the HostedCluster, in its present or its v1alpha1 form. The operator checks it. With configure, it is generated if unset.',
    ).optional(),
    nodePools: nodePools.optional(),
    override: optionalChoice(
      'ORPHAN leaves the cluster and the cloud resources when this is deleted. INFRA-ONLY makes no cluster. DELETE-HOSTING-NAMESPACE also deletes the namespace that was made on the hosting cluster.',
      overrides,
    ),
    hostingCluster: immutable(
      text(
        `A Secret whose key kubeconfig leads to the management cluster that is to run the cluster. Unset or ${thisCluster} means this one.`,
      ).max(253),
    ).optional(),
    hostingNamespace: immutable(
      identifier("The cluster's namespace on another management cluster. The default is this object's."),
    ).optional(),
    credentials: options('Roles for a cluster whose cloud resources you made yourself.', {
      aws: object('The older form of platform.aws.rolesRef.', {
        controlPlaneOperatorARN: text('The role for VPC endpoints, security groups and private DNS.'),
        kubeCloudControllerARN: text('The role of the cloud controller manager.'),
        nodePoolManagementARN: text('The role for EC2 instances.'),
      }),
    }).optional(),
    hostedClusterReference: optionalReference('A HostedCluster to take the spec from. Not acted on.'),
    nodePoolReferences: list(
      'NodePools to take specs from. Not acted on.',
      reference('A NodePool.'),
    ).optional(),
    hostedManagedClusterSet: text('A cluster set of Open Cluster Management. Not acted on.').optional(),
  }),
  {
    rule: `!has(oldSelf.${infraID}) || oldSelf.${infraID} == '' || has(self.${infraID}) && self.${infraID} == oldSelf.${infraID}`,
    message: 'infra-id cannot be changed or removed once set',
  },
  {
    // It is the value of a label.
    rule: `!has(self.${infraID}) || size(self.${infraID}) <= ${maxNameLength}`,
    message: `infra-id must have at most ${maxNameLength} characters`,
  },
  {
    rule: `!(${isInfraOnly('self')}) || ${isInfraOnly('oldSelf')}`,
    message: 'override INFRA-ONLY can be set only at creation',
  },
);

export const clusterSummary = hostedClusterStatus
  .pick({
    conditions: true,
    version: true,
    controlPlaneEndpoint: true,
    ignitionEndpoint: true,
    nodeCount: true,
  })
  .describe("Part of the HostedCluster's status, as it was last seen.");

export const hypershiftDeploymentStatus = options('What has been made, and how it fares.', {
  phase: choice('Ready while the condition Available holds.', ['NotReady', 'Ready', 'Deleting']),
  cloud: object('Present once the infra ID was found unused. All that then gets it belongs to this object.', {
    account: text('The AWS account.'),
    infra: freeForm('What was made, as `create infra aws` prints it.').optional(),
    iam: freeForm('What was made, as `create iam aws` prints it.').optional(),
    infraDestroyed: flag('Whether deletion has only IAM left to do.').optional(),
  }),
  hosting: object('Present from before the cluster is made until it is gone.', {
    namespace: text('The namespace of the HostedCluster.'),
    clusterUID: text('The UID of the namespace kube-system on another management cluster.').optional(),
  }),
  infrastructureOnly: flag('Whether no cluster is wanted. A change from INFRA-ONLY to ORPHAN keeps this.'),
  kubeconfig: reference('The Secret whose key kubeconfig gives administrator access.'),
  hostedCluster: clusterSummary,
  conditions,
});

export type DeploymentStatus = z.output<typeof hypershiftDeploymentStatus>;

export interface HypershiftDeployment extends KubeObject {
  spec: z.output<typeof hypershiftDeploymentSpec>;
  status?: DeploymentStatus;
}

export const hypershiftDeployments = resource<HypershiftDeployment>(
  `${deploymentGroup}/v1alpha1`,
  'HypershiftDeployment',
  'hypershiftdeployments',
);

export function hasOverride({ spec }: HypershiftDeployment, value: (typeof overrides)[number]): boolean {
  return [spec.override, spec.infrastructure.override].includes(value);
}

/** Whoever sets ORPHAN in order to keep bare infrastructure does not want a cluster to start on it. */
export function isInfrastructureOnly(deployment: HypershiftDeployment): boolean {
  return (
    hasOverride(deployment, 'INFRA-ONLY') ||
    (hasOverride(deployment, 'ORPHAN') && deployment.status?.infrastructureOnly === true)
  );
}

/** The Secret that leads to the hosting cluster, unless that is this one. */
export function hostingSecretOf({ spec: { hostingCluster } }: HypershiftDeployment): string | undefined {
  return hostingCluster && hostingCluster !== thisCluster ? hostingCluster : undefined;
}
