import * as z from 'zod';
import { issuerProblem } from '../../api/login-providers.ts';
import { Client } from '../../kube/client.ts';
import { proxyFor } from '../../kube/config/proxy-settings.ts';
import { parseJson } from '../../kube/json.ts';
import { loadConnection } from '../../kube/kubeconfig.ts';
import { shellQuote } from '../../kube/shell-quote.ts';
import { readTextFile } from '../../kube/text-file.ts';
import { certificatesToPem, readCertificates } from '../../pki/pem.ts';
import { adminConnection } from '../admin-connection.ts';
import type { ConnectionFlags } from '../flags.ts';
import { interruptSignal } from '../interrupt.ts';
import { requireCluster, withManagement } from '../management-cluster.ts';
import { print } from '../terminal.ts';
import { loginInBrowser } from './browser.ts';
import {
  contextName,
  editKubeconfig,
  kubeconfigFiles,
  readKubeconfig,
  withLogin,
  withoutToken,
} from './kubeconfig-file.ts';
import { OAuthClient, type Target } from './oauth-client.ts';
import type { LoginFlags } from './options.ts';
import { readPassword } from './password.ts';

const selfReview = z.object({ status: z.object({ userInfo: z.object({ username: z.string() }) }) });

function withoutCredentials({ server, ca, tlsServerName, proxyUrl }: Target): Target {
  return { server, ca, tlsServerName, proxyUrl };
}

async function readCA(path: string): Promise<string> {
  const certificates = readCertificates(await readTextFile(path));
  if (!certificates?.length) throw new Error(`${path} holds no PEM certificate, or a damaged one`);
  return certificatesToPem(certificates);
}

async function targetOf(flags: LoginFlags): Promise<Target> {
  const { server, certificateAuthority, name, namespace } = flags;
  if (name)
    return withManagement(flags, async (management) =>
      withoutCredentials(
        await adminConnection(management, await requireCluster(management, { name, namespace })),
      ),
    );
  const problem = server === undefined ? undefined : issuerProblem(server);
  if (problem) throw new Error(`--server ${problem}`);
  const target = server ? { server } : withoutCredentials(await loadConnection(flags));
  return certificateAuthority ? { ...target, ca: await readCA(certificateAuthority) } : target;
}

async function whoIs(target: Target, token: string, signal: AbortSignal): Promise<string> {
  const client = new Client({ ...target, token });
  const path = '/apis/authentication.k8s.io/v1/selfsubjectreviews';
  const reply = await client
    .request({ method: 'POST', path, body: {}, signal })
    .finally(() => client.close());
  return selfReview.parse(parseJson(reply)).status.userInfo.username;
}

export async function login(flags: LoginFlags): Promise<void> {
  const { username, passwordStdin = false, provider, writeTo } = flags;
  if (passwordStdin && !username) throw new Error('--password-stdin needs --username');
  if (username?.includes(':'))
    throw new Error('--username cannot have ":". The first administrator is kubeadmin');
  const [file] = kubeconfigFiles(writeTo ?? flags.kubeconfig);
  // Before the login, whose token would otherwise have nowhere to go.
  await readKubeconfig(file);
  const found = await targetOf(flags);
  const fromEnvironment = proxyFor(found.server, undefined, process.env);
  const target = { ...found, proxyUrl: found.proxyUrl ?? fromEnvironment };
  const password = username ? await readPassword(passwordStdin) : '';

  const signal = interruptSignal();
  const client = await OAuthClient.of(target, signal);
  const token = await (username
    ? client.withPassword(username, password, provider)
    : loginInBrowser(client, flags, signal));
  const user = await whoIs(target, token, signal);

  const context = contextName(user, target);
  // With --name the current context is the management cluster, where the other commands expect it.
  const isCurrent = !flags.name || writeTo !== undefined;
  const saved = { ...target, proxyUrl: target.proxyUrl === fromEnvironment ? undefined : target.proxyUrl };
  await editKubeconfig(file, (config) => withLogin(config, saved, context, token, isCurrent));
  print(`Logged in as ${user}.`);
  print(
    isCurrent
      ? `The current context of ${file} is ${context}.`
      : `Added a context to ${file}. Use it with: kubectl --context ${shellQuote(context)}`,
  );
}

export async function logout(flags: ConnectionFlags): Promise<void> {
  const connection = await loadConnection(flags);
  const { token } = connection;
  if (!token?.startsWith('sha256~')) throw new Error('this context has no token from a login');
  await (await OAuthClient.of(withoutCredentials(connection), interruptSignal())).revoke(token);
  for (const file of kubeconfigFiles(flags.kubeconfig))
    if (withoutToken(await readKubeconfig(file), token))
      await editKubeconfig(file, (config) => withoutToken(config, token));
  print(`Logged out of ${connection.server}.`);
}
