import { flags } from '../../kube/container.ts';
import { certificates } from '../certificates.ts';
import type { Part } from '../component.ts';
import type { ControlPlane } from '../control-plane.ts';
import { serviceAccountFields, serviceAccountKey } from '../keys.ts';
import { certificateMount, secretMount } from '../mounts.ts';

const serving = certificateMount(certificates.apiServer);
const kubeletClient = certificateMount(certificates.kubeletClient);
const aggregator = certificateMount(certificates.aggregator);
const tokenKey = secretMount(serviceAccountKey);

/** Who the API server is to others, and whom it believes. */
export function identity({ spec }: ControlPlane): Part {
  const { adoption, issuerURL } = spec;
  const formerIssuers = new Set(adoption?.serviceAccountIssuers.filter((each) => each !== issuerURL));
  return {
    mounts: [serving, kubeletClient, aggregator, tokenKey],
    flags: [
      ...flags({
        'tls-cert-file': serving.cert,
        'tls-private-key-file': serving.key,
        'client-ca-file': serving.ca,
        'kubelet-certificate-authority': adoption && !adoption.verifyKubelets ? undefined : kubeletClient.ca,
        'kubelet-client-certificate': kubeletClient.cert,
        'kubelet-client-key': kubeletClient.key,
        'kubelet-preferred-address-types': 'InternalIP,ExternalIP,Hostname',
        'proxy-client-cert-file': aggregator.cert,
        'proxy-client-key-file': aggregator.key,
        'requestheader-client-ca-file': aggregator.ca,
        'requestheader-allowed-names': certificates.aggregator.commonName,
        'requestheader-username-headers': 'X-Remote-User',
        'requestheader-group-headers': 'X-Remote-Group',
        'requestheader-extra-headers-prefix': 'X-Remote-Extra-',
        'service-account-issuer': issuerURL,
        'service-account-jwks-uri': `${issuerURL.replace(/\/$/, '')}/openid/v1/jwks`,
        'service-account-key-file': `${tokenKey.path}/${serviceAccountFields.bundle}`,
        'service-account-signing-key-file': `${tokenKey.path}/${serviceAccountFields.key}`,
      }),
      // The first issuer signs. All are accepted, as issuers and as audiences.
      ...[...formerIssuers].flatMap((issuer) => flags({ 'service-account-issuer': issuer })),
    ],
  };
}
