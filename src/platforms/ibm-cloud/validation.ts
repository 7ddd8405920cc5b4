import type { NodePool } from '../../api/node-pool.ts';
import { type Problem, problemsAt } from '../../api/syntax.ts';
import type { PlatformSpec } from '../platform.ts';

const path = 'spec.platform.ibmcloud';

function nameProblem(name: string | undefined): string | false {
  return (
    name !== undefined &&
    !/^[a-z]([a-z\d-]{0,61}[a-z\d])?$/.test(name) &&
    'must be a name, not an ID: up to 63 lower-case letters, digits and hyphens, from a letter.'
  );
}

export function ibmCloudProblems({ platform }: PlatformSpec): Problem[] {
  const { region, vpc, accountID, credentials, loadBalancerSubnets = [] } = platform.ibmcloud ?? {};
  return [
    // It becomes part of a host name.
    ...problemsAt(
      `${path}.region`,
      region &&
        !/^[a-z]+-[a-z]+\d?$/.test(region) &&
        'must be the name of a region, such as us-south, and not of a zone.',
    ),
    ...problemsAt(`${path}.vpc`, nameProblem(vpc)),
    ...problemsAt(
      `${path}.credentials.name`,
      vpc &&
        !credentials?.name &&
        'is required with vpc. Name a Secret whose key ibmcloud_api_key is an API key.',
    ),
    ...problemsAt(
      `${path}.accountID`,
      accountID &&
        !/^[a-f\d]{32}$/.test(accountID) &&
        'must be the 32 hexadecimal digits that ibmcloud account show prints.',
    ),
    ...loadBalancerSubnets.flatMap((name, index) =>
      problemsAt(`${path}.loadBalancerSubnets[${index}]`, nameProblem(name)),
    ),
  ];
}

export function ibmCloudPoolProblems(pool: NodePool['spec'], { platform }: PlatformSpec): Problem[] {
  const zone = pool.platform.ibmcloud?.zone;
  const region = platform.ibmcloud?.region;
  return problemsAt(
    `${path}.zone`,
    zone &&
      region &&
      !zone.startsWith(`${region}-`) &&
      `must be in the cluster's region, such as ${region}-1.`,
  );
}
