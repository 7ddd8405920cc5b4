import type { Context, Runnable } from '../../context.ts';
import type { ClusterAccess } from '../cluster-access.ts';
import { awsClusterController } from './controller.ts';
import { tokenController } from './tokens.ts';

export function awsClusterControllers(context: Context, access: ClusterAccess): Runnable[] {
  return [awsClusterController(context, access), tokenController(context)];
}
