import type { ControlPlane } from '../../control-plane/control-plane.ts';
import type { ClusterConfigInput } from '../../guest/cluster-config.ts';
import { refOf } from '../../kube/controller.ts';

export function clusterConfigInput({ cluster, spec, endpoints, network }: ControlPlane): ClusterConfigInput {
  const { podRanges, serviceCIDRs } = network;
  return { name: refOf(cluster).name, spec, apiServer: endpoints.APIServer, podRanges, serviceCIDRs };
}
