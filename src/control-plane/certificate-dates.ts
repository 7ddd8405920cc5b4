import type { HostedControlPlaneSpec } from '../api/hosted-control-plane.ts';
import { hasSuppliedCertificates } from '../api/pki-settings.ts';
import { perObject } from '../kube/per-object.ts';
import type { Secret } from '../kube/resources.ts';
import { secretValue } from '../kube/secret-data.ts';
import { renewalTime, type Validity } from '../pki/inspection.ts';
import { readCertificates } from '../pki/pem.ts';
import type { Certificate } from './certificate.ts';
import { certificates } from './certificates.ts';
import { type FindSecret, keyNamesOf, signerFields } from './keys.ts';

export interface CertificateDate {
  /** Of its Secret. */
  name: string;
  /** Whether the operator renews it by itself. */
  renews: boolean;
  dueAt: number;
  expiresAt: number;
}

type Spec = Pick<HostedControlPlaneSpec, 'etcd' | 'pki'>;

// Parsing every certificate of a fleet would take seconds at each scrape.
function validityIn(field: string): (secret: Secret) => Validity | undefined {
  return perObject((secret: Secret) => {
    const [first] = readCertificates(secretValue(secret, field) ?? '') ?? [];
    return first && { validFrom: first.validFrom, validTo: first.validTo };
  });
}

const ofSigner = validityIn(signerFields.cert);
const ofLeaf = validityIn('tls.crt');

/** Of a cluster's CAs, and of all that they issued. */
export function certificateDates(spec: Spec, find: FindSecret): CertificateDate[] {
  const dated = (name: string, read: typeof ofLeaf, renews: boolean): CertificateDate[] => {
    const secret = find(name);
    const validity = secret && read(secret);
    if (!validity) return [];
    const dueAt = renewalTime(validity, renews ? undefined : 1 / 10);
    return [{ name, renews, dueAt, expiresAt: Date.parse(validity.validTo) }];
  };
  return [
    ...keyNamesOf(spec).flatMap((name) => dated(name, ofSigner, false)),
    ...Object.values<Certificate>(certificates).flatMap(({ secret }) =>
      dated(secret, ofLeaf, !hasSuppliedCertificates(spec)),
    ),
  ];
}
