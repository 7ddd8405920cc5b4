import { type Command, InvalidArgumentError, Option } from 'commander';
import { dnsLabelProblem } from '../../api/syntax.ts';
import { defaultExternalDNSImage, externalDNSProviders } from '../../install/external-dns-providers.ts';
import {
  collect,
  collectList,
  durationOption,
  namespaceOption,
  parseDuration,
  parseInteger,
} from '../flags.ts';
import { runbookOption } from '../monitoring/command.ts';
import type { InstallFlags, UninstallFlags } from './options.ts';

export function registerInstall(parent: Command): void {
  const install = parent
    .command('install')
    .description('Install or update the CRDs and the operator in the management cluster')
    .addOption(
      namespaceOption('namespace for the operator; for a shard, hypershift-SHARD unless given').default(
        'hypershift',
      ),
    )
    .addOption(
      new Option(
        '--hypershift-image <image>',
        'image of the operator and its helper programs; required outside the sandbox',
      ).env('HYPERSHIFT_IMAGE'),
    )
    .option(
      '--image-pull-secret <file or name>',
      "Docker config file with which to pull it, or the name of a Secret in the operator's namespace",
    )
    .option(
      '--replicas <count>',
      'replicas of the operator, of which one leads (default: 2; in the sandbox, 1)',
      parseInteger,
    )
    .addOption(
      new Option('--development', 'no replicas, for "hypershift operator run"').conflicts('replicas'),
    )
    .option(
      '--pod-monitors',
      'also apply PodMonitors and alerts (default: where that API exists, but not by render)',
    )
    .option('--no-pod-monitors', 'never apply them')
    .addOption(runbookOption())
    .addOption(
      new Option('--image-pull-policy <policy>', "pull policy of the operator's image")
        .choices(['Always', 'IfNotPresent', 'Never'])
        .default('IfNotPresent'),
    )
    .option(
      '--control-plane-operator-image <image>',
      "image of ours for hosted clusters whose release has none (default: the operator's)",
    )
    .option(
      '--registry-overrides <source=target>',
      'take the images of a registry or path from another; repeatable',
      collect,
    )
    .option(
      '--release-info <file>',
      'releases to use without asking a registry, as "release info -o yaml" prints them',
    )
    .option(
      '--rollout-batch-size <count>',
      'how many clusters a new operator takes over at a time',
      parseInteger,
    )
    .option(
      '--rollout-timeout <duration>',
      'how long a cluster may take before the rollout stops',
      parseDuration,
    )
    .option('--allow-cidr <cidr>', 'let URLs in specs lead to this range; repeatable', collectList)
    .option('--deny-cidr <cidr>', 'never let URLs in specs lead to this range; repeatable', collectList)
    .option(
      '--assigned-user-ids',
      'leave the user IDs of pods to the management cluster (default: detected, but not by render)',
    )
    .addOption(
      shardOption(
        'add an operator for the clusters with this value in the label hypershift.openshift.io/shard',
      ).conflicts(['sharedRouter', 'externalDnsProvider']),
    )
    .option('--shared-router', 'one load balancer on port 443 for every cluster that publishes by Route')
    .option('--cluster-api', 'also install the CRDs of Cluster API and its providers, from their releases')
    .option('--cluster-api-crds <folder>', 'the same, from the YAML files in this folder')
    .option('--exclude-etcd', 'leave out the CRDs of an etcd operator, which is always done')
    .option('--wait-until-available', 'also wait until the operator is running')
    .option('--wait-until-crds-established', 'wait until the CRDs are served, which is always done')
    .addOption(durationOption('--timeout', 'how long each wait may take', '5m'))
    .option('--render', 'the same as "install render"')
    .option('--render-sensitive', 'when rendering, also print the Secrets that hold credentials')
    .addOption(
      new Option('--format <format>', 'format to render in').choices(['yaml', 'json']).default('yaml'),
    )
    .addOption(
      new Option('--outputs <which>', 'objects to render')
        .choices(['all', 'crds', 'resources'])
        .default('all'),
    )
    .option('--output-file <file>', 'file to render to (default: standard output)')
    .action(async (_: unknown, command: Command) => {
      const flags = installFlags(command, install);
      if (flags.render) return render(flags);
      // Whoever gives one of these expects a file, and must not get an installation.
      if (['format', 'outputs', 'outputFile'].some((name) => command.getOptionValueSource(name) === 'cli')) {
        throw new Error('--format, --outputs and --output-file need "hypershift install render"');
      }
      if (flags.renderSensitive) throw new Error('--render-sensitive needs "hypershift install render"');
      return (await import('./install.ts')).install(flags);
    });
  addExternalDNSFlags(install);
  addAwsFlags(install);

  install
    .command('render')
    .description('Print what install would apply; needs no cluster')
    .action((_: unknown, command: Command) => render(installFlags(command, install)));

  parent
    .command('uninstall')
    .description('Remove the operator and the CRDs; refuses while hosted clusters exist')
    .addOption(namespaceOption('namespace of the operator (default: wherever it is)').default(undefined))
    .addOption(shardOption("remove only this shard's operator"))
    .addOption(durationOption('--timeout', 'how long to wait for the CRDs to go', '5m'))
    .action(async (_: unknown, command: Command) => {
      await (await import('./uninstall.ts')).uninstall(command.optsWithGlobals<UninstallFlags>());
    });
}

function shardOption(description: string): Option {
  return new Option('--shard <name>', description).argParser((name) => {
    const problem = dnsLabelProblem(name) ?? dnsLabelProblem(`hypershift-${name}`);
    if (problem) throw new InvalidArgumentError(`It becomes part of a namespace's name: ${problem}.`);
    return name;
  });
}

function installFlags(command: Command, install: Command): InstallFlags {
  const flags = command.optsWithGlobals<InstallFlags>();
  const isGiven = install.getOptionValueSource('namespace') !== 'default';
  return flags.shard && !isGiven ? { ...flags, namespace: `${flags.namespace}-${flags.shard}` } : flags;
}

// None has a default here, so that one given without a provider can be told from one left out.
function addExternalDNSFlags(install: Command): void {
  install
    .addOption(
      new Option(
        '--external-dns-provider <provider>',
        "run external-dns, to publish clusters' host names in this DNS",
      ).choices(externalDNSProviders),
    )
    .option(
      '--external-dns-domain-filter <domain>',
      'DNS zone in which it may change records; required, repeatable',
      collectList,
    )
    .addOption(
      new Option(
        '--external-dns-credentials <file>',
        "credentials for the provider (default: the pod's own identity)",
      ).conflicts('externalDnsSecret'),
    )
    .option(
      '--external-dns-secret <name>',
      'Secret in the operator\'s namespace that has them, under the key "credentials"',
    )
    .option(
      '--external-dns-txt-owner-id <id>',
      "marks this management cluster's records; never share it (default: the UID of kube-system, but not for render)",
    )
    .option(
      '--external-dns-google-project <id>',
      "project of the zones (default: the credentials file's, or else the one that the pod runs in)",
    )
    .option(
      '--external-dns-openshift-routes',
      'also publish the hosts of OpenShift Routes (default: detected, but not by render)',
    )
    .option('--external-dns-image <image>', `image of external-dns (default: ${defaultExternalDNSImage})`);
}

function addAwsFlags(install: Command): void {
  const oidc = '--oidc-storage-provider-s3';
  const inSecret = "Secret in the operator's namespace that has that file instead";
  const underKey = 'key of that Secret (default: "credentials")';
  install
    .option(`${oidc}-bucket-name <name>`, 'S3 bucket in which to publish the OIDC documents of AWS clusters')
    .option(`${oidc}-region <region>`, 'region of that bucket')
    .option(`${oidc}-credentials <file>`, 'AWS credentials file for writing to that bucket')
    .option(`${oidc}-secret <name>`, inSecret)
    .option(`${oidc}-secret-key <key>`, underKey)
    .addOption(
      new Option('--private-platform <platform>', 'cloud in which to offer private clusters over PrivateLink')
        .choices(['AWS', 'None'])
        .default('None'),
    )
    .option('--aws-private-region <region>', 'region of the management cluster')
    .option('--aws-private-creds <file>', "AWS credentials file for the management cluster's account")
    .option('--aws-private-secret <name>', inSecret)
    .option('--aws-private-secret-key <key>', underKey)
    .option(
      '--aws-endpoint <url>',
      "where the operator uses these credentials (default: AWS's own endpoints)",
    )
    .option('--aws-ca-bundle <file>', 'PEM certificates to trust there, besides the public ones');
}

async function render(flags: InstallFlags): Promise<void> {
  await (await import('./render.ts')).render(flags);
}
