import { existsSync } from 'node:fs';
import { isIPv6 } from 'node:net';
import { join } from 'node:path';
import type { Connection } from '../connection.ts';
import { readTextFile } from '../text-file.ts';
import { proxyFor } from './proxy-settings.ts';
import { tokenFile } from './token-file.ts';

/** The pod's service account. Undefined outside a pod, and in a pod that has no token. */
export async function inClusterConnection(
  env: NodeJS.ProcessEnv,
  folder: string = '/var/run/secrets/kubernetes.io/serviceaccount',
): Promise<Connection | undefined> {
  const { KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port } = env;
  if (!host || !port || !existsSync(join(folder, 'token'))) return undefined;
  const server = `https://${isIPv6(host) ? `[${host}]` : host}:${port}`;
  const namespace = await readTextFile(join(folder, 'namespace')).catch(() => undefined);
  return {
    server,
    ca: await readTextFile(join(folder, 'ca.crt')),
    credentialSource: tokenFile(join(folder, 'token')),
    proxyUrl: proxyFor(server, undefined, env),
    namespace: namespace?.trim(),
  };
}

/** For a server that runs only in a pod. Without the reader of kubeconfigs, it loads a fifth of the code. */
export async function podConnection(): Promise<Connection> {
  const connection = await inClusterConnection(process.env);
  if (!connection) throw new Error('this program must run in a pod that has a service account token');
  return connection;
}
