import { expect, test } from 'vitest';
import { sampleCluster, samplePool } from '../../test/support/api-objects.ts';
import { awsSpec, ibmControllerImage, ibmSpec } from '../../test/support/cloud-specs.ts';
import { defaultRelease, findRelease } from '../release/releases.ts';
import { platformProblems, poolPlatformProblems, unappliedOnPlatform } from './settings.ts';

const inWords = (problems) =>
  problems.map(({ path, message }) => `${path.replace('spec.platform.', '')}: ${message}`);
const problemsOf = (spec) => inWords(platformProblems(sampleCluster({ infraID: 'one', ...spec }).spec));
const unappliedOf = (spec, annotations?) =>
  unappliedOnPlatform(sampleCluster(spec, { annotations }), findRelease(defaultRelease));

const secret = { name: 'user' };
const users = {
  rolesRef: undefined,
  kubeCloudControllerCreds: secret,
  nodePoolManagementCreds: secret,
  controlPlaneOperatorCreds: secret,
};
const tagged = (...tags) => awsSpec({ resourceTags: tags.map(([key, value]) => ({ key, value })) });
const endpoints = (...all) => awsSpec({ serviceEndpoints: all.map(([name, url]) => ({ name, url })) });
const onClusterApi = awsSpec({ machineBackEnd: 'ClusterAPI' });

test.each([
  ['roles', awsSpec()],
  ['Secrets in place of roles', awsSpec(users)],
  [
    'another partition, and a role with a path',
    awsSpec({
      ...users,
      region: 'us-gov-west-1',
      rolesRef: { storageARN: 'arn:aws-us-gov:iam::123456789012:role/a/b' },
    }),
  ],
  [
    "tags in any script, and the cluster's own",
    tagged(['équipe', '東京 1'], ['empty', ''], ['kubernetes.io/cluster/one', 'owned']),
  ],
  ['a VPC on IBM Cloud', ibmSpec()],
  ['IBM Cloud with no settings', { platform: { type: 'IBMCloud' } }],
])('%s are valid', (_, spec) => expect(problemsOf(spec)).toEqual([]));

test.each([
  ['aws.region: "us-east-1.example.com/" is not the name', awsSpec({ region: 'us-east-1.example.com/' })],
  ['aws.cloudProviderConfig.vpc: is required', awsSpec({ cloudProviderConfig: undefined })],
  [
    'aws.rolesRef.kubeCloudControllerARN: is required, unless spec.platform.aws.kubeCloudControllerCreds',
    awsSpec({ ...users, kubeCloudControllerCreds: { name: '' } }),
  ],
  [
    'aws.rolesRef.nodePoolManagementARN: is required',
    awsSpec({ ...users, nodePoolManagementCreds: undefined }),
  ],
  [
    'aws.rolesRef.controlPlaneOperatorARN: is required',
    awsSpec({ ...users, controlPlaneOperatorCreds: undefined }),
  ],
  [
    'aws.rolesRef.storageARN: must be the ARN of a role',
    awsSpec({ ...users, rolesRef: { storageARN: 'arn:aws:iam::123456789012:user/a' } }),
  ],
  ['aws.resourceTags[0]: AWS keeps the prefix', tagged(['AWS:team', 'red'])],
  ['aws.resourceTags[0]: may hold only', tagged(['team', 'red,blue'])],
  ['aws.resourceTags[0]: tags under kubernetes.io/cluster/', tagged(['kubernetes.io/cluster/two', 'owned'])],
  ['aws.resourceTags[1]: the key team is given twice', tagged(['team', 'red'], ['team', 'blue'])],
  ["aws.serviceEndpoints[0].name: must be a service's name", endpoints(['EC2', 'https://a.example.com'])],
  [
    'aws.serviceEndpoints[1].name: ec2 is given twice',
    endpoints(['ec2', 'https://a.example.com'], ['ec2', 'https://b.example.com']),
  ],
  ['aws.serviceEndpoints[0].url: must be a URL', endpoints(['ec2', 'https://user:password@a.example.com'])],
  ['spec.infraID: would give', { ...onClusterApi, infraID: 'admin' }],
  ['spec.infraID: must have at most 63', { ...onClusterApi, infraID: 'a'.repeat(64) }],
  ['ibmcloud.region: must be the name of a region', ibmSpec({ region: 'us-south-1' })],
  ['ibmcloud.vpc: must be a name', ibmSpec({ vpc: 'My VPC' })],
  ['ibmcloud.credentials.name: is required', ibmSpec({ credentials: { name: '' } })],
  ['ibmcloud.accountID: must be', ibmSpec({ accountID: 'me' })],
  ['ibmcloud.loadBalancerSubnets[0]: must be a name', ibmSpec({ loadBalancerSubnets: ['0717-2f1a'] })],
])('%s', (problem, spec) => expect(problemsOf(spec)).toEqual([expect.stringContaining(problem)]));

test("a pool's tags and zone are checked against its cluster", () => {
  const of = (platform, cluster) =>
    inWords(poolPlatformProblems(samplePool({ platform }), sampleCluster(cluster).spec));
  const aws = {
    instanceType: 'm5.large',
    subnet: { id: 'subnet-1' },
    resourceTags: [{ key: 'aws:a', value: '' }],
  };
  expect(of({ type: 'AWS', aws }, awsSpec())).toEqual([expect.stringContaining('aws.resourceTags[0]')]);
  expect(of({ type: 'IBMCloud', ibmcloud: { zone: 'us-south-2' } }, ibmSpec())).toEqual([]);
  expect(of({ type: 'IBMCloud', ibmcloud: { zone: 'eu-de-1' } }, ibmSpec())).toEqual([
    "ibmcloud.zone: must be in the cluster's region, such as us-south-1.",
  ]);
});

test('a setting is listed unless something that runs on this platform acts on it', () => {
  expect(unappliedOf(awsSpec())).toEqual([]);
  expect(unappliedOf({ platform: { ...awsSpec().platform, type: 'None' } })).toEqual(['spec.platform.aws']);
  const byFilter = { vpc: 'vpc-1', subnet: { filters: [{ name: 'tag:a', values: ['b'] }] } };
  expect(unappliedOf(awsSpec({ cloudProviderConfig: byFilter }))).toEqual([
    'spec.platform.aws.cloudProviderConfig.subnet.filters',
  ]);

  expect(unappliedOf(ibmSpec())).toEqual(['spec.platform.ibmcloud.accountID']);
  expect(unappliedOf({ ...ibmSpec(), ...ibmControllerImage })).toEqual([]);

  const autoscaling = { maxPodGracePeriod: 30 };
  const annotations = { 'hypershift.openshift.io/capi-manager-image': 'example.com/capi' };
  expect(unappliedOf({ ...onClusterApi, autoscaling }, annotations)).toEqual([]);
  expect(unappliedOf({ ...awsSpec(), autoscaling }, annotations)).toEqual([
    'spec.autoscaling.maxPodGracePeriod',
    expect.stringContaining('the image for "cluster-capi-controllers"'),
  ]);
});
