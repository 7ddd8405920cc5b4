import { get } from 'node:https';
import { expect } from 'vitest';
import { nodePools } from '../../src/api/node-pool.ts';
import { fromDataURL } from '../../src/node-config/ignition.ts';
import { untilCondition } from './conditions.ts';
import { eventually } from './eventually.ts';
import { slowMs, type Hosted } from './hosted.ts';

/** A node pool in a sandbox, driven as its user would. */
export class Pool {
  readonly cluster: Hosted;
  readonly name: string;

  constructor(cluster: Hosted, name: string) {
    this.cluster = cluster;
    this.name = name;
  }

  get selector() {
    return { 'hypershift.openshift.io/nodePool': this.name };
  }

  create(spec: object): Promise<void> {
    const base = {
      clusterName: this.cluster.name,
      release: { image: 'kubernetes:1.34.3' },
      platform: { type: 'Local' },
      arch: process.arch === 'arm64' ? 'arm64' : 'amd64',
      management: { upgradeType: 'Replace' },
    };
    const metadata = { namespace: 'clusters', name: this.name };
    return this.cluster.sandbox.apply([
      { apiVersion: nodePools.apiVersion, kind: 'NodePool', metadata, spec: { ...base, ...spec } },
    ]);
  }

  async object() {
    return (await this.cluster.management()).get(nodePools, { namespace: 'clusters', name: this.name });
  }

  async patch(spec: object): Promise<void> {
    await (
      await this.cluster.management()
    ).patch(nodePools, { namespace: 'clusters', name: this.name }, { spec });
  }

  condition(type: string, status: 'True' | 'False', text = '') {
    return untilCondition(() => this.object(), type, status, { text, timeoutMs: slowMs });
  }

  /** Waits until it has this many machines, all Ready and up to date. */
  settled(count: number, status: object = {}) {
    return eventually(async () => {
      expect((await this.object()).status).toMatchObject({
        replicas: count,
        updatedReplicas: count,
        ...status,
      });
      const machines = await this.machines();
      expect(machines.map((each) => each.status?.stage)).toEqual(Array(count).fill('Ready'));
      return machines;
    }, slowMs);
  }

  async machines() {
    return (await this.cluster.machines()).filter(({ spec }) => spec.nodePoolName === this.name);
  }

  async node() {
    const [{ status }] = await this.machines();
    return JSON.parse(await this.cluster.kubectl(['get', 'node', status.nodeName, '-o=json']));
  }

  /** Runs a shell command on its first machine. */
  async sh(command: string): Promise<string> {
    const [{ metadata }] = await this.machines();
    return this.cluster.sandbox.exec({ machine: metadata.name, namespace: metadata.namespace }, [
      'sh',
      '-c',
      command,
    ]);
  }

  userData(...flags: string[]): Promise<string> {
    return this.cluster.sandbox.hypershift(['create', 'user-data', `--nodepool=${this.name}`, ...flags]);
  }
}

/** Asks the Ignition server as a host with this user data would. */
export function fetchWith(userData: string): Promise<{ status: number; body: string }> {
  const { security, config } = JSON.parse(userData).ignition;
  const [{ source, httpHeaders }] = config.merge;
  const options = {
    ca: fromDataURL(security.tls.certificateAuthorities[0].source),
    headers: Object.fromEntries(httpHeaders.map(({ name, value }) => [name, value])),
    agent: false,
  };
  return new Promise((resolve, reject) => {
    get(source, options, (reply) => {
      reply
        .toArray()
        .then(
          (chunks) => resolve({ status: reply.statusCode, body: Buffer.concat(chunks).toString() }),
          reject,
        );
    }).on('error', reject);
  });
}
