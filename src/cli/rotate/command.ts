import type { Command } from 'commander';
import { durationOption, nameOption, namespaceOption } from '../flags.ts';
import type { RotateFlags } from './options.ts';

export function registerRotate(parent: Command): void {
  const rotate = parent.command('rotate').description("Replace a cluster's credentials");
  const subcommand = (name: string, description: string, [goal, timeout]: [string, string]): Command =>
    rotate
      .command(name)
      .description(description)
      .addOption(nameOption('name of the cluster').makeOptionMandatory())
      .addOption(namespaceOption())
      .option('--wait', `wait until ${goal}`)
      .addOption(durationOption('--timeout', 'how long --wait may take', timeout));

  for (const [name, kind, description] of [
    ['ca', 'ca', 'Replace every CA that the operator made, and all that they issued, in stages'],
    [
      'service-account-key',
      'serviceAccountKey',
      'Replace the key that signs service account tokens, in stages',
    ],
  ] as const) {
    subcommand(name, description, ['the old is refused', '1h'])
      .option(
        '--grace-period <duration>',
        'how long clients get to follow, twice over (default: spec.pki.rotationGracePeriod, or 5m)',
      )
      .action(async (_: unknown, command: Command) => {
        await (await import('./keys.ts')).rotateKeys(kind, command.optsWithGlobals<RotateFlags>());
      });
  }

  subcommand('encryption-key', 'Make a new aescbc key, and encrypt what is stored with it', [
    'nothing is under the old key',
    '1h',
  ]).action(async (_: unknown, command: Command) => {
    await (await import('./encryption-key.ts')).rotateEncryptionKey(command.optsWithGlobals<RotateFlags>());
  });

  subcommand(
    'ignition-token',
    'Revoke the tokens in all user data, and issue new ones. No machine is replaced',
    ['the old tokens are refused', '5m'],
  )
    .addOption(nameOption('only this pool (default: all)', '--nodepool'))
    .action(async (_: unknown, command: Command) => {
      await (await import('./ignition-token.ts')).rotateIgnitionToken(command.optsWithGlobals<RotateFlags>());
    });
}
