import * as z from 'zod';
import { conditions } from './conditions.ts';
import { controlPlaneState } from './control-plane-state.ts';
import { encryptionStatus } from './encryption.ts';
import { choice, flag, integer, list, object, options, reference, text, texts } from './fields.ts';
import { port, timestamp } from './formats.ts';
import { sleepStatus } from './sleep.ts';
import { startUp } from './start-up.ts';

const release = object('A release.', {
  image: text('The release, as written in the spec.'),
  version: text('Its version.'),
  url: text('Where its notes are.').optional(),
  channels: texts('The update channels that carry it.').optional(),
});

const rollout = object('The rollout of one release.', {
  state: choice('Completed once the release ran in full; Partial until then.', ['Partial', 'Completed']),
  image: text('The release, as written in the spec.'),
  version: text('Its version.').optional(),
  startedTime: timestamp('When the rollout began.'),
  completionTime: timestamp('When the rollout ended. Absent while it is under way.').optional(),
  verified: flag("Whether the release's signature was checked."),
});

export const versionStatus = object('The release that is wanted, and those that have run.', {
  desired: release.describe('The release that is being rolled out, or is running.'),
  history: list('Rollouts, newest first.', rollout).optional(),
  observedGeneration: integer('The metadata.generation that this describes.', 0),
  availableUpdates: list('Releases that this one can be updated to.', release).optional(),
});

/** The status fields that a HostedCluster copies from its HostedControlPlane. */
export const sharedStatus = {
  conditions,
  components: list(
    'The parts of the control plane, in the order in which they start.',
    z.object({
      name: text('The name of the component, such as etcd.'),
      ready: flag('Whether it is rolled out and serving.'),
      message: text('What it is waiting for.').optional(),
    }),
  ),
  controlPlaneVersion: versionStatus.describe('The releases of the control plane alone, without its nodes.'),
  controlPlaneEndpoint: object('Where clients reach the API server.', {
    host: text('A host name or an IP address.'),
    port: port('The published port.', 0),
  }),
  ignitionEndpoint: text('The host, and port if not 443, where machines fetch their configuration.'),
  oauthCallbackURLTemplate: text('The redirect URL to register with identity providers.'),
  kubeadminPassword: reference('The Secret with the password of the first administrator.'),
  nodeCount: integer('How many nodes the hosted cluster has.', 0),
  platform: options('What was made on the platform.', {
    aws: options('What was made in AWS.', {
      defaultWorkerSecurityGroupID: text('The security group that every worker is given.'),
    }),
  }),
  secretEncryption: encryptionStatus,
  sleep: sleepStatus,
  startUp,
  state: controlPlaneState,
};

/** What outlives a HostedControlPlane, and is handed to the one that replaces it. */
export const inheritance = z.object({
  state: controlPlaneState.optional(),
  version: versionStatus.optional(),
  /** Only in the record of a move. */
  sleep: sleepStatus.optional(),
});

export type Inheritance = z.output<typeof inheritance>;
