import { expect, test } from 'vitest';
import { parseCredentials } from '../../api/aws-credentials.ts';
import { awsCluster, awsPool } from '../../api/spec/aws.ts';
import { secretEncryption } from '../../api/spec/secret-encryption.ts';
import { secretValue } from '../../kube/secret-data.ts';
import { awsClusterSpec, awsCredentialsSecrets, awsPoolPlatform } from './cluster-spec.ts';
import { consumers, iamOutput } from './iam/output.ts';
import { infraOutput } from './infra/output.ts';

const infra = infraOutput.parse({
  region: 'ca-central-1',
  infraID: 'prod-1',
  machineCIDR: '10.0.0.0/16',
  vpcID: 'vpc-1',
  zones: [
    { name: 'ca-central-1a', subnetID: 'subnet-a' },
    { name: 'ca-central-1b', subnetID: 'subnet-b' },
  ],
  Name: 'prod',
  baseDomain: 'example.com',
  baseDomainPrefix: 'none',
  publicZoneID: 'Z1',
  privateZoneID: 'Z2',
});
const common = { region: 'ca-central-1', profileName: 'prod-1-worker', infraID: 'prod-1' };
const rolesRef = {
  ingressARN: 'arn:i',
  kubeCloudControllerARN: 'arn:k',
  nodePoolManagementARN: 'arn:n',
  controlPlaneOperatorARN: 'arn:c',
};
const iam = iamOutput.parse({
  ...common,
  issuerURL: 'https://oidc.example.com/prod-1',
  roles: { ...rolesRef, storageARN: '' },
  kmsKeyARN: '',
  kmsProviderRoleARN: '',
  karpenterRoleARN: 'arn:only-upstream-knows',
});
const kmsKeyARN = 'arn:aws:kms:us-east-1:111122223333:key/1';

test("upstream's JSON gives a spec with roles, and no Secrets", () => {
  expect(awsClusterSpec({ name: 'prod', infra, iam })).toEqual({
    infraID: 'prod-1',
    issuerURL: iam.issuerURL,
    dns: { baseDomain: 'example.com', baseDomainPrefix: '', publicZoneID: 'Z1', privateZoneID: 'Z2' },
    networking: { machineNetwork: [{ cidr: '10.0.0.0/16' }] },
    platform: {
      type: 'AWS',
      aws: {
        region: 'ca-central-1',
        cloudProviderConfig: { vpc: 'vpc-1', zone: 'ca-central-1a', subnet: { id: 'subnet-a' } },
        rolesRef,
      },
    },
  });
  expect(awsCredentialsSecrets({ name: 'prod', iam }, (name) => ({ name }))).toEqual([]);
});

test("with users, each reference finds its user's key, and the spec holds none", () => {
  const users = Object.fromEntries(
    consumers.map((id) => [id, { arn: 'arn:u', accessKeyId: id, secretAccessKey: 'hidden' }]),
  );
  const resources = { name: 'prod', infra, iam: iamOutput.parse({ ...common, kmsKeyARN, users }) };
  const spec = awsClusterSpec(resources);
  const secrets = awsCredentialsSecrets(resources, (name) => ({ name }));
  const aws = awsCluster.parse(spec.platform.aws);
  const kms = secretEncryption.parse(spec.secretEncryption).kms?.aws;
  const references = [
    aws.kubeCloudControllerCreds,
    aws.nodePoolManagementCreds,
    aws.controlPlaneOperatorCreds,
    kms?.auth.credentials,
  ];
  const keys = references.map((reference) => {
    const secret = secrets.find(({ metadata }) => metadata.name === reference?.name);
    return parseCredentials(secretValue(secret, 'credentials') ?? '').accessKeyId;
  });
  expect(keys).toEqual(['cloud-controller', 'node-pool', 'control-plane-operator', 'kms-provider']);
  expect(kms?.region).toBe('us-east-1');
  expect(JSON.stringify(spec)).not.toMatch(/hidden|issuerURL|rolesRef/);
});

test.each([
  [{ infraID: 'other' }, 'the IAM resources have other'],
  [{ roles: { ...iam.roles, nodePoolManagementARN: '' } }, 'neither roles.nodePoolManagementARN nor a user'],
  [{ issuerURL: '' }, 'not the issuerURL'],
  [{ kmsKeyARN }, 'neither kmsProviderRoleARN nor a user'],
])('IAM resources with %j are refused', (change, message) => {
  expect(() => awsClusterSpec({ name: 'prod', infra, iam: { ...iam, ...change } })).toThrow(message);
});

test("a pool gets its zone's subnet and a type of its architecture", () => {
  expect(
    awsPool.parse(awsPoolPlatform({ infra, iam }, { zone: 'ca-central-1b', arch: 'arm64' })),
  ).toMatchObject({
    subnet: { id: 'subnet-b' },
    instanceType: 'm6g.large',
    instanceProfile: 'prod-1-worker',
  });
  expect(() => awsPoolPlatform({ infra, iam }, { zone: 'ca-central-1d' })).toThrow(
    'it has ca-central-1a, ca-central-1b',
  );
});
