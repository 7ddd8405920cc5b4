import type { HostedCluster } from './hosted-cluster.ts';
import { endpointAccessOf, exposureOf, hostnameOf, isPrivate, servicesOf } from './publishing.ts';

/** The settings that this cluster's way of publishing has no use for. */
export function unappliedPublishing({ spec, status }: HostedCluster): string[] {
  const entries = spec.services.flatMap(({ service, servicePublishingStrategy: strategy }, index) => {
    const path = `spec.services[${index}]`;
    const name = servicesOf(spec).find((each) => each === service);
    if (!name) return strategy.type === 'None' ? [] : path;
    if (hostnameOf(spec, name)) return [];
    if (strategy.route?.hostname) return `${path}.servicePublishingStrategy.route.hostname`;
    const isFound = isPrivate(spec) || status?.state?.router === 'OpenShift';
    return name === 'OAuthServer' && strategy.type === 'Route' && !isFound
      ? `${path} (it needs route.hostname)`
      : [];
  });
  const awsAccess = spec.platform.aws?.endpointAccess ?? 'Public';
  const isUnlimited =
    spec.networking.apiServer?.allowedCIDRBlocks?.length && exposureOf(spec, 'APIServer') === 'NodePort';
  return [
    ...entries,
    ...(awsAccess === 'Public' || awsAccess === endpointAccessOf(spec)
      ? []
      : ['spec.platform.aws.endpointAccess']),
    ...(isUnlimited
      ? ['spec.networking.apiServer.allowedCIDRBlocks (a node port does not see who connects)']
      : []),
  ];
}
