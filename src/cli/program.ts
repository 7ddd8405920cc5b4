import { Command } from 'commander';
import { buildVersion } from '../release/own-image.ts';
import { registerConsoleLogs } from './aws/command.ts';
import { registerBackup } from './backup/command.ts';
import { registerCompletion } from './completion/command.ts';
import { registerConsole } from './console/command.ts';
import { registerCreate } from './create/command.ts';
import { registerDestroy } from './destroy/command.ts';
import { registerDev } from './dev/command.ts';
import { registerDump } from './dump/command.ts';
import { examplesOf } from './examples.ts';
import { registerInstall } from './install/command.ts';
import { registerLogin } from './login/command.ts';
import { registerMonitoring } from './monitoring/command.ts';
import { registerMove } from './move/command.ts';
import { registerOperator } from './operator/command.ts';
import { registerRelease } from './release/command.ts';
import { registerRollout } from './rollout/command.ts';
import { registerRotate } from './rotate/command.ts';
import { registerSleep } from './sleep/command.ts';
import { registerStatus } from './status/command.ts';
import { registerVersion } from './version/command.ts';

export function cliProgram(): Command {
  const program = new Command('hypershift')
    .description('Run Kubernetes control planes as pods, and give them nodes')
    .version(buildVersion)
    .option(
      '--kubeconfig <file>',
      'kubeconfig of the management cluster (default: $KUBECONFIG, ~/.kube/config)',
    )
    .option('--context <name>', 'context to use from the kubeconfig')
    .option('--detailed-exit-codes', 'exit with a code for each kind of failure, and not always with 1')
    .exitOverride();

  // Commands inherit the help settings when they are added, and a kubeconfig means nothing to these.
  for (const register of [registerDev, registerRelease, registerMonitoring, registerCompletion])
    register(program);
  program.configureHelp({ showGlobalOptions: true, sortSubcommands: true });
  for (const register of [
    registerInstall,
    registerOperator,
    registerCreate,
    registerDestroy,
    registerRollout,
    registerRotate,
    registerBackup,
    registerMove,
    registerSleep,
    registerLogin,
    registerConsole,
    registerConsoleLogs,
    registerStatus,
    registerDump,
    registerVersion,
  ])
    register(program);
  return program.addHelpText('afterAll', ({ command }) => {
    const lines = examplesOf(command).map((each) => `  ${each}`);
    return lines.length > 0 ? `\nExamples:\n${lines.join('\n')}` : '';
  });
}
