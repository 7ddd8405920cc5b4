// The kubeconfig of `spec.auditWebhook`. The API server never sees the user's text, only what is read from it here.
import { parseKubeconfig, type Cluster, type User } from '../kube/config/schema.ts';
import { chooseContext } from '../kube/config/select.ts';
import type { Connection } from '../kube/connection.ts';
import { parseInlineKubeconfig } from '../kube/kubeconfig.ts';
import { endpointOf, type Endpoint } from '../kube/transport/sockets.ts';
import { isKeyPair } from '../pki/inspection.ts';
import { readCertificates } from '../pki/pem.ts';

export interface AuditReceiver {
  endpoint: Endpoint;
  cluster: Cluster;
  user: User;
}

const maxKiB = 256;

/** Throws at whatever would stop the API server from starting. No error quotes the text. */
export function readAuditReceiver(text: string): AuditReceiver {
  if (text.length > maxKiB * 1024) throw new Error(`kubeconfig: it is larger than ${maxKiB} KiB`);
  const connection = parseInlineKubeconfig(text);
  const { user } = chooseContext([{ config: parseKubeconfig(text, 'kubeconfig'), folder: '' }], undefined);
  const url = new URL(connection.server);
  const problem = addressProblem(url) ?? credentialProblem(url, connection, user);
  if (problem) throw new Error(`kubeconfig: ${problem}`);
  return {
    endpoint: endpointOf(url),
    cluster: {
      server: url.href,
      'tls-server-name': connection.tlsServerName,
      'insecure-skip-tls-verify': connection.insecureSkipTlsVerify,
      'certificate-authority-data': base64(connection.ca),
    },
    user: {
      'client-certificate-data': base64(connection.cert),
      'client-key-data': base64(connection.key),
      token: connection.token,
      username: user.username,
      password: user.password,
    },
  };
}

function base64(text: string | undefined): string | undefined {
  return text && Buffer.from(text).toString('base64');
}

function addressProblem({ hostname, port, username, password, pathname, search }: URL): string | undefined {
  if (!/^([\w.-]{1,253}|\[.+\])$/.test(hostname) || port === '0' || /%(?![\da-f]{2})/i.test(pathname))
    return 'the server is not a URL such as https://HOST:PORT/PATH';
  if (username || password) return "move the user and password from the server's URL to the user's entry";
  return search ? "the API server would drop the query of the server's URL; remove it" : undefined;
}

function credentialProblem(url: URL, { ca, cert, key, token }: Connection, user: User): string | undefined {
  if (user.as ?? user['as-uid'] ?? user['as-groups'] ?? user['as-user-extra'])
    return 'the user may not impersonate another';
  if (url.protocol === 'http:' && (token || cert || user.username))
    return 'the API server sends credentials only over https; use that, or remove them';
  if (token && (user.username || user.password))
    return 'the user has both a token and a password; remove one';
  if ((cert || key) && !isKeyPair({ cert: cert ?? '', key: key ?? '' }))
    return 'client-certificate-data and client-key-data are not a certificate and its key';
  return ca && !readCertificates(ca) ? 'certificate-authority-data holds a damaged certificate' : undefined;
}
