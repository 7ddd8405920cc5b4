// What the console's server tells its page. It imports nothing, because the page is built for a browser.

export type Health = 'well' | 'trouble' | 'busy' | 'resting';

export interface ClusterRow {
  /** `<namespace>/<name>` */
  key: string;
  namespace: string;
  name: string;
  platform: string;
  version: string;
  state: string;
  health: Health;
  message: string;
  readyNodes: number;
  wantedNodes: number;
  created: string;
}

/** A stream's first update has every cluster. */
export interface FleetUpdate {
  changed: ClusterRow[];
  removed: string[];
}

export interface PoolView {
  name: string;
  ready: number;
  wanted: number;
  version: string;
  autoScaling?: { min: number; max: number } | undefined;
  machines: { name: string; address: string; phase: string; health: Health }[];
}

export interface ClusterView extends ClusterRow {
  release: string;
  endpoint: string;
  availability: string;
  asleep: boolean;
  deleting: boolean;
  causes: { object: string; problem: string; next: string }[];
  conditions: { type: string; words: string; message: string; health: Health; since: string }[];
  components: {
    name: string;
    message: string;
    health: Health;
    pods: { name: string; zone: string; node: string; phase: string; health: Health; restarts: number }[];
  }[];
  /** Seconds after the cluster was created. */
  startUp: { step: string; seconds: number }[];
  pools: PoolView[];
  /** Undefined if the user may not read Secrets. */
  certificates: { name: string; expires: string; renews: boolean; due: boolean }[] | undefined;
  backup: {
    schedule?: string | undefined;
    last?: { time: string; location: string; bytes: number } | undefined;
  };
  events: {
    time: string;
    object: string;
    reason: string;
    message: string;
    warning: boolean;
    count: number;
  }[];
}

/** One line of a stream. An error stands until the next value. */
export type Update<T> = { value: T } | { error: string };

export interface StoredBackup {
  name: string;
  time: string;
  trigger: string;
  bytes: number;
}

export interface Session {
  server: string;
  namespace: string;
  platforms: string[];
  releases: string[];
}
