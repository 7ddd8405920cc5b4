import { type Command, Option } from 'commander';
import { collectList } from '../flags.ts';

export interface IbmPoolFlags {
  image?: string;
  imageId?: string;
  zone?: string;
  profile?: string;
  subnet?: string;
  securityGroup?: string[];
  securityGroupId?: string[];
}

export interface IbmClusterFlags extends IbmPoolFlags {
  region?: string;
  resourceGroup?: string;
  resourceGroupId?: string;
  vpc?: string;
  accountId?: string;
  apiKeyFile?: string;
}

export function addIbmClusterOptions(command: Command): void {
  command
    .optionsGroup('IBM Cloud:')
    .option(
      '--vpc <name>',
      'VPC to start instances in, through Cluster API (default: none; you boot the hosts)',
    )
    .option('--region <region>', 'region of the VPC, such as us-south')
    .option('--resource-group <group>', 'resource group for instances and load balancers')
    .option('--resource-group-id <id>', 'its ID, which instances need, if that was its name')
    .option('--api-key-file <file>', 'API key, as text or as the JSON that IBM Cloud saves')
    .option('--account-id <id>', "account, for IBM's cloud controller");
  addIbmPoolOptions(command);
}

export function addIbmPoolOptions(command: Command): void {
  command
    .optionsGroup('Instances:')
    .option('--image <name>', 'image that instances boot; it must run Ignition')
    .addOption(new Option('--image-id <id>', 'the same, by ID').conflicts('image'))
    .option('--zone <zone>', 'zone of the instances, such as us-south-1')
    .option('--profile <name>', 'instance profile (default: bx2-4x16)')
    .option('--subnet <subnet>', 'name or ID of their subnet')
    .option('--security-group <name>', 'security group to join; repeatable', collectList)
    .option('--security-group-id <id>', 'the same, by ID', collectList);
}
