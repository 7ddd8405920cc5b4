export const hostLabel = 'kubernetes.io/hostname';
export const zoneLabel = 'topology.kubernetes.io/zone';

/** Ties an EndpointSlice to its Service. */
export const serviceNameLabel = 'kubernetes.io/service-name';
