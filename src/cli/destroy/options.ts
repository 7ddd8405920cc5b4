// The values of the flags that command.ts declares.
import type { AwsDestroyFlags } from '../aws/options.ts';
import type { Duration } from '../flags.ts';

export interface DestroyFlags extends AwsDestroyFlags {
  name: string;
  clusterGracePeriod: Duration;
  timeout?: Duration;
}

/** What a cloud adds to the deletion of a cluster. */
export interface Teardown {
  /** For the HostedCluster, before it is deleted. */
  annotations: Record<string, string>;
  /** Runs once the operator has finished. */
  removeResources?: () => Promise<void>;
}
