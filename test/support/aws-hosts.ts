// moto's instances are only records. This gives one a sandbox machine that boots as the instance would.
import { DescribeInstanceAttributeCommand, DescribeVpcsCommand, type Instance } from '@aws-sdk/client-ec2';
import { afterAll, beforeAll } from 'vitest';
import { dataURL } from '../../src/node-config/ignition.ts';
import type { Aws } from '../../src/platforms/aws/aws.ts';
import { listInstances } from '../../src/platforms/aws/instances.ts';
import { ownedFilter } from '../../src/platforms/aws/names.ts';
import { eventually } from './eventually.ts';
import { slowMs } from './hosted.ts';
import { instanceMetadata } from './instance-metadata.ts';
import { ownHost } from './own-host.ts';
import { publish } from './sandbox-sockets.ts';
import { Workloads } from './sandbox-workloads.ts';
import { mainSandbox, type Sandbox } from './sandbox.ts';

/** On each machine's own loopback, so that no test ever calls the address of a real metadata service. */
const metadataService = { host: '127.0.0.1', port: 1338 };

/** Lasts for the test file that makes it. Make it before `scenario`, so that hosts outlive their clusters. */
export class AwsHosts {
  readonly #sandbox: Sandbox;
  readonly #hosts: Workloads;
  readonly #stops: (() => void)[] = [];

  constructor(sandbox: Sandbox = mainSandbox()) {
    this.#sandbox = sandbox;
    this.#hosts = new Workloads(sandbox);
    beforeAll(() => this.#hosts.createNamespace());
    afterAll(async () => {
      for (const stop of this.#stops) stop();
      await this.#hosts.deleteNamespace();
    });
  }

  /** Waits until a cluster has this many running instances, and boots them. Their nodes join soon afterwards. */
  async bootAll(aws: Aws, infraID: string, count: number): Promise<Instance[]> {
    const filters = [ownedFilter(infraID), { Name: 'instance-state-name', Values: ['running'] }];
    const instances = await eventually(async () => {
      const running = await listInstances(aws, filters);
      if (running.length !== count) throw new Error(`${infraID} has ${running.length} of ${count} instances`);
      return running;
    }, slowMs);
    await Promise.all(instances.map((instance) => this.#boot(aws, instance)));
    return instances;
  }

  async #boot({ ec2, region }: Aws, instance: Instance): Promise<void> {
    const { InstanceId, VpcId, PrivateIpAddress, PrivateDnsName, Placement } = instance;
    const attribute = new DescribeInstanceAttributeCommand({ InstanceId, Attribute: 'userData' });
    const userData = Buffer.from((await ec2.send(attribute)).UserData.Value, 'base64');
    await this.#hosts.start(...ownHost(InstanceId, withOwnMetadataService(userData)));
    await this.#hosts.kubectl(
      'wait',
      '--for=condition=Provisioned',
      '--timeout=120s',
      `machine/${InstanceId}`,
    );

    // All machines share a link, so with the VPC's prefix they reach each other at these addresses.
    const [{ CidrBlock }] = (await ec2.send(new DescribeVpcsCommand({ VpcIds: [VpcId] }))).Vpcs;
    const address = `${PrivateIpAddress}/${CidrBlock.split('/')[1]}`;
    const place = { machine: InstanceId, namespace: this.#hosts.namespace };
    await this.#sandbox.exec(place, ['ip', 'address', 'add', address, 'dev', 'eth0']);

    // Last, since the kubelet waits for it.
    const server = instanceMetadata({
      'instance-id': InstanceId,
      'placement/availability-zone': Placement.AvailabilityZone,
      'placement/region': region,
      'local-hostname': PrivateDnsName,
      'local-ipv4': PrivateIpAddress,
    });
    this.#stops.push(await publish(this.#sandbox, server, metadataService.host, metadataService.port, place));
  }
}

/** Ignition merges the user data, byte for byte, into this, as it would into the base config of an image. */
function withOwnMetadataService(userData: Buffer): string {
  const endpoint = `http://${metadataService.host}:${metadataService.port}`;
  const contents = `[Service]\nEnvironment=AWS_EC2_METADATA_SERVICE_ENDPOINT=${endpoint}\n`;
  return JSON.stringify({
    ignition: { version: '3.2.0', config: { merge: [{ source: dataURL(userData) }] } },
    systemd: { units: [{ name: 'kubelet.service', dropins: [{ name: 'metadata.conf', contents }] }] },
  });
}
