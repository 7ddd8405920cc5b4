import { expect } from 'vitest';
import { findCondition } from '../../src/api/conditions.ts';
import { hostedClusters } from '../../src/api/hosted-cluster.ts';
import { hostedControlPlanes } from '../../src/api/hosted-control-plane.ts';
import { etcdHttpPort } from '../../src/control-plane/etcd-members.ts';
import { withEtcd, type EtcdClient, type Target } from '../../src/etcd/client.ts';
import { Client } from '../../src/kube/client.ts';
import { events, pods, secrets } from '../../src/kube/resources.ts';
import { secretValue } from '../../src/kube/secret-data.ts';
import type { BareManagement } from './bare-management.ts';
import type { EtcdNodes } from './etcd-nodes.ts';
import { eventually } from './eventually.ts';

export const patienceMs = 120_000;

/** The etcd of one cluster on `EtcdNodes`, as its clients and its administrator see it. */
export class ManagedEtcd {
  readonly name: string;
  readonly namespace: string;
  readonly #management: BareManagement;
  readonly #nodes: EtcdNodes;

  constructor(name: string, management: BareManagement, nodes: EtcdNodes) {
    this.name = name;
    this.namespace = `clusters-${name}`;
    this.#management = management;
    this.#nodes = nodes;
  }

  async create(spec: object = {}): Promise<void> {
    await this.#management.createCluster(this.name, {
      controllerAvailabilityPolicy: 'HighlyAvailable',
      ...spec,
    });
    await this.condition('EtcdMembersHealthy', 'True');
  }

  patch(spec: object): Promise<unknown> {
    return this.#management.client.patch(
      hostedClusters,
      { namespace: 'clusters', name: this.name },
      { spec },
    );
  }

  object() {
    return this.#management.get(hostedClusters, 'clusters', this.name);
  }

  async condition(type: string, status: 'True' | 'False', text = ''): Promise<void> {
    await this.#until(`${type} to be ${status} with "${text}"`, async () => {
      expect(findCondition(await this.object(), type)).toMatchObject({
        status,
        message: expect.stringContaining(text),
      });
    });
  }

  pauseArrived(): Promise<void> {
    return this.#until('the pause to reach the control plane', async () => {
      const object = await this.#management.get(hostedControlPlanes, this.namespace, this.name);
      expect(findCondition(object, 'ReconciliationActive')?.status).toBe('False');
    });
  }

  /** The messages of the Events with this reason, once there are `count` of them. */
  events(reason: string, count: number): Promise<string[]> {
    const selection = { namespace: this.namespace, fieldSelector: `reason=${reason}` };
    return this.#until(`${count} of ${reason}`, async () => {
      const found = await this.#management.client.list(events, selection);
      expect(found, reason).toHaveLength(count);
      return found.map(({ message }) => message).toSorted((a, b) => a.localeCompare(b));
    });
  }

  async podUID(name: string): Promise<string | undefined> {
    return (await this.#management.client.get(pods, { namespace: this.namespace, name }))?.metadata.uid;
  }

  async tls(name = 'etcd-client-tls'): Promise<Target['tls']> {
    const secret = await this.#management.get(secrets, this.namespace, name);
    const [ca, cert, key] = ['ca.crt', 'tls.crt', 'tls.key'].map((each) => secretValue(secret, each));
    return { ca, cert, key };
  }

  async target(pod: string): Promise<Target> {
    return {
      host: this.#nodes.address(this.namespace, pod),
      port: 2379,
      serverName: 'localhost',
      tls: await this.tls(),
    };
  }

  async ask<T>(pod: string, work: (etcd: EtcdClient) => Promise<T>): Promise<T> {
    return withEtcd(await this.target(pod), { ms: 20_000 }, work);
  }

  /** Calls a member's JSON gateway, which shares no code with the operator's client. */
  async kv(pod: string, method: string, body: object) {
    const { host, tls } = await this.target(pod);
    const { spec } = await this.#management.get(pods, this.namespace, pod);
    const port = spec.containers[0].command.some((arg) => arg.includes('client-http')) ? etcdHttpPort : 2379;
    const client = new Client({ server: `https://${host}:${port}`, tlsServerName: 'localhost', ...tls });
    try {
      return JSON.parse(await client.request({ method: 'POST', path: `/v3/kv/${method}`, body }));
    } finally {
      client.close();
    }
  }

  #until<T>(what: string, check: () => Promise<T>): Promise<T> {
    return eventually(check, patienceMs).catch(async (cause: unknown) => {
      const conditions = ((await this.object()).status?.conditions ?? []).map(
        ({ type, status, message }) => `${type}=${status} ${message}`,
      );
      const logged = this.#management.operator
        .logged()
        .split('\n')
        .filter((line) => line.includes(this.namespace));
      const evidence = [...conditions, ...logged.slice(-5).map((line) => line.slice(0, 400))];
      throw new Error(`waited in vain for ${what}:\n${evidence.join('\n')}`, { cause });
    });
  }
}
