import { type Command, Option } from 'commander';
import { architectures, upgradeTypes } from '../../api/values.ts';
import { registerAwsCreation } from '../aws/command.ts';
import { choice, durationOption, nameOption, namespaceOption, parseInteger } from '../flags.ts';
import { addClusterSettings } from './cluster-options.ts';
import type { ClusterFlags, JoinFlags, KubeconfigFlags, PoolFlags, UserDataFlags } from './options.ts';
import { type CliPlatform, platforms } from './platforms.ts';

export function registerCreate(parent: Command): void {
  const create = parent
    .command('create')
    .description('Create a hosted cluster or a node pool, or print what connects to one');
  const cluster = create.command('cluster').description('Create a hosted cluster and its first node pool');
  const pool = create.command('nodepool').description('Add a node pool to a hosted cluster');
  for (const platform of platforms) {
    registerCluster(cluster, platform);
    registerPool(pool, platform);
  }
  create
    .command('kubeconfig')
    .description("Print an administrator's kubeconfig for one hosted cluster, or for all")
    .addOption(nameOption('name of the cluster (default: all, in all namespaces unless one is given)'))
    .addOption(namespaceOption())
    .option('--port-forward', 'with --name, point it at localhost:6443, for kubectl port-forward')
    .action(async (_: unknown, command: Command) => {
      const allNamespaces = command.getOptionValueSource('namespace') === 'default';
      const { createKubeconfig } = await import('./kubeconfig.ts');
      await createKubeconfig(command.optsWithGlobals<KubeconfigFlags>(), allNamespaces);
    });
  registerJoining(create);
  registerAwsCreation(create);
}

function registerJoining(create: Command): void {
  create
    .command('user-data')
    .description('Print what a host boots with to become a node of a pool')
    .addOption(nameOption('name of the pool', '--nodepool').makeOptionMandatory())
    .addOption(nameOption('name of its cluster, which is then checked'))
    .addOption(namespaceOption())
    .addOption(
      choice(
        '--format <format>',
        'what the host provisions itself with',
        ['ignition', 'cloud-init'],
        'ignition',
      ),
    )
    .action(async (_: unknown, command: Command) => {
      await (await import('./user-data.ts')).createUserData(command.optsWithGlobals<UserDataFlags>());
    });
  create
    .command('join-command')
    .description('Print a "kubeadm join" command with a new token')
    .addOption(nameOption("name of the cluster (default: the pool's)"))
    .addOption(nameOption('pool that the node is to count towards (default: none)', '--nodepool'))
    .addOption(namespaceOption())
    .addOption(durationOption('--ttl', 'how long the token works', '2h'))
    .action(async (_: unknown, command: Command) => {
      await (await import('./join-command.ts')).createJoinCommand(command.optsWithGlobals<JoinFlags>());
    });
}

function registerCluster(parent: Command, platform: CliPlatform): void {
  const command = parent
    .command(platform.type.toLowerCase())
    .description(`Create a cluster ${platform.machines}`)
    .addOption(nameOption('name of the cluster and of its first node pool').makeOptionMandatory())
    .addOption(namespaceOption())
    .option('--node-pool-replicas <count>', 'number of nodes; a negative one makes no pool', parseInteger, 0);
  addSharedOptions(command, platform.arch, platform.firstPoolUpgradeType)
    .addOption(
      new Option('--render-into <file>', 'like --render, into a file')
        .implies({ render: true })
        .conflicts('wait'),
    )
    .option('--render-sensitive', 'with --render, also print the pull secret and the keys')
    .option('--fips', 'run the control plane and the nodes in FIPS 140 mode')
    .action(async () => {
      if (platform.cluster) return platform.cluster.run(command);
      const { createCluster } = await import('./cluster.ts');
      return createCluster(platform.type, command.optsWithGlobals<ClusterFlags>());
    });
  addClusterSettings(command);
  platform.cluster?.addOptions(command);
}

function registerPool(parent: Command, platform: CliPlatform): void {
  const command = parent
    .command(platform.type.toLowerCase())
    .description(`Create a node pool ${platform.machines}`)
    .addOption(nameOption('name of the pool').default('example'))
    .addOption(nameOption('name of its cluster', '--cluster-name').default('example'))
    .addOption(namespaceOption())
    .option('--replicas <count>', 'number of nodes', parseInteger, 2)
    .addOption(
      new Option('--node-count <count>', "upstream's old name for --replicas")
        .argParser(parseInteger)
        .conflicts('replicas')
        .hideHelp(),
    )
    .option('--release-image <release>', "release of the nodes (default: the cluster's)");
  addSharedOptions(command, platform.arch, 'Replace').action(async () => {
    if (platform.pool) return platform.pool.run(command);
    const { createNodePool } = await import('./node-pool.ts');
    return createNodePool(platform.type, command.optsWithGlobals<PoolFlags>());
  });
  platform.pool?.addOptions(command);
}

function addSharedOptions(command: Command, arch: string, upgradeType: string): Command {
  return command
    .addOption(choice('--arch <arch>', 'processor architecture of the machines', architectures, arch))
    .addOption(choice('--node-upgrade-type <type>', 'how machines take a change', upgradeTypes, upgradeType))
    .option('--auto-repair', 'replace machines whose nodes stay unready')
    .option(
      '--node-drain-timeout <duration>',
      'how long to wait for pods to leave a node (default: no limit)',
    )
    .addOption(new Option('--wait', 'wait until it is ready, showing progress').conflicts('render'))
    .addOption(durationOption('--timeout', 'how long --wait may take', '30m'))
    .option('--render', 'print the objects as YAML, and create nothing');
}
