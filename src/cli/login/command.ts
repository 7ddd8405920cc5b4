import type { Command } from 'commander';
import { durationOption, nameOption, namespaceOption } from '../flags.ts';
import type { AdminFlags, LoginFlags, MapFlags } from './options.ts';

function adminCommand(parent: Command, name: string, description: string): Command {
  return parent
    .command(name)
    .description(description)
    .addOption(nameOption("name of the cluster (default: the kubeconfig is the hosted cluster's own)"))
    .addOption(namespaceOption());
}

function registerTokens(parent: Command): void {
  const token = parent.command('token').description("List and revoke a hosted cluster's login tokens");
  adminCommand(token, 'list', 'List the tokens that are valid')
    .option('--user <name>', "only this user's")
    .action(async (_: unknown, command: Command) => {
      await (await import('./admin.ts')).listTokens(command.optsWithGlobals<AdminFlags>());
    });
  adminCommand(token, 'revoke', 'Revoke one token, or all of a user')
    .argument('[id]', 'as "token list" shows it')
    .option('--user <name>', "all of this user's")
    .action(async (id: string | undefined, _: unknown, command: Command) => {
      await (await import('./admin.ts')).revokeTokens(id, command.optsWithGlobals<AdminFlags>());
    });
}

function registerUsers(parent: Command): void {
  const user = parent.command('user').description('Manage which identity is which user of a hosted cluster');
  adminCommand(user, 'list', 'List users and their identities').action(
    async (_: unknown, command: Command) => {
      await (await import('./admin.ts')).listUsers(command.optsWithGlobals<AdminFlags>());
    },
  );
  adminCommand(user, 'map', 'Let an identity log in as a user')
    .argument('<user>')
    .requiredOption('--provider <name>', 'the identity provider')
    .requiredOption('--id <id>', 'the ID at that provider')
    .action(async (name: string, _: unknown, command: Command) => {
      await (await import('./admin.ts')).mapUser(name, command.optsWithGlobals<MapFlags>());
    });
  adminCommand(user, 'delete', "Revoke a user's tokens and free the name. Role bindings stay")
    .argument('<user>')
    .action(async (name: string, _: unknown, command: Command) => {
      await (await import('./admin.ts')).deleteUser(name, command.optsWithGlobals<AdminFlags>());
    });
}

export function registerLogin(parent: Command): void {
  parent
    .command('login')
    .description('Log in to a hosted cluster, and add a context for it to your kubeconfig')
    .option('--server <url>', "the hosted cluster's API server (default: that of the current context)")
    .option('--certificate-authority <file>', 'the CA that verifies --server')
    .addOption(nameOption('take both from this HostedCluster').conflicts(['server', 'certificateAuthority']))
    .addOption(namespaceOption())
    .option('--provider <name>', 'the identity provider, where there are several')
    .option('-u, --username <name>', 'log in with a password, and not in the browser')
    .option('--password-stdin', 'read the password from standard input, and do not ask')
    .option('--no-browser', 'only print the URL to open')
    .option('--write-to <file>', 'the kubeconfig to add to (default: the one in use)')
    .addOption(durationOption('--timeout', 'how long to wait for the browser', '5m'))
    .action(async (_: unknown, command: Command) => {
      await (await import('./login.ts')).login(command.optsWithGlobals<LoginFlags>());
    });
  parent
    .command('logout')
    .description("Revoke the current context's token, and remove it from your kubeconfig")
    .action(async (_: unknown, command: Command) => {
      await (await import('./login.ts')).logout(command.optsWithGlobals());
    });
  registerTokens(parent);
  registerUsers(parent);
}
