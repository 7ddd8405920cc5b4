// Whole clusters, on an API server where no operator runs. aws-cli-operator.test.ts has one that does.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import * as ec2 from '@aws-sdk/client-ec2';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { hostedClusters } from '../../../src/api/hosted-cluster.ts';
import { deploymentAnnotation } from '../../../src/api/hypershift-deployment.ts';
import { nodePools } from '../../../src/api/node-pool.ts';
import { Client } from '../../../src/kube/client.ts';
import { manifest, namespaces, secrets } from '../../../src/kube/resources.ts';
import { encodeData, secretValue } from '../../../src/kube/secret-data.ts';
import { parseYaml, parseYamlDocuments } from '../../../src/kube/yaml.ts';
import { credentialsFile, parseCredentials } from '../../../src/platforms/aws/credentials-file.ts';
import { type ApiServer, startApiServer } from '../../support/api-server.ts';
import { accountSnapshot, createPublicZone } from '../../support/aws-account.ts';
import { awsFailure } from '../../support/aws-calls.ts';
import { AwsCli, refusal } from '../../support/aws-cli.ts';
import { type Intercept, isMutation, rewriting, withDhcpTags } from '../../support/aws-faults.ts';
import { pullSecretText } from '../../support/bare-management.ts';
import { providerValues } from '../../support/deployments.ts';
import { type Moto, motoCredentials, startMoto, wrongAccessKey } from '../../support/moto.ts';

const region = 'ca-central-1';
let moto: Moto;
let server: ApiServer;
let client: Client;
let empty: unknown;
const cli = new AwsCli(() => ({ moto, kubeconfig: server.kubeconfig }));
cli.secrets.push(btoa('user:hunter2'), btoa(pullSecretText), 'secret-of-the-provider');

const issuer = '--oidc-issuer-url https://issuer.example/a';
const create = (name: string) => `create cluster aws --name ${name} --region ${region}`;
const inOneGo = (name: string) => `${create(name)} --base-domain example.com ${issuer} ${cli.creds}`;
const destroy = (name: string) => `destroy cluster aws --name ${name} ${cli.creds}`;
const ref = (name: string) => ({ namespace: 'clusters', name });
const intercept = (fault?: Intercept) => void (moto.intercept = withDhcpTags(moto, region, fault));
const denying =
  (action: string): Intercept =>
  (call, forward) =>
    call.action === action ? awsFailure(call, 'AccessDenied', 403) : forward();
const giveSecret = (name: string, values: Record<string, string>) =>
  client.apply(
    secrets,
    manifest(secrets, { metadata: { namespace: 'team', name }, data: encodeData(values) }),
  );

/** The account, and the objects of the usual namespace. */
async function snapshot() {
  const lists = [secrets, nodePools, hostedClusters].map((each) =>
    client.list(each, { namespace: 'clusters' }),
  );
  const objects = (await Promise.all(lists))
    .flat()
    .map(({ metadata }) => [metadata.name, metadata.resourceVersion]);
  return { objects, ...(await accountSnapshot(moto.aws(region))) };
}

beforeAll(async () => {
  [moto, server] = await Promise.all([startMoto(), startApiServer()]);
  client = new Client(server.connection);
  await cli.succeed('install');
  await client.create(namespaces, manifest(namespaces, { metadata: { name: 'team' } }));
  await createPublicZone(moto.aws(), 'example.com');
  empty = await snapshot();
});
beforeEach(() => {
  moto.calls.length = 0;
  intercept();
});
afterAll(async () => {
  client?.close();
  await Promise.all([moto?.stop(), server?.stop()]);
});

describe('a cluster from --infra-json and --iam-json', () => {
  const [infraFile, iamFile] = [cli.path('infra.json'), cli.path('iam.json')];
  const files = `--infra-json ${infraFile} --iam-json ${iamFile}`;
  let infra;
  let iam;

  beforeAll(async () => {
    intercept();
    const common = `--infra-id parts-1 --region ${region} ${cli.creds}`;
    const network = `--name parts --base-domain example.com --zones ${region}a,${region}b --single-nat-gateway`;
    await cli.succeed(`create infra aws ${common} ${network} --output-file ${infraFile}`);
    await cli.succeed(`create iam aws ${common} ${issuer} --output-file ${iamFile}`);
    [infra, iam] = [infraFile, iamFile].map((file) => JSON.parse(readFileSync(file, 'utf8')));
  });

  test('is refused where a flag contradicts them, or they are swapped', async () => {
    expect(await cli.run(`create cluster aws --name parts --region us-east-1 ${files}`)).toMatchObject(
      refusal(`the region is us-east-1 in --region, but ${region} in --infra-json`),
    );
    expect(await cli.run(`${create('parts')} --infra-json ${iamFile} --iam-json ${infraFile}`)).toMatchObject(
      refusal(`--infra-json: ${iamFile} is not what "create infra aws" prints`),
    );
  });

  test('drops the spaces around a value, and names one that AWS cannot have made', async () => {
    const render = (profileName: string) => {
      const edited = cli.file('edited.json', JSON.stringify({ ...iam, profileName }));
      return cli.run(`${create('parts')} --infra-json ${infraFile} --iam-json ${edited} --render`);
    };
    expect((await render(' worker ')).stdout).toContain('instanceProfile: worker\n');
    expect(await render('**worker**')).toMatchObject(refusal('Missing or wrong: profileName'));
  });

  test('keeps its roles from a cluster with another issuer', async () => {
    const before = await snapshot();
    const line = inOneGo('rival').replace('issuer.example/a', 'issuer.example/b');
    expect(await cli.run(`${line} --infra-id parts-1`)).toMatchObject(refusal('trust another issuer'));
    expect(await snapshot()).toEqual(before);
  });

  test('needs no credentials, and has their IDs and a pool in each zone', async () => {
    await cli.succeed(`create cluster aws --name parts ${files} --node-pool-replicas 2 --arch arm64`);
    expect(moto.calls).toEqual([]);
    expect((await client.get(hostedClusters, ref('parts'))).spec).toMatchObject({
      infraID: 'parts-1',
      issuerURL: iam.issuerURL,
      dns: { baseDomain: 'example.com', privateZoneID: infra.privateZoneID },
      networking: { networkType: 'Builtin', machineNetwork: [{ cidr: infra.machineCIDR }] },
      platform: {
        aws: {
          region,
          cloudProviderConfig: { vpc: infra.vpcID },
          rolesRef: { nodePoolManagementARN: iam.roles.nodePoolManagementARN },
        },
      },
    });
    expect(await client.list(nodePools)).toMatchObject(
      infra.zones.map(({ name, subnetID: id }) => ({
        metadata: { name: `parts-${name}` },
        spec: {
          replicas: 2,
          platform: { aws: { instanceType: 'm6g.large', instanceProfile: iam.profileName, subnet: { id } } },
        },
      })),
    );
  });

  test('shares its infra ID with no other', async () => {
    expect(await cli.run(`${create('twin')} ${files}`)).toMatchObject(
      refusal('the cluster clusters/parts has the infra ID parts-1'),
    );
  });

  test("gets a pool that defaults to the cluster's subnet and profile", async () => {
    const pool = 'create nodepool aws --cluster-name parts --name extra';
    const flags = '--spot-max-price 0.05 --root-volume-size 40 --securitygroup-id sg-0123abcd';
    const rendered = parseYaml((await cli.succeed(`${pool} ${flags} --render`)).stdout);
    await cli.succeed(`${pool} ${flags}`);
    const { spec } = await client.get(nodePools, ref('extra'));
    expect(rendered).toMatchObject({ spec: { platform: spec.platform } });
    expect(spec.platform.aws).toMatchObject({
      instanceType: 'm5.large',
      instanceProfile: iam.profileName,
      subnet: { id: infra.zones[0].subnetID },
      securityGroups: [{ id: 'sg-0123abcd' }],
      rootVolume: { size: 40, type: 'gp3' },
      placement: { marketType: 'Spot', spot: { maxPrice: '0.05' } },
    });
    await client.delete(nodePools, ref('extra'));
    expect(await cli.run(`${pool} --root-volume-size 1`)).toMatchObject(refusal('--root-volume-size: '));
  });

  test("console-logs saves its own instances' output, inside the folder", async () => {
    const launch = async (infraID: string, name: string) => {
      const Tags = [
        { Key: `kubernetes.io/cluster/${infraID}`, Value: 'owned' },
        { Key: 'Name', Value: name },
      ];
      const command = new ec2.RunInstancesCommand({
        ImageId: 'ami-12345678',
        MinCount: 1,
        MaxCount: 1,
        SubnetId: infra.zones[0].subnetID,
        TagSpecifications: [{ ResourceType: 'instance', Tags }],
      });
      return (await moto.aws(region).ec2.send(command)).Instances[0].InstanceId;
    };
    const [own, other] = [await launch('parts-1', '../node'), await launch('other-1', 'other')];
    const folder = cli.path('logs/new');
    await cli.succeed(`console-logs aws --name parts --output-dir ${folder} ${cli.creds}`);
    await moto.aws(region).ec2.send(new ec2.TerminateInstancesCommand({ InstanceIds: [other] }));
    const name = `___node-${own}.log`;
    expect(readdirSync(folder)).toEqual([name]);
    expect(readFileSync(`${folder}/${name}`, 'utf8')).toContain('Linux');
    expect(statSync(`${folder}/${name}`).mode & 0o777).toBe(0o600);
  });

  test('is not destroyed while a HypershiftDeployment owns it', async () => {
    const annotations = { [deploymentAnnotation]: 'fleet/parts' };
    await client.patch(hostedClusters, ref('parts'), { metadata: { annotations } });
    const before = await snapshot();
    const owned = refusal('it belongs to the HypershiftDeployment fleet/parts. Nothing was changed.');
    expect(await cli.run(`${destroy('parts')} --preserve-infra --preserve-iam`)).toMatchObject(owned);
    const outcome = await cli.run(destroy('parts'));
    expect(outcome).toMatchObject(owned);
    expect(await snapshot()).toEqual(before);

    await server.kubectl(/first run: kubectl (.*)/.exec(outcome.stderr)[1].split(' '));
    expect((await client.get(hostedClusters, ref('parts'))).metadata.annotations).toBeUndefined();
  });

  test("is not destroyed with another account's credentials", async () => {
    const before = await snapshot();
    intercept(rewriting('sts:GetCallerIdentity', (body) => body.replaceAll('123456789012', '999999999999')));
    expect(await cli.run(destroy('parts'))).toMatchObject(refusal('the credentials are for 999999999999'));
    expect(await snapshot()).toEqual(before);
  });

  test('outlasts a destroy that fails, which then needs only to be repeated', async () => {
    intercept(denying('iam:DeleteRole'));
    expect(await cli.run(destroy('parts'))).toMatchObject(refusal('iam:DeleteRole'));
    expect((await client.get(hostedClusters, ref('parts'))).metadata.deletionTimestamp).toBeDefined();
    intercept();
    await cli.succeed(destroy('parts'));
    expect(await snapshot()).toEqual(empty);
  });
});

describe('a create that fails', () => {
  test('is rolled back', async () => {
    intercept(denying('iam:PutRolePolicy'));
    const outcome = await cli.run(inOneGo('failed'));
    expect(outcome).toMatchObject(refusal('What the command had made in AWS has been removed.'));
    expect(outcome.stderr).toMatch(/error: iam:PutRolePolicy as \S+ failed with AccessDenied/);
    expect(await snapshot()).toEqual(empty);
  });

  test('is rolled back when it was interrupted', async () => {
    const running = cli.start(inOneGo('stopped'));
    intercept(async (call, forward) => {
      if (call.action !== 'ec2:CreateNatGateway') return forward();
      await forward();
      running.interrupt();
      await running.outcome;
      throw new Error('cut');
    });
    expect(await running.outcome).toMatchObject(
      refusal('What the command had made in AWS has been removed.'),
    );
    expect(await snapshot()).toEqual(empty);
  });

  test('keeps its resources with --preserve-infra-on-failure, and a later failure spares them too', async () => {
    const line = `${inOneGo('kept')} --infra-id kept-1`;
    intercept(denying('iam:PutRolePolicy'));
    expect(await cli.run(`${line} --preserve-infra-on-failure`)).toMatchObject(
      refusal(`hypershift destroy infra aws --infra-id kept-1 --region ${region}`),
    );
    const kept = await snapshot();
    expect(kept).toMatchObject({ objects: [], natGateways: [{}], oidcProviders: [{}] });
    expect(await cli.run(line)).toMatchObject(refusal('iam:PutRolePolicy'));
    expect(await snapshot()).toEqual(kept);

    intercept();
    await cli.succeed(`${destroy('kept')} --infra-id kept-1 --region ${region}`);
    expect(await snapshot()).toEqual(empty);
  });

  const wrong = cli.file('wrong', credentialsFile({ ...motoCredentials, accessKeyId: wrongAccessKey }));
  test.each([
    ['a wrong credential', `--aws-creds ${wrong}`, `AWS does not accept the credentials of ${wrong} (`],
    ['a missing DNS zone', '--base-domain example.org', 'Route 53 has no public hosted zone for example.org'],
    [
      'what the operator would refuse',
      '--service-endpoint EC2=https://ec2.test',
      '--service-endpoint: must be a service',
    ],
  ])('on %s says that alone, and makes nothing', async (_, flags, message) => {
    const outcome = await cli.run(`${inOneGo('refused')} ${flags}`);
    expect(outcome).toMatchObject(refusal(message));
    expect(outcome.stderr).not.toMatch(/Rolling back|removed/);
    expect(moto.calls.filter(isMutation)).toEqual([]);
    expect(await snapshot()).toEqual(empty);
  });
});

test('--render calls nothing, holds no secret, and would apply', async () => {
  const pullSecret = `--pull-secret ${cli.file('pull-secret.json', pullSecretText)}`;
  const key = `--kms-key-arn arn:aws:kms:${region}:123456789012:key/1234abcd-12ab-34cd-56ef-1234567890ab`;
  const line = `${create('drawn')} --base-domain example.com ${cli.creds} ${pullSecret} ${key} -n team --render`;
  const { stdout, stderr } = await cli.succeed(`${line} --endpoint-access Private --cluster-api`);
  expect(stderr).toContain('placeholders');
  expect(parseYamlDocuments(stdout)).toMatchObject([
    { kind: 'Namespace' },
    {
      spec: {
        platform: { aws: { endpointAccess: 'Private', machineBackEnd: 'ClusterAPI' } },
        secretEncryption: { type: 'kms' },
      },
    },
    { kind: 'NodePool' },
  ]);
  await server.kubectl(['apply', '--dry-run=server', '--validate=strict', '-f', '-'], stdout);
  expect(moto.calls).toEqual([]);
  expect(await client.list(hostedClusters)).toEqual([]);
});

test("a long name is cut in its pool's, and a bad zone or range is blamed on its flag", async () => {
  const line = `${create('n'.repeat(54))} --base-domain example.com --render`;
  expect((await cli.succeed(line)).stdout).toContain(`name: ${'n'.repeat(49)}-${region}a\n`);
  expect(await cli.run(`${line} --zones A`)).toMatchObject(refusal('--zones: "A" is not the name of a zone'));
  expect(await cli.run(`${line} --vpc-cidr 10.132.0.0/16`)).toMatchObject(refusal('error: --vpc-cidr: '));
});

describe('--secret-creds', () => {
  const line = `${create('users')} -n team --iam-users --secret-creds`;

  test('names a Secret that is missing, a key that it lacks, and a value that is wrong', async () => {
    const { aws_secret_access_key: _, ...lacking } = providerValues(moto);
    await giveSecret('lacking', lacking);
    await giveSecret('bad', { ...providerValues(moto), pullSecret: btoa('user:hunter2') });
    expect(await cli.run(`${line} none`)).toMatchObject(refusal('there is no Secret team/none'));
    expect(await cli.run(`${line} lacking`)).toMatchObject(
      refusal('Secret team/lacking has no key "aws_secret_access_key" (it has "aws_access_key_id", '),
    );
    expect(await cli.run(`${line} bad`)).toMatchObject(
      refusal('The key "pullSecret" of the provider Secret team/bad'),
    );
    expect(moto.calls).toEqual([]);
  });

  test('gives the account, the domain and the pull secret, and --iam-users a Secret for each user', async () => {
    await giveSecret('aws', { ...providerValues(moto), pullSecret: pullSecretText });
    // Only the Secret says whom to trust.
    const env = { AWS_CA_BUNDLE: '' };
    const { stdout, stderr } = await cli.succeed(`${line} aws`, env);
    expect(new Set(moto.calls.map(({ caller }) => caller))).toEqual(new Set(['AKIAPROVIDER']));
    const stored = async (name: string, key: string) =>
      secretValue(await client.get(secrets, { namespace: 'team', name }), key);
    const { spec } = await client.get(hostedClusters, { namespace: 'team', name: 'users' });
    expect(spec.dns.baseDomain).toBe('example.com');
    expect(await stored(spec.pullSecret.name, '.dockerconfigjson')).toBe(pullSecretText);
    expect(spec.platform.aws.rolesRef).toBeUndefined();
    const key = parseCredentials(await stored(spec.platform.aws.nodePoolManagementCreds.name, 'credentials'));
    expect((await snapshot()).users).toContainEqual(
      expect.objectContaining({
        UserName: `${spec.infraID}-node-pool`,
        keys: [expect.objectContaining({ AccessKeyId: key.accessKeyId })],
      }),
    );
    expect(stdout + stderr).not.toContain(key.secretAccessKey);

    const destroyUsers = 'destroy cluster aws --name users -n team --secret-creds aws';
    const elsewhere = rewriting('sts:GetCallerIdentity', (body) =>
      body.replaceAll('123456789012', '999999999999'),
    );
    intercept((call, forward) => (call.caller === 'AKIAPROVIDER' ? elsewhere(call, forward) : forward()));
    expect(await cli.run(destroyUsers, env)).toMatchObject(refusal('the credentials are for 999999999999'));
    intercept();
    await cli.succeed(destroyUsers, env);
    expect(await snapshot()).toEqual(empty);
    const left = await client.list(secrets, { namespace: 'team' });
    expect(left.filter(({ metadata }) => metadata.name.startsWith('users-'))).toEqual([]);
  });
});
