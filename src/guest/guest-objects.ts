import { annotations } from '../api/names.ts';
import { fipsEnv } from '../kube/fips.ts';
import {
  type DaemonSet,
  daemonSets,
  endpoints,
  endpointSlices,
  isKind,
  type KubeObject,
  type Resource,
  secrets,
} from '../kube/resources.ts';
import { fitted } from '../release/image-layout.ts';
import { apiProxy, type ApiProxyInput } from './api-proxy.ts';
import { autoscalerAccess, upstreamAutoscalerAccess } from './autoscaler-access.ts';
import { cloudControllerAccess } from './cloud-controller-access.ts';
import { addonResources, clusterAddons } from './cluster-addons.ts';
import { clusterApiAccess } from './cluster-api-access.ts';
import { isProxied, proxySecret } from './cluster-proxy.ts';
import { imagePolicyResources } from './image-policy.ts';
import { loginResources } from './login-objects.ts';
import { bootstrapTokenSecret, nodeAccess, type BootstrapToken } from './node-access.ts';
import { apiServices } from './openshift-api.ts';
import { tunnelAgent, type TunnelAgentInput } from './tunnel-agent.ts';

export interface GuestInput extends ApiProxyInput, TunnelAgentInput {
  bootstrapTokens: BootstrapToken[];
  autoscaler?: boolean | undefined;
  clusterAPI?: boolean | undefined;
  cloudController?: boolean | undefined;
  /** An adopted cluster came with its own pod network, DNS and kube-proxy. */
  adopted: boolean;
  fips?: boolean | undefined;
  /** Changes with the CA that issues the API server's certificate. */
  rootID?: string | undefined;
}

export const guestResources: Resource[] = [
  ...addonResources,
  ...imagePolicyResources,
  ...loginResources,
  apiServices,
  secrets,
  endpoints,
  endpointSlices,
];

/** Everything that we keep inside a hosted cluster, in the order in which it is applied. */
export function guestObjects(input: GuestInput): KubeObject[] {
  // Behind a proxy, the add-ons use the forwarder on their node, which needs neither Services nor a pod network.
  const apiServer = isProxied(input, input.apiServer) ? input.advertised : input.apiServer;
  return [
    ...nodeAccess(),
    ...input.bootstrapTokens.map((token) => bootstrapTokenSecret(token)),
    ...(input.autoscaler ? (input.clusterAPI ? upstreamAutoscalerAccess : autoscalerAccess)() : []),
    ...(input.clusterAPI ? clusterApiAccess() : []),
    ...(input.cloudController ? cloudControllerAccess() : []),
    ...(input.adopted ? [] : clusterAddons({ ...input, apiServer })),
    ...proxySecret(input, [input.apiServer, input.tunnel]),
    ...apiProxy(input),
    ...tunnelAgent(input),
  ].map((each) => (isKind(daemonSets, each) ? withClusterSettings(each, input) : each));
}

function withClusterSettings(daemon: DaemonSet, { release, fips, rootID }: GuestInput): DaemonSet {
  const copy = structuredClone(daemon);
  const { metadata, spec } = copy.spec?.template ?? {};
  for (const container of fips ? (spec?.containers ?? []) : [])
    container.env = [...(container.env ?? []), ...fipsEnv(container.command)];
  if (spec) spec.containers = spec.containers.map((each) => fitted(release, each));
  // A client of the API server reads its CA once.
  if (metadata && rootID && spec?.serviceAccountName)
    metadata.annotations = { ...metadata.annotations, [annotations.rootCA]: rootID };
  return copy;
}
