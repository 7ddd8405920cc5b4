import { createPublicKey, generateKeyPairSync, type KeyObject } from 'node:crypto';
import * as ec2 from '@aws-sdk/client-ec2';
import * as s3 from '@aws-sdk/client-s3';
import { createLocalJWKSet, decodeJwt, decodeProtectedHeader, jwtVerify } from 'jose';
import { afterEach, expect, test } from 'vitest';
import { hostedClusters } from '../../../src/api/hosted-cluster.ts';
import { hostedControlPlanes } from '../../../src/api/hosted-control-plane.ts';
import { secrets } from '../../../src/kube/resources.ts';
import { secretValue } from '../../../src/kube/secret-data.ts';
import { keyToPem } from '../../../src/pki/pem.ts';
import { tokenHeader } from '../../../src/pki/web-identity.ts';
import { oidcSecretName } from '../../../src/platforms/aws/operator-secrets.ts';
import { roles } from '../../../src/platforms/aws/roles.ts';
import { awsFailure } from '../../support/aws-calls.ts';
import { AwsManagement, roleARN } from '../../support/aws-management.ts';
import { eventually } from '../../support/eventually.ts';
import { wrongAccessKey } from '../../support/moto.ts';

const management = new AwsManagement();
afterEach(() => void (management.moto.intercept = undefined));

const patch = (name: string, spec: object) =>
  management.client.patch(hostedClusters, { namespace: 'clusters', name }, { spec });
const published = async (prefix: string, path = 'openid/v1/jwks') =>
  JSON.parse((await management.document(prefix, path)) ?? 'null');
const podToken = async (name: string, role = 'cloud-controller') =>
  secretValue(await management.get(secrets, `clusters-${name}`, `${role}-token`), 'token');
const supply = (name: string, key: KeyObject, old?: KeyObject) =>
  management.createSecret(name, {}, { key: keyToPem(key), ...(old && { 'old-key.pub': publicPem(old) }) });
const publicPem = (key: KeyObject) => keyToPem(createPublicKey(key));

/** As STS would, which moto does not. Returns the subjects of the tokens that it was offered. */
async function verifiedSubjects(prefix: string, algorithm: string) {
  const issuer = management.issuerURL(prefix);
  expect(await published(prefix, '.well-known/openid-configuration')).toMatchObject({
    issuer,
    jwks_uri: `${issuer}/openid/v1/jwks`,
    id_token_signing_alg_values_supported: [algorithm],
  });
  const keys = createLocalJWKSet(await published(prefix));
  const tokens = management.moto.webIdentityTokens.filter((token) => decodeJwt(token).iss === issuer);
  const expected = { issuer, audience: 'openshift', algorithms: [algorithm] };
  const results = await Promise.all(tokens.map((token) => jwtVerify(token, keys, expected)));
  return new Set(results.map(({ payload }) => payload.sub));
}
const subjects = new Set(Object.values(roles).map(({ subject }) => subject));

test('without a bucket, a cluster says so, and settles once the operator has one', async () => {
  management.moto.intercept = (call, forward) =>
    call.params.WebIdentityToken ? awsFailure(call, 'InvalidIdentityToken') : forward();
  await management.createCluster('one', {
    ...management.ownIssuer('one', { resourceTags: [{ key: 'team', value: 'a' }] }),
    networking: { machineNetwork: [{ cidr: '10.0.0.0/16' }] },
  });
  await management.condition('one', 'ValidOIDCConfiguration', 'False', 'install was given no bucket');
  await management.condition('one', 'ValidAWSIdentityProvider', 'False', 'IAM needs an OIDC provider for');

  await management.giveBucket({
    credentials: `[default]\naws_access_key_id=${wrongAccessKey}\naws_secret_access_key=s`,
  });
  const refusal = `AWS does not accept the credentials of Secret hypershift/${oidcSecretName}`;
  await management.condition('one', 'ValidOIDCConfiguration', 'False', refusal);

  // The reply to the first attempt at the group is lost.
  let attempts = 0;
  management.moto.intercept = async (call, forward) => {
    const answer = await forward();
    if (call.action === 'ec2:CreateSecurityGroup' && ++attempts === 1) throw new Error('cut');
    return answer;
  };
  await management.giveBucket();
  await management.provisioned('one');
  expect(await verifiedSubjects('one', 'ES256')).toEqual(subjects);
});

test('there is one worker group, with its tags and rules, and status names it', async () => {
  const [group, ...others] = await management.groups('one-default-sg');
  expect(others).toEqual([]);
  expect(group.VpcId).toBe(management.vpcID);
  expect(group.Tags).toContainEqual({ Key: 'kubernetes.io/cluster/one', Value: 'owned' });
  expect(group.Tags).toContainEqual({ Key: 'team', Value: 'a' });
  const sourceOf = (port: number) => group.IpPermissions.find(({ FromPort }) => FromPort === port);
  expect(sourceOf(4789)).toMatchObject({ IpProtocol: 'udp', UserIdGroupPairs: [{ GroupId: group.GroupId }] });
  expect(sourceOf(22)).toMatchObject({ IpRanges: [{ CidrIp: '10.0.0.0/16' }] });
  const platform = { aws: { defaultWorkerSecurityGroupID: group.GroupId } };
  expect((await management.get(hostedClusters, 'clusters', 'one')).status).toMatchObject({ platform });
  expect((await management.get(hostedControlPlanes, 'clusters-one', 'one')).status).toMatchObject({
    platform,
  });
  const creations = management.moto.calls.filter(({ action }) => action === 'ec2:CreateSecurityGroup');
  expect(new Set(creations.map(({ caller }) => caller))).toEqual(
    new Set([roleARN('control-plane-operator')]),
  );
});

test('a restarted operator repairs a missing rule, and writes nothing else', async () => {
  const [{ GroupId, IpPermissions }] = await management.groups('one-default-sg');
  const token = await podToken('one');
  const vxlan = { IpProtocol: 'udp', FromPort: 4789, ToPort: 4789, UserIdGroupPairs: [{ GroupId }] };
  await management.moto
    .aws()
    .ec2.send(new ec2.RevokeSecurityGroupIngressCommand({ GroupId, IpPermissions: [vxlan] }));
  management.moto.calls.length = 0;
  await management.restartOperator();
  await eventually(async () =>
    expect((await management.groups('one-default-sg'))[0].IpPermissions).toHaveLength(IpPermissions.length),
  );
  const writes = management.moto.calls.filter(({ action }) => !/:(Get|Describe|Assume)/.test(action));
  expect(writes).toMatchObject([{ params: { 'IpPermissions.1.FromPort': '4789' } }]);
  expect(writes[0].body).not.toContain('IpPermissions.2');
  expect(await podToken('one')).toBe(token);
});

test("the cloud controller's token is one that STS can verify, and comes back if it is deleted", async () => {
  await management.client.delete(secrets, { namespace: 'clusters-one', name: 'cloud-controller-token' });
  const { payload } = await jwtVerify(await podToken('one'), createLocalJWKSet(await published('one')));
  expect(payload).toMatchObject({ iss: management.issuerURL('one'), sub: roles['cloud-controller'].subject });
});

test("a cluster that names another's issuer cannot replace its keys, even when they are missing", async () => {
  const before = await published('one');
  await management.createCluster('twin', management.ownIssuer('one'));
  await management.condition('twin', 'ValidOIDCConfiguration', 'False', 'belongs to another cluster');
  await management.condition(
    'twin',
    'AWSDefaultSecurityGroupCreated',
    'False',
    "not marked as this cluster's",
  );
  expect(await published('one')).toEqual(before);

  await patch('one', { pausedUntil: 'true' });
  await management.condition('one', 'ReconciliationActive', 'False');
  for (const Key of ['one/openid/v1/jwks', 'one/.well-known/openid-configuration'])
    await management.moto.aws().s3.send(new s3.DeleteObjectCommand({ Bucket: management.bucket, Key }));
  management.moto.calls.length = 0;
  await management.restartOperator();
  // The paused cluster calls nothing, so this ends a whole pass for the other.
  await eventually(() =>
    expect(management.moto.calls.map(({ action }) => action)).toContain('ec2:DescribeSecurityGroups'),
  );
  expect(await published('one')).toBeNull();
  await patch('one', { pausedUntil: null });
  await eventually(async () => expect(await published('one')).toEqual(before));
});

test('a supplied key is published with its algorithm, and its successor does not sign before it is published', async () => {
  const first = generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey;
  const second = generateKeyPairSync('ec', { namedCurve: 'P-384' }).privateKey;
  await supply('signer', first);
  await management.createCluster('own', {
    ...management.ownIssuer('own'),
    serviceAccountSigningKey: { name: 'signer' },
  });
  await management.provisioned('own');
  expect(await verifiedSubjects('own', 'RS256')).toEqual(subjects);

  management.moto.intercept = (call, forward) =>
    call.action === 's3:PutObject' ? awsFailure(call, 'AccessDenied', 403) : forward();
  await supply('signer', second, first);
  await management.condition('own', 'ValidOIDCConfiguration', 'False', 's3:PutObject');
  const keys = await management.get(secrets, 'clusters-own', 'sa-signing-key');
  expect(secretValue(keys, 'service-account.key')).toBe(keyToPem(first));

  management.moto.intercept = undefined;
  await eventually(async () =>
    expect(decodeProtectedHeader(await podToken('own'))).toEqual(tokenHeader(second)),
  );
  expect((await published('own')).keys.map(({ kid }) => kid)).toEqual(
    [second, first].map((key) => tokenHeader(key).kid),
  );
});

test('a role that refuses the token is named, with what it must trust', async () => {
  management.moto.intercept = (call, forward) =>
    call.params.RoleArn === roleARN('node-pool') ? awsFailure(call, 'AccessDenied', 403) : forward();
  await management.createCluster('elsewhere', {
    ...management.spec(),
    issuerURL: 'https://issuer.example/a',
  });
  const { message } = await management.condition('elsewhere', 'ValidAWSIdentityProvider', 'False');
  expect(message).toBe(
    `node-pool: sts:AssumeRoleWithWebIdentity as role ${roleARN('node-pool')} failed with AccessDenied. ` +
      `The role must exist, and trust ${roles['node-pool'].subject} of https://issuer.example/a.`,
  );
  await management.condition('elsewhere', 'ValidOIDCConfiguration', 'True', 'yours to publish');
});

test('credentials Secrets stand in for the roles, and a wrong one is called that', async () => {
  await management.giveCredentials('keys', wrongAccessKey);
  await management.createCluster('users', { ...management.withCredentials('keys'), infraID: 'users' });
  const refusal = 'AWS does not accept the credentials of Secret keys';
  await management.condition('users', 'ValidAWSIdentityProvider', 'False', refusal);
  await management.condition('users', 'AWSDefaultSecurityGroupCreated', 'False', refusal);
  await management.giveCredentials('keys', 'AKIAUSER');
  await management.provisioned('users');
  expect(management.moto.calls.find(({ params }) => params.GroupName === 'users-default-sg').caller).toBe(
    'AKIAUSER',
  );
  const token = { namespace: 'clusters-users', name: 'cloud-controller-token' };
  expect(await management.client.get(secrets, token)).toBeUndefined();
});

test('with login at an outside issuer, the documents have a condition of their own', async () => {
  const issuer = { issuerURL: 'https://login.example', audiences: ['cluster'] };
  const authentication = { type: 'OIDC', oidcProviders: [{ name: 'login', issuer }] };
  await management.createCluster('login', {
    ...management.ownIssuer('login'),
    configuration: { authentication },
  });
  await management.condition('login', 'ValidAWSOIDCConfiguration', 'True', 'The documents are published');
  const { status } = await management.get(hostedControlPlanes, 'clusters-login', 'login');
  expect(status.conditions.map(({ type }) => type)).not.toContain('ValidOIDCConfiguration');
});

test('documents that the operator can no longer reach are not taken for those of the user', async () => {
  await management.client.delete(secrets, { namespace: 'hypershift', name: oidcSecretName });
  await management.restartOperator();
  await management.condition('one', 'ValidOIDCConfiguration', 'False', 'can no longer be kept up to date');
  const { status } = await management.get(hostedControlPlanes, 'clusters-one', 'one');
  expect(status.publishedKeyIDs).toHaveLength(1);
});
