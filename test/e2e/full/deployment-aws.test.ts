// The HypershiftDeployment for AWS in examples/, with moto as the cloud and sandbox machines as its instances.
import { expect, test } from 'vitest';
import { manifest, secrets } from '../../../src/kube/resources.ts';
import { encodeData } from '../../../src/kube/secret-data.ts';
import { accountSnapshot, createPublicZone } from '../../support/aws-account.ts';
import { AwsHosts } from '../../support/aws-hosts.ts';
import { AwsSandbox } from '../../support/aws-sandbox.ts';
import { Deployment, providerValues } from '../../support/deployments.ts';
import { Hosted, slowMs } from '../../support/hosted.ts';
import { scenario } from '../../support/scenario.ts';

const cloud = new AwsSandbox();
const hosts = new AwsHosts();
const cluster = new Hosted('example');
const { sandbox } = cluster;

scenario([cluster]);

test.runIf(process.arch === 'x64')(
  'one object and a Secret give a cluster with nodes, and its deletion leaves the account as it was',
  async () => {
    const aws = cloud.moto.aws();
    await createPublicZone(aws, 'example.com');
    const before = await accountSnapshot(aws);
    const metadata = { namespace: 'clusters', name: 'aws' };
    await sandbox.apply([manifest(secrets, { metadata, data: encodeData(providerValues(cloud.moto)) })]);
    await sandbox.kubectl(['apply', '--filename=examples/hypershift-deployment-aws.yaml']);

    const hd = new Deployment(await cluster.management(), 'example', slowMs);
    await hd.condition('HostedClusterAvailable', 'True');
    const instances = await hosts.bootAll(aws, (await hd.object()).spec['infra-id'], 2);
    await hd.condition('NodePool', 'True');
    await hd.condition('Available', 'True');
    await cluster.saveKubeconfig();
    expect(new Set(await cluster.nodeNames())).toEqual(new Set(instances.map((each) => each.PrivateDnsName)));

    await hd.delete();
    await hd.gone();
    await cluster.expectNothingLeft();
    expect(await accountSnapshot(aws)).toEqual(before);
    await sandbox.kubectl(['delete', '--namespace=clusters', 'secret/aws']);
  },
);
