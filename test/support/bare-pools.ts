// The pool controllers against one real API server, which is both the management and the hosted cluster. The test is
// the machines' provider and their kubelets.
import { afterAll, beforeAll, expect } from 'vitest';
import { hostedControlPlanes } from '../../src/api/hosted-control-plane.ts';
import { machines } from '../../src/api/machine.ts';
import { drainFinalizer, labels } from '../../src/api/names.ts';
import { nodePools } from '../../src/api/node-pool.ts';
import { machineController } from '../../src/controllers/machine/controller.ts';
import { nodePoolController } from '../../src/controllers/node-pool/controller.ts';
import { startContext } from '../../src/controllers/operator.ts';
import { poolNodesController } from '../../src/controllers/pool-nodes/controller.ts';
import { Client } from '../../src/kube/client.ts';
import { Controller } from '../../src/kube/controller.ts';
import { addFinalizer, removeFinalizer } from '../../src/kube/finalizers.ts';
import { Informer } from '../../src/kube/informer.ts';
import { keyOf, refOf } from '../../src/kube/keys.ts';
import { deployments, manifest, nodes, secrets } from '../../src/kube/resources.ts';
import { abortController } from '../../src/kube/waiting.ts';
import { credentialsOf } from '../../src/node-config/worker.ts';
import { samplePool } from './api-objects.ts';
import { BareManagement, pullSecretText } from './bare-management.ts';
import { capturedLog } from './captured-log.ts';
import { untilCondition } from './conditions.ts';
import { eventually } from './eventually.ts';
import { startOperator } from './operator.ts';

const providerFinalizer = 'example.com/provider';
const condition = (type, status = 'True', more = {}) => ({
  type,
  status,
  reason: 'Test',
  message: '',
  lastTransitionTime: '2020-01-01T00:00:00Z',
  ...more,
});

export class BarePools {
  readonly management = new BareManagement({ scheduler: true });
  /** Machines of these pools are launched, but never join. */
  readonly unbootable = new Set<string>();
  /** The machines that the provider is running, by name, with their pools. */
  readonly running = new Map<string, string>();
  /** Hears of each machine that the provider starts or ends. */
  onChange = (): void => undefined;
  #credentials = {};

  /** Makes a cluster for each platform, named for it in lower case. */
  constructor() {
    const stop = abortController();
    afterAll(() => stop.abort());
    beforeAll(async () => {
      const { management } = this;
      for (const type of ['Local', 'None'])
        await management.createCluster(type.toLowerCase(), { platform: { type } });
      for (const name of ['local', 'none'])
        await management.get(deployments, `clusters-${name}`, 'ignition-server');
      await management.operator.stop();
      for (const name of ['local', 'none']) {
        await this.setAvailable(name, 'True');
        const trustIn = async (signer) =>
          atob((await management.get(secrets, `clusters-${name}`, signer)).data['ca-bundle.crt']);
        this.#credentials[name] = credentialsOf({
          apiServerCA: await trustIn('root-ca'),
          kubeletClientCA: await trustIn('kube-apiserver-to-kubelet-signer'),
          pullSecret: pullSecretText,
        });
      }
      await this.startOperator();
      this.#provide(stop.signal);
    });
  }

  get client(): Client {
    return this.management.client;
  }

  async startOperator(ManagementClient = Client): Promise<void> {
    const { server } = this.management;
    const run = async (settings, signal) => {
      const context = await startContext(settings, signal);
      const controllers = [nodePoolController, poolNodesController, machineController].map((make) =>
        make(context),
      );
      for (const name of ['local', 'none']) context.guests.open(`clusters-${name}`, server.connection);
      await Promise.all(controllers.map((each) => each.run(signal)));
    };
    this.management.operator = await startOperator(server, undefined, ManagementClient, {}, run);
  }

  async setAvailable(name: string, status: string): Promise<void> {
    const { metadata } = await this.management.get(hostedControlPlanes, `clusters-${name}`, name);
    const conditions = [
      condition('Available', status),
      condition('DataIntact'),
      condition('Progressing', 'False', { observedGeneration: metadata.generation }),
    ];
    await this.client.patch(
      hostedControlPlanes,
      metadata,
      { status: { rolloutPending: false, conditions } },
      { subresource: 'status' },
    );
  }

  async create(name: string, spec: object = {}): Promise<void> {
    const pool = samplePool(
      { clusterName: 'local', platform: { type: 'Local' }, replicas: 2, ...spec },
      { name },
    );
    await this.client.create(nodePools, pool);
  }

  pool(name: string) {
    return this.management.get(nodePools, 'clusters', name);
  }

  patch(name: string, spec: object, metadata: object = {}) {
    return this.client.patch(nodePools, { namespace: 'clusters', name }, { spec, metadata });
  }

  condition(name: string, type: string, status: 'True' | 'False', text = '') {
    return untilCondition(() => this.pool(name), type, status, { text });
  }

  machines(pool: string) {
    return this.client.list(machines, {
      namespace: 'clusters-local',
      labelSelector: `${labels.nodePool}=${pool}`,
    });
  }

  async names(pool: string): Promise<string[]> {
    return (await this.machines(pool)).map(({ metadata }) => metadata.name);
  }

  /** Waits until the operator has seen the pool's spec through, and returns the names of its machines. */
  settled(name: string, count = 2, expected: object = {}): Promise<string[]> {
    return eventually(async () => {
      const { metadata, status } = await this.pool(name);
      expect(status).toMatchObject({ replicas: count, updatedReplicas: count, ...expected });
      expect(status.conditions).toContainEqual(
        expect.objectContaining({
          type: 'AllMachinesReady',
          status: 'True',
          observedGeneration: metadata.generation,
        }),
      );
      const names = await this.names(name);
      expect(names).toHaveLength(count);
      return names;
    });
  }

  async addNode(
    name: string,
    nodeLabels: object,
    { cluster = 'local', version = '1.34.3' } = {},
  ): Promise<void> {
    const metadata = { name, labels: { ...nodeLabels, [labels.credentials]: this.#credentials[cluster] } };
    const status = {
      conditions: [{ type: 'Ready', status: 'True' }],
      nodeInfo: { kubeletVersion: `v${version}` },
    };
    await this.client.create(nodes, manifest(nodes, { metadata, status }));
  }

  setReady(name: string, status: string) {
    return this.client.patch(
      nodes,
      { name },
      { status: { conditions: [{ type: 'Ready', status }] } },
      { subresource: 'status' },
    );
  }

  // It follows docs/machines.md.
  #provide(signal: AbortSignal): void {
    const { client } = this;
    const { log } = capturedLog();
    const informer = new Informer(client, machines, { log, signal });
    const reconcile = async (key) => {
      const machine = informer.get(refOf(key));
      if (!machine) return;
      const { metadata, spec } = machine;
      const { name, namespace, deletionTimestamp, finalizers } = metadata;
      if (deletionTimestamp && !finalizers.includes(drainFinalizer)) {
        this.running.delete(name);
        this.onChange();
        await removeFinalizer(client, machines, machine, providerFinalizer);
      }
      if (deletionTimestamp || this.running.has(name)) return;
      await addFinalizer(client, machines, machine, providerFinalizer);
      if (!(await client.get(secrets, { namespace, ...spec.userDataSecret })))
        throw new Error('no user data yet');
      const status = {
        addresses: [{ type: 'Hostname', address: name }],
        conditions: [condition('Provisioned')],
      };
      const body = manifest(machines, { metadata: { name, namespace }, status });
      await client.apply(machines, body, { subresource: 'status', fieldManager: 'provider' });
      this.running.set(name, spec.nodePoolName);
      this.onChange();
      if (!this.unbootable.has(spec.nodePoolName)) await this.addNode(name, {}, spec);
    };
    const controller = new Controller({ name: 'provider', log, reconcile });
    informer.onChange(({ metadata }) => controller.enqueue(keyOf(metadata)));
    void controller.run(signal);
  }
}
