// What a platform adds to a control plane and to its hosted cluster. The renderers know platforms only by this.
import type { EnvVar } from 'kubernetes-types/core/v1.d.ts';
import type { PolicyRule } from 'kubernetes-types/rbac/v1.d.ts';
import type { PlatformDescription } from '../guest/cluster-config.ts';
import type { Health } from '../kube/container.ts';
import type { KubeObject } from '../kube/resources.ts';
import type { Mount } from './mounts.ts';

/** Another maker's program, as far as the platform decides how it runs. */
export interface CloudProgram {
  /** The release's name for its image. */
  image: string;
  command: string[];
  env?: EnvVar[];
  mounts?: Mount[];
  /** Its configuration and credentials. */
  objects?: KubeObject[];
}

export interface ClusterApiProgram extends CloudProgram {
  health: Health;
  /** What it may do in the control-plane namespace. */
  rules: PolicyRule[];
}

export interface ClusterApiParts {
  manager: ClusterApiProgram;
  provider: ClusterApiProgram;
  autoscaler: ClusterApiProgram;
  /** The Secret in which the manager looks for the hosted cluster. */
  kubeconfig: { name: string; key: string; labels: Record<string, string> };
}

export interface PlatformParts {
  /** Whether nodes and load balancers are left to a cloud controller manager, even to one that we do not run. */
  externalCloudProvider: boolean;
  cloudController?: CloudProgram | undefined;
  clusterApi?: ClusterApiParts | undefined;
  description?: PlatformDescription | undefined;
  guestObjects?: KubeObject[] | undefined;
}
