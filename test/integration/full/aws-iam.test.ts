import * as ec2 from '@aws-sdk/client-ec2';
import * as iam from '@aws-sdk/client-iam';
import * as s3 from '@aws-sdk/client-s3';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { abortController } from '../../../src/kube/waiting.ts';
import { Aws } from '../../../src/platforms/aws/aws.ts';
import { createIam, existingIam } from '../../../src/platforms/aws/iam/create.ts';
import { destroyIam } from '../../../src/platforms/aws/iam/destroy.ts';
import { renderIam } from '../../../src/platforms/aws/iam/policies.ts';
import { ownedTags } from '../../../src/platforms/aws/names.ts';
import { createOidcBucket } from '../../../src/platforms/aws/oidc-bucket.ts';
import { accountSnapshot, iamSnapshot } from '../../support/aws-account.ts';
import { type AwsCall, awsFailure } from '../../support/aws-calls.ts';
import { deniedCalls, unusedActions } from '../../support/aws-policy.ts';
import { type Moto, motoCredentials, startMoto, wrongAccessKey } from '../../support/moto.ts';

let moto: Moto;
let lines: string[];
beforeAll(async () => void (moto = await startMoto()));
beforeEach(async () => {
  await moto.reset();
  moto.intercept = undefined;
  moto.calls.length = 0;
  lines = [];
});
afterAll(() => moto.stop());

const account = '123456789012';
const infraID = 'prod';
const kmsKeyARN = `arn:aws:kms:ca-central-1:${account}:key/1234abcd-12ab-34cd-56ef-1234567890ab`;
const withRoles = { infraID, issuerURL: 'https://oidc.example.com/prod' };
const withUsers = { infraID, iamUsers: true };
const everything = { kmsKeyARN, localZoneID: 'Z1', clusterApi: true, storage: true, tags: { team: 'a b' } };

const aws = (access: object = {}) =>
  new Aws({
    region: 'ca-central-1',
    credentials: motoCredentials,
    identity: 'the test',
    endpoints: { '*': moto.url },
    ca: moto.ca,
    signal: abortController().signal,
    ...access,
  });
const say = (line: string) => void lines.push(line);
const create = (options, client = aws()) => createIam(client, options, say);
const destroy = (id = infraID, client = aws()) => destroyIam(client, { infraID: id }, say);
const snapshot = () => iamSnapshot(moto.aws());
const isWrite = ({ action }: AwsCall) => !/^\w+:(Get|GET|List|Describe)/.test(action);
const writes = () =>
  moto.calls
    .splice(0)
    .filter(isWrite)
    .map(({ action }) => action);
const parsed = (document: string) =>
  JSON.parse(document.startsWith('{') ? document : decodeURIComponent(document));
const keysOf = async (UserName: string) =>
  (await moto.aws().iam.send(new iam.ListAccessKeysCommand({ UserName }))).AccessKeyMetadata.map(
    (key) => key.AccessKeyId,
  );

describe.each(['ca-central-1', 'us-east-1'])('in %s', (region) => {
  test.each([
    ['roles', withRoles],
    ['users', withUsers],
  ])(
    'creating and destroying %s leaves the account, and a neighbour with a longer ID, as they were',
    async (_, options) => {
      const client = aws({ region });
      await create(
        { ...options, ...everything, infraID: 'prod-2', issuerURL: `${withRoles.issuerURL}-2` },
        client,
      );
      const before = await accountSnapshot(moto.aws(region));
      expect(await existingIam(client, infraID)).toBe(false);
      expect(await create({ ...options, ...everything }, client)).toMatchObject({ region, infraID });
      expect(await existingIam(client, infraID)).toBe(true);
      await destroy(infraID, client);
      expect(await accountSnapshot(moto.aws(region))).toEqual(before);
    },
    120_000,
  );
});

test("the roles are those that were rendered, the output is upstream's, and a second run writes nothing", async () => {
  const options = { ...withRoles, ...everything };
  const role = `arn:aws:iam::${account}:role/prod`;
  const output = await create(options);
  expect(output).toEqual({
    ...withRoles,
    region: 'ca-central-1',
    profileName: 'prod-worker',
    roles: {
      ingressARN: '',
      imageRegistryARN: '',
      networkARN: '',
      storageARN: `${role}-aws-ebs-csi-driver-controller`,
      kubeCloudControllerARN: `${role}-cloud-controller`,
      nodePoolManagementARN: `${role}-node-pool`,
      controlPlaneOperatorARN: `${role}-control-plane-operator`,
    },
    kmsKeyARN,
    kmsProviderRoleARN: `${role}-kms-provider`,
  });
  const { roles, instanceProfiles, oidcProviders } = await snapshot();
  const { principals, oidcProvider } = renderIam(options, { account });
  expect(oidcProviders).toEqual([{ Arn: oidcProvider.arn }]);
  expect(instanceProfiles).toEqual([{ InstanceProfileName: 'prod-worker', roles: ['prod-worker-role'] }]);
  for (const { name, trust, policy, policyName } of principals) {
    const made = roles.find(({ RoleName }) => RoleName === name);
    expect(parsed(made.AssumeRolePolicyDocument)).toEqual(trust);
    expect(parsed(made.policies[policyName])).toEqual(policy);
    expect(new Set(made.Tags)).toEqual(new Set(ownedTags(infraID, name, everything.tags)));
  }
  writes();
  expect(await create(options)).toEqual(output);
  expect(writes()).toEqual([]);
});

test('a run with other options updates policies and tags, and leaves the old KMS key usable', async () => {
  await create({ ...withRoles, kmsKeyARN });
  await create({ ...withRoles, ...everything, kmsKeyARN: kmsKeyARN.replace(/key\/.*/, 'key/new') });
  const roles = new Map((await snapshot()).roles.map((role) => [role.RoleName, role]));
  expect(roles.get('prod-node-pool').policies['prod-node-pool']).toContain('ClusterApiRead');
  expect(roles.get('prod-node-pool').Tags).toContainEqual({ Key: 'team', Value: 'a b' });
  const kms = Object.values<string>(roles.get('prod-kms-provider').policies);
  expect(kms.map((policy) => parsed(policy).Statement[0].Resource[0])).toEqual([
    kmsKeyARN,
    expect.stringMatching(/key\/new$/),
  ]);
});

/** A write, by its action and what it names. */
const stepOf = ({ action, params }: AwsCall) =>
  `${action} ${params.RoleName ?? params.UserName ?? params.PolicyName ?? ''}`;

/** Ends `work` as a signal would, at the first write that `isLast` picks. False if there is none. */
async function interrupt(
  when: 'before' | 'after',
  isLast: (step: string) => boolean,
  work: (client: Aws) => Promise<unknown>,
) {
  const process = abortController();
  moto.intercept = async (call, forward) => {
    if (!isWrite(call) || !isLast(stepOf(call))) return forward();
    if (when === 'after') await forward();
    process.abort(new Error('interrupted'));
    throw new Error('cut');
  };
  await work(aws({ signal: process.signal })).catch((error) => {
    if (error.message !== 'interrupted') throw error;
  });
  moto.intercept = undefined;
  return process.signal.aborted;
}

describe.each([
  ['roles', withRoles, 'ca-central-1'],
  ['users', withUsers, 'us-east-1'],
])('with %s', (_, options, region) => {
  const direct = () => moto.aws(region);
  const creation = (client: Aws) => create(options, new Aws({ ...client.access, region }));
  const destruction = (client: Aws) => destroy(infraID, new Aws({ ...client.access, region }));
  // Keys and IDs differ from run to run.
  const shape = async () => {
    const { users, managedPolicies, ...rest } = await snapshot();
    const policies = managedPolicies.map((each) => [each.Arn, each.AttachmentCount]);
    return { ...rest, users: users.map((user) => user.UserName), policies };
  };
  async function stepsOf(work: (client: Aws) => Promise<unknown>) {
    moto.calls.length = 0;
    await work(aws());
    const steps = moto.calls.filter(isWrite).map(stepOf);
    expect(steps.length).toBeGreaterThan(8);
    return steps;
  }

  // A write that never arrives leaves what the one before it left.
  test('a create that ends after any write, with no reply, can be undone', async () => {
    const empty = await snapshot();
    for (const step of await stepsOf(creation)) {
      await moto.reset();
      expect(await interrupt('after', (each) => each === step, creation)).toBe(true);
      await destroy(infraID, direct());
      expect(await snapshot(), step).toEqual(empty);
    }
  }, 300_000);

  test('create and destroy that end before and after each write in turn still finish', async () => {
    const empty = await snapshot();
    const steps = await stepsOf(creation);
    const whole = await shape();
    await moto.reset();
    for (const step of steps)
      for (const when of ['before', 'after'] as const)
        expect(await interrupt(when, (each) => each === step, creation), step).toBe(true);
    await create(options, direct());
    expect(await shape()).toEqual(whole);

    let runs = 0;
    for (; await interrupt('before', () => true, destruction); runs++)
      await interrupt('after', () => true, destruction);
    expect(runs).toBeGreaterThanOrEqual(steps.length);
    expect(await snapshot()).toEqual(empty);
  }, 300_000);

  test('lost replies and a slow IAM are ridden out', async () => {
    const empty = await snapshot();
    const late = {
      'iam:CreateRole': 'MalformedPolicyDocument',
      'iam:AddRoleToInstanceProfile': 'NoSuchEntity',
      'iam:PutRolePolicy': 'NoSuchEntity',
      'iam:AttachUserPolicy': 'NoSuchEntity',
      'iam:DeleteRole': 'DeleteConflict',
      'iam:DeletePolicy': 'DeleteConflict',
    };
    const lost = new Set<string>();
    moto.intercept = async (call, forward) => {
      const code = late[call.action];
      delete late[call.action];
      if (code) return awsFailure(call, code);
      // moto crashes where IAM says this.
      if (call.action === 'iam:RemoveRoleFromInstanceProfile' && lost.has(call.action))
        return awsFailure(call, 'NoSuchEntity', 404);
      const answer = await forward();
      if (!isWrite(call) || lost.has(call.action)) return answer;
      lost.add(call.action);
      throw new Error('cut');
    };
    const { users = {} } = await create(options);
    for (const [consumer, { accessKeyId }] of Object.entries(users))
      expect(await keysOf(`prod-${consumer}`)).toEqual([accessKeyId]);
    expect((await snapshot()).instanceProfiles[0].roles).toEqual(['prod-worker-role']);
    await destroy();
    expect(await snapshot()).toEqual(empty);
  });
});

test("a role of the same name that is not the cluster's stops create before any write, and outlives destroy", async () => {
  const trust = JSON.stringify(renderIam(withRoles).worker.trust);
  await moto
    .aws()
    .iam.send(new iam.CreateRoleCommand({ RoleName: 'prod-node-pool', AssumeRolePolicyDocument: trust }));
  await expect(create(withRoles)).rejects.toThrow(
    'IAM role prod-node-pool exists, but lacks the tag kubernetes.io/cluster/prod=owned',
  );
  await destroy();
  expect(writes()).toEqual([]);
  expect(lines).toEqual([
    'Kept IAM role prod-node-pool, which lacks the tag kubernetes.io/cluster/prod=owned',
  ]);
});

test('destroy takes a tagged role that the user added, and detaches a policy of theirs without deleting it', async () => {
  const { iam: client } = moto.aws();
  const { worker, principals } = renderIam(withRoles);
  const PolicyDocument = JSON.stringify(principals[0].policy);
  const { Policy } = await client.send(
    new iam.CreatePolicyCommand({ PolicyName: 'prod-mine', PolicyDocument }),
  );
  const before = await snapshot();
  await create(withRoles);
  await client.send(new iam.AttachRolePolicyCommand({ RoleName: worker.roleName, PolicyArn: Policy.Arn }));
  await client.send(
    new iam.CreateRoleCommand({
      RoleName: 'prod-ingress',
      AssumeRolePolicyDocument: JSON.stringify(worker.trust),
      Tags: ownedTags(infraID, 'prod-ingress'),
    }),
  );
  await destroy();
  expect(await snapshot()).toEqual(before);
});

test('a shared OIDC provider goes with the last cluster that uses it', async () => {
  await create(withRoles);
  await create({ ...withRoles, infraID: 'other' });
  await destroy();
  expect((await snapshot()).oidcProviders).toHaveLength(1);
  expect(await existingIam(aws(), infraID)).toBe(false);
  await destroy('other');
  expect((await snapshot()).oidcProviders).toEqual([]);
});

test("the user's own OIDC provider is used and kept, if it has the audience", async () => {
  const provide = (Url: string, audience: string) =>
    moto.aws().iam.send(new iam.CreateOpenIDConnectProviderCommand({ Url, ClientIDList: [audience] }));
  await provide(withRoles.issuerURL, 'openshift');
  await provide('https://other.example.com', 'other');
  const before = await snapshot();
  await create(withRoles);
  await destroy();
  await expect(create({ infraID, issuerURL: 'https://other.example.com' })).rejects.toThrow(
    'lacks the audience openshift',
  );
  expect(await snapshot()).toEqual(before);
});

test("every ARN is in the caller's partition", async () => {
  const client = aws({ region: 'cn-north-1' });
  const output = await create({ ...withRoles, localZoneID: 'Z1' }, client);
  const made = decodeURIComponent(JSON.stringify([output, await iamSnapshot(moto.aws('cn-north-1'))]));
  expect(new Set(made.match(/arn:[-\w]+/g))).toEqual(new Set(['arn:aws-cn']));
  await destroy(infraID, client);
  expect((await iamSnapshot(moto.aws('cn-north-1'))).roles).toEqual([]);
});

test('runs with users keep the key in use, name the one they revoke, and print no secret', async () => {
  const run = async (options = {}) => (await create({ ...withUsers, ...options })).users['node-pool'];
  const first = await run();
  expect((await snapshot()).oidcProviders).toEqual([]);
  moto.intercept = (call, forward) =>
    call.action === 'iam:GetAccessKeyLastUsed' && call.params.AccessKeyId === first.accessKeyId
      ? {
          status: 200,
          body: '<R><GetAccessKeyLastUsedResult><AccessKeyLastUsed><LastUsedDate>2025-01-01T00:00:00Z</LastUsedDate></AccessKeyLastUsed></GetAccessKeyLastUsedResult></R>',
        }
      : forward();
  const second = await run();
  const third = await run({ clusterApi: true });
  expect(await keysOf('prod-node-pool')).toEqual([first.accessKeyId, third.accessKeyId]);
  const said = lines.join('\n');
  expect(said).toContain(`Revoking access key ${second.accessKeyId} of IAM user prod-node-pool`);
  expect(said).toContain('Updated IAM policy prod-node-pool');
  for (const { secretAccessKey } of [first, second, third]) expect(said).not.toContain(secretAccessKey);
  await destroy();
  expect((await snapshot()).managedPolicies).toEqual([]);
});

test('a name that is too long and a wrong credential are refused before any write', async () => {
  await expect(create({ ...withRoles, infraID: 'a'.repeat(42) })).rejects.toThrow(
    'use an infra ID of at most 41',
  );
  const wrong = aws({ credentials: { ...motoCredentials, accessKeyId: wrongAccessKey } });
  await expect(create(withRoles, wrong)).rejects.toThrow('AWS does not accept the credentials of the test');
  expect(writes()).toEqual([]);
});

describe('the OIDC bucket', () => {
  const Bucket = 'oidc-documents';
  const make = (region: string) => createOidcBucket(aws({ region }), { bucket: Bucket }, say);
  const statements = async () =>
    JSON.parse((await moto.aws().s3.send(new s3.GetBucketPolicyCommand({ Bucket }))).Policy).Statement;

  test.each(['ca-central-1', 'us-east-1'])(
    'in %s shows only the two documents, and is made once',
    async (region) => {
      await make(region);
      const { LocationConstraint } = await moto.aws().s3.send(new s3.GetBucketLocationCommand({ Bucket }));
      expect(LocationConstraint || 'us-east-1').toBe(region);
      expect(await statements()).toMatchObject([
        {
          Principal: '*',
          Action: ['s3:GetObject'],
          Resource: [
            `arn:aws:s3:::${Bucket}/*/.well-known/openid-configuration`,
            `arn:aws:s3:::${Bucket}/*/openid/v1/jwks`,
          ],
        },
      ]);
      writes();
      await make(region);
      expect(writes()).toEqual([]);
    },
  );

  test('keeps its other statements and its blocks on ACLs', async () => {
    const { s3: client } = moto.aws();
    const theirs = {
      Effect: 'Deny',
      Principal: '*',
      Action: 's3:DeleteBucket',
      Resource: `arn:aws:s3:::${Bucket}`,
    };
    const blocks = {
      BlockPublicAcls: true,
      IgnorePublicAcls: true,
      BlockPublicPolicy: true,
      RestrictPublicBuckets: true,
    };
    await client.send(new s3.CreateBucketCommand({ Bucket }));
    await client.send(
      new s3.PutBucketPolicyCommand({ Bucket, Policy: JSON.stringify({ Statement: [theirs] }) }),
    );
    await client.send(new s3.PutPublicAccessBlockCommand({ Bucket, PublicAccessBlockConfiguration: blocks }));
    await make('us-east-1');
    expect(await statements()).toMatchObject([theirs, { Sid: 'PublicOidcDocuments' }]);
    expect(await client.send(new s3.GetPublicAccessBlockCommand({ Bucket }))).toMatchObject({
      PublicAccessBlockConfiguration: { ...blocks, BlockPublicPolicy: false, RestrictPublicBuckets: false },
    });
  });

  test('is refused in another region, with a dot in its name, or if another account has it', async () => {
    await make('ca-central-1');
    // moto leaves the region out of the list.
    moto.intercept = async (_, forward) => {
      const answer = await forward();
      const body = answer.body.replace('</Name>', '</Name><BucketRegion>ca-central-1</BucketRegion>');
      return { status: answer.status, body };
    };
    await expect(make('us-east-1')).rejects.toThrow(`bucket ${Bucket} is in ca-central-1, not us-east-1`);
    await expect(createOidcBucket(aws(), { bucket: 'a.b.c' }, say)).rejects.toThrow('has a dot');
    moto.intercept = (call, forward) =>
      call.action === 's3:CreateBucket' ? awsFailure(call, 'BucketAlreadyExists', 409) : forward();
    await expect(createOidcBucket(aws(), { bucket: 'taken' }, say)).rejects.toThrow(
      'bucket taken belongs to another AWS account',
    );
  });
});

test("the node-pool policy allows a launch only with the cluster's tag and profile", async () => {
  const { policy } = renderIam(withRoles).principals.find(({ consumer }) => consumer === 'node-pool');
  moto.intercept = (call) => awsFailure(call, 'DryRunOperation', 412);
  const launch = async (owner: string) => {
    const command = new ec2.RunInstancesCommand({
      MinCount: 1,
      MaxCount: 1,
      ImageId: 'ami-1',
      SubnetId: 'subnet-1',
      IamInstanceProfile: { Name: `${owner}-worker` },
      TagSpecifications: (['instance', 'network-interface', 'volume'] as const).map((ResourceType) => ({
        ResourceType,
        Tags: ownedTags(owner, 'a'),
      })),
    });
    await expect(aws().ec2.send(command)).rejects.toThrow('DryRunOperation');
    return moto.calls.splice(0);
  };
  const own = await launch(infraID);
  expect(deniedCalls(own, policy)).toEqual([]);
  expect(unusedActions(own, policy)).toContain('ec2:TerminateInstances');
  expect(unusedActions(own, policy)).not.toContain('iam:PassRole');
  expect(deniedCalls(await launch('other'), policy)).toEqual([
    'ec2:RunInstances on instance/new',
    'ec2:RunInstances on network-interface/new',
    'ec2:RunInstances on volume/new',
    'iam:PassRole on role/other-worker-role',
  ]);
  const claim = new ec2.CreateTagsCommand({ Resources: ['i-1'], Tags: ownedTags(infraID, 'a') });
  await expect(aws().ec2.send(claim)).rejects.toThrow('DryRunOperation');
  expect(deniedCalls(moto.calls, policy)).toEqual(['ec2:CreateTags on instance/i-1']);
});
