import * as z from 'zod';
import { type KubeObject, resource } from '../kube/resources.ts';
import { conditions } from './conditions.ts';
import {
  choice,
  flag,
  immutable,
  integer,
  intOrString,
  list,
  object,
  optionalChoice,
  options,
  reference,
  text,
  textMap,
  withRules,
} from './fields.ts';
import { duration, pause } from './formats.ts';
import { maxNameLength } from './names.ts';
import { taintEffects } from './spec/control-plane-pods.ts';
import { poolPlatform } from './spec/platform.ts';
import { release } from './spec/release.ts';
import { architectures, upgradeTypes } from './values.ts';
import { apiVersion } from './version.ts';

/** The scale subresource holds a 32-bit integer. */
const maxReplicas = 2 ** 31 - 1;

const maxUnavailable = intOrString('How many nodes may be out of service at once: a number or a percentage.');

const management = withRules(
  object('How machines are updated and repaired.', {
    upgradeType: immutable(choice('Whether a change makes new machines or alters these.', upgradeTypes)),
    autoRepair: flag('Whether a machine whose node stays unhealthy is replaced.').default(false),
    repair: options('When a machine counts as broken.', {
      unreadyTimeout: duration('How long a node may stay unready. The default is 8m.'),
      startupTimeout: duration(
        'How long a new or updated machine may take to become Ready. The default is 20m.',
      ),
      maxUnhealthy: intOrString(
        'With more unhealthy machines than this, none is repaired: a number or a percentage. The default is 2.',
      ),
    }).optional(),
    replace: options('Settings for upgradeType Replace.', {
      strategy: optionalChoice('OnDelete replaces a machine only when you delete it.', [
        'RollingUpdate',
        'OnDelete',
      ]),
      rollingUpdate: options('The pace of a rolling update.', {
        maxSurge: intOrString('How many extra machines may exist: a number or a percentage.'),
        maxUnavailable,
      }),
    }).prefault({ strategy: 'RollingUpdate', rollingUpdate: { maxSurge: 1, maxUnavailable: 0 } }),
    inPlace: options('Settings for upgradeType InPlace.', { maxUnavailable }).optional(),
  }),
  {
    rule: "self.upgradeType == 'InPlace' || !has(self.inPlace) || !has(self.inPlace.maxUnavailable)",
    message: 'inPlace is allowed only when upgradeType is InPlace',
  },
);

const autoScaling = withRules(
  object('Lets the autoscaler set the number of nodes, in place of replicas.', {
    min: integer('The fewest nodes.', 0, maxReplicas),
    max: integer('The most nodes.', 1, maxReplicas),
  }),
  { rule: 'self.max >= self.min', message: 'max must not be less than min' },
);

export const taints = list(
  'Taints for every node.',
  z.object({
    key: text('The key of the taint.').min(1),
    value: text('Its value.').optional(),
    effect: choice('What happens to pods that do not tolerate it.', taintEffects),
  }),
  50,
);

export const nodePoolSpec = withRules(
  object('The nodes that are wanted. Settings that are not acted on are listed by AllSettingsApplied.', {
    clusterName: immutable(text('The HostedCluster in this namespace.').min(1).max(maxNameLength)),
    release,
    platform: poolPlatform,
    replicas: integer('The number of nodes.', 0, maxReplicas).optional(),
    autoScaling: autoScaling.optional(),
    management,
    arch: immutable(choice('The processor architecture of the machines.', architectures).default('amd64')),
    config: list(
      'Configuration for the machines.',
      reference('A ConfigMap whose key config holds MachineConfig, KubeletConfig or like documents.'),
      10,
    ).optional(),
    tuningConfig: list(
      'Kernel and performance tuning for the machines.',
      reference('A ConfigMap whose key tuning holds Tuned or PerformanceProfile documents.'),
      10,
    ).optional(),
    nodeLabels: textMap('Labels for every node.').optional(),
    taints: taints.optional(),
    nodeDrainTimeout: duration('How long to wait for pods to leave a node. 0s has no limit.').optional(),
    nodeVolumeDetachTimeout: duration('How long to wait for volumes to detach. 0s has no limit.').optional(),
    tokenLifetime: duration(
      'How long an Ignition token and its bootstrap token work. New ones come at half of it. The default is 11h.',
    ).optional(),
    pausedUntil: pause('Holds all changes until this time or, with "true", until it is removed.').optional(),
  }),
  {
    rule: '!has(self.replicas) || !has(self.autoScaling)',
    message: 'replicas and autoScaling cannot both be set',
  },
  {
    rule: "!has(self.autoScaling) || self.autoScaling.min > 0 || self.platform.type in ['AWS', 'Azure', 'IBMCloud', 'Local']",
    message: 'autoScaling.min can be 0 only on AWS, Azure, IBMCloud and Local',
  },
);

export const nodePoolStatus = options('The state of the pool, as the operator last saw it.', {
  replicas: integer('How many of its nodes are Ready.', 0),
  desiredReplicas: integer("How many nodes it should have: spec.replicas, or the autoscaler's choice.", 0),
  updatedReplicas: integer('How many of its Ready nodes run the current revision.', 0),
  version: text('The version that was last rolled out to all of them.'),
  revision: text('The revision that new machines boot with: the last one that was valid.'),
  releaseImage: text('The release of that revision.'),
  rolloutHold: text('Why its outdated nodes must stay as they are for now.'),
  nodesInfo: options('What its nodes run.', {
    nodeVersions: list(
      'An entry for each version.',
      z.object({
        kubeletVersion: text('The version of the kubelet.'),
        readyNodeCount: integer('How many Ready nodes have it.', 0),
        unreadyNodeCount: integer('How many other nodes have it.', 0),
      }),
    ),
  }),
  platform: options('What was looked up on the platform.', {
    aws: options('What was looked up in AWS.', {
      ami: text('The image that instances boot while the spec names none.'),
    }),
  }),
  tokensRevoked: text('The last value of the revoke-tokens annotation that has taken effect.'),
  inheritedRequest: text(
    'A hash of the settings with which the pool came from an operator that rolled nothing. Its nodes roll once they change.',
  ),
  conditions,
});

export interface NodePool extends KubeObject {
  spec: z.output<typeof nodePoolSpec>;
  status?: z.output<typeof nodePoolStatus>;
}

export const nodePools = resource<NodePool>(apiVersion, 'NodePool', 'nodepools');

/** By the `<namespace>/<name>` of their HostedCluster. */
export function poolsByCluster(pools: NodePool[]): Map<string, NodePool[]> {
  const groups = new Map<string, NodePool[]>();
  for (const pool of pools) {
    const key = `${pool.metadata.namespace}/${pool.spec.clusterName}`;
    groups.set(key, [...(groups.get(key) ?? []), pool]);
  }
  return groups;
}

/** The spec's size, or else the autoscaler's. */
export function wantedSize({ spec, status }: NodePool): number {
  return spec.replicas ?? Math.max(spec.autoScaling?.min ?? 0, status?.desiredReplicas ?? 0);
}
