import { type Command, Option } from 'commander';
import { nameOption, namespaceOption, outputOption } from '../flags.ts';
import type { StatusFlags } from './options.ts';

export function registerStatus(parent: Command): void {
  parent
    .command('status')
    .description('List the hosted clusters, or show one with its components, pools and problems')
    .addOption(nameOption('name of the cluster to show'))
    .addOption(namespaceOption())
    .addOption(new Option('-A, --all-namespaces', 'list every namespace').conflicts(['name', 'namespace']))
    .addOption(outputOption())
    .action(async (_: unknown, command: Command) => {
      await (await import('./status.ts')).status(command.optsWithGlobals<StatusFlags>());
    });
}
