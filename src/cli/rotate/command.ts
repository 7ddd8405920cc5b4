import type { Command } from 'commander';
import { durationOption, nameOption, namespaceOption } from '../flags.ts';
import type { RotateFlags } from './options.ts';

export function registerRotate(parent: Command): void {
  parent
    .command('rotate')
    .description("Replace a cluster's credentials")
    .command('ignition-token')
    .description('Revoke the tokens in all user data, and issue new ones. No machine is replaced')
    .addOption(nameOption('name of the cluster').makeOptionMandatory())
    .addOption(nameOption('only this pool (default: all)', '--nodepool'))
    .addOption(namespaceOption())
    .option('--wait', 'wait until the old tokens are refused')
    .addOption(durationOption('--timeout', 'how long --wait may take', '5m'))
    .action(async (_: unknown, command: Command) => {
      await (await import('./ignition-token.ts')).rotateIgnitionToken(command.optsWithGlobals<RotateFlags>());
    });
}
