import type { Client } from '../../kube/client.ts';
import type { Logger } from '../../kube/log.ts';
import type { Platform } from '../instance/instance.ts';

export const fieldManager = 'hypershift-sandbox';

/** What the parts of the daemon share. */
export interface Daemon extends Platform {
  home: string;
  client: Client;
  log: Logger;
  signal: AbortSignal;
}
