// A host name that two clusters had would lead one's nodes to the other, through DNS or the shared router.
import type { HostedCluster } from '../../api/hosted-cluster.ts';
import { pathOfName, sharedRouterProblems } from '../../api/publishing-validation.ts';
import { claimedNames, isPrivate, privateNameOf, type PublishingSpec } from '../../api/publishing.ts';
import { shardOf } from '../../api/shard.ts';
import { problemsAt, type Problem } from '../../api/syntax.ts';
import { checkedSpec } from '../checked-spec.ts';
import { usesPrivateLink } from '../../platforms/aws/private-link.ts';
import type { Context } from '../context.ts';
import { everyCluster, controlPlaneFor, mayPrecede } from '../lookup.ts';

/** A cluster keeps the names that it runs with. Of two that ask for a new one together, the older gets it. */
export function hostNameProblems({ caches, sharedRouter }: Context, cluster: HostedCluster): Problem[] {
  const { metadata, spec, status } = cluster;
  const running = (each: HostedCluster): string[] => {
    const live = controlPlaneFor(caches, each);
    if (live) return namesOf(each, checkedSpec(live.spec));
    if (!each.status?.state) return [];
    // Another shard's control plane is not cached, and may have all that its spec asks for.
    if (shardOf(each) !== shardOf(cluster)) return namesOf(each);
    // Its HostedControlPlane was deleted, and is made again.
    return namesOf(each, { ...each.spec, kubeAPIServerDNSName: undefined });
  };
  const held = running(cluster);
  const taken = namesOf(cluster)
    .filter((name) => !held.includes(name))
    .flatMap((name) => {
      const rival = everyCluster(caches).find(
        (other) =>
          other.metadata.uid !== metadata.uid &&
          (running(other).includes(name) || (mayPrecede(other, cluster) && namesOf(other).includes(name))),
      );
      if (!rival) return [];
      const whose =
        rival.metadata.namespace === metadata.namespace
          ? `HostedCluster ${rival.metadata.name}`
          : 'a HostedCluster in another namespace';
      return {
        path: claimedNames(spec).includes(name) ? pathOfName(spec, name) : 'metadata.name',
        message: `${name} belongs to ${whose}. Use another name.`,
      };
    });
  const router = status?.state?.router;
  const isShared = router
    ? router === 'Shared'
    : sharedRouter && !isPrivate(spec) && !controlPlaneFor(caches, cluster);
  return [...taken, ...(isShared ? sharedRouterProblems(spec) : [])];
}

/** Upstream's AWS field can be edited, but nodes would lose the name that they joined at. */
export function accessChangeProblems({ caches }: Context, cluster: HostedCluster): Problem[] {
  const live = controlPlaneFor(caches, cluster);
  const isChanged = cluster.status?.state && live && isPrivate(live.spec) !== isPrivate(cluster.spec);
  return problemsAt(
    'spec.platform.aws.endpointAccess',
    isChanged && 'cannot change to or from Public, because that would cut the nodes off. Change it back.',
  );
}

function namesOf({ metadata, spec: asked }: HostedCluster, spec: PublishingSpec = asked): string[] {
  // Behind PrivateLink, each VPC has a zone of its own.
  const zone = usesPrivateLink(spec) ? ` in ${spec.platform.aws?.cloudProviderConfig?.vpc}` : '';
  return [
    ...claimedNames(spec),
    ...(isPrivate(spec) ? [privateNameOf(metadata.name, 'APIServer') + zone] : []),
  ];
}
