import { openSslCiphers, tlsSettings } from '../api/tls-profile.ts';
import { flags } from '../kube/container.ts';
import { featureGatesFlag } from '../release/feature-gates.ts';
import type { ControlPlane } from './control-plane.ts';

/** What `spec.configuration` asks of the API server, the controller manager and the scheduler alike. */
export function settingFlags({ spec, release }: Pick<ControlPlane, 'spec' | 'release'>): string[] {
  return [...tlsFlags({ spec }), ...flags({ 'feature-gates': featureGatesFlag(spec, release.version) })];
}

/** The TLS profile, for a server that is built on Kubernetes' libraries. */
export function tlsFlags({ spec }: Pick<ControlPlane, 'spec'>): string[] {
  const { minVersion, cipherSuites } = tlsSettings(spec);
  return flags({ 'tls-min-version': minVersion, 'tls-cipher-suites': cipherSuites?.join(',') });
}

/** The TLS profile, for a server of ours. */
export function ownTlsFlags({ spec }: Pick<ControlPlane, 'spec'>): string[] {
  const tls = tlsSettings(spec);
  return flags({ 'tls-min-version': tls.minVersion, 'tls-ciphers': openSslCiphers(tls)?.join(':') });
}
