import type { Management } from '../control-plane/management.ts';
import type { Client } from '../kube/client.ts';

export async function detectManagement(_client: Client, _signal: AbortSignal): Promise<Management> {
  return { assignsUserIDs: false };
}
