// Read here, because importing only the official client's KubeConfig costs over 60 MiB in every process.
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { execPlugin } from './config/exec-plugin.ts';
import { inClusterConnection } from './config/in-cluster.ts';
import { proxyFor } from './config/proxy-settings.ts';
import { parseExec, parseKubeconfig } from './config/schema.ts';
import { chooseContext, type Chosen, type Source } from './config/select.ts';
import { toConnection } from './config/to-connection.ts';
import { tokenFile } from './config/token-file.ts';
import type { Connection } from './connection.ts';
import { messageOf } from './errors.ts';
import { readTextFile } from './text-file.ts';
import { toYaml } from './yaml.ts';

interface LoadOptions {
  kubeconfig?: string | undefined;
  context?: string | undefined;
  env?: NodeJS.ProcessEnv | undefined;
}

interface KubeconfigEntry {
  name: string;
  server: string;
  ca: string;
  cert?: string | undefined;
  key?: string | undefined;
  token?: string | undefined;
  tlsServerName?: string | undefined;
}

/** Looks at `kubeconfig`, then KUBECONFIG, then the pod's service account, then ~/.kube/config. */
export async function loadConnection(options: LoadOptions = {}): Promise<Connection> {
  const { kubeconfig, context, env = process.env } = options;
  if (kubeconfig) return fromFiles([kubeconfig], context, env);

  const listed = [...new Set(env['KUBECONFIG']?.split(delimiter).filter(Boolean))];
  const inCluster = listed.length > 0 || context ? undefined : await inClusterConnection(env);
  if (inCluster) return inCluster;

  const candidates = listed.length > 0 ? listed : [join(env['HOME'] || homedir(), '.kube', 'config')];
  const paths = candidates.filter((path) => existsSync(path));
  if (paths.length === 0) {
    throw new Error(
      `there is no kubeconfig at ${candidates.join(' or ')}: set KUBECONFIG or pass --kubeconfig`,
    );
  }
  return fromFiles(paths, context, env);
}

async function fromFiles(
  paths: string[],
  context: string | undefined,
  env: NodeJS.ProcessEnv,
): Promise<Connection> {
  const sources: Source[] = [];
  for (const path of paths) {
    const config = parseKubeconfig(await readTextFile(path), `kubeconfig ${path}`);
    sources.push({ config, folder: dirname(resolve(path)) });
  }
  try {
    return await withLocalResources(chooseContext(sources, context), env);
  } catch (error) {
    throw new Error(`kubeconfig ${paths.join(delimiter)}: ${messageOf(error)}`, { cause: error });
  }
}

/** Inline data wins over a file. */
async function readPem(
  folder: string,
  path: string | undefined,
  data: string | undefined,
): Promise<string | undefined> {
  if (!path || data) return undefined;
  // The error for a missing file names the path, which here would be the key itself.
  if (/^(-----BEGIN |LS0tLS1CRUdJTi)/.test(path.trim())) {
    throw new Error(
      'a certificate or key stands where a path belongs; put it, base64-encoded, in the field that ends in -data',
    );
  }
  return readTextFile(resolve(folder, path));
}

async function withLocalResources(chosen: Chosen, env: NodeJS.ProcessEnv): Promise<Connection> {
  const { cluster, clusterFolder, user, userFolder } = chosen;
  const connection = toConnection(chosen, {
    ca: await readPem(clusterFolder, cluster['certificate-authority'], cluster['certificate-authority-data']),
    cert: await readPem(userFolder, user['client-certificate'], user['client-certificate-data']),
    key: await readPem(userFolder, user['client-key'], user['client-key-data']),
  });
  connection.proxyUrl = proxyFor(connection.server, cluster['proxy-url'], env);

  if (user.tokenFile) {
    connection.credentialSource = tokenFile(resolve(userFolder, user.tokenFile), connection.token);
  } else if (user.exec && !connection.token && !connection.cert) {
    const plugin = { exec: parseExec(user.exec), folder: userFolder, extensions: cluster.extensions };
    connection.credentialSource = execPlugin({ ...plugin, env, connection });
  }
  return connection;
}

/** For a kubeconfig from a Secret, whose author may not run programs, read our files or pick our route. */
export function parseInlineKubeconfig(text: string): Connection {
  const config = parseKubeconfig(text, 'kubeconfig');
  try {
    const chosen = chooseContext([{ config, folder: '' }], undefined);
    const { cluster, user } = chosen;
    const forbidden = [
      ...(['certificate-authority', 'proxy-url'] as const).filter((field) => cluster[field] !== undefined),
      ...(['client-certificate', 'client-key', 'tokenFile', 'exec', 'auth-provider'] as const).filter(
        (field) => user[field] !== undefined,
      ),
    ];
    if (forbidden.length > 0)
      throw new Error(`only inline credentials are allowed; remove ${forbidden.join(', ')}`);
    return toConnection(chosen);
  } catch (error) {
    throw new Error(`kubeconfig: ${messageOf(error)}`, { cause: error });
  }
}

function base64(text: string | undefined): string | undefined {
  return text && Buffer.from(text).toString('base64');
}

/** Each entry becomes a cluster, a user and a context of its name. The first is the current context. */
export function renderKubeconfig(entries: readonly KubeconfigEntry[]): string {
  return toYaml({
    apiVersion: 'v1',
    kind: 'Config',
    'current-context': entries[0]?.name,
    clusters: entries.map(({ name, server, ca, tlsServerName }) => ({
      name,
      cluster: { server, 'tls-server-name': tlsServerName, 'certificate-authority-data': base64(ca) },
    })),
    users: entries.map(({ name, cert, key, token }) => ({
      name,
      user: { 'client-certificate-data': base64(cert), 'client-key-data': base64(key), token },
    })),
    contexts: entries.map(({ name }) => ({ name, context: { cluster: name, user: name } })),
  });
}
