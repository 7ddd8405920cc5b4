// The commands that make or remove one kind of resource, with no management cluster.
import { readFileSync, statSync } from 'node:fs';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { credentialsFile } from '../../../src/platforms/aws/credentials-file.ts';
import { accountSnapshot, createPublicZone, iamSnapshot } from '../../support/aws-account.ts';
import { awsFailure } from '../../support/aws-calls.ts';
import { AwsCli, refusal } from '../../support/aws-cli.ts';
import { isMutation, withDhcpTags } from '../../support/aws-faults.ts';
import { type Moto, motoCredentials, startMoto, wrongAccessKey } from '../../support/moto.ts';

const region = 'ca-central-1';
let moto: Moto;
let publicZoneID: string;
const cli = new AwsCli(() => ({ moto }));
const account = `--region ${region} ${cli.creds}`;
const snapshot = () => accountSnapshot(moto.aws(region));
const callers = () => [...new Set(moto.calls.map(({ caller }) => caller))];

beforeAll(async () => {
  moto = await startMoto();
  publicZoneID = await createPublicZone(moto.aws(), 'example.com');
});
beforeEach(() => {
  moto.calls.length = 0;
  moto.intercept = withDhcpTags(moto, region);
});
afterAll(() => moto?.stop());

describe('infra', () => {
  const create = `create infra aws --infra-id demo-1 --name demo ${account}`;

  test("goes on after a failure, prints upstream's JSON alone, and is destroyed without a trace", async () => {
    const before = await snapshot();
    const line = `${create} --base-domain example.com --zones ${region}a,${region}b --additional-tags team=red`;
    moto.intercept = withDhcpTags(moto, region, (call, forward) =>
      call.action === 'ec2:CreateSubnet' ? awsFailure(call, 'UnauthorizedOperation', 403) : forward(),
    );
    const failed = await cli.run(line);
    expect(failed).toMatchObject({ ...refusal('Run the command again'), stdout: '' });
    expect(failed.stderr).toMatch(/ec2:CreateSubnet as \S+credentials failed with UnauthorizedOperation/);

    moto.intercept = withDhcpTags(moto, region);
    const infra = JSON.parse((await cli.succeed(line)).stdout);
    const { vpcs, subnets, dnsZones } = await snapshot();
    const subnetOf = (zone: string) =>
      subnets.find(({ Tags }) => Tags?.some(({ Value }) => Value === `demo-1-private-${zone}`)).SubnetId;
    const zoneID = (name: string) => dnsZones.find(({ Name }) => Name === name).id;
    const ours = vpcs.filter(({ IsDefault }) => !IsDefault);
    expect(ours).toMatchObject([{ Tags: expect.arrayContaining([{ Key: 'team', Value: 'red' }]) }]);
    expect(infra).toEqual({
      region,
      zone: `${region}a`,
      infraID: 'demo-1',
      machineCIDR: '10.0.0.0/16',
      vpcID: ours[0].VpcId,
      zones: [`${region}a`, `${region}b`].map((name) => ({ name, subnetID: subnetOf(name) })),
      Name: 'demo',
      baseDomain: 'example.com',
      baseDomainPrefix: '',
      publicZoneID,
      privateZoneID: zoneID('demo.example.com.'),
      localZoneID: zoneID('demo.hypershift.local.'),
    });

    const destroy = `destroy infra aws --infra-id demo-1 ${account}`;
    expect((await cli.succeed(destroy)).stdout).toBe(
      `Destroyed the infrastructure of demo-1 in ${region}.\n`,
    );
    expect(await snapshot()).toEqual(before);
    expect(await cli.run(destroy)).toEqual({
      code: 0,
      stdout: '',
      stderr: `Found nothing to remove for demo-1 in ${region}\n`,
    });
  });

  test.each([
    ['a missing DNS zone', '--base-domain example.org', /no public .*zone .*example\.org/],
    ['a bad range', '--base-domain example.com --vpc-cidr 10.0.0.0', /^error: --vpc-cidr: /],
    ['an output file in no folder', '--base-domain example.com --output-file /no/where', /--output-file/],
    ['an output file that is a folder', `--base-domain example.com --output-file ${cli.folder}`, /a folder/],
  ])('names %s before it makes anything', async (_, flags, message) => {
    expect(await cli.run(`${create} ${flags}`)).toEqual({
      code: 1,
      stdout: '',
      stderr: expect.stringMatching(message),
    });
    expect(moto.calls.filter(isMutation)).toEqual([]);
  });
});

describe('iam', () => {
  const create = `create iam aws --infra-id demo-1 ${account}`;
  const destroy = `destroy iam aws --infra-id demo-1 ${account}`;
  const bucket = `--oidc-storage-provider-s3-bucket-name docs --oidc-storage-provider-s3-region ${region}`;

  test("prints upstream's JSON, and is destroyed without a trace", async () => {
    const before = await iamSnapshot(moto.aws());
    const upstreams = '--public-zone-id Z1 --private-zone-id Z2 --local-zone-id Z3';
    const { stdout } = await cli.succeed(`${create} ${bucket} ${upstreams}`);
    const role = (name: string) => `arn:aws:iam::123456789012:role/demo-1-${name}`;
    expect(JSON.parse(stdout)).toMatchObject({
      region,
      infraID: 'demo-1',
      profileName: 'demo-1-worker',
      issuerURL: `https://docs.s3.${region}.amazonaws.com/demo-1`,
      roles: {
        kubeCloudControllerARN: role('cloud-controller'),
        nodePoolManagementARN: role('node-pool'),
        controlPlaneOperatorARN: role('control-plane-operator'),
      },
    });
    expect((await iamSnapshot(moto.aws())).roles).toHaveLength(4);
    await cli.succeed(destroy);
    expect(await iamSnapshot(moto.aws())).toEqual(before);
  });

  test("--iam-users puts the keys in a file that is its owner's alone, and nowhere else", async () => {
    const before = await iamSnapshot(moto.aws());
    const file = cli.file('users.json', 'readable by all');
    const { stdout, stderr } = await cli.succeed(`${create} --iam-users --output-file ${file}`);
    const { users } = JSON.parse(readFileSync(file, 'utf8'));
    expect(Object.keys(users)).toEqual(['cloud-controller', 'node-pool', 'control-plane-operator']);
    expect(statSync(file).mode & 0o777).toBe(0o600);
    expect(stdout).toBe('');
    for (const name of Object.keys(users)) expect(stderr).not.toContain(users[name].secretAccessKey);
    await cli.succeed(destroy);
    expect(await iamSnapshot(moto.aws())).toEqual(before);
  });

  test('--render prints the policies with no credentials, no bucket and no call', async () => {
    const { stdout, stderr } = await cli.succeed('create iam aws --infra-id demo-1 --render');
    expect(stderr).toContain('the issuer is a placeholder');
    expect(JSON.parse(stdout).principals).toContainEqual(
      expect.objectContaining({ name: 'demo-1-node-pool', policy: expect.anything() }),
    );
    expect(moto.calls).toEqual([]);
  });

  test('roles with no issuer to trust are refused', async () => {
    expect(await cli.run(create)).toMatchObject(refusal('Or give --oidc-issuer-url, or --iam-users.'));
    expect(moto.calls).toEqual([]);
  });
});

test('create oidc-bucket makes a bucket whose documents are public, and says how to use it', async () => {
  const { stdout } = await cli.succeed(`create oidc-bucket aws --bucket-name docs ${account}`);
  expect(stdout).toContain('hypershift install --oidc-storage-provider-s3-bucket-name docs');
  expect((await snapshot()).buckets).toEqual([
    { Bucket: 'docs', policy: expect.stringContaining('docs/*/openid/v1/jwks'), objects: [] },
  ]);
});

describe('credentials', () => {
  const command = 'destroy iam aws --infra-id nothing';
  const { secretAccessKey } = motoCredentials;

  test('a wrong one is called that, with its file', async () => {
    const file = cli.file('wrong', credentialsFile({ accessKeyId: wrongAccessKey, secretAccessKey }));
    const line = `create infra aws --infra-id demo-1 --base-domain example.com --aws-creds ${file}`;
    const { code, stderr } = await cli.run(line);
    expect([code, stderr]).toEqual([1, expect.stringMatching(/^[^\n]+\n$/)]);
    expect(stderr).toContain(`error: AWS does not accept the credentials of ${file} (`);
  });

  test("come from the SDK's usual sources, and their absence is said", async () => {
    expect(await cli.run(command)).toMatchObject(refusal('found no AWS credentials'));
    await cli.succeed(command, { AWS_ACCESS_KEY_ID: 'AKIAENV', AWS_SECRET_ACCESS_KEY: secretAccessKey });
    expect(callers()).toEqual(['AKIAENV']);
  });

  test('a session that PowerShell saved assumes --role-arn', async () => {
    const Credentials = { AccessKeyId: 'ASIASESSION', SecretAccessKey: secretAccessKey, SessionToken: 't' };
    const file = cli.file(
      'session.json',
      Buffer.from(`\uFEFF${JSON.stringify({ Credentials })}\r\n`, 'utf16le'),
    );
    await cli.succeed(`${command} --sts-creds ${file} --role-arn ${moto.roleARN}`);
    expect(callers()).toEqual(['ASIASESSION', moto.roleARN]);
  });

  test('quotation marks are not sent as part of a key', async () => {
    const file = cli.file(
      'quoted',
      credentialsFile({ accessKeyId: 'AKIA', secretAccessKey: `"${secretAccessKey}"` }),
    );
    expect(await cli.run(`${command} --aws-creds ${file}`)).toMatchObject(refusal('in quotation marks'));
  });

  test('a file of the wrong kind is named, and never quoted', async () => {
    const file = cli.file('broken.json', `{"Credentials": {"SecretAccessKey": ${secretAccessKey}}}`);
    expect(await cli.run(`${command} --sts-creds ${file}`)).toMatchObject(refusal(`${file} is not JSON`));
    expect(await cli.run(`${command} --aws-creds ${file}`)).toMatchObject(refusal('no profile [default]'));
    expect(moto.calls).toEqual([]);
  });
});
