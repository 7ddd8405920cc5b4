// Stands in for IBM Cloud, for Cluster API's provider and for the cloud controller: each IBMVPCMachine gets a sandbox machine.
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll } from 'vitest';
import { machines } from '../../src/api/machine.ts';
import { secrets } from '../../src/kube/resources.ts';
import { secretValue } from '../../src/kube/secret-data.ts';
import { ibmVpcProvider } from '../../src/platforms/cluster-api/ibm-vpc.ts';
import { capiMachines } from '../../src/platforms/cluster-api/kinds.ts';
import type { Hosted } from './hosted.ts';
import { ownHost } from './own-host.ts';
import { Workloads } from './sandbox-workloads.ts';

const { kinds } = ibmVpcProvider;
const finalizer = 'ibmvpcmachine.infrastructure.cluster.x-k8s.io';
const uninitialized = 'node.cloudprovider.kubernetes.io/uninitialized';

/** Lasts for the test file that makes it. Make it before `scenario`, so that it outlives the cluster. */
export class IbmVpcCloud {
  readonly hosts: Workloads;
  readonly #cluster: Hosted;
  #stopped = false;

  constructor(cluster: Hosted) {
    this.#cluster = cluster;
    this.hosts = new Workloads(cluster.sandbox);
    let running: Promise<void>;
    beforeAll(async () => {
      await this.hosts.createNamespace();
      running = this.#run();
    });
    afterAll(async () => {
      this.#stopped = true;
      await running;
      await this.hosts.deleteNamespace();
    });
  }

  async instances(): Promise<string[]> {
    const all = await (await this.#cluster.management()).list(machines, { namespace: this.hosts.namespace });
    return all.map(({ metadata }) => metadata.name).toSorted();
  }

  async #run(): Promise<void> {
    const client = await this.#cluster.management();
    while (!this.#stopped) {
      // Like any controller, it tries again after a conflict, or while its kinds are not served.
      const wanted = await client.list(kinds.machine, { namespace: this.#cluster.namespace }).catch(() => []);
      await Promise.allSettled(
        wanted.map((each) => (each.metadata.deletionTimestamp ? this.#end(each) : this.#fulfil(each))),
      );
      await sleep(1000);
    }
  }

  async #fulfil({ metadata, status }): Promise<void> {
    const client = await this.#cluster.management();
    const { name, namespace } = metadata;
    const owner = metadata.ownerReferences?.find(({ kind }) => kind === 'Machine');
    if (!owner) return;
    const machine = await client.get(capiMachines, { namespace, name: owner.name });
    const instance = await client.get(machines, { namespace: this.hosts.namespace, name });
    const providerID = `ibm://account///cluster/${name}`;
    if (!instance && !status?.ready) {
      await client.patch(kinds.machine, metadata, { metadata: { finalizers: [finalizer] } });
      const userData = await client.get(secrets, { namespace, name: machine.spec.bootstrap.dataSecretName });
      return this.hosts.start(...ownHost(name, secretValue(userData, 'value')));
    }
    const address = instance?.status?.addresses?.find(({ type }) => type === 'InternalIP');
    if (!address) return;
    if (!status?.ready) {
      await client.patch(kinds.machine, metadata, { spec: { providerID } });
      const addresses = [{ type: 'InternalDNS', address: name }, address];
      await client.patch(
        kinds.machine,
        metadata,
        { status: { ready: true, addresses } },
        { subresource: 'status' },
      );
    }
    if (!machine.status?.nodeRef) await this.#initialise(name, providerID, address);
  }

  async #initialise(name, providerID, address): Promise<void> {
    const kubectl = (...args) => this.#cluster.kubectl(args);
    const { metadata, spec } = JSON.parse(await kubectl('get', 'node', name, '-o=json'));
    if (spec.providerID) return;
    const taints = spec.taints?.filter(({ key }) => key !== uninitialized);
    const patch = (body, ...flags) =>
      kubectl('patch', 'node', name, '--type=merge', `--patch=${JSON.stringify(body)}`, ...flags);
    await patch({ metadata: { resourceVersion: metadata.resourceVersion }, spec: { providerID, taints } });
    await patch(
      { status: { addresses: [address, { type: 'Hostname', address: name }] } },
      '--subresource=status',
    );
  }

  async #end({ metadata }): Promise<void> {
    const client = await this.#cluster.management();
    const instance = { namespace: this.hosts.namespace, name: metadata.name };
    if (await client.get(machines, instance)) await client.delete(machines, instance);
    else await client.patch(kinds.machine, metadata, { metadata: { finalizers: null } });
  }
}
