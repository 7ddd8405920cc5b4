import tls, { type SecureContextOptions, type SecureVersion } from 'node:tls';

const versions: Partial<Record<string, SecureVersion>> = {
  VersionTLS10: 'TLSv1',
  VersionTLS11: 'TLSv1.1',
  VersionTLS12: 'TLSv1.2',
  VersionTLS13: 'TLSv1.3',
};

/** A server's options, from a version as Kubernetes names it and a list of ciphers as OpenSSL writes it. */
export function tlsOptions(version: string = 'VersionTLS12', ciphers?: string): SecureContextOptions {
  const minVersion = versions[version];
  if (!minVersion) throw new Error(`the TLS version must be one of ${Object.keys(versions).join(', ')}`);
  // Versions before 1.2 sign with SHA-1, which OpenSSL allows only at its lowest level.
  const level = minVersion < 'TLSv1.2' ? ':@SECLEVEL=0' : '';
  // A list that names none for TLS 1.3 would get all of OpenSSL's, whatever FIPS mode has ruled out.
  const modern = tls.DEFAULT_CIPHERS.split(':').filter((name) => name.startsWith('TLS_'));
  return { minVersion, ciphers: ciphers && [...modern, ciphers].join(':') + level };
}
