import {
  clusterRoleBindings,
  clusterRoles,
  configMaps,
  daemonSets,
  serviceAccounts,
  services,
  type KubeObject,
  type Resource,
} from '../kube/resources.ts';
import type { AddonInput } from './addon-input.ts';
import { builtinNetwork, networkHandOver } from './builtin-network.ts';
import { coreDNS } from './coredns.ts';
import { kubeProxy } from './kube-proxy.ts';

export const addonResources: Resource[] = [
  serviceAccounts,
  clusterRoles,
  clusterRoleBindings,
  configMaps,
  services,
  daemonSets,
];

/** What any cluster needs before its pods can talk: Services, a pod network and DNS. */
export function clusterAddons(input: AddonInput): KubeObject[] {
  return [
    ...kubeProxy(input),
    ...(input.builtinNetwork ? builtinNetwork(input) : []),
    ...(input.handingOver ? [networkHandOver(input)] : []),
    ...coreDNS(input),
  ];
}
