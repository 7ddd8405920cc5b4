import type { ControlPlane } from '../../control-plane/control-plane.ts';
import { endpointURL } from '../../control-plane/publishing.ts';
import type { ClusterConfigInput } from '../../guest/cluster-config.ts';
import { refOf } from '../../kube/keys.ts';

export function clusterConfigInput({
  cluster,
  spec,
  endpoints,
  network,
  platform,
}: ControlPlane): ClusterConfigInput {
  const { podRanges, serviceCIDRs } = network;
  const urls = { external: endpointURL(endpoints.APIServer), internal: endpointURL(endpoints.forNodes) };
  return { name: refOf(cluster).name, spec, urls, podRanges, serviceCIDRs, platform: platform.description };
}
