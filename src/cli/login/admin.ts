import { loginNamespace } from '../../api/login-names.ts';
import { Client } from '../../kube/client.ts';
import { namespaces } from '../../kube/resources.ts';
import { onAbort } from '../../kube/waiting.ts';
import { endOf, Tokens } from '../../servers/oauth-server/tokens.ts';
import { Users } from '../../servers/oauth-server/users.ts';
import { adminConnection } from '../admin-connection.ts';
import { requireCluster, withManagement } from '../management-cluster.ts';
import { columns, print } from '../terminal.ts';
import { asPerson, waking } from '../waking.ts';
import type { AdminFlags, MapFlags } from './options.ts';

const shownIDLength = 12;

function withHosted(flags: AdminFlags, work: (client: Client) => Promise<void>): Promise<void> {
  const { name, namespace } = flags;
  return withManagement(flags, async (management) => {
    const cluster = name && (await requireCluster(management, { name, namespace }));
    const client = cluster
      ? new Client(asPerson(await adminConnection(management, cluster)))
      : management.client;
    onAbort(management.signal, () => client.close());
    try {
      // Against the wrong cluster, a revocation would find nothing and seem to have worked.
      if (!(await waking(() => client.get(namespaces, { name: loginNamespace }))))
        throw new Error(`this cluster has no namespace ${loginNamespace}. Name a hosted cluster with --name`);
      await work(client);
    } finally {
      client.close();
    }
  });
}

const time = (ms: number): string => new Date(ms).toISOString().replace(/\.\d+/, '');

export function listTokens(flags: AdminFlags): Promise<void> {
  return withHosted(flags, async (client) => {
    const rows = (await new Tokens(client).list(flags.user)).map(({ id, value }) => [
      id.slice(0, shownIDLength),
      value.login.user,
      value.login.provider,
      time(value.created),
      time(endOf(value)),
    ]);
    print(columns([['ID', 'USER', 'PROVIDER', 'CREATED', 'ENDS'], ...rows]).join('\n'));
  });
}

async function revoke(client: Client, user: string | undefined, start = ''): Promise<void> {
  const tokens = new Tokens(client);
  const chosen = (await tokens.list(user)).filter(({ id }) => id.startsWith(start));
  if (start && chosen.length === 0) throw new Error(`there is no token ${start}. See: hypershift token list`);
  for (const { id } of chosen) await tokens.revoke(id);
  print(`Revoked ${chosen.length} ${chosen.length === 1 ? 'token' : 'tokens'}.`);
}

export async function revokeTokens(id: string | undefined, flags: AdminFlags): Promise<void> {
  if (id === undefined ? !flags.user : id.length < shownIDLength)
    throw new Error(
      `give --user, or a token's ID of ${shownIDLength} characters. See: hypershift token list`,
    );
  // It would be quoted in the error.
  if (id && !/^[\da-f]+$/.test(id))
    throw new Error("give a token's ID, not the token. See: hypershift token list");
  await withHosted(flags, (client) => revoke(client, flags.user, id));
}

export function listUsers(flags: AdminFlags): Promise<void> {
  return withHosted(flags, async (client) => {
    const rows = (await new Users(client).list()).map(({ name, fullName = '', email = '', identities }) => [
      name,
      fullName,
      email,
      identities.map(({ provider, id }) => `${provider}:${id}`).join(', '),
    ]);
    print(columns([['USER', 'FULL NAME', 'EMAIL', 'IDENTITIES'], ...rows]).join('\n'));
  });
}

export function mapUser(name: string, flags: MapFlags): Promise<void> {
  const { provider, id } = flags;
  return withHosted(flags, async (client) => {
    await new Users(client).map(name, { provider, id });
    print(`${provider}:${id} logs in as ${name}.`);
  });
}

export function deleteUser(name: string, flags: AdminFlags): Promise<void> {
  return withHosted(flags, async (client) => {
    await revoke(client, name);
    if (!(await new Users(client).delete(name)))
      throw new Error(`there is no user ${JSON.stringify(name)}. See: hypershift user list`);
    print(`Deleted the user ${name}. Whoever claims the name next gets its role bindings.`);
  });
}
