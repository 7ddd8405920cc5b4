import { DescribeSubnetsCommand, DescribeVpcsCommand } from '@aws-sdk/client-ec2';
import { DescribeLoadBalancersCommand } from '@aws-sdk/client-elastic-load-balancing-v2';
import { GetRoleCommand } from '@aws-sdk/client-iam';
import { ListHostedZonesByNameCommand } from '@aws-sdk/client-route-53';
import { CreateBucketCommand, GetObjectCommand, PutObjectCommand } from '@aws-sdk/client-s3';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { Dialler } from '../../../src/kube/dialler.ts';
import { Aws } from '../../../src/platforms/aws/aws.ts';
import { awsFailure } from '../../support/aws-calls.ts';
import { type Moto, motoCredentials, startMoto, wrongAccessKey } from '../../support/moto.ts';

let moto: Moto;
beforeAll(async () => void (moto = await startMoto()));
afterEach(() => void (moto.intercept = undefined));
afterAll(() => moto.stop());

const aws = (access: object = {}) =>
  new Aws({
    region: 'ca-central-1',
    credentials: motoCredentials,
    identity: 'the file keys',
    endpoints: { '*': moto.url },
    ca: moto.ca,
    signal: new AbortController().signal,
    ...access,
  });

test('calls in each protocol reach the endpoint', async () => {
  const { ec2, elbv2, route53, s3 } = aws({ region: 'us-east-1' });
  expect((await ec2.send(new DescribeVpcsCommand())).Vpcs).toHaveLength(1);
  expect((await elbv2.send(new DescribeLoadBalancersCommand())).LoadBalancers).toEqual([]);
  expect((await route53.send(new ListHostedZonesByNameCommand({ DNSName: 'a b.' }))).HostedZones).toEqual([]);
  const object = { Bucket: 'bucket', Key: 'a/.b c' };
  await s3.send(new CreateBucketCommand(object));
  await s3.send(new PutObjectCommand({ ...object, Body: 'é' }));
  expect(await (await s3.send(new GetObjectCommand(object))).Body.transformToString()).toBe('é');
});

test('a call that is throttled, and then cut off, is made again', async () => {
  let attempts = 0;
  moto.intercept = (call, forward) => {
    if (++attempts === 2) throw new Error('cut');
    return attempts === 1 ? awsFailure(call, 'RequestLimitExceeded', 503) : forward();
  };
  expect((await aws().ec2.send(new DescribeVpcsCommand())).Vpcs).toHaveLength(1);
  expect(attempts).toBe(3);
});

test('a wrong credential is called that, whichever service refuses it', async () => {
  const { ec2, iam } = aws({ credentials: { ...motoCredentials, accessKeyId: wrongAccessKey } });
  await expect(ec2.send(new DescribeVpcsCommand())).rejects.toThrow(
    'AWS does not accept the credentials of the file keys (AuthFailure from ec2:DescribeVpcs)',
  );
  await expect(iam.send(new GetRoleCommand({ RoleName: 'a' }))).rejects.toThrow(
    'does not accept the credentials',
  );
});

test("an error repeats the reply's words, unless a spec chose the endpoint", async () => {
  const command = new DescribeSubnetsCommand({ SubnetIds: ['subnet-1'] });
  const failure = 'ec2:DescribeSubnets as the file keys failed with InvalidSubnetID.NotFound';
  await expect(aws().ec2.send(command)).rejects.toThrow(
    `${failure}: The subnet ID 'subnet-1' does not exist`,
  );
  const { ec2 } = aws({ dialler: new Dialler({ allow: ['127.0.0.1/32'] }) });
  await expect(ec2.send(command)).rejects.toMatchObject({ message: failure });
  moto.intercept = () => ({ status: 404, body: '<h1>private page</h1>' });
  await expect(ec2.send(command)).rejects.toThrow("got a reply (HTTP 404) that is not AWS's");
});

test('the dialler keeps a spec from choosing loopback', async () => {
  const before = moto.calls.length;
  await expect(aws({ dialler: new Dialler() }).ec2.send(new DescribeVpcsCommand())).rejects.toThrow(
    '127.0.0.1',
  );
  expect(moto.calls).toHaveLength(before);
});
