import { type Command, Option } from 'commander';
import { nameOption, namespaceOption } from '../flags.ts';
import {
  addAccountOptions,
  addDomainOptions,
  addIdentityOptions,
  addNetworkOptions,
  tagsOption,
} from './options.ts';

const resources = (): Promise<typeof import('./resources.ts')> => import('./resources.ts');

/** `PARENT KIND aws` */
function awsCommand(parent: Command, kind: string, description: string): Command {
  return parent.command(kind).description(description).command('aws').description(description);
}

function withInfraID(command: Command): Command {
  return command.requiredOption('--infra-id <id>', 'name that the resources are tagged with');
}

function withAccount(command: Command): Command {
  return addAccountOptions(command).addOption(namespaceOption('namespace of that Secret'));
}

export function registerAwsCreation(create: Command): void {
  const output = (): Option => new Option('--output-file <file>', 'where the JSON goes (default: stdout)');

  const infra = withInfraID(awsCommand(create, 'infra', "Create a cluster's network and DNS zones"))
    .requiredOption('--base-domain <domain>', 'domain of a public zone in Route 53')
    .option('--base-domain-prefix <prefix>', 'what comes before it, or "none" (default: the name)')
    .addOption(nameOption('name of the cluster').default('example'))
    .addOption(tagsOption())
    .addOption(output());
  withAccount(addNetworkOptions(infra)).action(async () =>
    (await resources()).createInfraCommand(infra.optsWithGlobals()),
  );

  const iam = withInfraID(awsCommand(create, 'iam', "Create a cluster's roles and its nodes' profile"))
    .option('--local-zone-id <id>', 'localZoneID of the infrastructure, which a private cluster needs')
    .option('--oidc-issuer-url <url>', 'issuer that the roles trust (default: one in the bucket)')
    .addOption(tagsOption())
    .addOption(output())
    .option('--render', 'print the policies as JSON, and create nothing');
  // Upstream needs these for its ingress role. None of our roles may touch those zones.
  for (const zone of ['public', 'private']) iam.addOption(new Option(`--${zone}-zone-id <id>`).hideHelp());
  withAccount(addIdentityOptions(iam)).action(async () =>
    (await resources()).createIamCommand(iam.optsWithGlobals()),
  );

  const bucket = awsCommand(create, 'oidc-bucket', "Create the bucket for clusters' OIDC documents");
  withAccount(bucket.requiredOption('--bucket-name <name>', 'name of the bucket')).action(async () =>
    (await resources()).createBucketCommand(bucket.optsWithGlobals()),
  );
}

export function registerAwsDestruction(destroy: Command): void {
  const infra = withInfraID(awsCommand(destroy, 'infra', 'Delete all that has an infra ID in a region'))
    .option('--preserve-volumes', 'keep EBS volumes')
    .addOption(nameOption('name of the cluster, for --base-domain').default('example'));
  withAccount(addDomainOptions(infra)).action(async () =>
    (await resources()).destroyInfraCommand(infra.optsWithGlobals()),
  );

  const iam = withInfraID(awsCommand(destroy, 'iam', 'Delete all that has an infra ID in IAM'));
  withAccount(iam).action(async () => (await resources()).destroyIamCommand(iam.optsWithGlobals()));
}

export function registerConsoleLogs(program: Command): void {
  const command = awsCommand(program, 'console-logs', "Save the boot output of a cluster's machines")
    .addOption(nameOption('name of the cluster').makeOptionMandatory())
    .addOption(namespaceOption())
    .requiredOption('--output-dir <folder>', 'where to put a file for each instance');
  addAccountOptions(command, "the cluster's").action(async () =>
    (await import('./console-logs.ts')).saveConsoleLogs(command.optsWithGlobals()),
  );
}
