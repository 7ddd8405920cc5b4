// The API server dials every webhook and aggregated API through the tunnel. These are ours, so the tunnel server dials them itself.
// A tenant's webhook can name them too, so each must be safe to call for someone who has no credential.
import { imagePolicyPorts } from '../api/ports.ts';
import type { Endpoint } from './publishing.ts';

export interface DirectRoute {
  /** What the API server asks for. The name is in no DNS, and is in a webhook's certificate. */
  asked: Endpoint;
  /** As seen from the API server's pod. */
  dialled: Endpoint;
}

export const tokenReviewRoute: DirectRoute = {
  asked: { host: 'oauth.hypershift.invalid', port: 8443 },
  dialled: { host: 'oauth-openshift-review', port: 8443 },
};

export const imagePolicyRoute: DirectRoute = {
  asked: { host: 'image-policy.hypershift.invalid', port: imagePolicyPorts.reviews },
  dialled: { host: '127.0.0.1', port: imagePolicyPorts.reviews },
};

export const openShiftAPIRoute: DirectRoute = {
  // An endpoint must be an address. RFC 7600 reserves this one, which no host has.
  asked: { host: '192.0.0.8', port: 443 },
  dialled: { host: 'openshift-apiserver', port: 443 },
};
