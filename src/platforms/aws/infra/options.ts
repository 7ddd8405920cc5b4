// What `create infra aws` is asked for, and all that can be decided about it without AWS.
import { familyOf, nthAddress, prefixLength } from '../../../api/addresses.ts';
import { cidrProblem } from '../../../api/network-validation.ts';
import { privateDomain } from '../../../api/publishing.ts';
import { dnsLabelProblem, dnsSubdomainProblem, type Problem, problemsAt } from '../../../api/syntax.ts';
import { clusterTag, type Tags, tagTextProblem } from '../names.ts';

export interface InfraOptions {
  infraID: string;
  name: string;
  baseDomain: string;
  /** Unset or empty means the cluster's name, and `none` means no prefix. */
  baseDomainPrefix?: string | undefined;
  /** Availability zones. Unset or empty means those that have subnets already, or else the region's first. */
  zones?: string[] | undefined;
  vpcCIDR?: string | undefined;
  singleNatGateway?: boolean | undefined;
  tags?: Tags | undefined;
}

export const defaultVpcCIDR = '10.0.0.0/16';

const maxZones = 8;
// AWS allows a resource 50, and a subnet has three of ours.
const maxTags = 47;

/** Each path is the name of an option. */
export function infraProblems(options: InfraOptions): Problem[] {
  const { infraID, name, baseDomain, baseDomainPrefix, zones = [], vpcCIDR, tags = {} } = options;
  const names = [
    ...problemsAt('infraID', dnsLabelProblem(infraID)),
    ...problemsAt('name', dnsLabelProblem(name)),
    ...problemsAt('baseDomain', dnsSubdomainProblem(canonicalDomain(baseDomain))),
    ...problemsAt(
      'baseDomainPrefix',
      baseDomainPrefix && dnsSubdomainProblem(baseDomainPrefix.toLowerCase()),
    ),
  ];
  const tooLong = names.length === 0 && dnsSubdomainProblem(clusterDomain(options));
  const twice = zones.find((zone, index) => zones.indexOf(zone) < index);
  const tagCount = Object.keys(tags).length;
  return [
    ...names,
    ...problemsAt('baseDomain', tooLong && `with its prefix, ${tooLong}`),
    ...problemsAt('zones', twice && `names ${twice} twice`),
    ...problemsAt('zones', zones.length > maxZones && `names ${zones.length} zones; the most is ${maxZones}`),
    ...problemsAt('vpcCIDR', vpcCIDR !== undefined && vpcRangeProblem(vpcCIDR)),
    ...problemsAt('tags', tagCount > maxTags && `has ${tagCount} tags; the most is ${maxTags}`),
    ...Object.entries(tags).flatMap(([key, value]) => problemsAt('tags', tagProblem(key, value, infraID))),
  ];
}

function vpcRangeProblem(cidr: string): string | undefined {
  const problem = cidrProblem(cidr);
  if (problem) return problem;
  if (familyOf(cidr) !== 'IPv4') return `${cidr} is not an IPv4 range; write it like ${defaultVpcCIDR}`;
  if (prefixLength(cidr) < 16) return `${cidr} is larger than a VPC can be; use /16 to /23`;
  if (prefixLength(cidr) > 23)
    return `${cidr} is too small, since each subnet gets a sixteenth and a load balancer needs a /27; use /16 to /23`;
  return undefined;
}

export function tagProblem(key: string, value: string, infraID: string): string | undefined {
  const tag = `the tag ${JSON.stringify(key)}`;
  if (/^aws:/i.test(key)) return `${tag} starts with "aws:", which AWS reserves`;
  if (key === 'Name' || key === clusterTag(infraID)) return `${tag} is set by HyperShift; leave it out`;
  if (key.length === 0 || key.length > 128) return `${tag} must have a key of 1 to 128 characters`;
  if (value.length > 256) return `${tag} must have a value of at most 256 characters`;
  const problem = tagTextProblem(key, value);
  return problem && `${tag} ${problem}`;
}

/** As DNS compares names: in lower case, and with no final dot. */
export function canonicalDomain(domain: string): string {
  return domain.toLowerCase().replace(/\.$/, '');
}

export function clusterDomain(
  options: Pick<InfraOptions, 'name' | 'baseDomain' | 'baseDomainPrefix'>,
): string {
  const { name, baseDomain, baseDomainPrefix } = options;
  return canonicalDomain(
    baseDomainPrefix === 'none' ? baseDomain : `${baseDomainPrefix || name}.${baseDomain}`,
  );
}

export function localDomain(name: string): string {
  return `${name}.${privateDomain}`;
}

export interface ZoneRanges {
  zone: string;
  public: string;
  private: string;
}

/**
 * The VPC is cut in sixteen: public subnets from the lower half, private ones from the upper.
 * A zone that has a subnet in `existing` keeps its place, and the others take the first free ones.
 */
export function subnetRanges(
  vpcCIDR: string,
  zones: string[],
  existing: { zone: string | undefined; cidr: string | undefined }[] = [],
): ZoneRanges[] {
  const length = prefixLength(vpcCIDR) + 4;
  const nth = (index: number): string => `${nthAddress(vpcCIDR, index * 2 ** (32 - length))}/${length}`;
  const places = Array.from({ length: maxZones }, (_, index) => {
    const ranges = { public: nth(index), private: nth(maxZones + index) };
    return {
      ...ranges,
      zone: existing.find(({ cidr }) => cidr === ranges.public || cidr === ranges.private)?.zone,
    };
  });
  const free = places.filter((place) => place.zone === undefined);
  return zones.map((zone) => {
    const place = places.find((taken) => taken.zone === zone) ?? free.shift();
    if (!place) throw new Error(`${vpcCIDR} has no room for ${zone}: ${maxZones} zones have subnets in it`);
    return { ...place, zone };
  });
}
