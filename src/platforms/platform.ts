import type { HostedClusterSpec } from '../api/hosted-cluster.ts';
import type { HostedControlPlaneSpec } from '../api/hosted-control-plane.ts';
import type { NodePool } from '../api/node-pool.ts';
import type { Problem } from '../api/syntax.ts';
import type { Inputs, Reference } from '../control-plane/inputs.ts';
import type { CloudProgram } from '../control-plane/platform-parts.ts';
import type { PlatformDescription } from '../guest/cluster-config.ts';
import type { KubeObject } from '../kube/resources.ts';

/** What a HostedCluster and its HostedControlPlane have alike. */
export type PlatformSpec = Pick<HostedClusterSpec, 'platform' | 'infraID' | 'controlPlane' | 'fips'>;

export interface CloudController {
  /** The release's name for its image. */
  image: string;
  /** For a release that has none, by its version of Kubernetes. */
  defaultImage?: (version: string) => string;
  /** The paths of the settings that it needs and the spec lacks. */
  lacks?: (spec: PlatformSpec) => string[];
  /** The paths of the settings that nothing else acts on. */
  onlyUserOf?: (spec: PlatformSpec) => string[];
  program: (spec: HostedControlPlaneSpec, inputs: Inputs) => Omit<CloudProgram, 'image'>;
}

/** What differs between platforms, as plain data and pure functions. */
export interface Platform {
  /** Whether pools make Machines for a provider to fulfil. If not, users boot hosts with the pool's user data. */
  hasMachines: boolean;
  /** Whether nodes share a kernel, whose global settings they must then leave alone. */
  sharedKernel: boolean;
  /** How the CLI publishes a cluster that has no domain. A cloud's nodes have no address that lasts. */
  publishing: 'NodePort' | 'LoadBalancer';
  /** Whether a cloud controller manager initialises nodes, which their kubelets then leave to it. */
  externalCloudProvider: boolean;
  /** Its block in `spec.platform`. */
  block?: 'aws' | 'ibmcloud';
  problems?: (spec: PlatformSpec) => Problem[];
  poolProblems?: (pool: NodePool['spec'], cluster: PlatformSpec) => Problem[];
  references?: (spec: PlatformSpec) => Reference[];
  /** The paths in its block that it does not act on, given the rest. */
  unapplied?: (spec: PlatformSpec) => string[];
  cloudController?: CloudController;
  description?: (spec: PlatformSpec) => PlatformDescription;
  guestObjects?: (spec: PlatformSpec) => KubeObject[];
}
