import type { Endpoint } from './publishing.ts';

/** What rendering must know of the management cluster. */
export interface Management {
  /** Its admission gives each namespace's pods their user IDs, and refuses others. */
  assignsUserIDs: boolean;
  operatorNamespace: string;
  /** Secrets in that namespace with which to pull our image. */
  pullSecrets?: string[] | undefined;
  /** What stands behind its `kubernetes` Service. Network policies see these, and not the Service's address. */
  apiServers: Endpoint[];
}
