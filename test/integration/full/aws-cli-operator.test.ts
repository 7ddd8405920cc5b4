// The way that the manual shows: a bucket, an install, a cluster in one go, and its destruction.
import { expect, test } from 'vitest';
import { hostedClusters } from '../../../src/api/hosted-cluster.ts';
import { nodePools } from '../../../src/api/node-pool.ts';
import { accountSnapshot, createPublicZone } from '../../support/aws-account.ts';
import { AwsCli } from '../../support/aws-cli.ts';
import { withDhcpTags } from '../../support/aws-faults.ts';
import { withFlatcar } from '../../support/aws-images.ts';
import { AwsManagement } from '../../support/aws-management.ts';

const management = new AwsManagement();
const cli = new AwsCli(() => ({ moto: management.moto, kubeconfig: management.server.kubeconfig }));

test('the operator can use what create cluster made, and destroy cluster leaves the account as it was', async () => {
  const { moto, client, bucket } = management;
  moto.intercept = withDhcpTags(moto, moto.region, withFlatcar);
  await createPublicZone(moto.aws(), 'example.com');
  const ca = cli.file('moto.crt', moto.ca);
  const { stdout } = await cli.succeed(`create oidc-bucket aws --bucket-name ${bucket} ${cli.creds}`);
  const install = /^hypershift (install .*) FILE$/m.exec(stdout)[1];
  await cli.succeed(`${install} ${cli.path('credentials')} --aws-endpoint ${moto.url} --aws-ca-bundle ${ca}`);
  const before = await accountSnapshot(moto.aws());

  const endpoints = ['ec2', 'elasticloadbalancing', 'route53', 'sts']
    .map((name) => `--service-endpoint ${name}=${moto.url}`)
    .join(' ');
  const toMoto = `${endpoints} --additional-trust-bundle ${ca}`;
  await cli.succeed(`create cluster aws --name whole --base-domain example.com ${cli.creds} ${toMoto}`);
  await management.condition('whole', 'ValidConfiguration', 'True');
  await management.provisioned('whole');
  const { infraID, issuerURL, platform } = (await management.get(hostedClusters, 'clusters', 'whole')).spec;
  expect(issuerURL).toBe(management.issuerURL(infraID));
  expect(await management.document(infraID, 'openid/v1/jwks')).toContain('"keys"');
  expect(await management.groups(`${infraID}-default-sg`)).toMatchObject([
    { VpcId: platform.aws.cloudProviderConfig.vpc },
  ]);
  expect(await client.list(nodePools)).toMatchObject([{ metadata: { name: 'whole-us-east-1a' } }]);

  await cli.succeed(`destroy cluster aws --name whole ${cli.creds}`);
  expect(await accountSnapshot(moto.aws())).toEqual(before);
  expect([...(await client.list(hostedClusters)), ...(await client.list(nodePools))]).toEqual([]);
});
