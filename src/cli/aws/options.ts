// The flags that the AWS commands share, and their values.
import { type Command, Option } from 'commander';
import { collect, collectList, type ConnectionFlags, parseInteger } from '../flags.ts';

export const defaultRegion = 'us-east-1';

export interface AccountFlags extends ConnectionFlags {
  namespace: string;
  region?: string;
  awsCreds?: string;
  stsCreds?: string;
  secretCreds?: string;
  roleArn?: string;
}

export function addAccountOptions(command: Command, region: string = defaultRegion): Command {
  const sources = ['awsCreds', 'stsCreds', 'secretCreds'];
  const source = (flag: string, description: string): Option => {
    const option = new Option(flag, description);
    return option.conflicts(sources.filter((each) => each !== option.attributeName()));
  };
  return command
    .optionsGroup('AWS account:')
    .option('--region <region>', `AWS region (default: ${region})`)
    .addOption(source('--aws-creds <file>', "credentials file (default: the AWS SDK's usual sources)"))
    .addOption(source('--sts-creds <file>', 'JSON that "aws sts get-session-token" printed'))
    .addOption(source('--secret-creds <name>', 'provider Secret in the namespace, which holds credentials'))
    .option('--role-arn <arn>', 'role to assume with those credentials');
}

export interface TagFlags {
  additionalTags?: string[];
}

export function tagsOption(): Option {
  return new Option('--additional-tags <key=value>', 'tag for what is made; repeatable').argParser(
    collectList,
  );
}

export interface NetworkFlags extends TagFlags {
  zones?: string[];
  vpcCidr?: string;
  singleNatGateway?: boolean;
}

export function addNetworkOptions(command: Command): Command {
  return command
    .optionsGroup('AWS network:')
    .option('--zones <zones>', "availability zones (default: the region's first)", collectList)
    .option('--vpc-cidr <cidr>', 'range of the VPC (default: 10.0.0.0/16)')
    .option('--single-nat-gateway', 'let all zones share one NAT gateway, which costs less');
}

export interface IdentityFlags extends TagFlags {
  oidcIssuerUrl?: string;
  oidcStorageProviderS3BucketName?: string;
  oidcStorageProviderS3Region?: string;
  kmsKeyArn?: string;
  iamUsers?: boolean;
  clusterApi?: boolean;
  storageRole?: boolean;
}

export function addIdentityOptions(command: Command): Command {
  const bucket = '--oidc-storage-provider-s3';
  return command
    .optionsGroup('AWS identities:')
    .option(`${bucket}-bucket-name <name>`, "bucket of the OIDC documents (default: the operator's)")
    .option(`${bucket}-region <region>`, 'its region')
    .option('--kms-key-arn <arn>', "KMS key that encrypts the cluster's Secrets")
    .option('--iam-users', 'make IAM users with access keys, in place of roles')
    .option('--cluster-api', 'have Cluster API make the instances, in place of the operator')
    .option('--storage-role', 'add a role for the EBS CSI driver');
}

export interface InstanceFlags {
  instanceType?: string;
  ami?: string;
  rootVolumeType: string;
  rootVolumeSize: number;
  rootVolumeIops?: number;
  rootVolumeKmsKey?: string;
  spot?: boolean;
  spotMaxPrice?: string;
}

function addInstanceOptions(command: Command): Command {
  return command
    .optionsGroup('Instances:')
    .option('--instance-type <type>', 'EC2 instance type (default: m5.large, or m6g.large for arm64)')
    .option('--ami <id>', 'image to boot; it must run Ignition (default: Flatcar stable)')
    .option('--root-volume-type <type>', 'EBS type of the boot volume', 'gp3')
    .option('--root-volume-size <GiB>', 'its size', parseInteger, 120)
    .option('--root-volume-iops <count>', 'its provisioned I/O operations per second', parseInteger)
    .option('--root-volume-kms-key <key>', 'ID or ARN of the KMS key that encrypts it')
    .option('--spot', 'use spot instances')
    .option('--spot-max-price <dollars>', 'the same, at no more than this an hour');
}

export interface AwsClusterFlags extends AccountFlags, NetworkFlags, IdentityFlags, InstanceFlags {
  infraJson?: string;
  iamJson?: string;
  serviceEndpoint?: string[];
  multiArch?: boolean;
  preserveInfraOnFailure?: boolean;
}

export function addAwsClusterOptions(command: Command): void {
  const madeBy = (flag: string, kind: string, conflicts: string[]): Option =>
    new Option(flag, `use what "create ${kind} aws" printed, and make none`).conflicts(conflicts);
  addAccountOptions(command)
    .addOption(tagsOption())
    .option('--service-endpoint <name=url>', "endpoint for the cluster's calls; repeatable", collect)
    .option('--preserve-infra-on-failure', 'keep what was made in AWS if the command fails');
  addNetworkOptions(command).addOption(
    madeBy('--infra-json <file>', 'infra', ['vpcCidr', 'singleNatGateway']),
  );
  addIdentityOptions(command).addOption(madeBy('--iam-json <file>', 'iam', ['iamUsers', 'storageRole']));
  addInstanceOptions(command).option('--multi-arch', 'allow pools of both architectures');
}

export interface AwsPoolFlags extends InstanceFlags, TagFlags {
  subnetId?: string;
  securitygroupId?: string[];
  instanceProfile?: string;
}

export function addAwsPoolOptions(command: Command): void {
  addInstanceOptions(command)
    .option('--subnet-id <id>', "subnet of the instances (default: the cluster's)")
    .option('--securitygroup-id <id>', "group to join besides the cluster's; repeatable", collectList)
    .option('--instance-profile <name>', 'IAM instance profile (default: INFRA_ID-worker)')
    .addOption(tagsOption());
}

export interface AwsDestroyFlags extends AccountFlags {
  infraId?: string;
  baseDomain?: string;
  baseDomainPrefix?: string;
  destroyCloudResources?: string;
  preserveIam?: boolean;
  preserveInfra?: boolean;
}

export function addAwsDestroyOptions(command: Command): void {
  const volumes = new Option(
    '--destroy-cloud-resources [boolean]',
    'delete its EBS volumes (default: as its annotation says, or else unless --preserve-infra)',
  );
  addAccountOptions(command, "the cluster's")
    .optionsGroup('On AWS:')
    .addOption(volumes.choices(['true', 'false']).preset('true'))
    .option('--preserve-infra', 'keep the VPC and the DNS zones')
    .option('--preserve-iam', 'keep the roles')
    .option('--infra-id <id>', 'what to remove from AWS, if the HostedCluster is gone already');
  addDomainOptions(command);
}

export function addDomainOptions(command: Command): Command {
  return command
    .option('--base-domain <domain>', 'also remove its private DNS zones if those have no tags')
    .option('--base-domain-prefix <prefix>', 'what comes before that, or "none" (default: the name)');
}
