// `spec.configuration.proxy`. Its URLs may hold a password, so no message here quotes one.
import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';
import type { HostedClusterSpec } from './hosted-cluster.ts';
import { isPrivate, privateDomain, type PublishingSpec } from './publishing.ts';
import { problemsAt, type Problem } from './syntax.ts';

type Spec = Pick<HostedClusterSpec, 'configuration'> & PublishingSpec;

export interface ProxySettings {
  httpProxy?: string;
  httpsProxy?: string;
  noProxy: string[];
}

const maxLength = 8192;
// Stricter than URL: the text goes as it is to Go, curl and systemd, and each reads the unusual in its own way.
const proxyURL = /^https?:\/\/(([\w.~!$&()*+,;=:-]|%[\da-f]{2})+@)?([\w.-]+|\[[\da-f:.]+\])(:\d+)?\/?$/i;
const hostOrDomain = /^((\*?\.)?[\w-]+(\.[\w-]+)*\.?|\[[\da-f:.]+\])(:\d{1,5})?$/i;

function entriesOf(noProxy = ''): string[] {
  return noProxy.split(/[\s,]+/).filter(Boolean);
}

/** Go and curl both read a bare host as an http proxy. */
function withScheme(address: string): string {
  return address.includes('://') ? address : `http://${address}`;
}

/** Undefined if there is no proxy. What lies inside the cluster is exempt from it. */
export function proxySettings(spec: Spec): ProxySettings | undefined {
  const { configuration, networking } = spec;
  const { httpProxy, httpsProxy, noProxy } = configuration?.proxy ?? {};
  if (!httpProxy && !httpsProxy) return undefined;
  const { machineNetwork = [], clusterNetwork, serviceNetwork } = networking;
  const ranges = [...machineNetwork, ...clusterNetwork, ...serviceNetwork]
    .map(({ cidr }) => cidr)
    // It says that machines may be anywhere, not that nothing needs the proxy.
    .filter((cidr) => !cidr.endsWith('/0'));
  const own = entriesOf(noProxy);
  const exempt = [
    'localhost',
    '127.0.0.1',
    '::1',
    '.svc',
    '.cluster.local',
    ...(isPrivate(spec) ? [`.${privateDomain}`] : []),
    ...ranges,
    ...own,
  ];
  return {
    ...(httpProxy && { httpProxy: withScheme(httpProxy) }),
    ...(httpsProxy && { httpsProxy: withScheme(httpsProxy) }),
    // curl honours the wildcard only when it stands alone.
    noProxy: own.includes('*') ? ['*'] : [...new Set(exempt)],
  };
}

/** Go reads either case, and curl reads `http_proxy` only in lower case. */
export function proxyEnvironment({ httpProxy, httpsProxy, noProxy }: ProxySettings): Record<string, string> {
  const variables = { HTTP_PROXY: httpProxy, HTTPS_PROXY: httpsProxy, NO_PROXY: noProxy.join(',') };
  return Object.fromEntries(
    Object.entries(variables).flatMap(([name, value]) =>
      value ? [name, name.toLowerCase()].map((each) => [each, value]) : [],
    ),
  );
}

export function proxyProblems({ configuration }: Spec): Problem[] {
  const path = 'spec.configuration.proxy';
  const proxy = configuration?.proxy ?? {};
  return (['httpProxy', 'httpsProxy', 'noProxy'] as const).flatMap((field) => {
    const text = proxy[field];
    if (!text) return [];
    if (text.length > maxLength) {
      return problemsAt(`${path}.${field}`, `must have at most ${maxLength} characters.`);
    }
    return problemsAt(
      `${path}.${field}`,
      field === 'noProxy' ? exemptionProblem(text) : urlProblem(withScheme(text)),
    );
  });
}

function urlProblem(url: string): string | undefined {
  if (proxyURL.test(url) && URL.canParse(url)) return undefined;
  return 'must be a URL such as http://proxy.example.com:3128, with no path. Percent-encode other characters than letters and digits in a user or password.';
}

function exemptionProblem(noProxy: string): string | undefined {
  const index = entriesOf(noProxy).findIndex(
    (entry) => entry !== '*' && !hostOrDomain.test(entry) && !isIP(entry) && !ipaddr.isValidCIDR(entry),
  );
  return index < 0
    ? undefined
    : `entry ${index + 1} must be a host, a domain such as .example.com, an address or a range.`;
}
