import type { Command } from 'commander';
import { buildVersion, defaultOwnImage } from '../../release/own-image.ts';
import { releases } from '../../release/releases.ts';
import { type ConnectionFlags, type OutputFormat, outputOption } from '../flags.ts';
import { print, printData } from '../terminal.ts';

export function registerVersion(parent: Command): void {
  parent
    .command('version')
    .description('Show the versions of this program and of the installed operator')
    .option('--client-only', 'do not contact the management cluster')
    .addOption(outputOption())
    .action(async (_: unknown, command: Command) => {
      const flags = command.optsWithGlobals<
        ConnectionFlags & { clientOnly?: boolean; output: OutputFormat }
      >();
      const names = releases.map(({ name }) => name);
      const operator = flags.clientOnly
        ? undefined
        : await (await import('./operator.ts')).operatorImage(flags);
      if (flags.output !== 'text')
        return printData(
          { client: buildVersion, image: defaultOwnImage, releases: names, operator },
          flags.output,
        );
      print(`Client:   ${buildVersion}`);
      print(`Image:    ${defaultOwnImage}`);
      print(`Releases: ${names.join(', ')}`);
      if (operator) print(`Operator: ${operator}`);
    });
}
