import type { Context, Runnable } from '../../context.ts';
import type { ClusterAccess } from '../cluster-access.ts';
import { poolImageController } from './pool-image.ts';
import { instanceController } from './provider.ts';

export function awsMachineControllers(context: Context, access: ClusterAccess): Runnable[] {
  return [poolImageController(context, access), instanceController(context, access)];
}
