import { type Command, Option } from 'commander';
import { durationOption, nameOption, namespaceOption, newAddressOption, outputOption } from '../flags.ts';
import type { CreateFlags, ListFlags, RestoreFlags } from './options.ts';

const bucketFlags = ['bucket', 'prefix', 'region', 'endpoint', 'awsCreds'];

export function registerBackup(parent: Command): void {
  const backup = parent.command('backup').description('Back a cluster up, and restore it');
  const subcommand = (name: string, description: string, cluster: Option): Command =>
    backup
      .command(name)
      .description(description)
      .addOption(cluster)
      .addOption(namespaceOption())
      .option('--bucket <name>', 'S3 bucket (default: that of spec.backup)')
      .option('--prefix <text>', 'prefix of the object names in --bucket')
      .option('--region <name>', 'region of --bucket (default: us-east-1)')
      .option('--endpoint <url>', 'endpoint of --bucket, for storage other than AWS')
      .option(
        '--aws-creds <file>',
        "AWS credentials file for --bucket (default: the AWS SDK's usual sources)",
      );
  const withFiles = (command: Command, use: string, conflicts: string[]): Command =>
    command
      .addOption(
        new Option('--file <path>', `local file to ${use}, in place of a bucket`).conflicts(conflicts),
      )
      .option('--key-file <file>', 'the key of the backup, at least 32 bytes (default: that of spec.backup)');
  const required = (): Option => nameOption('name of the cluster').makeOptionMandatory();

  withFiles(subcommand('create', 'Take an encrypted backup now', required()), 'write', bucketFlags).action(
    async (_: unknown, command: Command) => {
      await (await import('./create.ts')).createBackup(command.optsWithGlobals<CreateFlags>());
    },
  );

  subcommand('list', "List a cluster's backups in a bucket", required())
    .addOption(outputOption())
    .action(async (_: unknown, command: Command) => {
      await (await import('./list.ts')).listBackups(command.optsWithGlobals<ListFlags>());
    });

  const restore = subcommand(
    'restore',
    'Bring a cluster back, in place or in another management cluster',
    nameOption('name of the cluster; needed for a bucket'),
  );
  withFiles(restore, 'read', [...bucketFlags, 'backup'])
    .option('--backup <name>', 'which backup in the bucket (default: the newest)')
    .option('--force', 'overwrite a cluster of the same name, and lose what it has stored since')
    .option('--dry-run', 'check the backup and the management cluster, and change nothing')
    .addOption(newAddressOption())
    .option('--wait', 'also wait until it is Available and has its nodes')
    .addOption(durationOption('--timeout', 'how long each step may wait', '30m'))
    .action(async (_: unknown, command: Command) => {
      const flags = command.optsWithGlobals<RestoreFlags>();
      await (
        await import('./restore.ts')
      ).restoreBackup(flags, command.getOptionValueSource('namespace') === 'cli');
    });
}
