import { expect, test } from 'vitest';
import { issuerURLOf, partitionOf } from '../oidc-issuer.ts';
import { renderIam } from './policies.ts';

const options = { infraID: 'prod', issuerURL: 'https://oidc.example.com/prod' };
const everything = {
  kmsKeyARN: 'arn:aws-us-gov:kms:us-gov-west-1:111122223333:key/1234abcd-12ab-34cd-56ef-1234567890ab',
  localZoneID: '/hostedzone/Z0123456789ABCDEFGHIJ',
  clusterApi: true,
};

test('only the roles that the cluster uses are made', () => {
  expect(renderIam(options).principals.map(({ name }) => name)).toEqual([
    'prod-cloud-controller',
    'prod-node-pool',
    'prod-control-plane-operator',
  ]);
});

test('a role trusts one subject and one audience of the issuer', () => {
  expect(renderIam(options, { account: '111122223333' }).principals[1]?.trust?.Statement).toEqual([
    {
      Effect: 'Allow',
      Principal: { Federated: 'arn:aws:iam::111122223333:oidc-provider/oidc.example.com/prod' },
      Action: ['sts:AssumeRoleWithWebIdentity'],
      Condition: {
        StringEquals: {
          'oidc.example.com/prod:sub': 'system:serviceaccount:kube-system:capa-controller-manager',
          'oidc.example.com/prod:aud': ['openshift'],
        },
      },
    },
  ]);
});

test("with the longest infra ID, every policy is within a managed policy's limits", () => {
  const longest = { ...options, ...everything, infraID: 'a'.repeat(41) };
  for (const { policy, policyName } of renderIam(longest, { partition: 'aws-us-gov' }).principals) {
    expect(JSON.stringify(policy).length).toBeLessThanOrEqual(6144);
    expect(policyName.length).toBeLessThanOrEqual(128);
    expect(new Set(policy.Statement.map(({ Sid }) => Sid)).size).toBe(policy.Statement.length);
  }
});

test('a statement with neither a resource nor a condition only reads', () => {
  const open = renderIam({ ...options, ...everything, storage: true })
    .principals.flatMap(({ policy }) => policy.Statement)
    .filter(({ Resource, Condition }) => Resource?.includes('*') && !Condition)
    .flatMap(({ Action }) => Action);
  expect(open.filter((action) => !/:(Describe|List)/.test(action))).toEqual([]);
});

test.each([
  [{ infraID: 'a'.repeat(35), storage: true }, 'use an infra ID of at most 34'],
  [{ infraID: 'a*' }, 'the infra ID "a*" must consist of'],
  [{ infraID: '' }, 'the infra ID is empty'],
  [{ issuerURL: undefined }, 'roles need an issuer URL'],
  [{ issuerURL: 'http://example.com' }, 'must start with https://'],
  [{ kmsKeyARN: 'arn:aws:kms:us-east-1:111122223333:alias/a' }, 'is an alias'],
  [{ kmsKeyARN: '*' }, 'is not the ARN of a KMS key'],
  [{ localZoneID: '*' }, 'is not the ID of a Route 53 zone'],
  [{ tags: { a: 'b,c' } }, 'may hold only letters'],
  [{ tags: { a: '', A: '' } }, 'only in case'],
  [{ tags: { 'kubernetes.io/cluster/other': 'owned' } }, 'marks what belongs to a cluster'],
])('%j is refused', (change, message) => {
  expect(() => renderIam({ ...options, ...change })).toThrow(message);
});

test.each([
  ['ca-west-9', 'aws', 'amazonaws.com'],
  ['cn-north-1', 'aws-cn', 'amazonaws.com.cn'],
  ['us-gov-west-1', 'aws-us-gov', 'amazonaws.com'],
])('a bucket in %s is in partition %s, under %s', (region, partition, suffix) => {
  expect(partitionOf(region)).toBe(partition);
  expect(issuerURLOf({ bucket: 'b', region }, 'prod')).toBe(`https://b.s3.${region}.${suffix}/prod`);
});

test('at another endpoint, the bucket is in the path', () => {
  const bucket = { bucket: 'b', region: 'us-east-1', endpoint: 'https://s3.example.com/' };
  expect(issuerURLOf(bucket, 'prod')).toBe('https://s3.example.com/b/prod');
});
