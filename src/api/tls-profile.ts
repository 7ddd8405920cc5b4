// OpenShift's TLS profiles, in the terms of Kubernetes' programs.
import { approvedCiphers } from '../kube/fips.ts';
import type { HostedClusterSpec } from './hosted-cluster.ts';
import { problemsAt, type Problem } from './syntax.ts';

type Spec = Pick<HostedClusterSpec, 'configuration' | 'fips'>;

export interface TlsSettings {
  minVersion: string;
  /** By Go's names. Absent from TLS 1.3 on, where Go offers no choice. */
  cipherSuites?: string[];
}

/** Go's names, by OpenSSL's. */
const intermediate = {
  'ECDHE-ECDSA-AES128-GCM-SHA256': 'TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256',
  'ECDHE-RSA-AES128-GCM-SHA256': 'TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256',
  'ECDHE-ECDSA-AES256-GCM-SHA384': 'TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384',
  'ECDHE-RSA-AES256-GCM-SHA384': 'TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384',
  'ECDHE-ECDSA-CHACHA20-POLY1305': 'TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256',
  'ECDHE-RSA-CHACHA20-POLY1305': 'TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256',
};
const old = {
  ...intermediate,
  'ECDHE-ECDSA-AES128-SHA256': 'TLS_ECDHE_ECDSA_WITH_AES_128_CBC_SHA256',
  'ECDHE-RSA-AES128-SHA256': 'TLS_ECDHE_RSA_WITH_AES_128_CBC_SHA256',
  'ECDHE-ECDSA-AES128-SHA': 'TLS_ECDHE_ECDSA_WITH_AES_128_CBC_SHA',
  'ECDHE-RSA-AES128-SHA': 'TLS_ECDHE_RSA_WITH_AES_128_CBC_SHA',
  'ECDHE-ECDSA-AES256-SHA': 'TLS_ECDHE_ECDSA_WITH_AES_256_CBC_SHA',
  'ECDHE-RSA-AES256-SHA': 'TLS_ECDHE_RSA_WITH_AES_256_CBC_SHA',
  'AES128-GCM-SHA256': 'TLS_RSA_WITH_AES_128_GCM_SHA256',
  'AES256-GCM-SHA384': 'TLS_RSA_WITH_AES_256_GCM_SHA384',
  'AES128-SHA256': 'TLS_RSA_WITH_AES_128_CBC_SHA256',
  'AES128-SHA': 'TLS_RSA_WITH_AES_128_CBC_SHA',
  'AES256-SHA': 'TLS_RSA_WITH_AES_256_CBC_SHA',
  'DES-CBC3-SHA': 'TLS_RSA_WITH_3DES_EDE_CBC_SHA',
};
const goNames = new Map(Object.entries(old));

/** Mozilla's lists have these too. Go always offers the first three, and never the rest. */
const withoutEffect = new Set([
  'TLS_AES_128_GCM_SHA256',
  'TLS_AES_256_GCM_SHA384',
  'TLS_CHACHA20_POLY1305_SHA256',
  'ECDHE-ECDSA-AES256-SHA384',
  'ECDHE-RSA-AES256-SHA384',
  'AES256-SHA256',
  'DHE-RSA-AES128-GCM-SHA256',
  'DHE-RSA-AES256-GCM-SHA384',
  'DHE-RSA-CHACHA20-POLY1305',
  'DHE-RSA-AES128-SHA256',
  'DHE-RSA-AES256-SHA256',
]);

const profiles = {
  Old: { minVersion: 'VersionTLS10', cipherSuites: Object.values(old) },
  Intermediate: { minVersion: 'VersionTLS12', cipherSuites: Object.values(intermediate) },
  Modern: { minVersion: 'VersionTLS13' },
};

/** FIPS mode narrows any profile. */
export function tlsSettings(spec: Spec): TlsSettings {
  const asked = profileOf(spec);
  if (!spec.fips || !asked.cipherSuites) return asked;
  const approved = approvedCiphers.map((name) => goNames.get(name));
  return {
    ...profiles.Intermediate,
    cipherSuites: asked.cipherSuites.filter((name) => approved.includes(name)),
  };
}

function profileOf({ configuration }: Spec): TlsSettings {
  const { type, custom } = configuration?.apiServer?.tlsSecurityProfile ?? {};
  if (type !== 'Custom') return profiles[type || 'Intermediate'];
  const minVersion = custom?.minTLSVersion || profiles.Intermediate.minVersion;
  if (minVersion === profiles.Modern.minVersion) return profiles.Modern;
  const ciphers = custom?.ciphers?.length ? custom.ciphers : Object.keys(intermediate);
  return { minVersion, cipherSuites: [...new Set(ciphers.flatMap((name) => goNames.get(name) ?? []))] };
}

/** For our own servers, which take OpenSSL's names. */
export function openSslCiphers({ cipherSuites }: TlsSettings): string[] | undefined {
  return cipherSuites && [...goNames].filter(([, go]) => cipherSuites.includes(go)).map(([name]) => name);
}

export function tlsProfileProblems(spec: Spec): Problem[] {
  const path = 'spec.configuration.apiServer.tlsSecurityProfile.custom';
  const { type, custom } = spec.configuration?.apiServer?.tlsSecurityProfile ?? {};
  if (type !== 'Custom') return [];
  const { ciphers = [] } = custom ?? {};
  const unknown = ciphers.findIndex((name) => !goNames.has(name) && !withoutEffect.has(name));
  if (unknown < 0) return problemsAt(`${path}.ciphers`, unusable(tlsSettings(spec)));
  return problemsAt(
    `${path}.ciphers[${unknown}]`,
    `${JSON.stringify(ciphers[unknown])} is not a cipher suite that Kubernetes has. Use OpenSSL's names, such as ECDHE-ECDSA-AES128-GCM-SHA256.`,
  );
}

function unusable({ cipherSuites }: TlsSettings): string | undefined {
  const lacks = (pattern: RegExp): boolean => cipherSuites?.some((name) => pattern.test(name)) === false;
  const fix = 'Add ECDHE-ECDSA-AES128-GCM-SHA256.';
  if (lacks(/_ECDHE_\w+_AES_128_GCM/)) {
    return `HTTP/2 requires an ECDHE suite with AES128-GCM, and the API server would not start without one. ${fix}`;
  }
  if (lacks(/_ECDSA_\w+_(GCM|POLY1305)/)) {
    return `the cluster's certificates are ECDSA, so no HTTP/2 client could connect with any of these. ${fix}`;
  }
  return undefined;
}
