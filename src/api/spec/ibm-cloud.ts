import { immutable, list, object, optionalReference, options, text, texts, withRules } from '../fields.ts';

const providerType = text('The kind of infrastructure: Classic, VPC or UPI.');

export const ibmCloudCluster = withRules(
  options(
    'Settings for type IBMCloud. With vpc, pools get VPC Gen 2 instances; without, you boot the hosts.',
    {
      providerType,
      region: text('The region that the cluster is in, such as us-south.').min(1),
      resourceGroup: text('The resource group that instances and load balancers go in.').min(1),
      resourceGroupID: text('The ID of that group, which instances are made with.').min(1),
      vpc: immutable(text('The name of the VPC.').min(1)),
      accountID: text("The account, for IBM's cloud controller."),
      loadBalancerSubnets: texts(
        "The names of the subnets that IBM's cloud controller puts load balancers in.",
        15,
      ),
      credentials: optionalReference('A Secret whose key ibmcloud_api_key is an API key.'),
    },
  ),
  {
    rule: '!has(self.vpc) || (has(self.region) && has(self.resourceGroup) && has(self.credentials))',
    message: 'vpc needs region, resourceGroup and credentials',
  },
);

function byIdOrName(description: string) {
  return withRules(
    object(description, { id: text('Its ID.').optional(), name: text('Its name.').optional() }),
    {
      rule: 'has(self.id) != has(self.name)',
      message: 'needs either id or name, not both',
    },
  );
}

export const ibmCloudPool = options('Settings for type IBMCloud.', {
  providerType,
  image: byIdOrName('The image that instances boot. It must run Ignition.'),
  zone: text('The zone that instances start in, such as us-south-1.').min(1),
  profile: text('The instance profile, such as bx2-4x16.').min(1),
  subnet: text('The name or ID of the subnet.').min(1),
  securityGroups: list('Groups to join.', byIdOrName('A security group.'), 5),
});
