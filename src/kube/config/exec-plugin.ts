import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';
import * as z from 'zod';
import type { Connection, CredentialSource } from '../connection.ts';
import { errorCode, messageOf } from '../errors.ts';
import { parseJson } from '../json.ts';
import { cleanText } from '../text-file.ts';
import { abortable, withDeadline } from '../waiting.ts';
import { cachedCredentials, type Issued } from './cached-credentials.ts';
import type { Cluster, Exec } from './schema.ts';
import { checkedToken } from './to-connection.ts';

interface Plugin {
  exec: Exec;
  /** The folder of the kubeconfig that names the plug-in. */
  folder: string;
  env: NodeJS.ProcessEnv;
  connection: Connection;
  extensions: Cluster['extensions'];
}

// Long enough for a person to log in with a browser.
const timeoutMs = 5 * 60_000;
const maxOutputBytes = 1024 * 1024;

const execCredential = z.object({
  apiVersion: z.string(),
  kind: z.literal('ExecCredential'),
  status: z.object({
    token: z.string().nullish(),
    clientCertificateData: z.string().nullish(),
    clientKeyData: z.string().nullish(),
    expirationTimestamp: z.iso.datetime({ offset: true }).nullish(),
  }),
});

/** Credentials from a program such as `aws eks get-token`, kept until they expire or are refused. */
export function execPlugin(plugin: Plugin): CredentialSource {
  const { command, apiVersion, installHint } = plugin.exec;
  return cachedCredentials(async () => {
    try {
      const deadline = { ms: timeoutMs, message: `it did not finish within ${timeoutMs / 1000} s` };
      return credentialsIn(await withDeadline(deadline, (signal) => run(plugin, signal)), apiVersion);
    } catch (error) {
      const missing = `it is not installed, or not on the PATH${installHint ? `\n${installHint.trim()}` : ''}`;
      const cause = errorCode(error) === 'ENOENT' ? missing : messageOf(error);
      throw new Error(`credential plug-in ${command}: ${cause}`, { cause: error });
    }
  });
}

function execInfo({ exec, connection, extensions }: Plugin, interactive: boolean): string {
  const cluster = {
    server: connection.server,
    'tls-server-name': connection.tlsServerName,
    'insecure-skip-tls-verify': connection.insecureSkipTlsVerify,
    'certificate-authority-data': connection.ca && Buffer.from(connection.ca).toString('base64'),
    'proxy-url': connection.proxyUrl,
    config: extensions?.find(({ name }) => name === 'client.authentication.k8s.io/exec')?.extension,
  };
  const spec = { interactive, cluster: exec.provideClusterInfo ? cluster : undefined };
  return JSON.stringify({ apiVersion: exec.apiVersion, kind: 'ExecCredential', spec });
}

async function run(plugin: Plugin, signal: AbortSignal): Promise<string> {
  const { command, args = [], env = [], interactiveMode } = plugin.exec;
  const interactive = interactiveMode !== 'Never' && Boolean(process.stdin.isTTY);
  if (interactiveMode === 'Always' && !interactive) throw new Error('it needs a terminal, and there is none');

  const child = spawn(command.includes('/') ? resolve(plugin.folder, command) : command, args, {
    env: {
      ...plugin.env,
      ...Object.fromEntries(env.map(({ name, value }) => [name, value])),
      KUBERNETES_EXEC_INFO: execInfo(plugin, interactive),
    },
    // Plug-ins prompt and explain themselves on standard error.
    stdio: [interactive ? 'inherit' : 'ignore', 'pipe', 'inherit'],
  });
  const readOutput = async (): Promise<string> => {
    let output = '';
    for await (const chunk of child.stdout.setEncoding('utf8')) {
      output += chunk;
      if (output.length > maxOutputBytes) throw new Error(`it printed more than ${maxOutputBytes} bytes`);
    }
    return output;
  };
  try {
    const [, output] = await abortable(Promise.all([once(child, 'exit'), readOutput()]), signal);
    if (child.exitCode !== 0)
      throw new Error(`it failed with ${child.signalCode ?? `exit code ${child.exitCode}`}`);
    return output;
  } finally {
    child.stdout.destroy();
    if (child.pid !== undefined) child.kill('SIGKILL');
  }
}

function credentialsIn(output: string, apiVersion: string): Issued {
  const { data } = execCredential.safeParse(parseJson(cleanText(output)));
  if (!data) throw new Error('it did not print a valid ExecCredential as JSON');
  if (data.apiVersion !== apiVersion) {
    throw new Error(`it answered with ${data.apiVersion}, but the kubeconfig asks for ${apiVersion}`);
  }
  const { token, clientCertificateData: cert, clientKeyData: key, expirationTimestamp } = data.status;
  if (Boolean(cert) !== Boolean(key) || (!token && !cert)) {
    throw new Error('it must return a token, or a certificate together with its key');
  }
  return {
    token: token ? checkedToken(token, 'its token') : undefined,
    cert: cert || undefined,
    key: key || undefined,
    expiresAt: expirationTimestamp ? Date.parse(expirationTimestamp) : Infinity,
  };
}
