// What a platform adds to `create cluster` and `create nodepool`.
import type { HostedCluster } from '../../api/hosted-cluster.ts';
import type { Secret } from '../../kube/resources.ts';
import type { Management } from '../management-cluster.ts';
import type { FlagsByPath } from './refusal.ts';

export interface PoolPart {
  name: string;
  /** The fields of `spec.platform` besides its type. */
  platform: object;
}

export interface CloudParts {
  /** Merged into the spec that the common flags give. */
  spec: object;
  secrets?: Secret[];
  pools: PoolPart[];
  /** The flags that set these fields, the cluster's and the pools'. */
  flags: FlagsByPath;
}

export interface Cloud {
  /** Checked already, and used where no flag names a file. */
  defaults?: { pullSecret: string | undefined; sshKey: string | undefined };
  /** Has placeholders for what is yet to be made, so that everything else can be checked first. */
  draft: CloudParts;
  /** Makes the cloud's resources, then calls `create`. It undoes them if either fails. */
  provide?: (
    management: Management,
    draft: HostedCluster,
    create: (parts: CloudParts) => Promise<void>,
  ) => Promise<void>;
}

export interface CloudPool {
  flags: FlagsByPath;
  /** The fields of `spec.platform` besides its type. */
  draft: object;
  /** Where the flags leave out something that the cluster has, and the draft has a placeholder for it. */
  complete?: ((cluster: HostedCluster) => object) | undefined;
}
