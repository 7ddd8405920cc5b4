import type { Command } from 'commander';
import { durationOption, nameOption, namespaceOption } from '../flags.ts';
import type { SleepFlags } from './request.ts';

export function registerSleep(parent: Command): void {
  for (const [verb, description, goal] of [
    [
      'sleep',
      "Stop a cluster's pods and remove its machines. A connection to its API wakes it",
      'it has no pods',
    ],
    [
      'wake',
      'Start a sleeping cluster, and return its pools to their size',
      'it is Available and has its nodes',
    ],
  ] as const) {
    parent
      .command(verb)
      .description(verb === 'sleep' ? 'Put a cluster to sleep' : 'Wake a cluster')
      .command('cluster')
      .description(description)
      .addOption(nameOption('name of the cluster').makeOptionMandatory())
      .addOption(namespaceOption())
      .option('--wait', `wait until ${goal}`)
      .addOption(durationOption('--timeout', 'how long --wait may take', '30m'))
      .action(async (_: unknown, command: Command) => {
        await (await import('./request.ts')).request(verb, command.optsWithGlobals<SleepFlags>());
      });
  }
}
