import { Command, InvalidArgumentError, Option } from 'commander';
import { nameOption, namespaceOption } from '../flags.ts';
import type { DumpFlags } from './dump.ts';

export function registerDump(parent: Command): void {
  parent
    .command('dump')
    .description('Gather what is needed to find a fault')
    .command('cluster')
    .description("Write a cluster's objects, events and logs to a folder, without the content of any Secret")
    .addOption(nameOption('name of the cluster').default('example'))
    .addOption(namespaceOption())
    .requiredOption('--artifact-dir <folder>', 'folder to write to; it is made if need be')
    .addOption(
      new Option('--archive-dump [boolean]', 'also write hypershift-dump.tar.gz there')
        .argParser(parseBoolean)
        .preset('true')
        .default(true),
    )
    .addOption(
      new Option('--dump-guest-cluster [boolean]', "also gather the hosted cluster's nodes and kube-system")
        .argParser(parseBoolean)
        .preset('true'),
    )
    .action(async (_: unknown, command: Command) => {
      await (await import('./dump.ts')).dumpCluster(command.optsWithGlobals<DumpFlags>());
    });
}

function parseBoolean(text: string): boolean {
  if (text !== 'true' && text !== 'false') throw new InvalidArgumentError('Use true or false.');
  return text === 'true';
}
