import type { Context, Runnable } from '../context.ts';
import { awsClusterControllers } from './cluster/controllers.ts';
import { ClusterAccess } from './cluster-access.ts';
import { awsMachineControllers } from './machine/controllers.ts';
import { privateLinkControllers } from './private-link/controllers.ts';

export function awsControllers(context: Context): Runnable[] {
  const access = new ClusterAccess();
  return [awsClusterControllers, awsMachineControllers, privateLinkControllers].flatMap((make) =>
    make(context, access),
  );
}
