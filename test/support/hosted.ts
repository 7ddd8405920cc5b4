import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from 'vitest';
import { parseAllDocuments } from 'yaml';
import type { Condition } from '../../src/api/conditions.ts';
import { hostedClusters, type HostedCluster } from '../../src/api/hosted-cluster.ts';
import { machines, type Machine } from '../../src/api/machine.ts';
import { controlPlaneNamespace } from '../../src/api/names.ts';
import { Client } from '../../src/kube/client.ts';
import { loadConnection } from '../../src/kube/kubeconfig.ts';
import { namespaces, secrets, type KubeObject, events } from '../../src/kube/resources.ts';
import { secretValue } from '../../src/kube/secret-data.ts';
import { readMachineRecords } from '../../src/sandbox/machine-records.ts';
import { untilCondition } from './conditions.ts';
import { eventually } from './eventually.ts';
import { mainSandbox, type Sandbox } from './sandbox.ts';

export const slowMs = 180_000;

function merged(target, patch) {
  if (typeof patch !== 'object' || patch === null || Array.isArray(patch)) return patch ?? undefined;
  const changes = Object.entries(patch).map(([key, value]) => [key, merged(target?.[key], value)]);
  return { ...target, ...Object.fromEntries(changes) };
}

/** A hosted cluster in a sandbox, driven as its user would. */
export class Hosted {
  /** For a file that runs another's tests on another kind of cluster. */
  static moreFlags: string[] = [];

  readonly name: string;
  readonly sandbox: Sandbox;
  /** Its control-plane namespace. */
  readonly namespace: string;
  readonly kubeconfig: string;
  #management: Promise<Client> | undefined;

  constructor(name: string, sandbox: Sandbox = mainSandbox()) {
    this.name = name;
    this.sandbox = sandbox;
    this.namespace = controlPlaneNamespace({ namespace: 'clusters', name });
    this.kubeconfig = join(process.env.HYPERSHIFT_TEST_TMP ?? '', `${name}.kubeconfig`);
  }

  management(): Promise<Client> {
    this.#management ??= loadConnection({ kubeconfig: this.sandbox.kubeconfig }).then(
      (each) => new Client(each),
    );
    return this.#management;
  }

  /** Starts creating it, and does not wait. */
  async begin(nodes: number, ...flags: string[]): Promise<void> {
    await this.sandbox.hypershift([
      'create',
      'cluster',
      'local',
      `--name=${this.name}`,
      `--node-pool-replicas=${nodes}`,
      ...flags,
      ...Hosted.moreFlags,
    ]);
  }

  async create(nodes: number, ...flags: string[]): Promise<void> {
    await this.begin(nodes, '--wait', '--timeout=4m', ...flags);
    await this.saveKubeconfig();
  }

  /** Creates it as the CLI would, with `patch` merged into the HostedCluster. Does not wait. */
  async beginWith(nodes: number, patch: object, ...flags: string[]): Promise<void> {
    const names = [`--name=${this.name}`, `--node-pool-replicas=${nodes}`];
    const rendered = await this.sandbox.hypershift([
      'create',
      'cluster',
      'local',
      ...names,
      '--render',
      '--render-sensitive',
      ...flags,
    ]);
    await this.sandbox.apply(
      parseAllDocuments(rendered)
        .map((each) => each.toJS())
        .map((each) => (each.kind === 'HostedCluster' ? merged(each, patch) : each)),
    );
  }

  /** The same, and waits until it is Available with its nodes Ready. */
  async createWith(nodes: number, patch: object, ...flags: string[]): Promise<void> {
    await this.beginWith(nodes, patch, ...flags);
    await this.condition('Available', 'True');
    await this.saveKubeconfig();
    if (nodes === 0) return;
    await this.sandbox.kubectl([
      'wait',
      '-n=clusters',
      `nodepool/${this.name}`,
      `--for=jsonpath={.status.replicas}=${nodes}`,
      '--timeout=170s',
    ]);
  }

  /** A merge patch of the HostedCluster. */
  async patch(patch: object): Promise<void> {
    await (await this.management()).patch(hostedClusters, { namespace: 'clusters', name: this.name }, patch);
  }

  async saveKubeconfig(): Promise<void> {
    const text = await this.sandbox.hypershift(['create', 'kubeconfig', `--name=${this.name}`]);
    await writeFile(this.kubeconfig, await this.sandbox.resolved(text));
  }

  /** A command of the CLI about this cluster. */
  hypershift(...args: string[]): Promise<string> {
    return this.sandbox.hypershift([...args, `--name=${this.name}`]);
  }

  async sleep(): Promise<void> {
    await this.hypershift('sleep', 'cluster', '--wait', '--timeout=3m');
    await this.untilNoPods();
  }

  untilNoPods(): Promise<void> {
    return eventually(async () => expect(await this.controlPlaneKubectl('get', 'pods', '-o=name')).toBe(''));
  }

  /** How often it has had an Event with this reason. */
  async countOf(reason: string): Promise<number> {
    const fieldSelector = `involvedObject.uid=${(await this.object()).metadata.uid},reason=${reason}`;
    const all = await (await this.management()).list(events, { namespace: 'clusters', fieldSelector });
    return all.reduce((sum, { count = 1 }) => sum + count, 0);
  }

  async destroy(): Promise<void> {
    await this.sandbox.hypershift(['destroy', 'cluster', `--name=${this.name}`]);
  }

  kubectl(args: string[], input?: string): Promise<string> {
    return this.sandbox.kubectl(args, { kubeconfig: this.kubeconfig, input });
  }

  /** kubectl on the management cluster, in the control-plane namespace. */
  controlPlaneKubectl(...args: string[]): Promise<string> {
    return this.sandbox.kubectl([`--namespace=${this.namespace}`, ...args]);
  }

  /** Applies objects in the hosted cluster, and waits for the pods among them. */
  async start(...objects: KubeObject[]): Promise<void> {
    await this.sandbox.apply(objects, { kubeconfig: this.kubeconfig });
    const pods = objects.filter(({ kind }) => kind === 'Pod').map(({ metadata }) => `pod/${metadata.name}`);
    if (pods.length > 0) await this.kubectl(['wait', '--for=condition=Ready', '--timeout=150s', ...pods]);
  }

  async object(): Promise<HostedCluster | undefined> {
    return (await this.management()).get(hostedClusters, { namespace: 'clusters', name: this.name });
  }

  condition(type: string, status: Condition['status'], text = ''): Promise<Condition> {
    return untilCondition(() => this.object(), type, status, { text, timeoutMs: slowMs });
  }

  async machines(): Promise<Machine[]> {
    return (await this.management()).list(machines, { namespace: this.namespace });
  }

  async nodeNames(): Promise<string[]> {
    return (await this.kubectl(['get', 'nodes', '-o=jsonpath={.items[*].metadata.name}']))
      .split(' ')
      .filter(Boolean);
  }

  /** A value from the first Secret of the control-plane namespace whose name starts so. */
  async secret(prefix: string, key: string): Promise<string> {
    const all = await (await this.management()).list(secrets, { namespace: this.namespace });
    const value = secretValue(
      all.find(({ metadata }) => metadata.name.startsWith(prefix)),
      key,
    );
    if (value === undefined) throw new Error(`no Secret ${prefix}* has the key ${key}`);
    return value;
  }

  /** A value as its managed etcd holds it. */
  stored(key: string): Promise<string> {
    const tls = { cacert: 'ca.crt', cert: 'tls.crt', key: 'tls.key' };
    const flags = Object.entries(tls).map(([flag, file]) => `--${flag}=/etc/secrets/etcd-server-tls/${file}`);
    return this.controlPlaneKubectl(
      'exec',
      'etcd-0',
      '--',
      'etcdctl',
      '--endpoints=https://localhost:2379',
      ...flags,
      'get',
      '--prefix',
      '--print-value-only',
      key,
    );
  }

  /** The body of an HTTP request that a pod makes, once it is answered. */
  fetchFrom(pod: string, url: string): Promise<string> {
    return eventually(
      async () => (await this.kubectl(['exec', pod, '--', 'timeout', '5', 'wget', '-qO-', url])).trim(),
      60_000,
    );
  }

  async expectNothingLeft(): Promise<void> {
    expect(await this.object()).toBeUndefined();
    expect(await (await this.management()).get(namespaces, { name: this.namespace })).toBeUndefined();
    expect(
      await this.sandbox.kubectl(['get', 'nodepools,secrets', '--namespace=clusters', '-o=name']),
    ).not.toContain(`/${this.name}`);
    await eventually(async () =>
      expect(await this.sandbox.kubectl(['get', 'persistentvolumes'])).not.toContain(`${this.namespace}/`),
    );
    expect(
      readMachineRecords(this.sandbox.home).filter(({ namespace }) => namespace === this.namespace),
    ).toEqual([]);
  }
}
