import type { Context, Runnable } from '../../context.ts';
import type { ClusterAccess } from '../cluster-access.ts';

export function awsClusterControllers(_context: Context, _access: ClusterAccess): Runnable[] {
  return [];
}
