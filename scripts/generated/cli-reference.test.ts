import { expect, test } from 'vitest';
import { commandPath, examplesOf } from '../../src/cli/examples.ts';
import { cliProgram } from '../../src/cli/program.ts';
import { runnable } from './cli-reference.ts';

test('every command has an example, and each example is a command line that parses', () => {
  const commands = runnable(cliProgram());
  expect(commands.filter((command) => examplesOf(command).length === 0).map(commandPath)).toEqual([]);
  for (const line of new Set(commands.flatMap(examplesOf))) {
    const program = cliProgram();
    let reached = '';
    for (const command of runnable(program)) command.action(() => void (reached = commandPath(command)));
    program.parse(line.split(' ').slice(1), { from: 'user' });
    expect(reached && line.startsWith(reached), line).toBe(true);
  }
});
