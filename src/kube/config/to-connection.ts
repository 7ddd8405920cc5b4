import type { Connection } from '../connection.ts';
import { cleanText } from '../text-file.ts';
import type { User } from './schema.ts';
import type { Chosen } from './select.ts';

/** The content of the files that an entry names in place of inline data. */
export interface PemFiles {
  ca?: string | undefined;
  cert?: string | undefined;
  key?: string | undefined;
}

function isPem(text: string): boolean {
  const begin = text.indexOf('-----BEGIN ');
  return begin >= 0 && text.includes('-----END ', begin);
}

function pem(field: string, base64: string | undefined, file: string | undefined): string | undefined {
  if (base64?.includes('-----BEGIN ')) throw new Error(`${field}-data must be base64-encoded, not plain PEM`);
  const text = base64 === undefined ? file : cleanText(Buffer.from(base64, 'base64').toString());
  if (text === undefined || isPem(text)) return text;
  if (base64 === undefined) throw new Error(`the ${field} file does not hold PEM text`);
  throw new Error(
    `${field}-data is not base64-encoded PEM text; if it came from "kubectl config view", add --raw`,
  );
}

function serverUrl(server: string | undefined): string {
  if (!server) throw new Error('the cluster has no server');
  const address = server.includes('://') ? server.trim() : `https://${server.trim()}`;
  if (/^https?:$/.test(URL.parse(address)?.protocol ?? '')) return address;
  throw new Error("the cluster's server is not a URL such as https://HOST:6443");
}

export function checkedToken(token: string, origin: string): string {
  const trimmed = token.trim();
  if (/^[ -~]+$/.test(trimmed)) return trimmed;
  throw new Error(`${origin} is empty, or holds a line break or another character that no token has`);
}

function tokenOf({ token, 'auth-provider': provider }: User): string | undefined {
  if (token !== undefined) return checkedToken(token, "the user's token");
  if (!provider) return undefined;
  // kubectl keeps this token fresh in the file, which is how IBM Cloud's kubeconfigs work.
  const idToken = provider.name === 'oidc' ? provider.config?.['id-token'] : undefined;
  if (typeof idToken === 'string') return checkedToken(idToken, "the user's id-token");
  throw new Error(`auth-provider "${provider.name}" is not supported; use that provider's exec plug-in`);
}

function headersOf(user: User): Connection['headers'] {
  const login = Buffer.from(`${user.username}:${user.password ?? ''}`).toString('base64');
  const extras = Object.entries(user['as-user-extra'] ?? {});
  const headers = [
    ['authorization', user.username && `Basic ${login}`],
    ['impersonate-user', user.as],
    ['impersonate-uid', user['as-uid']],
    ['impersonate-group', user['as-groups']],
    ...extras.map(([key, values]) => [`impersonate-extra-${encodeURIComponent(key)}`, values]),
  ].filter(([, value]) => value !== undefined);
  return headers.length > 0 ? Object.fromEntries(headers) : undefined;
}

/** The part of a connection that needs no file, program or environment. */
export function toConnection({ cluster, user, namespace }: Chosen, files: PemFiles = {}): Connection {
  const server = serverUrl(cluster.server);
  const ca = pem('certificate-authority', cluster['certificate-authority-data'], files.ca);
  const cert = pem('client-certificate', user['client-certificate-data'], files.cert);
  const key = pem('client-key', user['client-key-data'], files.key);
  const insecureSkipTlsVerify = cluster['insecure-skip-tls-verify'];
  if (cert && !key) throw new Error('the user has a client-certificate but no client-key');
  if (ca && insecureSkipTlsVerify) {
    throw new Error('the cluster has both a certificate-authority and insecure-skip-tls-verify; remove one');
  }
  const tlsServerName = cluster['tls-server-name'];
  const credentials = { cert, key, token: tokenOf(user), headers: headersOf(user) };
  return { server, ca, tlsServerName, insecureSkipTlsVerify, namespace, ...credentials };
}
