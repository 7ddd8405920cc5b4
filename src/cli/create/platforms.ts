// The platforms that `create cluster` and `create nodepool` have a subcommand for.
import type { Command } from 'commander';
import { hostArchitecture } from '../../sandbox/host-architecture.ts';
import { addAwsClusterOptions, addAwsPoolOptions } from '../aws/options.ts';
import { addIbmClusterOptions, addIbmPoolOptions } from '../ibm-cloud/options.ts';

/** A platform's own flags, and what runs in place of the common command. */
interface Extension {
  addOptions: (command: Command) => void;
  run: (command: Command) => Promise<void>;
}

export interface CliPlatform {
  type: string;
  machines: string;
  arch: string;
  firstPoolUpgradeType: string;
  cluster?: Extension;
  pool?: Extension;
}

export const platforms: CliPlatform[] = [
  {
    type: 'Local',
    machines: 'whose machines run in the sandbox (see "hypershift dev up")',
    arch: hostArchitecture,
    firstPoolUpgradeType: 'Replace',
  },
  {
    type: 'None',
    machines: 'whose machines you boot yourself',
    arch: 'amd64',
    firstPoolUpgradeType: 'InPlace',
  },
  {
    type: 'AWS',
    machines: 'whose machines are EC2 instances',
    arch: 'amd64',
    firstPoolUpgradeType: 'Replace',
    cluster: {
      addOptions: addAwsClusterOptions,
      run: async (command) =>
        (await import('../aws/create-cluster.ts')).createAwsCluster(command.optsWithGlobals()),
    },
    pool: {
      addOptions: addAwsPoolOptions,
      run: async (command) => (await import('../aws/pool.ts')).createAwsPool(command.optsWithGlobals()),
    },
  },
  {
    type: 'IBMCloud',
    machines: 'whose machines are in an IBM Cloud VPC, or are hosts there that you boot yourself',
    arch: 'amd64',
    firstPoolUpgradeType: 'Replace',
    cluster: {
      addOptions: addIbmClusterOptions,
      run: async (command) =>
        (await import('../ibm-cloud/create.ts')).createIbmCluster(command.optsWithGlobals()),
    },
    pool: {
      addOptions: addIbmPoolOptions,
      run: async (command) =>
        (await import('../ibm-cloud/create.ts')).createIbmPool(command.optsWithGlobals()),
    },
  },
];
