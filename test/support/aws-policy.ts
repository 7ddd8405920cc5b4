// Judges recorded calls as IAM would, as far as a call shows what IAM looks at. A condition on the tags of
// what exists already is checked for EC2, and taken to hold for load balancers.
import { expect } from 'vitest';
import type { PolicyDocument, Statement } from '../../src/platforms/aws/iam/grant.ts';
import type { IamOptions } from '../../src/platforms/aws/iam/options.ts';
import type { Consumer } from '../../src/platforms/aws/iam/output.ts';
import { renderIam } from '../../src/platforms/aws/iam/policies.ts';
import type { AwsCall } from './aws-calls.ts';

/** One question to IAM. A call asks several if it touches several resources or implies other actions. */
interface Question {
  action: string;
  /** The last field of its ARN. `*` if the action has no resource, and unset if the call does not show it. */
  resource?: string;
  context?: Record<string, string>;
  isNew?: boolean;
  /** Of the resource, if they are known. */
  tags?: Record<string, string>;
}

/** What `create iam aws` gives a consumer. Tests share a role between clusters, which then has the policy of each. */
export function policyFor(consumer: Consumer, ...clusters: IamOptions[]): PolicyDocument {
  const policies = clusters.map(
    (options) =>
      renderIam({ ...options, iamUsers: true }).principals.find((each) => each.consumer === consumer).policy,
  );
  return { ...policies[0], Statement: policies.flatMap(({ Statement }) => Statement) };
}

/** Fails unless the policy allows every call of these callers, and allows no action that they never called. */
export function expectLeastPrivilege(calls: AwsCall[], callers: string[], policy: PolicyDocument): void {
  const own = calls.filter(({ caller }) => callers.includes(caller));
  expect({ denied: deniedCalls(own, policy), unused: unusedActions(own, policy) }).toEqual({
    denied: [],
    unused: [],
  });
}

/** Each as "ACTION on RESOURCE", once. Pass only the calls of the policy's holder. */
export function deniedCalls(calls: AwsCall[], policy: PolicyDocument): string[] {
  const denied = calls
    .flatMap(questionsOf)
    .filter((question) => !policy.Statement.some((statement) => allows(statement, question)));
  return [...new Set(denied.map(({ action, resource = '*' }) => `${action} on ${resource}`))].toSorted();
}

/** By default it leaves out the statements for programs that are not ours, which no test runs. */
export function unusedActions(
  calls: AwsCall[],
  policy: PolicyDocument,
  exceptSids: RegExp = /^(CloudProvider|ClusterApi|Ebs)/,
): string[] {
  const questions = calls.flatMap(questionsOf);
  const granted = policy.Statement.filter(({ Sid = '' }) => !exceptSids.test(Sid)).flatMap(
    ({ Action }) => Action,
  );
  return [...new Set(granted)]
    .filter((each) => !questions.some(({ action }) => isLike(each, action)))
    .toSorted();
}

function allows({ Action, Resource = [], Condition = {} }: Statement, question: Question): boolean {
  const { action, resource, isNew, tags } = question;
  const ofResource = Object.entries(tags ?? {}).map(([key, value]) => [`aws:ResourceTag/${key}`, value]);
  const context = { ...question.context, ...Object.fromEntries(ofResource) };
  const covers = (arn: string): boolean =>
    arn === '*' || resource === undefined || (resource !== '*' && isLike(resourceOf(arn), resource));
  const holds = (operator: string, key: string, values: string[]): boolean => {
    if (!['Bool', 'StringEquals', 'StringLike'].includes(operator))
      throw new Error(`${operator} is not understood`);
    if (key.startsWith('aws:ResourceTag/') && !tags) return !isNew && resource !== '*';
    if (!(key in context)) return false;
    return values.some((value) =>
      operator === 'StringLike' ? isLike(value, context[key]) : value === context[key],
    );
  };
  return (
    Action.some((each) => isLike(each, action)) &&
    Resource.some(covers) &&
    Object.entries(Condition).every(([operator, keys]) =>
      Object.entries(keys).every(([key, values]) => holds(operator, key, [values].flat())),
    )
  );
}

function isLike(pattern: string, text: string): boolean {
  return new RegExp(`^${pattern.replaceAll(/[^\w*]/g, '\\$&').replaceAll('*', '.*')}$`).test(text);
}

function resourceOf(arn: string): string {
  return arn.split(':').slice(5).join(':');
}

function questionsOf(call: AwsCall): Question[] {
  const { action, path, body } = call;
  const [service, name] = action.split(':');
  const route = decodeURIComponent(path.split('?')[0]);
  if (/^sts:(GetCallerIdentity|AssumeRoleWithWebIdentity)$/.test(action)) return [];
  if (name.startsWith('Describe') && service !== 'kms') return [{ action, resource: '*' }];
  if (service === 'ec2')
    return [...ec2Questions(call), ...(name === 'RunInstances' ? launchQuestions(call) : [])];
  if (name === 'ListHostedZonesByVPC')
    return [action, 'ec2:DescribeVpcs'].map((each) => ({ action: each, resource: '*' }));
  if (service === 'route53')
    return [{ action, resource: /(hostedzone|change)\/\w+/.exec(route)?.[0] ?? '*' }];
  // Without the second, S3 does not say that an object is missing.
  if (action === 's3:GetObject')
    return [
      { action, resource: route.slice(1) },
      { action: 's3:ListBucket', resource: route.split('/')[1] },
    ];
  if (service === 's3') return [{ action, resource: route.slice(1) }];
  if (service === 'kms') return [{ action, resource: /key\/[-\w]+/.exec(JSON.parse(body).KeyId ?? '')?.[0] }];
  return [{ action }];
}

const typesByPrefix = {
  ami: 'image',
  cr: 'capacity-reservation',
  eni: 'network-interface',
  i: 'instance',
  sg: 'security-group',
  snap: 'snapshot',
  subnet: 'subnet',
  vol: 'volume',
  vpc: 'vpc',
  vpce: 'vpc-endpoint',
  'vpce-svc': 'vpc-endpoint-service',
};

const typesMade = {
  CreateSecurityGroup: ['security-group'],
  CreateVpcEndpoint: ['vpc-endpoint'],
  CreateVpcEndpointServiceConfiguration: ['vpc-endpoint-service'],
  RunInstances: ['instance', 'network-interface', 'volume'],
};

function ec2Questions({ action, params, resourceTags }: AwsCall): Question[] {
  const name = params.Action;
  // The peers in a rule are not resources of the call.
  const existing = Object.entries(params)
    .filter(([key]) => !/^(IpPermissions|Tag|ClientToken)/.test(key))
    .flatMap(([, id]) => {
      const type = typesByPrefix[/^([-a-z]+)-[\da-f]+$/.exec(id)?.[1]];
      return type
        ? [
            {
              action,
              resource: `${type}/${id}`,
              context: requestTags(params, 'Tag'),
              tags: resourceTags?.[id],
            },
          ]
        : [];
    });
  const tagged = new Map(
    Object.entries(params)
      .filter(([key]) => /^TagSpecification\.\d+\.ResourceType$/.test(key))
      .map(([key, type]) => [type, requestTags(params, key.replace(/ResourceType$/, 'Tag'))]),
  );
  const made = [...new Set([...(typesMade[name] ?? []), ...tagged.keys()])].flatMap((type) => {
    const question = { action, resource: `${type}/new`, context: tagged.get(type), isNew: true };
    const context = { ...question.context, 'ec2:CreateAction': name };
    return tagged.has(type) ? [question, { ...question, action: 'ec2:CreateTags', context }] : [question];
  });
  return existing.length + made.length > 0 ? [...existing, ...made] : [{ action }];
}

function requestTags(params: AwsCall['params'], list: string): Record<string, string> {
  const tags = {};
  for (let index = 1; `${list}.${index}.Key` in params; index++)
    tags[`aws:RequestTag/${params[`${list}.${index}.Key`]}`] = params[`${list}.${index}.Value`];
  return tags;
}

/** What EC2 asks in its caller's name. A profile's role is taken to be named as ours is. */
function launchQuestions({ params }: AwsCall): Question[] {
  const questions: Question[] = [];
  const profile = params['IamInstanceProfile.Name'] ?? params['IamInstanceProfile.Arn']?.split('/').at(-1);
  if (profile) {
    const context = { 'iam:PassedToService': 'ec2.amazonaws.com' };
    questions.push({ action: 'iam:PassRole', resource: `role/${profile}-role`, context });
  }
  if (params['InstanceMarketOptions.MarketType'] === 'spot')
    questions.push({
      action: 'iam:CreateServiceLinkedRole',
      resource: 'role/aws-service-role/spot.amazonaws.com/AWSServiceRoleForEC2Spot',
      context: { 'iam:AWSServiceName': 'spot.amazonaws.com' },
    });
  if (Object.keys(params).some((key) => key.endsWith('.Ebs.KmsKeyId'))) {
    const context = { 'kms:ViaService': 'ec2.region.amazonaws.com', 'kms:GrantIsForAWSResource': 'true' };
    for (const name of [
      'CreateGrant',
      'Decrypt',
      'DescribeKey',
      'GenerateDataKeyWithoutPlaintext',
      'ReEncryptTo',
    ])
      questions.push({ action: `kms:${name}`, context });
  }
  return questions;
}
