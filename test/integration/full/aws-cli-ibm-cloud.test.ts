// The other cloud's commands. They call no cloud, and no operator runs here.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { hostedClusters } from '../../../src/api/hosted-cluster.ts';
import { nodePools } from '../../../src/api/node-pool.ts';
import { Client } from '../../../src/kube/client.ts';
import { secrets } from '../../../src/kube/resources.ts';
import { secretValue } from '../../../src/kube/secret-data.ts';
import { parseYamlDocuments } from '../../../src/kube/yaml.ts';
import { type ApiServer, startApiServer } from '../../support/api-server.ts';
import { refusal } from '../../support/aws-cli.ts';
import { runCli } from '../../support/cli.ts';
import { folderWith } from '../../support/loopback.ts';

const apikey = 'An-API_key0fATest'.padEnd(44, 'x');
let server: ApiServer;
let client: Client;

const create = 'create cluster ibmcloud --external-api-server-address 192.0.2.1';
const groupID = '4567cdef'.repeat(4);
const byName = '--vpc prod --region us-south --resource-group Default';
const vpc = `${byName} --resource-group-id ${groupID}`;
const instances = '--image flatcar --zone us-south-1 --subnet nodes';
const ref = (name: string) => ({ namespace: 'clusters', name });

async function hypershift(line: string) {
  const outcome = await runCli(line.split(' '), server.kubeconfig);
  for (const secret of [apikey, btoa(apikey)]) expect(outcome.stdout + outcome.stderr).not.toContain(secret);
  return outcome;
}

async function keyFlag(key: string = JSON.stringify({ name: 'mine', apikey })): Promise<string> {
  return `--api-key-file ${await folderWith({ key })}/key`;
}

beforeAll(async () => {
  server = await startApiServer();
  client = new Client(server.connection);
  expect(await hypershift('install')).toMatchObject({ code: 0 });
});
afterAll(async () => {
  client?.close();
  await server?.stop();
});

test('a cluster in a VPC gets its API key in a Secret, and takes it along when destroyed', async () => {
  const account = `--account-id ${'0123abcd'.repeat(4)}`;
  const line = `${create} --name vpc ${vpc} ${instances} ${account} ${await keyFlag()} --security-group a,b`;
  expect(await hypershift(line)).toMatchObject({ code: 0, stderr: '' });
  const { ibmcloud } = (await client.get(hostedClusters, ref('vpc'))).spec.platform;
  expect(ibmcloud).toMatchObject({
    providerType: 'VPC',
    region: 'us-south',
    resourceGroup: 'Default',
    resourceGroupID: groupID,
    vpc: 'prod',
    loadBalancerSubnets: ['nodes'],
  });
  expect(secretValue(await client.get(secrets, ref(ibmcloud.credentials.name)), 'ibmcloud_api_key')).toBe(
    apikey,
  );
  expect((await client.get(nodePools, ref('vpc'))).spec.platform.ibmcloud).toEqual({
    image: { name: 'flatcar' },
    zone: 'us-south-1',
    profile: 'bx2-4x16',
    subnet: 'nodes',
    securityGroups: [{ name: 'a' }, { name: 'b' }],
  });

  const pool = 'create nodepool ibmcloud --cluster-name vpc --name more';
  expect(await hypershift(pool)).toMatchObject(refusal('a pool in a VPC needs --image, --zone, --subnet'));
  expect(await hypershift(`${pool} ${instances} --zone eu-de-1`)).toMatchObject(
    refusal("--zone: must be in the cluster's region"),
  );
  expect(await hypershift(`${pool} ${instances} --profile cx2-2x4`)).toMatchObject({ code: 0 });
  expect((await client.get(nodePools, ref('more'))).spec.platform.ibmcloud.profile).toBe('cx2-2x4');

  expect(await hypershift('destroy cluster ibmcloud --name vpc')).toMatchObject({ code: 0 });
  expect(await client.list(secrets, { namespace: 'clusters' })).toEqual([]);
});

test('--render leaves the API key out, creates nothing, and would apply', async () => {
  const line = `${create} --name drawn -n default ${vpc} ${instances} ${await keyFlag(`${apikey}\r\n`)} --render`;
  const { stdout, stderr } = await hypershift(line);
  expect(stderr).toContain('Secret default/drawn-ibmcloud-credentials is left out');
  expect(parseYamlDocuments(stdout).slice(-2)).toMatchObject([
    {
      spec: {
        platform: { type: 'IBMCloud', ibmcloud: { credentials: { name: 'drawn-ibmcloud-credentials' } } },
      },
    },
    { spec: { platform: { ibmcloud: { zone: 'us-south-1' } } } },
  ]);
  await server.kubectl(['apply', '--dry-run=server', '--validate=strict', '-f', '-'], stdout);
  expect(await client.list(hostedClusters, { namespace: 'default' })).toEqual([]);
});

test('without a VPC, the hosts are yours and the control plane is on node ports', async () => {
  expect(await hypershift(`${create} --name own`)).toMatchObject({ code: 0 });
  const { platform, services } = (await client.get(hostedClusters, ref('own'))).spec;
  expect(platform).toEqual({ type: 'IBMCloud', ibmcloud: { providerType: 'UPI' } });
  expect(services[0].servicePublishingStrategy).toEqual({
    type: 'NodePort',
    nodePort: { address: '192.0.2.1' },
  });
});

test('what is missing or wrong is named by its flag, and the key is never quoted', async () => {
  const key = await keyFlag();
  const cases = {
    '--vpc prod': '--vpc needs --region, --resource-group, --api-key-file',
    [`${byName} ${key} ${instances}`]: '--resource-group-id: must be the ID of the resource group',
    [`${vpc} ${key} ${instances} --node-upgrade-type InPlace`]:
      '--node-upgrade-type: InPlace is not supported',
    [instances]: '--image needs --vpc',
    [`${vpc} ${key} ${instances} --zone eu-de-1`]: "--zone: must be in the cluster's region",
    [`${vpc} ${instances} ${await keyFlag(`{"key": "${apikey}"}`)}`]: 'JSON with the field "apikey"',
    [`${vpc} ${instances} --api-key-file ${apikey}`]: '--api-key-file: cannot read',
  };
  for (const [flags, message] of Object.entries(cases))
    expect(await hypershift(`${create} --name bad ${flags}`), flags).toMatchObject(refusal(message));
});
