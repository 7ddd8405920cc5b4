import { endpoints, endpointSlices, secrets, type KubeObject, type Resource } from '../kube/resources.ts';
import { apiProxy, type ApiProxyInput } from './api-proxy.ts';
import { autoscalerAccess } from './autoscaler-access.ts';
import { addonResources, clusterAddons } from './cluster-addons.ts';
import { isProxied, proxySecret } from './cluster-proxy.ts';
import { bootstrapTokenSecret, nodeAccess, type BootstrapToken } from './node-access.ts';
import { tunnelAgent, type TunnelAgentInput } from './tunnel-agent.ts';

export interface GuestInput extends ApiProxyInput, TunnelAgentInput {
  bootstrapTokens: BootstrapToken[];
  autoscaler?: boolean | undefined;
  /** An adopted cluster came with its own pod network, DNS and kube-proxy. */
  adopted: boolean;
}

export const guestResources: Resource[] = [...addonResources, secrets, endpoints, endpointSlices];

/** Everything that we keep inside a hosted cluster, in the order in which it is applied. */
export function guestObjects(input: GuestInput): KubeObject[] {
  // Behind a proxy, the add-ons use the forwarder on their node, which needs neither Services nor a pod network.
  const apiServer = isProxied(input, input.apiServer) ? input.advertised : input.apiServer;
  return [
    ...nodeAccess(),
    ...input.bootstrapTokens.map((token) => bootstrapTokenSecret(token)),
    ...(input.autoscaler ? autoscalerAccess() : []),
    ...(input.adopted ? [] : clusterAddons({ ...input, apiServer })),
    ...proxySecret(input, [input.apiServer, input.tunnel]),
    ...apiProxy(input),
    ...tunnelAgent(input),
  ];
}
