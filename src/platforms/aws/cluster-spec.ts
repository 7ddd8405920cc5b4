// From what `create infra aws` and `create iam aws` made to the specs of a HostedCluster and its pools.
import type { HostedClusterSpec } from '../../api/hosted-cluster.ts';
import type { AwsCluster, AwsPool } from '../../api/spec/aws.ts';
import { manifest, type Secret, secrets } from '../../kube/resources.ts';
import { encodeData } from '../../kube/secret-data.ts';
import { credentialsFile, credentialsKey } from './credentials-file.ts';
import type { Consumer, Iam } from './iam/output.ts';
import { domainPrefixOf, type Infra } from './infra/output.ts';
import { roleNames, roles } from './roles.ts';

export interface AwsResources {
  /** Of the HostedCluster. */
  name: string;
  infra: Infra;
  iam: Iam;
}

interface KmsEncryption {
  type: 'kms';
  kms: {
    provider: 'AWS';
    aws: {
      region: string;
      activeKey: { arn: string };
      auth: { awsKms: string } | { credentials: { name: string } };
    };
  };
}

export interface AwsClusterSpec {
  infraID: string;
  /** Absent where users stand in for roles and no issuer was named. */
  issuerURL?: string;
  dns: NonNullable<HostedClusterSpec['dns']>;
  networking: { machineNetwork: { cidr: string }[] };
  /** Without the fields that the schema has defaults for. */
  platform: { type: 'AWS'; aws: Omit<AwsCluster, 'endpointAccess' | 'multiArch'> };
  secretEncryption?: KmsEncryption;
}

/** Throws if the two are not of one cluster, or if a role that every cluster needs is missing. */
export function awsClusterSpec({ name, infra, iam }: AwsResources): AwsClusterSpec {
  if (infra.infraID !== iam.infraID)
    throw new Error(
      `the infrastructure has the infra ID ${infra.infraID}, but the IAM resources have ${iam.infraID}; make both with the same one`,
    );
  const baseDomainPrefix = domainPrefixOf(infra);
  const rolesRef = Object.fromEntries(Object.entries(iam.roles).filter(([, arn]) => arn));
  const zone = zoneOf(infra, undefined);
  const aws: AwsClusterSpec['platform']['aws'] = {
    region: infra.region,
    cloudProviderConfig: { vpc: infra.vpcID, zone: zone.name, subnet: { id: zone.subnetID } },
    ...(Object.keys(rolesRef).length > 0 && { rolesRef }),
  };
  for (const role of roleNames) {
    const { arnField, secretField } = roles[role];
    if (iam.users?.[role]) aws[secretField] = { name: secretName(name, role) };
    else if (!iam.roles[arnField]) throw missing(`roles.${arnField}`, role);
  }
  if (Object.keys(rolesRef).length > 0 && !iam.issuerURL)
    throw new Error('the IAM resources have roles, but not the issuerURL that those trust');
  return {
    infraID: infra.infraID,
    ...(iam.issuerURL && { issuerURL: iam.issuerURL }),
    dns: {
      baseDomain: infra.baseDomain,
      ...(baseDomainPrefix !== undefined && { baseDomainPrefix }),
      ...(infra.publicZoneID && { publicZoneID: infra.publicZoneID }),
      ...(infra.privateZoneID && { privateZoneID: infra.privateZoneID }),
    },
    networking: { machineNetwork: [{ cidr: infra.machineCIDR }] },
    platform: { type: 'AWS', aws },
    ...(iam.kmsKeyARN && { secretEncryption: kmsEncryption(name, iam) }),
  };
}

function kmsEncryption(name: string, iam: Iam): KmsEncryption {
  const hasUser = Boolean(iam.users?.['kms-provider']);
  if (!hasUser && !iam.kmsProviderRoleARN) throw missing('kmsProviderRoleARN', 'kms-provider');
  const auth = hasUser
    ? { credentials: { name: secretName(name, 'kms-provider') } }
    : { awsKms: iam.kmsProviderRoleARN };
  // A key need not be in the cluster's region.
  const region = iam.kmsKeyARN.split(':')[3] || iam.region;
  return { type: 'kms', kms: { provider: 'AWS', aws: { region, activeKey: { arn: iam.kmsKeyARN }, auth } } };
}

function missing(field: string, consumer: Consumer): Error {
  return new Error(`the IAM resources have neither ${field} nor a user for ${consumer}`);
}

/** The Secrets that the spec refers to: none with roles. */
export function awsCredentialsSecrets(
  { name, iam }: Pick<AwsResources, 'name' | 'iam'>,
  metadataOf: (secretName: string) => Secret['metadata'],
): Secret[] {
  return [...roleNames, 'kms-provider' as const].flatMap((consumer) => {
    const user = iam.users?.[consumer];
    if (!user) return [];
    const data = encodeData({ [credentialsKey]: credentialsFile(user) });
    return [manifest(secrets, { metadata: metadataOf(secretName(name, consumer)), data })];
  });
}

function secretName(cluster: string, consumer: Consumer): string {
  return `${cluster}-${consumer}-creds`;
}

export function defaultInstanceType(arch: string | undefined): string {
  return arch === 'arm64' ? 'm6g.large' : 'm5.large';
}

/** With upstream's defaults. The operator adds the worker security group to every instance. */
export function awsPoolPlatform(
  { infra, iam }: Pick<AwsResources, 'infra' | 'iam'>,
  { zone, arch }: { zone?: string | undefined; arch?: string | undefined } = {},
): AwsPool {
  return {
    instanceType: defaultInstanceType(arch),
    instanceProfile: iam.profileName,
    subnet: { id: zoneOf(infra, zone).subnetID },
    rootVolume: { size: 120, type: 'gp3' },
  };
}

/** The first, if none is named. */
function zoneOf({ zones }: Infra, name: string | undefined): Infra['zones'][number] {
  const zone = zones.find((each) => !name || each.name === name);
  if (zone) return zone;
  const names = zones.map((each) => each.name).join(', ');
  throw new Error(`the infrastructure has no subnet in zone ${name} (it has ${names})`);
}
