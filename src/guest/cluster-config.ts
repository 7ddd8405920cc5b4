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
    'configuration' | 'dns' | 'infraID' | 'infrastructureAvailabilityPolicy' | 'networking' | 'platform'
  >;
  /** The API server, for users and for nodes. */
  urls: { external: string; internal: string };
  podRanges: { cidr: string; hostPrefix: number }[];
  serviceCIDRs: string[];
  platform?: PlatformDescription | undefined;
}

const group = 'config.openshift.io';
const version = 'v1';
/** Upstream's domain for names that resolve only inside a cluster. */
const fallbackBaseDomain = 'hypershift.local';

const kinds = {
  Infrastructure: { plural: 'infrastructures', about: "The cluster's platform, topology and API server." },
  Network: { plural: 'networks', about: "The cluster's address ranges and type of pod network." },
  DNS: { plural: 'dnses', about: "The cluster's domain, and the zones that hold it." },
  Ingress: { plural: 'ingresses', about: 'The domain under which applications are published.' },
};

/** Open schemas, so that a program that knows more of OpenShift's fields can store them. */
export function clusterConfigDefinitions(): KubeObject[] {
  const open = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };
  return Object.entries(kinds).map(([kind, { plural, about }]) => {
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
      spec: { ...configuration?.ingress, domain: configuration?.ingress?.domain || `apps.${domain}` },
    }),
  ];
}

function named(kind: keyof typeof kinds, body: object): KubeObject {
  return { apiVersion: `${group}/${version}`, kind, metadata: { name: 'cluster' }, ...body };
}

function clusterDomain({ name, spec: { dns } }: ClusterConfigInput): string {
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
