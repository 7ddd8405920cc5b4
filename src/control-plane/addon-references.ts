import type { HostedClusterSpec } from '../api/hosted-cluster.ts';
import type { Reference } from './inputs.ts';

export function addonReferences(_spec: HostedClusterSpec): Reference[] {
  return [];
}
