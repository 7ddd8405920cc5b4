import type { Command } from 'commander';
import { buildVersion, defaultOwnImage } from '../../release/own-image.ts';
import { releases } from '../../release/releases.ts';
import type { ConnectionFlags } from '../flags.ts';
import { print } from '../terminal.ts';

export function registerVersion(parent: Command): void {
  parent
    .command('version')
    .description('Show the versions of this program and of the installed operator')
    .option('--client-only', 'do not contact the management cluster')
    .action(async (_: unknown, command: Command) => {
      const flags = command.optsWithGlobals<ConnectionFlags & { clientOnly?: boolean }>();
      print(`Client:   ${buildVersion}`);
      print(`Image:    ${defaultOwnImage}`);
      print(`Releases: ${releases.map(({ name }) => name).join(', ')}`);
      if (!flags.clientOnly) print(`Operator: ${await (await import('./operator.ts')).operatorImage(flags)}`);
    });
}
