import { type Command, Option } from 'commander';
import { registerAwsDestruction } from '../aws/command.ts';
import { addAwsDestroyOptions } from '../aws/options.ts';
import { durationOption, nameOption, namespaceOption, parseDuration } from '../flags.ts';
import type { DestroyFlags } from './options.ts';

export function registerDestroy(parent: Command): void {
  const destroy = parent
    .command('destroy')
    .description('Delete a hosted cluster, or its resources in a cloud');
  const cluster = destroy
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
  addAwsDestroyOptions(cluster);
  registerAwsDestruction(destroy);
}
