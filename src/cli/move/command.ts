import { type Command, Option } from 'commander';
import { durationOption, nameOption, namespaceOption, newAddressOption } from '../flags.ts';
import type { MoveFlags } from './job.ts';

export function registerMove(parent: Command): void {
  parent
    .command('move')
    .description('Move a cluster')
    .command('cluster')
    .description('Take a cluster to another management cluster. If it is interrupted, run it again')
    .addOption(nameOption('name of the cluster').makeOptionMandatory())
    .addOption(namespaceOption())
    .requiredOption('--to-kubeconfig <file>', 'kubeconfig of the management cluster that it goes to')
    .option('--to-context <name>', 'context to use from that kubeconfig')
    .addOption(newAddressOption())
    .option('--dry-run', 'say what would have to change, and change nothing')
    .option(
      '--yes',
      'go on although its addresses change, or the destination has other Secrets of the same names',
    )
    .addOption(new Option('--rollback', 'bring it back, however far the move has come').conflicts('dryRun'))
    .option('--wait', 'also wait until it is Available there and has its nodes')
    .addOption(durationOption('--timeout', 'how long each step may wait', '30m'))
    .action(async (_: unknown, command: Command) => {
      await (await import('./run.ts')).runMove(command.optsWithGlobals<MoveFlags>());
    });
}
