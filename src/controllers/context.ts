import type { Management } from '../control-plane/management.ts';
import type { Applier } from '../kube/applier.ts';
import type { Client } from '../kube/client.ts';
import type { Dialler } from '../kube/dialler.ts';
import type { EventRecorder } from '../kube/events.ts';
import type { Logger } from '../kube/log.ts';
import type { Caches } from './caches.ts';
import type { Guests } from './guest/guests.ts';
import type { Releases, ReleaseSettings } from './release/releases.ts';

export interface Settings extends ReleaseSettings {
  client: Client;
  log: Logger;
  /** For every address that a spec chooses. */
  dialler: Dialler;
  /** The image of ours that a cluster takes when it is made, or next changed. */
  ownImage: string;
}

/** What the controllers share. Inside a reconciler, `signal` is that one reconciliation's. */
export interface Context extends Settings {
  signal: AbortSignal;
  caches: Caches;
  applier: Applier;
  events: EventRecorder;
  guests: Guests;
  releases: Releases;
  management: Management;
}
