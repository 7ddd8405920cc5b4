import { Command } from 'commander';
import { commandPath, examplesOf } from '../../src/cli/examples.ts';
import { exitCodes } from '../../src/cli/exit-codes.ts';
import { cliProgram } from '../../src/cli/program.ts';

/** docs/cli-reference.md, from the commands themselves. */
export function cliReference(): string {
  const program = cliProgram();
  const codes = Object.values(exitCodes).map(([code, meaning]) => `| ${code} | ${meaning} |`);
  return [
    '# Command reference',
    'Made from the source by `make generate`. [Command line](cli.md) explains how the commands behave.',
    '## Flags of every command',
    flagTable(program),
    '## Exit codes',
    'Success is 0, and every failure is 1. With `--detailed-exit-codes`:',
    ['| Code | Meaning |', '| --- | --- |', ...codes].join('\n'),
    ...runnable(program).flatMap(section),
  ]
    .filter(Boolean)
    .join('\n\n')
    .concat('\n');
}

/** Every command that does something, and is not only a group of others. */
export function runnable(parent: Command): Command[] {
  return parent
    .createHelp()
    .visibleCommands(parent)
    .filter((command) => command.name() !== 'help')
    .toSorted((a, b) => (a.name() < b.name() ? -1 : 1))
    .flatMap((command) => [
      ...(command.commands.length === 0 || command.options.length > 0 ? [command] : []),
      ...runnable(command),
    ]);
}

function section(command: Command): string[] {
  const operands = command.registeredArguments.map(
    (each) => ` ${each.argChoices?.join('|') ?? each.name().toUpperCase()}`,
  );
  return [
    `## ${commandPath(command)}${operands.join('')}`,
    `${command.description()}.`,
    ['```sh', ...examplesOf(command), '```'].join('\n'),
    flagTable(command),
  ];
}

function flagTable(command: Command): string {
  const help = command.createHelp();
  const cell = (text: string): string => text.replaceAll(/[|<*_]/g, '\\$&');
  const rows = help
    .visibleOptions(command)
    .filter(({ long }) => long !== '--help')
    // The default of one flag is the architecture of the machine that it runs on.
    .map(
      (option) =>
        `| \`${option.flags}\` | ${cell(help.optionDescription(option).replace(/, default: "a(md|rm)64"/, ''))} |`,
    );
  return rows.length > 0 ? ['| Flag | Meaning |', '| --- | --- |', ...rows].join('\n') : '';
}
