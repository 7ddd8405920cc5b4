import type { NodePool } from '../../api/node-pool.ts';
import type { HostedControlPlane, HostedControlPlaneSpec } from '../../api/hosted-control-plane.ts';
import type { Problem } from '../../api/syntax.ts';
import type { ControlPlane } from '../../control-plane/control-plane.ts';
import type { CloudProgram } from '../../control-plane/platform-parts.ts';
import type { ProviderKinds } from './kinds.ts';

export type ClusterPlatform = HostedControlPlaneSpec['platform'];

/** An infrastructure provider of Cluster API, as plain data and pure functions. */
export interface Provider {
  kinds: ProviderKinds;
  /** Whether it makes the machines of a cluster on this platform. */
  serves: (platform: ClusterPlatform) => boolean;
  /** The spec of the infrastructure cluster, but for the endpoint. The provider only reads it. */
  infrastructure: (spec: HostedControlPlaneSpec) => object;
  /** What keeps a pool from having a machine template until a spec is changed. */
  poolProblems: (pool: NodePool, platform: ClusterPlatform) => Problem[];
  /** The settings of a pool that do nothing in a cluster that it does not serve. */
  idleSettings?: (pool: NodePool) => string[];
  /** The spec of each of a pool's machines, or what has yet to be looked up for it. */
  machine: (pool: NodePool, controlPlane: HostedControlPlane) => { spec: object } | { waitsFor: string };
  controller: ProviderController;
}

export interface ProviderController {
  /** Its name in a release. */
  component: string;
  /** For a release that does not name it. */
  image: string;
  /** The URL of the components that were published with that image. */
  components: string;
  /** Other kinds of its own, in the plural, that it watches whether or not they are used. */
  alsoWatches: string[];
  /** What it needs besides `controllerCommand`. */
  container: (
    controlPlane: Pick<ControlPlane, 'spec' | 'inputs'>,
  ) => { flags: string[] } & Pick<CloudProgram, 'env' | 'mounts' | 'objects'>;
}
