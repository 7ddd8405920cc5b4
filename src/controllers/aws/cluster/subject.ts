import type { HostedCluster } from '../../../api/hosted-cluster.ts';
import type { HostedControlPlane } from '../../../api/hosted-control-plane.ts';
import type { ClusterAccess } from '../cluster-access.ts';

/** The cluster that is worked on, and the way to call AWS as its roles. */
export interface Subject {
  access: ClusterAccess;
  cluster: HostedCluster;
  controlPlane: HostedControlPlane;
}
