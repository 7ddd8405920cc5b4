import type { NodePool } from '../../api/node-pool.ts';
import type { AwsCluster } from '../../api/spec/aws.ts';
import { type Problem, problemsAt } from '../../api/syntax.ts';
import type { PlatformSpec } from '../platform.ts';
import { clusterTag, regionProblem, tagTextProblem } from './names.ts';
import { type RoleName, roleNames, roles } from './roles.ts';

type ResourceTags = NonNullable<AwsCluster['resourceTags']>;

const path = 'spec.platform.aws';
const roleARN = /^arn:[a-z][a-z-]*:iam::\d{12}:role\/([!-~]+\/)?[\w+=,.@-]{1,64}$/;

export function awsProblems({ platform: { aws }, infraID }: PlatformSpec): Problem[] {
  if (!aws) return [];
  const region = regionProblem(aws.region);
  return [
    ...problemsAt(`${path}.region`, region && `${region}.`),
    ...problemsAt(
      `${path}.cloudProviderConfig.vpc`,
      !aws.cloudProviderConfig?.vpc &&
        'is required. It is the vpcID that hypershift create infra aws prints.',
    ),
    ...roleNames.flatMap((role) => missingRole(aws, role)),
    ...Object.entries(aws.rolesRef ?? {}).flatMap(([field, arn]) =>
      problemsAt(
        `${path}.rolesRef.${field}`,
        arn &&
          !roleARN.test(arn) &&
          'must be the ARN of a role, such as arn:aws:iam::123456789012:role/NAME.',
      ),
    ),
    ...tagProblems(aws.resourceTags, infraID),
    ...endpointProblems(aws),
  ];
}

export function awsPoolProblems({ platform }: NodePool['spec'], { infraID }: PlatformSpec): Problem[] {
  return tagProblems(platform.aws?.resourceTags, infraID);
}

function missingRole(aws: AwsCluster, role: RoleName): Problem[] {
  const { arnField, secretField } = roles[role];
  return problemsAt(
    `${path}.rolesRef.${arnField}`,
    !aws.rolesRef?.[arnField] &&
      !aws[secretField]?.name &&
      `is required, unless ${path}.${secretField} names a Secret. Make either with: hypershift create iam aws`,
  );
}

function tagProblems(tags: ResourceTags = [], infraID = ''): Problem[] {
  const problemOf = ({ key, value }: ResourceTags[number], index: number): string | false => {
    const problem = tagTextProblem(key, value);
    if (problem) return problem;
    if (/^aws:/i.test(key)) return 'AWS keeps the prefix aws: for itself. Choose another key.';
    // Upstream's operator writes the cluster's own into the spec.
    if (key.startsWith(clusterTag('')) && (key !== clusterTag(infraID) || value !== 'owned'))
      return `tags under ${clusterTag('')} decide what is deleted with a cluster. Remove it.`;
    return tags.findIndex((each) => each.key === key) < index && `the key ${key} is given twice.`;
  };
  return tags.flatMap((tag, index) => problemsAt(`${path}.resourceTags[${index}]`, problemOf(tag, index)));
}

function endpointProblems({ serviceEndpoints: endpoints = [] }: AwsCluster): Problem[] {
  return endpoints.flatMap(({ name, url }, index) => [
    ...problemsAt(
      `${path}.serviceEndpoints[${index}].name`,
      /^[a-z\d][a-z\d.-]*$/.test(name)
        ? endpoints.findIndex((each) => each.name === name) < index && `${name} is given twice.`
        : "must be a service's name as it is in AWS's host names, such as ec2, elasticloadbalancing or sts.",
    ),
    ...problemsAt(
      `${path}.serviceEndpoints[${index}].url`,
      !(/^https:\/\/[^\s@?#\\]+$/.test(url) && URL.canParse(url)) &&
        'must be a URL such as https://ec2.example.com, with no user, query or fragment.',
    ),
  ]);
}
