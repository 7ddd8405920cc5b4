import type { Release } from '../release/releases.ts';

export interface AddonInput {
  release: Release;
  ownImage: string;
  /** Where nodes reach the API server. */
  apiServer: { host: string; port: number };
  podCIDRs: string[];
  /** The first range for Services. */
  serviceCIDR: string;
  builtinNetwork: boolean;
  /** The Builtin network has been switched off, and some nodes still have it. */
  handingOver?: boolean;
  /** The nodes share a kernel with other machines, so its global settings are not theirs to change. */
  sharedKernel: boolean;
}
