import type { HostedCluster } from '../../../api/hosted-cluster.ts';
import type { HostedControlPlane } from '../../../api/hosted-control-plane.ts';
import { withDeadline } from '../../../kube/waiting.ts';
import type { Context } from '../../context.ts';
import type { ClusterAccess } from '../cluster-access.ts';

/** The cluster that is worked on, and the way to call AWS as its roles. */
export interface Subject {
  access: ClusterAccess;
  cluster: HostedCluster;
  controlPlane: HostedControlPlane;
}

/** Ends one step early enough for the others to run, and for status to say what happened. */
export function within<T>(
  context: Context,
  seconds: number,
  step: (context: Context) => Promise<T>,
): Promise<T> {
  const deadline = {
    ms: seconds * 1000,
    message: `AWS did not answer within ${seconds} s`,
    signal: context.signal,
  };
  return withDeadline(deadline, (signal) => step({ ...context, signal }));
}
