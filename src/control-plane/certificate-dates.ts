import type { HostedControlPlaneSpec } from '../api/hosted-control-plane.ts';
import { hasSuppliedCertificates } from '../api/pki-settings.ts';
import type { Secret } from '../kube/resources.ts';
import { secretValue } from '../kube/secret-data.ts';
import { renewalTime } from '../pki/inspection.ts';
import { readCertificates } from '../pki/pem.ts';
import { type Certificate, certificates } from './certificates.ts';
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

// Parsing every certificate of a fleet would take seconds at each scrape. A cache replaces a Secret that changes.
const parsed = new WeakMap<Secret, CertificateDate[]>();

/** Of a cluster's CAs, and of all that they issued. */
export function certificateDates(spec: Spec, find: FindSecret): CertificateDate[] {
  const dated = (name: string, field: string, renews: boolean): CertificateDate[] => {
    const secret = find(name);
    if (!secret) return [];
    const dates =
      parsed.get(secret) ??
      (readCertificates(secretValue(secret, field) ?? '') ?? []).slice(0, 1).map((each) => ({
        name,
        renews,
        dueAt: renewalTime(each, renews ? undefined : 1 / 10),
        expiresAt: Date.parse(each.validTo),
      }));
    parsed.set(secret, dates);
    return dates;
  };
  return [
    ...keyNamesOf(spec).flatMap((name) => dated(name, signerFields.cert, false)),
    ...Object.values<Certificate>(certificates).flatMap(({ secret }) =>
      dated(secret, 'tls.crt', !hasSuppliedCertificates(spec)),
    ),
  ];
}
