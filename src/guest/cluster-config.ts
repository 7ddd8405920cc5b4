// The `config.openshift.io` objects from which programs in a hosted cluster learn its name, domains and ranges.
import type { HostedControlPlaneSpec } from '../api/hosted-control-plane.ts';
import { crds, type KubeObject } from '../kube/resources.ts';

/** A platform's own blocks in the Infrastructure object's `platformSpec` and `platformStatus`. */
export interface PlatformDescription {
  spec: object;
  status: object;
}

export interface ClusterConfigInput {
  name: string;
  spec: Pick<
    HostedControlPlaneSpec,
    | 'configuration'
    | 'dns'
    | 'infraID'
    | 'infrastructureAvailabilityPolicy'
    | 'networking'
    | 'openShiftAPI'
    | 'platform'
  >;
  /** The API server, for users and for nodes. */
  urls: { external: string; internal: string };
  podRanges: { cidr: string; hostPrefix: number }[];
  serviceCIDRs: string[];
  platform?: PlatformDescription | undefined;
}

const configGroup = 'config.openshift.io';
/** Upstream's domain for names that resolve only inside a cluster. */
const fallbackBaseDomain = 'hypershift.local';

const kinds = {
  Infrastructure: { plural: 'infrastructures', about: "The cluster's platform, topology and API server." },
  Network: { plural: 'networks', about: "The cluster's address ranges and type of pod network." },
  DNS: { plural: 'dnses', about: "The cluster's domain, and the zones that hold it." },
  Ingress: { plural: 'ingresses', about: 'The domain under which applications are published.' },
};

interface Kind {
  plural: string;
  about: string;
  group?: string;
  version?: string;
}

const unenforced = 'Stored, but not enforced.';
const forImports = 'Mirrors that image streams import from.';

/** The OpenShift API server watches these. It imports no image without the first. */
const ofOpenShiftAPI = {
  Image: { plural: 'images', about: 'The registries that image streams may import from.' },
  ImageDigestMirrorSet: { plural: 'imagedigestmirrorsets', about: forImports },
  ImageTagMirrorSet: { plural: 'imagetagmirrorsets', about: forImports },
  ImageContentSourcePolicy: {
    plural: 'imagecontentsourcepolicies',
    about: forImports,
    group: 'operator.openshift.io',
    version: 'v1alpha1',
  },
  ClusterResourceQuota: { plural: 'clusterresourcequotas', about: unenforced, group: 'quota.openshift.io' },
  SecurityContextConstraints: {
    plural: 'securitycontextconstraints',
    about: unenforced,
    group: 'security.openshift.io',
  },
};

/** Open schemas, so that a program that knows more of OpenShift's fields can store them. */
export function clusterConfigDefinitions(openShiftAPI: boolean = false): KubeObject[] {
  const open = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };
  return Object.entries<Kind>({ ...kinds, ...(openShiftAPI && ofOpenShiftAPI) }).map(([kind, each]) => {
    const { plural, about, group = configGroup, version = 'v1' } = each;
    const openAPIV3Schema = { type: 'object', description: about, properties: { spec: open, status: open } };
    return {
      apiVersion: crds.apiVersion,
      kind: crds.kind,
      metadata: { name: `${plural}.${group}` },
      spec: {
        group,
        scope: 'Cluster',
        names: { kind, plural, singular: kind.toLowerCase() },
        versions: [
          {
            name: version,
            served: true,
            storage: true,
            subresources: { status: {} },
            schema: { openAPIV3Schema },
          },
        ],
      },
    };
  });
}

export function clusterConfigObjects(input: ClusterConfigInput): KubeObject[] {
  const { dns, configuration, networking } = input.spec;
  const domain = clusterDomain(input);
  const network = {
    networkType: networking.networkType,
    clusterNetwork: input.podRanges,
    serviceNetwork: input.serviceCIDRs,
  };
  const zone = (id: string | undefined): object | undefined => (id ? { id } : undefined);
  return [
    named('Infrastructure', infrastructure(input, domain)),
    named('Network', { spec: network, status: network }),
    named('DNS', {
      spec: {
        baseDomain: domain,
        publicZone: zone(dns?.publicZoneID),
        privateZone: zone(dns?.privateZoneID),
      },
    }),
    named('Ingress', {
      spec: { ...configuration?.ingress, domain: applicationDomain(input) },
    }),
    ...(input.spec.openShiftAPI ? [named('Image', { spec: {} })] : []),
  ];
}

export function applicationDomain(input: Pick<ClusterConfigInput, 'name' | 'spec'>): string {
  return input.spec.configuration?.ingress?.domain || `apps.${clusterDomain(input)}`;
}

function named(kind: keyof typeof kinds | 'Image', body: object): KubeObject {
  return { apiVersion: `${configGroup}/v1`, kind, metadata: { name: 'cluster' }, ...body };
}

function clusterDomain({ name, spec: { dns } }: Pick<ClusterConfigInput, 'name' | 'spec'>): string {
  return [dns?.baseDomainPrefix ?? name, dns?.baseDomain || fallbackBaseDomain].filter(Boolean).join('.');
}

function infrastructure({ spec, urls, platform }: ClusterConfigInput, domain: string): object {
  // OpenShift has no platform Local, and its machines need nothing of one.
  const type = spec.platform.type === 'Local' ? 'None' : spec.platform.type;
  return {
    spec: { platformSpec: { type, ...platform?.spec } },
    status: {
      infrastructureName: spec.infraID,
      platform: type,
      platformStatus: { type, ...platform?.status },
      apiServerURL: urls.external,
      apiServerInternalURI: urls.internal,
      etcdDiscoveryDomain: domain,
      controlPlaneTopology: 'External',
      infrastructureTopology: spec.infrastructureAvailabilityPolicy,
    },
  };
}
