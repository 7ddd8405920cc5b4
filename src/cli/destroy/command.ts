import { type Command, Option } from 'commander';
import { durationOption, nameOption, namespaceOption, parseDuration } from '../flags.ts';
import type { DestroyFlags } from './options.ts';

export function registerDestroy(parent: Command): void {
  parent
    .command('destroy')
    .description('Delete a hosted cluster')
    .command('cluster')
    .description('Delete a hosted cluster with its machines and data, and wait until it is gone')
    .argument('[platform]', 'refuse unless the cluster is on this platform, such as local or none')
    .addOption(nameOption('name of the cluster').makeOptionMandatory())
    .addOption(namespaceOption())
    .addOption(durationOption('--cluster-grace-period', 'how long to wait', '10m'))
    .addOption(
      new Option('--timeout <duration>', 'the same as --cluster-grace-period').argParser(parseDuration),
    )
    .action(async (platform: string | undefined, _: unknown, command: Command) => {
      await (await import('./cluster.ts')).destroyCluster(platform, command.optsWithGlobals<DestroyFlags>());
    });
}
