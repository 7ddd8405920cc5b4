// Apart from the manifests, so that the CLI's help does not load those.
export const externalDNSProviders = ['aws', 'azure', 'google'] as const;

export type ExternalDNSProvider = (typeof externalDNSProviders)[number];

export const defaultExternalDNSImage = 'registry.k8s.io/external-dns/external-dns:v0.22.0';
