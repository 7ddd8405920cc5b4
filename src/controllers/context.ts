import type { Shard } from '../api/shard.ts';
import type { Applier } from '../kube/applier.ts';
import type { Client } from '../kube/client.ts';
import type { Connector, Dialler } from '../kube/dialler.ts';
import type { EventRecorder } from '../kube/events.ts';
import type { Logger } from '../kube/log.ts';
import type { Rush } from '../kube/rush.ts';
import type { Caches } from './caches.ts';
import type { ClusterApiWatches } from './cluster-api-watches.ts';
import type { Guests } from './guest/guests.ts';
import type { OperatorMeter } from './metrics/meter.ts';
import type { Releases, ReleaseSettings } from './release/releases.ts';
import type { ActivatorLink } from './sleep/link.ts';
import type { UserObjects } from './user-objects.ts';

export interface Settings extends ReleaseSettings {
  client: Client;
  log: Logger;
  /** For every address that a spec chooses. */
  dialler: Dialler;
  /** Where the operator runs. */
  namespace: string;
  shard?: Shard;
  /** The image of ours that a cluster takes from this operator. */
  ownImage: string;
  /** A hash of this operator's code, and of every setting that changes what it renders. */
  revision: string;
  /** For a management cluster that assigns user IDs in a way that cannot be detected. */
  assignsUserIDs?: boolean | undefined;
  /** Whether new clusters that publish by Route go behind one router. */
  sharedRouter?: boolean | undefined;
  rolloutBatchSize?: number | undefined;
  rolloutTimeoutMs?: number | undefined;
  /** The operator runs outside the management cluster. */
  portForward?: boolean | undefined;
  /** Secrets in `namespace` with which to pull `ownImage`. */
  pullSecrets?: string[] | undefined;
  meter?: OperatorMeter | undefined;
}

/** What the controllers share. Inside a reconciler, `signal` is that one reconciliation's. */
export interface Context extends Settings {
  signal: AbortSignal;
  caches: Caches;
  activator: ActivatorLink;
  applier: Applier;
  clusterApi: ClusterApiWatches;
  events: EventRecorder;
  guests: Guests;
  /** For the addresses of control planes' pods and Services. */
  pods: Connector;
  releases: Releases;
  rush: Rush;
  userObjects: UserObjects;
  /** Whether our image has OpenSSL's FIPS provider. */
  hasFipsProvider: boolean;
  assignsUserIDs: boolean;
}

export interface Runnable {
  /** Resolves once the signal has aborted and its work has stopped. */
  run(signal: AbortSignal): Promise<void>;
}
