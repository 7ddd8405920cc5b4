import { CommanderError } from 'commander';
import { errorCode, messageOf } from '../kube/errors.ts';
import { exitCodes, kindOf } from './exit-codes.ts';
import { cliProgram } from './program.ts';
import { printError } from './terminal.ts';

const program = cliProgram();

// A reader that has seen enough, such as `head`, must not stop a command half way.
process.stdout.on('error', (error) => {
  if (errorCode(error) !== 'EPIPE') fail(error);
});

function fail(error: unknown): void {
  // Commander has printed its own, and also throws once it has shown the help or the version.
  if (!(error instanceof CommanderError)) printError(messageOf(error));
  else if (error.exitCode === 0) return;
  const kind = error instanceof CommanderError ? 'usage' : kindOf(error);
  process.exitCode = exitCodes[(program.opts().detailedExitCodes === true && kind) || 'failed'][0];
}

// kubectl and upstream's CLI take `-o=json`, which commander would read as "=json".
await program.parseAsync(process.argv.map((arg) => arg.replace(/^-o=/, '--output='))).catch(fail);
