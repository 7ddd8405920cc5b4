// Finds a control plane's internal load balancer in the management cluster's account.
import { DescribeLoadBalancersCommand, DescribeTagsCommand } from '@aws-sdk/client-elastic-load-balancing-v2';
import type { AwsEndpointService } from '../../../api/aws-endpoint-service.ts';
import { keyOf } from '../../../kube/keys.ts';
import type { Service } from '../../../kube/resources.ts';
import type { Aws } from '../../../platforms/aws/aws.ts';
import { notFound, unless } from '../../../platforms/aws/errors.ts';
import { Pending } from './link.ts';

/** How the cloud controller manager, the AWS Load Balancer Controller and EKS Auto Mode name the Service. */
const serviceTags = [
  'kubernetes.io/service-name',
  'service.k8s.aws/stack',
  'service.eks.amazonaws.com/stack',
];

/** Undefined while the Service has no load balancer. */
export function loadBalancerName({ metadata, status }: Service): string | undefined {
  const [ingress] = status?.loadBalancer?.ingress ?? [];
  if (!ingress) return undefined;
  const name = /^([a-z\d-]{1,32})-[a-z\d]+\.(?:[a-z\d-]+\.)?elb\./i.exec(ingress.hostname ?? '')?.[1];
  if (name) return name;
  throw new Error(
    `Service ${metadata.name} is at ${ingress.hostname ?? ingress.ip}, which is no network load balancer of AWS. ` +
      'A private cluster on AWS needs a management cluster there',
  );
}

/** The operator's credentials reach every tenant's load balancer, so a name alone is not believed. */
export async function loadBalancerARN(aws: Aws, { metadata, spec }: AwsEndpointService): Promise<string> {
  const name = spec.networkLoadBalancerName;
  const reply = await unless(aws.elbv2.send(new DescribeLoadBalancersCommand({ Names: [name] })), notFound);
  const { LoadBalancerArn: arn, Type, Scheme, State } = reply?.LoadBalancers?.[0] ?? {};
  if (!arn) {
    throw new Error(
      `the account of ${aws.access.identity} has no network load balancer ${name} in ${aws.region}. ` +
        "These must be the management cluster's account and region",
    );
  }
  const { TagDescriptions = [] } = await aws.elbv2.send(new DescribeTagsCommand({ ResourceArns: [arn] }));
  const tags = TagDescriptions.flatMap(({ Tags = [] }) => Tags);
  if (!tags.some(({ Key = '', Value }) => serviceTags.includes(Key) && Value === keyOf(metadata)))
    throw new Error(
      `load balancer ${name} lacks the tag ${serviceTags[0]}=${keyOf(metadata)}, so it is not offered`,
    );
  if (Type !== 'network' || Scheme !== 'internal')
    throw new Error(
      `load balancer ${name} is ${Scheme} and of type ${Type}, but must be an internal network one`,
    );
  if (State?.Code === 'provisioning') throw new Pending(`load balancer ${name} is being provisioned`);
  return arn;
}
