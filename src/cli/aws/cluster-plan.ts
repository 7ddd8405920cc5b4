// What `create cluster aws` was given, and what it has to make. Nothing here calls AWS.
import { maxInfraIDLength, randomName } from '../../api/names.ts';
import { dnsLabelProblem } from '../../api/syntax.ts';
import type { IamOptions } from '../../platforms/aws/iam/options.ts';
import { type Iam, iamOutput } from '../../platforms/aws/iam/output.ts';
import { renderIam } from '../../platforms/aws/iam/policies.ts';
import { canonicalDomain, defaultVpcCIDR, type InfraOptions } from '../../platforms/aws/infra/options.ts';
import { type Infra, infraOutput } from '../../platforms/aws/infra/output.ts';
import { regionProblem } from '../../platforms/aws/names.ts';
import { partitionOf } from '../../platforms/aws/oidc-issuer.ts';
import { roleNames, roles } from '../../platforms/aws/roles.ts';
import type { ClusterFlags } from '../create/options.ts';
import { readJson } from './json-files.ts';
import { type AwsClusterFlags, defaultRegion } from './options.ts';
import { givenIssuer, iamRequest, infraRequest, placeholderIssuer } from './requests.ts';

export type Flags = ClusterFlags & AwsClusterFlags;

export interface ClusterPlan {
  /** As given, or with placeholders. */
  infra: Infra;
  iam: Iam;
  /** Each is set if it was not given. */
  toMake: { infra?: InfraOptions | undefined; iam?: IamOptions | undefined };
}

export async function planCluster(flags: Flags): Promise<ClusterPlan> {
  const infra = flags.infraJson
    ? await readJson('--infra-json', flags.infraJson, infraOutput, 'create infra aws')
    : undefined;
  const iam = flags.iamJson
    ? await readJson('--iam-json', flags.iamJson, iamOutput, 'create iam aws')
    : undefined;
  const infraId =
    agreed('infra ID', {
      '--infra-id': flags.infraId,
      '--infra-json': infra?.infraID,
      '--iam-json': iam?.infraID,
    }) ?? randomName(flags.name, maxInfraIDLength);
  const region =
    agreed('region', { '--region': flags.region, '--infra-json': infra?.region }) ?? defaultRegion;
  const problem = regionProblem(region);
  if (problem) throw new Error(`${infra ? '--infra-json' : '--region'}: ${problem}`);
  const baseDomain = agreed('base domain', {
    '--base-domain': flags.baseDomain && canonicalDomain(flags.baseDomain),
    '--infra-json': infra && canonicalDomain(infra.baseDomain),
  });
  if (!baseDomain)
    throw new Error('give --base-domain, the domain of a public zone in Route 53, or --infra-json');
  agreed('domain prefix', {
    '--base-domain-prefix': flags.baseDomainPrefix,
    '--infra-json': infra && (infra.baseDomainPrefix || infra.Name),
  });
  if (infra?.Name && infra.Name !== flags.name && flags.endpointAccess !== 'Public')
    throw new Error(
      `--infra-json has the private DNS zone of a cluster named ${infra.Name}, not ${flags.name}`,
    );
  const issuer = agreed('issuer', {
    'the OIDC flags': givenIssuer(flags, infraId),
    '--iam-json': iam?.issuerURL,
  });
  if (iam && flags.kmsKeyArn && flags.kmsKeyArn !== iam.kmsKeyARN)
    throw new Error('--iam-json has no role for that KMS key. Give --kms-key-arn to "create iam aws"');

  const request = { infra: { ...flags, infraId, baseDomain }, iam: iamRequest(flags, infraId, issuer) };
  return {
    infra: infra
      ? { ...infra, zones: chosenZones(infra, flags.zones) }
      : draftInfra(infraRequest(request.infra), region),
    iam: iam ?? draftIam(request.iam, region),
    toMake: { infra: infra ? undefined : infraRequest(request.infra), iam: iam ? undefined : request.iam },
  };
}

/** The value that all who give one agree on. */
function agreed(what: string, given: Record<string, string | undefined>): string | undefined {
  const [first, ...others] = Object.entries(given).filter(([, value]) => value);
  const other = others.find(([, value]) => value !== first?.[1]);
  if (first && other)
    throw new Error(`the ${what} is ${first[1]} in ${first[0]}, but ${other[1]} in ${other[0]}`);
  return first?.[1];
}

function chosenZones({ zones }: Infra, names: string[] | undefined): Infra['zones'] {
  const missing = names?.find((name) => !zones.some((zone) => zone.name === name));
  if (missing !== undefined) throw new Error(`--zones: --infra-json has no subnet in ${missing}`);
  return zones.filter(({ name }) => names?.includes(name) ?? true);
}

function draftInfra(request: InfraOptions, region: string): Infra {
  const { zones = [`${region}a`], vpcCIDR = defaultVpcCIDR } = request;
  const odd = zones.find((zone) => dnsLabelProblem(zone));
  if (odd !== undefined)
    throw new Error(`--zones: ${JSON.stringify(odd)} is not the name of a zone, such as ${region}a`);
  return infraOutput.parse({
    ...request,
    region,
    Name: request.name,
    baseDomain: canonicalDomain(request.baseDomain),
    machineCIDR: vpcCIDR,
    vpcID: 'vpc-00000000',
    zones: zones.map((name) => ({ name, subnetID: 'subnet-00000000' })),
    publicZoneID: '',
    privateZoneID: '',
  });
}

function draftIam(request: IamOptions, region: string): Iam {
  const { iamUsers, issuerURL = iamUsers ? undefined : placeholderIssuer } = request;
  const partition = partitionOf(region);
  const { worker, principals } = renderIam({ ...request, issuerURL }, { partition });
  const arnOf = (wanted: string): string | undefined => {
    const name = principals.find(({ consumer }) => consumer === wanted)?.name;
    return name && `arn:${partition}:iam::000000000000:${iamUsers ? 'user' : 'role'}/${name}`;
  };
  const key = { accessKeyId: 'ACCESS_KEY_ID', secretAccessKey: 'SECRET_ACCESS_KEY' };
  const identities = iamUsers
    ? {
        users: Object.fromEntries(
          principals.map(({ consumer }) => [consumer, { arn: arnOf(consumer), ...key }]),
        ),
      }
    : {
        roles: Object.fromEntries(roleNames.map((role) => [roles[role].arnField, arnOf(role)])),
        kmsProviderRoleARN: arnOf('kms-provider'),
      };
  return iamOutput.parse({ ...request, ...identities, region, issuerURL, profileName: worker.profileName });
}
