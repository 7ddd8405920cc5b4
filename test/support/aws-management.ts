// A bare management cluster whose operator can reach moto, and a VPC there for its clusters.
import { CreateSubnetCommand, CreateVpcCommand } from '@aws-sdk/client-ec2';
import { afterAll, beforeAll } from 'vitest';
import { Dialler } from '../../src/kube/dialler.ts';
import { configMaps, manifest, secrets } from '../../src/kube/resources.ts';
import { encodeData } from '../../src/kube/secret-data.ts';
import { credentialsFile } from '../../src/platforms/aws/credentials-file.ts';
import { BareManagement } from './bare-management.ts';
import { type Moto, motoCredentials, startMoto } from './moto.ts';

export const roleARN = (name: string): string => `arn:aws:iam::123456789012:role/${name}`;

export class AwsManagement extends BareManagement {
  moto!: Moto;
  vpcID!: string;
  subnetID!: string;

  constructor() {
    super();
    beforeAll(async () => {
      this.moto = await startMoto();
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

  /** One of the Secrets in which `hypershift install` gives the operator credentials of its own. */
  giveOperator(name: string, values: Record<string, string> = {}): Promise<unknown> {
    const { region, url: endpoint, ca } = this.moto;
    const all = { credentials: credentialsFile(motoCredentials), region, endpoint, 'ca.crt': ca, ...values };
    const metadata = { namespace: 'hypershift', name };
    return this.client.apply(secrets, manifest(secrets, { metadata, data: encodeData(all) }));
  }
}
