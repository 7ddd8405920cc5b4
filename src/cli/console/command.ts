import { Command } from 'commander';
import { namespaceOption, parseInteger } from '../flags.ts';
import type { ConsoleFlags } from './serve.ts';

export function registerConsole(parent: Command): void {
  parent
    .command('console')
    .description('Serve a page on this machine that shows the fleet and acts with your credentials')
    .addOption(namespaceOption('show only this namespace (default: all)').default(undefined))
    .option('--port <port>', 'port on 127.0.0.1; 0 takes a free one', parseInteger, 0)
    .action(async (_: unknown, command: Command) => {
      await (await import('./serve.ts')).serveConsole(command.optsWithGlobals<ConsoleFlags>());
    });
}
