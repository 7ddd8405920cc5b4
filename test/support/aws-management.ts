// A bare management cluster whose operator can reach moto, and a VPC there for its clusters.
import {
  CreateSubnetCommand,
  CreateVpcCommand,
  DescribeSecurityGroupsCommand,
  type SecurityGroup,
} from '@aws-sdk/client-ec2';
import { CreateBucketCommand, GetObjectCommand } from '@aws-sdk/client-s3';
import { afterAll, beforeAll } from 'vitest';
import { Dialler } from '../../src/kube/dialler.ts';
import { configMaps, manifest, secrets } from '../../src/kube/resources.ts';
import { encodeData } from '../../src/kube/secret-data.ts';
import { credentialsFile } from '../../src/platforms/aws/credentials-file.ts';
import { unless } from '../../src/platforms/aws/errors.ts';
import { issuerURLOf } from '../../src/platforms/aws/oidc-issuer.ts';
import { oidcSecretName } from '../../src/platforms/aws/operator-secrets.ts';
import { roles } from '../../src/platforms/aws/roles.ts';
import { BareManagement } from './bare-management.ts';
import { type Moto, motoCredentials, startMoto } from './moto.ts';

export const roleARN = (name: string): string => `arn:aws:iam::123456789012:role/${name}`;

export class AwsManagement extends BareManagement {
  moto!: Moto;
  vpcID!: string;
  subnetID!: string;
  readonly bucket = 'oidc';

  constructor() {
    super();
    beforeAll(async () => {
      this.moto = await startMoto();
      this.moto.notesTags = true;
      const { ec2 } = this.moto.aws();
      this.vpcID = (await ec2.send(new CreateVpcCommand({ CidrBlock: '10.0.0.0/16' }))).Vpc.VpcId;
      const subnet = { VpcId: this.vpcID, CidrBlock: '10.0.128.0/20', AvailabilityZone: 'us-east-1a' };
      this.subnetID = (await ec2.send(new CreateSubnetCommand(subnet))).Subnet.SubnetId;
      const metadata = { namespace: 'clusters', name: 'moto-ca' };
      await this.client.apply(
        configMaps,
        manifest(configMaps, { metadata, data: { 'ca-bundle.crt': this.moto.ca } }),
      );
      await this.restartOperator();
    });
    afterAll(() => this.moto?.stop());
  }

  override restartOperator(image?: string, settings: object = {}): Promise<void> {
    return super.restartOperator(image, { dialler: new Dialler({ allow: ['127.0.0.1/32'] }), ...settings });
  }

  /** What makes a sample cluster one on moto. */
  spec(aws: object = {}): object {
    const services = ['ec2', 'elasticloadbalancing', 'route53', 'sts'];
    return {
      issuerURL: 'https://issuer.example/cluster',
      additionalTrustBundle: { name: 'moto-ca' },
      platform: {
        type: 'AWS',
        aws: {
          region: this.moto.region,
          cloudProviderConfig: { vpc: this.vpcID, zone: 'us-east-1a', subnet: { id: this.subnetID } },
          rolesRef: {
            kubeCloudControllerARN: roleARN('cloud-controller'),
            nodePoolManagementARN: roleARN('node-pool'),
            controlPlaneOperatorARN: roleARN('control-plane-operator'),
          },
          serviceEndpoints: services.map((name) => ({ name, url: this.moto.url })),
          ...aws,
        },
      },
    };
  }

  /** `spec`, with an infra ID and the issuer that it has in the operator's bucket. */
  ownIssuer(infraID: string, aws: object = {}): object {
    return { ...this.spec(aws), infraID, issuerURL: this.issuerURL(infraID) };
  }

  /** `spec`, with one Secret in place of every role. */
  withCredentials(name: string): object {
    const fields = Object.values(roles).map(({ secretField }) => [secretField, { name }]);
    return this.spec({ rolesRef: undefined, ...Object.fromEntries(fields) });
  }

  giveCredentials(name: string, accessKeyId: string): Promise<unknown> {
    return this.createSecret(name, {}, { credentials: credentialsFile({ ...motoCredentials, accessKeyId }) });
  }

  issuerURL(infraID: string): string {
    return issuerURLOf({ bucket: this.bucket, region: this.moto.region, endpoint: this.moto.url }, infraID);
  }

  async giveBucket(values: Record<string, string> = {}): Promise<void> {
    await this.moto.aws().s3.send(new CreateBucketCommand({ Bucket: this.bucket }));
    await this.giveOperator(oidcSecretName, { bucket: this.bucket, ...values });
  }

  async document(infraID: string, path: string): Promise<string | undefined> {
    const get = new GetObjectCommand({ Bucket: this.bucket, Key: `${infraID}/${path}` });
    return (await unless(this.moto.aws().s3.send(get), 'NoSuchKey'))?.Body.transformToString();
  }

  async groups(name: string): Promise<SecurityGroup[]> {
    const describe = new DescribeSecurityGroupsCommand({ Filters: [{ Name: 'group-name', Values: [name] }] });
    return (await this.moto.aws().ec2.send(describe)).SecurityGroups;
  }

  /** Waits until the cluster has its identities and its workers' security group. */
  async provisioned(name: string): Promise<void> {
    for (const type of [
      'ValidOIDCConfiguration',
      'ValidAWSIdentityProvider',
      'AWSDefaultSecurityGroupCreated',
    ])
      await this.condition(name, type, 'True');
  }

  /** One of the Secrets in which `hypershift install` gives the operator credentials of its own. */
  giveOperator(name: string, values: Record<string, string> = {}): Promise<unknown> {
    const { region, url: endpoint, ca } = this.moto;
    const all = { credentials: credentialsFile(motoCredentials), region, endpoint, 'ca.crt': ca, ...values };
    const metadata = { namespace: 'hypershift', name };
    return this.client.apply(secrets, manifest(secrets, { metadata, data: encodeData(all) }));
  }
}
