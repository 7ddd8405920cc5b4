/** What the daemon tells an instance's init, as JSON in its one argument. */
export interface BootPlan {
  /** The instance's disk, as a folder of the host. */
  root: string;
  hostname: string;
  /** Folders of the host that are shown, read-only, at the same path. */
  shared: string[];
  /** The controllers of each cgroup hierarchy. For cgroup v2, one empty list. */
  hierarchies: string[][];
  /** The Ignition program, on a machine's first boot. */
  ignition?: string;
}

/** Paths inside an instance. */
export const userDataFile = '/etc/sandbox/user-data.ign';
export const provisionedMarker = '/etc/sandbox/provisioned';
/** Holds the pid of each service under its name, and the init's own under `init`. */
export const pidFolder = '/run/sandbox';
