import type { Command } from 'commander';
import { type ConnectionFlags, type OutputFormat, outputOption } from '../flags.ts';

export function registerRollout(parent: Command): void {
  const rollout = parent
    .command('rollout')
    .description('Watch or steer how a new operator takes over the clusters');
  rollout
    .command('status')
    .description(
      'Show the clusters that are not yet on the installed operator. Fails if the rollout has stopped',
    )
    .addOption(outputOption())
    .action(async (_: unknown, command: Command) => {
      await (
        await import('./status.ts')
      ).rolloutStatus(command.optsWithGlobals<ConnectionFlags & { output: OutputFormat }>());
    });
  rollout
    .command('pause')
    .description('Start no further batch, of this operator or of one that is installed later')
    .action(async (_: unknown, command: Command) => {
      await (await import('./switch.ts')).pauseRollout(command.optsWithGlobals<ConnectionFlags>());
    });
  rollout
    .command('resume')
    .description('Let batches start again')
    .option('--skip-failed', 'go on although some clusters have failed')
    .action(async (_: unknown, command: Command) => {
      await (
        await import('./switch.ts')
      ).resumeRollout(command.optsWithGlobals<ConnectionFlags & { skipFailed?: boolean }>());
    });
}
