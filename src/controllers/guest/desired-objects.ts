import { labels } from '../../api/names.ts';
import { proxySettings } from '../../api/proxy.ts';
import { certificates } from '../../control-plane/certificates.ts';
import type { ControlPlane } from '../../control-plane/control-plane.ts';
import { readCertificate } from '../../control-plane/credentials.ts';
import { openShiftAPIRoute } from '../../control-plane/direct-routes.ts';
import { requireValue, signerFields, signers } from '../../control-plane/keys.ts';
import { loginInputOf } from '../../control-plane/login-settings.ts';
import { tunnelServerName } from '../../control-plane/publishing.ts';
import { nodeRouteID } from '../../control-plane/router-backends.ts';
import { additionalCAs } from '../../control-plane/setting-references.ts';
import { isOnSomeNode, networkAgent } from '../../guest/builtin-network.ts';
import { guestObjects } from '../../guest/guest-objects.ts';
import { imagePolicyObjects } from '../../guest/image-policy.ts';
import { loginObjects } from '../../guest/login-objects.ts';
import { openShiftAPIObjects } from '../../guest/openshift-api.ts';
import { contentHash } from '../../kube/content-hash.ts';
import { daemonSets, isKind, type KubeObject } from '../../kube/resources.ts';
import { findPlatform } from '../../platforms/platforms.ts';
import { konnectivityImages } from '../../release/konnectivity.ts';
import type { Caches } from '../caches.ts';
import { secretsIn } from '../lookup.ts';
import { bootstrapTokensIn } from '../node-pool/token-secret.ts';
import type { Guest } from './guests.ts';

/** What we keep in a hosted cluster, labelled so that its caches select it. Without `guest`, only what stays there. */
export function desiredObjects(caches: Caches, controlPlane: ControlPlane, guest?: Guest): KubeObject[] {
  const { namespace, spec, state, nodeRelease, ownImage, endpoints, network, inputs } = controlPlane;
  const liveAgent = guest?.objects
    .flatMap((cache) => cache.get(networkAgent) ?? [])
    .find((each) => isKind(daemonSets, each));
  const objects = guestObjects({
    release: nodeRelease,
    ownImage,
    apiServer: endpoints.forNodes,
    routeID: nodeRouteID({ spec, state }),
    advertised: network.advertised,
    podCIDRs: network.podRanges.map(({ cidr }) => cidr),
    serviceCIDR: network.serviceCIDR,
    builtinNetwork: network.builtin,
    handingOver: !network.builtin && isOnSomeNode(liveAgent),
    fips: spec.fips,
    rootID: contentHash(requireValue(secretsIn(caches, namespace), signers.root, signerFields.cert), 8),
    adopted: spec.adoption !== undefined,
    sharedKernel: findPlatform(spec.platform.type)?.sharedKernel ?? false,
    proxy: proxySettings(spec),
    additionalCAs: additionalCAs(inputs),
    bootstrapTokens: bootstrapTokensIn(caches, namespace),
    autoscaler: spec.autoscaler,
    clusterAPI: spec.clusterAPI,
    cloudController: spec.cloudController,
    konnectivityAgent: konnectivityImages(controlPlane.release.images)?.agent,
    tunnel: {
      ...endpoints.Konnectivity,
      serverName: tunnelServerName({ spec, state }, endpoints),
      ...readCertificate(secretsIn(caches, namespace), certificates.tunnelAgent),
    },
  });
  return [
    ...objects,
    ...(controlPlane.platform.guestObjects ?? []),
    ...(spec.openShiftAPI
      ? openShiftAPIObjects(
          openShiftAPIRoute.asked,
          readCertificate(secretsIn(caches, namespace), certificates.operator).ca,
        )
      : []),
    ...loginObjects(loginInputOf(controlPlane)),
    ...imagePolicyObjects(controlPlane, secretsIn(caches, namespace)),
  ].map((each) => ({
    ...each,
    metadata: { ...each.metadata, labels: { ...each.metadata.labels, [labels.guestObject]: 'true' } },
  }));
}
