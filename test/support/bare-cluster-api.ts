// The pool controllers and Cluster API's real CRDs on one API server, which is both the management and the hosted
// cluster. Neither the manager nor a provider runs: a test writes what they would.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect } from 'vitest';
import { hostedControlPlanes } from '../../src/api/hosted-control-plane.ts';
import { nodePools } from '../../src/api/node-pool.ts';
import { servingCertificateController } from '../../src/controllers/guest/approval-controller.ts';
import { hostedClusterController } from '../../src/controllers/hosted-cluster/controller.ts';
import { hostedControlPlaneController } from '../../src/controllers/hosted-control-plane/controller.ts';
import { nodePoolController } from '../../src/controllers/node-pool/controller.ts';
import { startContext } from '../../src/controllers/operator.ts';
import { poolNodesController } from '../../src/controllers/pool-nodes/controller.ts';
import { Client } from '../../src/kube/client.ts';
import { deployments, manifest, nodes } from '../../src/kube/resources.ts';
import { capiMachines, machineDeployments, machineSets } from '../../src/platforms/cluster-api/kinds.ts';
import { samplePool } from './api-objects.ts';
import { BareManagement } from './bare-management.ts';
import { untilCondition } from './conditions.ts';
import { eventually } from './eventually.ts';
import { startOperator } from './operator.ts';

export const crdFolder = join(process.env['HYPERSHIFT_TEST_DATA'] ?? '/nonexistent', 'cluster-api-crds');
export const lacksCrds = !existsSync(crdFolder);
export const skipReason = "HYPERSHIFT_TEST_DATA does not name a folder with Cluster API's CRDs";

export const resourceGroupID = '0123456789abcdef0123456789abcdef';

const clusterPlatforms = {
  aws: {
    type: 'AWS',
    aws: {
      region: 'ca-central-1',
      machineBackEnd: 'ClusterAPI',
      cloudProviderConfig: { vpc: 'vpc-1', zone: 'ca-central-1a', subnet: { id: 'subnet-1' } },
      rolesRef: {
        kubeCloudControllerARN: 'arn:aws:iam::123456789012:role/cloud-controller',
        nodePoolManagementARN: 'arn:aws:iam::123456789012:role/node-pool',
        controlPlaneOperatorARN: 'arn:aws:iam::123456789012:role/control-plane-operator',
      },
      resourceTags: [
        { key: 'team', value: 'a', overridePolicy: 'Allow' },
        { key: 'cost-centre', value: '7', overridePolicy: 'Deny' },
      ],
      // No controller that calls AWS runs here.
      serviceEndpoints: ['ec2', 'sts'].map((name) => ({ name, url: 'https://127.0.0.1:1' })),
    },
  },
  ibm: {
    type: 'IBMCloud',
    ibmcloud: {
      providerType: 'VPC',
      region: 'us-south',
      resourceGroup: 'default',
      resourceGroupID,
      vpc: 'main',
      credentials: { name: 'ibm-key' },
    },
  },
};

export const poolPlatforms = {
  aws: { type: 'AWS', aws: { instanceType: 'm5.large', ami: 'ami-1', subnet: { id: 'subnet-1' } } },
  ibm: {
    type: 'IBMCloud',
    ibmcloud: { image: { name: 'flatcar' }, zone: 'us-south-1', profile: 'bx2-4x16', subnet: 'workers' },
  },
};

export const poolControllers = [nodePoolController, poolNodesController, servingCertificateController];

export function condition(type: string, status = 'True', more = {}): object {
  return { type, status, reason: 'Test', message: '', lastTransitionTime: '2020-01-01T00:00:00Z', ...more };
}

/** Has the clusters `aws` and `ibm`, whose infra IDs are `aws-id` and `ibm-id`. */
export class BareClusterApi {
  readonly management = new BareManagement();
  /** With the operator's permissions. */
  operatorClient!: Client;

  constructor() {
    beforeAll(async () => {
      if (lacksCrds) return;
      const { management } = this;
      await this.run([hostedClusterController, hostedControlPlaneController]);
      await management.createSecret('ibm-key', {}, { ibmcloud_api_key: 'key' });
      for (const [name, platform] of Object.entries(clusterPlatforms))
        await management.createCluster(name, { platform, infraID: `${name}-id` });
      for (const name of Object.keys(clusterPlatforms))
        await management.get(deployments, `clusters-${name}`, 'ignition-server');
      await management.operator.stop();
      await this.setControlPlane('aws', 'True', {
        platform: { aws: { defaultWorkerSecurityGroupID: 'sg-workers' } },
      });
      await this.setControlPlane('ibm', 'True');
      await this.run(poolControllers);
    });
  }

  get client(): Client {
    return this.management.client;
  }

  /** Starts the operator again, with only these controllers. */
  async run(controllers, ManagementClient = Client): Promise<void> {
    const { management } = this;
    await management.operator.stop();
    const run = async (settings, signal) => {
      this.operatorClient = settings.client;
      const context = await startContext(settings, signal);
      const running = controllers.map((make) => make(context));
      for (const name of Object.keys(clusterPlatforms))
        context.guests.open(`clusters-${name}`, management.server.connection);
      await Promise.all(running.map((each) => each.run(signal)));
    };
    management.operator = await startOperator(management.server, undefined, ManagementClient, {}, run);
  }

  async installCrds(): Promise<void> {
    const kinds = {
      'cluster.x-k8s.io': [
        'clusters',
        'machinedeployments',
        'machinehealthchecks',
        'machines',
        'machinesets',
      ],
      'infrastructure.cluster.x-k8s.io': ['aws', 'ibmvpc'].flatMap((prefix) =>
        ['clusters', 'machines', 'machinetemplates'].map((kind) => prefix + kind),
      ),
    };
    const files = Object.entries(kinds).flatMap(([group, plurals]) =>
      plurals.map((plural) => `--filename=${join(crdFolder, `${group}_${plural}.yaml`)}`),
    );
    await this.management.server.kubectl(['create', '--validate=false', ...files]);
  }

  async setControlPlane(name: string, available: string, status: object = {}): Promise<void> {
    const { metadata } = await this.management.get(hostedControlPlanes, `clusters-${name}`, name);
    const conditions = [
      condition('Available', available),
      condition('DataIntact'),
      condition('Progressing', 'False', { observedGeneration: metadata.generation }),
    ];
    await this.setStatus(hostedControlPlanes, metadata, { rolloutPending: false, conditions, ...status });
  }

  setStatus(resource, ref, status: object) {
    return this.client.patch(resource, ref, { status }, { subresource: 'status' });
  }

  async create(cluster: keyof typeof poolPlatforms, name: string, spec: object = {}): Promise<void> {
    const size = 'autoScaling' in spec ? {} : { replicas: 1 };
    const all = { clusterName: cluster, platform: poolPlatforms[cluster], ...size, ...spec };
    await this.client.create(nodePools, samplePool(all, { name }));
  }

  pool(name: string) {
    return this.management.get(nodePools, 'clusters', name);
  }

  patch(name: string, spec: object, metadata: object = {}) {
    return this.client.patch(nodePools, { namespace: 'clusters', name }, { spec, metadata });
  }

  condition(name: string, type: string, status: 'True' | 'False' | 'Unknown', text = '') {
    return untilCondition(() => this.pool(name), type, status, { text });
  }

  /** The pool's MachineDeployment, once it has a size and all that is expected. */
  async deployment(name: string, expected: object = {}) {
    const namespace = `clusters-${(await this.pool(name)).spec.clusterName}`;
    return eventually(async () => {
      const deployment = await this.client.get(machineDeployments, { namespace, name });
      expect(deployment?.spec.replicas).toBeDefined();
      expect(deployment).toMatchObject(expected);
      return deployment;
    });
  }

  /** Makes a MachineSet and a Machine of this name, with the labels and annotations that the manager gives them. */
  async addMachine({ metadata, spec }, name: string, status: object = {}) {
    const { namespace, annotations } = metadata;
    const { clusterName, selector, template } = spec;
    const set = {
      metadata: { namespace, name, labels: template.metadata.labels, annotations },
      spec: { clusterName, selector, template, replicas: 1 },
    };
    await this.client.create(machineSets, manifest(machineSets, set));
    const machine = { metadata: { namespace, name, ...template.metadata }, spec: template.spec };
    await this.client.create(capiMachines, manifest(capiMachines, machine));
    if (Object.keys(status).length > 0) await this.setStatus(capiMachines, machine.metadata, status);
    return { namespace, name };
  }

  /** Gives a Machine a Ready node. Like AWS's provider, it reports no Hostname. */
  async join(ref, address = '10.0.0.5'): Promise<string> {
    const name = `${ref.name}.ec2.internal`;
    const { spec } = await this.client.get(capiMachines, ref);
    await this.setStatus(capiMachines, ref, {
      addresses: [
        { type: 'InternalDNS', address: name },
        { type: 'InternalIP', address },
      ],
      nodeRef: { name },
      conditions: [condition('Ready')],
      deprecated: null,
    });
    const status = {
      conditions: [{ type: 'Ready', status: 'True' }],
      nodeInfo: { kubeletVersion: spec.version },
    };
    await this.client.create(nodes, manifest(nodes, { metadata: { name }, status }));
    return name;
  }

  async removeMachine(ref): Promise<void> {
    await this.client.delete(capiMachines, ref);
    await this.client.delete(machineSets, ref);
  }

  /** A pool with one Ready node. */
  async running(cluster: keyof typeof poolPlatforms, name: string, spec: object = {}) {
    await this.create(cluster, name, spec);
    const deployment = await this.deployment(name);
    const machine = await this.addMachine(deployment, `${name}-1`);
    const node = await this.join(machine);
    await this.setStatus(machineDeployments, deployment.metadata, { conditions: [condition('Available')] });
    await this.condition(name, 'Ready', 'True');
    return { deployment, machine, node };
  }
}
