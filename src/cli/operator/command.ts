import { Command } from 'commander';
import { parseInteger } from '../flags.ts';

export function registerOperator(parent: Command): void {
  parent
    .command('operator')
    .description('Run the operator on this machine')
    .command('run')
    .description(
      "Run the controllers with your credentials and the installation's settings, reaching pods by port-forward",
    )
    .option(
      '--control-plane-operator-image <image>',
      "image of ours for hosted clusters (default: the installation's)",
    )
    .option(
      '--health-port <port>',
      'port on loopback for /healthz and /metrics; 0 takes a free one',
      parseInteger,
      8081,
    )
    .action(async (_: unknown, command: Command) => {
      await (await import('./run.ts')).runOutside(command.optsWithGlobals());
    });
}
