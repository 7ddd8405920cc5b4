import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';
import { endpointOf, type Endpoint } from '../transport/sockets.ts';

/** Errors leave the URL out, since it may hold a password. */
function checked(url: string, origin: string): string {
  const parsed = URL.parse(url);
  if (parsed?.hostname && /^(https?|socks5h?):$/.test(parsed.protocol)) return url;
  throw new Error(`${origin} must be an http://, https:// or socks5:// URL`);
}

/** Matches one entry of NO_PROXY as Go does, so that we and kubectl take the same route. */
function exempts(entry: string, { host, port }: Endpoint): boolean {
  if (entry === '*') return true;
  const address = isIP(host) ? ipaddr.process(host) : undefined;
  if (ipaddr.isValidCIDR(entry)) {
    const range = ipaddr.parseCIDR(entry);
    return address?.kind() === range[0].kind() && address.match(range);
  }
  const [, name = entry, onlyPort] =
    /^\[(.+)\](?::(\d+))?$/.exec(entry) ?? /^([^:]+):(\d+)$/.exec(entry) ?? [];
  if (onlyPort && Number(onlyPort) !== port) return false;
  if (address) return isIP(name) !== 0 && ipaddr.process(name).toString() === address.toString();
  const domain = name.replace(/^\*\./, '.');
  return domain.startsWith('.') ? host.endsWith(domain) : host === domain || host.endsWith(`.${domain}`);
}

/** The proxy for a server: the kubeconfig's proxy-url, else the environment's unless NO_PROXY exempts it. */
export function proxyFor(
  server: string,
  proxyUrl: string | undefined,
  env: NodeJS.ProcessEnv,
): string | undefined {
  if (proxyUrl) return checked(proxyUrl, 'proxy-url');
  const read = (name: string): string => (env[name] || env[name.toLowerCase()] || '').trim();
  const url = new URL(server);
  const variable = url.protocol === 'https:' ? 'HTTPS_PROXY' : 'HTTP_PROXY';
  const proxy = read(variable);
  const exemptions = [
    'localhost',
    '127.0.0.0/8',
    '::1',
    ...read('NO_PROXY')
      .toLowerCase()
      .split(/[\s,]+/),
  ];
  if (!proxy || exemptions.some((entry) => entry && exempts(entry, endpointOf(url)))) return undefined;
  return checked(proxy.includes('://') ? proxy : `http://${proxy}`, variable);
}
