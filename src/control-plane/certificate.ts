import type { CertificateRequest } from '../pki/certificates.ts';
import type { ControlPlane } from './control-plane.ts';
import { type FindSecret, type SignerName, trustBundle } from './keys.ts';

/** An identity. Its Secret holds `tls.crt` and `tls.key`, and in `ca.crt` whom it trusts at the other end. */
export interface Certificate extends Omit<CertificateRequest, 'hosts' | 'lifetimeMs'> {
  secret: string;
  signer: SignerName;
  trusts: SignerName[];
  /** CAs that the spec adds to those, as PEM. */
  alsoTrusts?: (controlPlane: ControlPlane) => string;
  hosts?: (controlPlane: ControlPlane) => string[];
  /** Without this, every cluster that has its signer has it. */
  isNeeded?: (controlPlane: ControlPlane) => boolean;
}

/** Whom its holder trusts, as the entry of its Secret. */
export function trustOf(
  certificate: Certificate,
  controlPlane: ControlPlane,
  find: FindSecret,
): { 'ca.crt'?: string } {
  const trusted = trustBundle(find, ...certificate.trusts) + (certificate.alsoTrusts?.(controlPlane) ?? '');
  return trusted ? { 'ca.crt': trusted } : {};
}
