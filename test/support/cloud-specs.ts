// Clusters on AWS and IBM Cloud, for tests that call no cloud.
import { sampleControlPlane } from './control-plane.ts';

const role = (name: string): string => `arn:aws:iam::123456789012:role/${name}`;

export function awsSpec(aws: object = {}): object {
  return {
    platform: {
      type: 'AWS',
      aws: {
        region: 'ca-central-1',
        cloudProviderConfig: { vpc: 'vpc-1', zone: 'ca-central-1a', subnet: { id: 'subnet-1' } },
        rolesRef: {
          kubeCloudControllerARN: role('cloud-controller'),
          nodePoolManagementARN: role('node-pool'),
          controlPlaneOperatorARN: role('control-plane-operator'),
          storageARN: role('storage'),
        },
        ...aws,
      },
    },
  };
}

export const ibmControllerImage = {
  controlPlane: { images: { 'ibm-cloud-controller-manager': 'example.com/ibm-ccm:1' } },
};

export function ibmSpec(ibmcloud: object = {}): object {
  return {
    platform: {
      type: 'IBMCloud',
      ibmcloud: {
        region: 'us-south',
        resourceGroup: 'Default',
        vpc: 'example-vpc',
        accountID: '0123456789abcdef0123456789abcdef',
        credentials: { name: 'api-key' },
        ...ibmcloud,
      },
    },
  };
}

/** One of each, with every program that its platform can run. */
export function cloudControlPlanes() {
  const aws = awsSpec({
    machineBackEnd: 'ClusterAPI',
    resourceTags: [{ key: 'team', value: 'red', overridePolicy: 'Deny' }],
    serviceEndpoints: ['ec2', 'sts'].map((name) => ({ name, url: `https://${name}.example.com` })),
  });
  const ibm = { ...ibmSpec({ loadBalancerSubnets: ['one', 'two'] }), ...ibmControllerImage };
  const inputs = { 'ibmcloud-credentials': { secret: 'ibmcloud-credentials-1', values: {} } };
  return { aws: sampleControlPlane(aws), 'ibm-cloud': sampleControlPlane(ibm, {}, { inputs }) };
}
