// The one way to AWS. The SDK is large, so programs reach this file only through import().
import { EC2Client } from '@aws-sdk/client-ec2';
import { ElasticLoadBalancingClient } from '@aws-sdk/client-elastic-load-balancing';
import { ElasticLoadBalancingV2Client } from '@aws-sdk/client-elastic-load-balancing-v2';
import { IAMClient } from '@aws-sdk/client-iam';
import { Route53Client } from '@aws-sdk/client-route-53';
import { S3Client } from '@aws-sdk/client-s3';
import { STSClient } from '@aws-sdk/client-sts';
import { type AwsAccess, Clients } from './clients.ts';
import { regionProblem } from './names.ts';

export class Aws {
  readonly access: AwsAccess;
  readonly #clients: Clients;

  constructor(access: AwsAccess) {
    const problem = regionProblem(access.region);
    if (problem) throw new Error(problem);
    this.access = access;
    this.#clients = new Clients(access);
  }

  get region(): string {
    return this.access.region;
  }

  get signal(): AbortSignal {
    return this.access.signal;
  }

  get ec2(): EC2Client {
    return this.#clients.make('ec2', (config) => new EC2Client(config));
  }

  get elb(): ElasticLoadBalancingClient {
    return this.#clients.make('elasticloadbalancing', (config) => new ElasticLoadBalancingClient(config));
  }

  get elbv2(): ElasticLoadBalancingV2Client {
    return this.#clients.make('elasticloadbalancing', (config) => new ElasticLoadBalancingV2Client(config));
  }

  get iam(): IAMClient {
    return this.#clients.make('iam', (config) => new IAMClient(config));
  }

  get route53(): Route53Client {
    return this.#clients.make('route53', (config) => new Route53Client(config));
  }

  get s3(): S3Client {
    return this.#clients.make(
      's3',
      (config) => new S3Client({ ...config, forcePathStyle: 'endpoint' in config }),
    );
  }

  get sts(): STSClient {
    return this.#clients.make('sts', (config) => new STSClient(config));
  }
}

/** The items of every page of one of the SDK's paginators. */
export async function allOf<Page, Item>(
  pages: AsyncIterable<Page>,
  itemsOf: (page: Page) => Item[] | undefined,
): Promise<Item[]> {
  const items: Item[] = [];
  for await (const page of pages) items.push(...(itemsOf(page) ?? []));
  return items;
}
