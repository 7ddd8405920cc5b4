// The operator on a real API server and controller manager. There are no nodes, so pods stay Pending.
import { afterAll, beforeAll, expect } from 'vitest';
import type { Condition } from '../../src/api/conditions.ts';
import { hostedClusters, type HostedCluster } from '../../src/api/hosted-cluster.ts';
import { Client } from '../../src/kube/client.ts';
import { manifest, namespaces, secrets, type KubeObject, type Resource } from '../../src/kube/resources.ts';
import { encodeData } from '../../src/kube/secret-data.ts';
import { sampleCluster } from './api-objects.ts';
import { startApiServer, type ApiServer } from './api-server.ts';
import { runCli } from './cli.ts';
import { untilCondition } from './conditions.ts';
import { eventually } from './eventually.ts';
import { startOperator, type RunningOperator } from './operator.ts';

export const pullSecretText = JSON.stringify({ auths: { 'quay.io': { auth: btoa('user:hunter2') } } });

export class BareManagement {
  server!: ApiServer;
  client!: Client;
  operator!: RunningOperator;

  /** Lasts for the test file that makes it. */
  constructor({ scheduler = false } = {}) {
    beforeAll(async () => {
      this.server = await startApiServer({ controllerManager: true, scheduler });
      this.client = new Client(this.server.connection);
      expect(await runCli(['install'], this.server.kubeconfig)).toMatchObject({ code: 0 });
      await this.createNamespace('clusters');
      await this.createSecret('pull-secret');
      this.operator = await startOperator(this.server);
    });
    afterAll(async () => {
      await this.operator?.stop();
      this.client?.close();
      await this.server?.stop();
    });
  }

  async restartOperator(image?: string, settings: object = {}): Promise<void> {
    await this.operator.stop();
    this.operator = await startOperator(this.server, image, Client, settings);
  }

  createNamespace(name: string): Promise<unknown> {
    return this.client.create(namespaces, manifest(namespaces, { metadata: { name } }));
  }

  createSecret(
    name: string,
    metadata: object = {},
    values: Record<string, string> = { '.dockerconfigjson': pullSecretText },
  ): Promise<unknown> {
    return this.client.apply(
      secrets,
      manifest(secrets, { metadata: { name, namespace: 'clusters', ...metadata }, data: encodeData(values) }),
    );
  }

  createCluster(name: string, spec: object = {}, namespace = 'clusters'): Promise<HostedCluster> {
    return this.client.create(hostedClusters, sampleCluster(spec, { name, namespace }));
  }

  /** A cluster whose keys and first workloads have been made. */
  async startedCluster(name: string, spec: object = {}): Promise<HostedCluster> {
    await this.createCluster(name, spec);
    await this.condition(name, 'Available', 'False', 'kube-apiserver: waiting for etcd');
    await this.condition(name, 'EtcdAvailable', 'False', 'starting');
    await this.condition(name, 'IgnitionEndpointAvailable', 'False', 'starting');
    return this.get(hostedClusters, 'clusters', name);
  }

  condition(
    name: string,
    type: string,
    status: Condition['status'],
    text = '',
    namespace = 'clusters',
  ): Promise<Condition> {
    return untilCondition(() => this.client.get(hostedClusters, { namespace, name }), type, status, { text });
  }

  /** The object, once it exists. */
  get<T extends KubeObject>(resource: Resource<T>, namespace: string | undefined, name: string): Promise<T> {
    return eventually(async () => {
      const object = await this.client.get(resource, { namespace, name });
      if (!object) throw new Error(`there is no ${resource.kind} ${namespace}/${name}`);
      return object;
    });
  }

  gone(resource: Resource, namespace: string | undefined, name: string): Promise<void> {
    return eventually(
      async () => expect(await this.client.get(resource, { namespace, name })).toBeUndefined(),
      50_000,
    );
  }
}
