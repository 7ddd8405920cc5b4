import { Command } from 'commander';
import { errorCode, messageOf } from '../kube/errors.ts';
import { buildVersion } from '../release/own-image.ts';
import { registerConsoleLogs } from './aws/command.ts';
import { registerBackup } from './backup/command.ts';
import { registerCreate } from './create/command.ts';
import { registerDestroy } from './destroy/command.ts';
import { registerDev } from './dev/dev.ts';
import { registerInstall } from './install/command.ts';
import { registerLogin } from './login/command.ts';
import { registerMove } from './move/command.ts';
import { registerRelease } from './release/command.ts';
import { registerRollout } from './rollout/command.ts';
import { registerRotate } from './rotate/command.ts';
import { registerSleep } from './sleep/command.ts';
import { registerStatus } from './status/command.ts';
import { printError } from './terminal.ts';
import { registerVersion } from './version/command.ts';

const program = new Command('hypershift')
  .description('Run Kubernetes control planes as pods, and give them nodes')
  .version(buildVersion)
  .option(
    '--kubeconfig <file>',
    'kubeconfig of the management cluster (default: $KUBECONFIG, ~/.kube/config)',
  )
  .option('--context <name>', 'context to use from the kubeconfig');

// Commands inherit the help settings when they are added, and the flags above mean nothing to these two.
registerDev(program);
registerRelease(program);
program.configureHelp({ showGlobalOptions: true, sortSubcommands: true });
registerInstall(program);
registerCreate(program);
registerDestroy(program);
registerRollout(program);
registerRotate(program);
registerBackup(program);
registerMove(program);
registerSleep(program);
registerLogin(program);
registerConsoleLogs(program);
registerStatus(program);
registerVersion(program);

// A reader that has seen enough, such as `head`, must not stop a command half way.
process.stdout.on('error', (error) => {
  if (errorCode(error) !== 'EPIPE') fail(error);
});

function fail(error: unknown): void {
  printError(messageOf(error));
  process.exitCode = 1;
}

// kubectl and upstream's CLI take `-o=json`, which commander would read as "=json".
await program.parseAsync(process.argv.map((arg) => arg.replace(/^-o=/, '--output='))).catch(fail);
