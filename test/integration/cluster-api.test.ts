// The client asks for strict field validation on every write, so an object that exists here has passed it.
import { beforeEach, describe, expect, test } from 'vitest';
import { hostedClusters } from '../../src/api/hosted-cluster.ts';
import { hostedControlPlanes } from '../../src/api/hosted-control-plane.ts';
import { machines } from '../../src/api/machine.ts';
import { labels } from '../../src/api/names.ts';
import { nodePools } from '../../src/api/node-pool.ts';
import { definitionReadersController } from '../../src/controllers/definition-readers.ts';
import { hostedClusterController } from '../../src/controllers/hosted-cluster/controller.ts';
import { manifest, namespaces, roles, secrets } from '../../src/kube/resources.ts';
import { secretValues } from '../../src/kube/secret-data.ts';
import { awsProvider } from '../../src/platforms/cluster-api/aws.ts';
import { ibmVpcProvider } from '../../src/platforms/cluster-api/ibm-vpc.ts';
import {
  capiClusters,
  capiMachines,
  machineDeployments,
  machineHealthChecks,
} from '../../src/platforms/cluster-api/kinds.ts';
import { providers } from '../../src/platforms/cluster-api/providers.ts';
import { autoscalerRules, managerRules, providerRules } from '../../src/platforms/cluster-api/rules.ts';
import {
  BareClusterApi,
  condition,
  lacksCrds,
  poolControllers,
  poolPlatforms,
  resourceGroupID,
  skipReason,
} from '../support/bare-cluster-api.ts';
import { canI } from '../support/can-i.ts';
import { eventually } from '../support/eventually.ts';

const capi = new BareClusterApi();
const { management } = capi;
const namespace = 'clusters-aws';

beforeEach((context) => context.skip(lacksCrds, skipReason));

async function machineSpecOf({ kinds }, { metadata, spec }) {
  const { name } = spec.template.spec.infrastructureRef;
  return (await management.get(kinds.template, metadata.namespace, name)).spec.template.spec;
}

test('without the CRDs a pool says how to install them, and goes ahead once they are there', async () => {
  await capi.create('aws', 'early');
  await capi.create('ibm', 'dropped');
  for (const name of ['early', 'dropped'])
    await capi.condition(name, 'Ready', 'False', 'hypershift install --cluster-api');
  await capi.client.delete(nodePools, { namespace: 'clusters', name: 'dropped' });
  await management.gone(nodePools, 'clusters', 'dropped');

  await capi.installCrds();
  await capi.condition('early', 'ClusterAPIInstalled', 'True');
  await capi.deployment('early', { spec: { replicas: 1 } });
  expect(await capi.client.list(machines)).toEqual([]);
});

test("only the clusters' managers may read CRDs", async () => {
  await capi.run([...poolControllers, definitionReadersController]);
  const mayRead = (account: string) =>
    canI(
      (args, input) => management.server.kubectl(args, input),
      [`--as=system:serviceaccount:${account}`],
      'watch',
      'customresourcedefinitions',
      { group: 'apiextensions.k8s.io' },
    );
  for (const account of ['clusters-aws:cluster-api', 'clusters-ibm:cluster-api'])
    await eventually(async () => expect(await mayRead(account)).toBe(true));
  expect([await mayRead('clusters-aws:capi-provider'), await mayRead('clusters:cluster-api')]).toEqual([
    false,
    false,
  ]);
});

describe.concurrent('with the CRDs', () => {
  test('a cluster has all that the manager waits for', async () => {
    const cluster = await management.get(capiClusters, namespace, 'aws-id');
    expect(cluster.spec).toEqual({
      controlPlaneEndpoint: { host: '192.0.2.1', port: expect.any(Number) },
      infrastructureRef: { apiGroup: 'infrastructure.cluster.x-k8s.io', kind: 'AWSCluster', name: 'aws-id' },
      controlPlaneRef: { apiGroup: 'hypershift.openshift.io', kind: 'HostedControlPlane', name: 'aws' },
    });
    expect(await management.get(awsProvider.kinds.cluster, namespace, 'aws-id')).toMatchObject({
      metadata: { annotations: { 'cluster.x-k8s.io/managed-by': 'external' } },
      spec: { region: 'ca-central-1', network: { vpc: { id: 'vpc-1' } }, additionalTags: { team: 'a' } },
      status: { ready: true },
    });
    expect(await management.get(hostedControlPlanes, namespace, 'aws')).toMatchObject({
      metadata: {
        labels: { 'cluster.x-k8s.io/cluster-name': 'aws-id' },
        ownerReferences: [{ kind: 'Cluster', uid: cluster.metadata.uid, controller: true }],
      },
      status: { externalManagedControlPlane: true },
    });

    // As a manager from 1.13 on writes it.
    const {
      apiVersion,
      kind,
      metadata: { name, uid },
    } = cluster;
    const ownerReferences = [{ apiVersion, kind, name, uid }];
    await management.client.patch(
      awsProvider.kinds.cluster,
      { namespace, name },
      { metadata: { ownerReferences } },
    );
    await eventually(async () =>
      expect(
        (await management.get(hostedControlPlanes, namespace, 'aws')).metadata.ownerReferences,
      ).toMatchObject([{ uid, controller: false }]),
    );
  });

  test("the operator may grant what Cluster API's pods need", async () => {
    const rules = providers.flatMap((each) =>
      [managerRules, providerRules, autoscalerRules].flatMap((of) => of(each)),
    );
    const role = manifest(roles, { metadata: { namespace, name: 'granted' }, rules });
    expect(await capi.operatorClient.create(roles, role, { dryRun: true })).toMatchObject({ rules });
    expect(JSON.stringify(rules)).not.toContain('*');
  });

  test('an AWS pool with every setting becomes a deployment, a template, a health check and user data', async () => {
    const filters = [{ name: 'tag:Name', values: ['workers'] }];
    const rootVolume = { size: 120, type: 'io2', iops: 3000, encrypted: true, encryptionKey: 'alias/disks' };
    const aws = {
      instanceType: 'c7g.large',
      ami: 'ami-2',
      instanceProfile: 'custom',
      subnet: { filters },
      securityGroups: [{ id: 'sg-1' }, { filters }],
      rootVolume,
      resourceTags: ['team', 'cost-centre'].map((key) => ({ key, value: 'pool' })),
      placement: { tenancy: 'dedicated', marketType: 'Spot', spot: { maxPrice: '0.05' } },
    };
    await capi.create('aws', 'all.set', {
      platform: { type: 'AWS', aws },
      replicas: 4,
      nodeDrainTimeout: '90s',
      nodeVolumeDetachTimeout: '2m',
      management: {
        upgradeType: 'Replace',
        autoRepair: true,
        repair: { unreadyTimeout: '5m', maxUnhealthy: '75%' },
        replace: { strategy: 'RollingUpdate', rollingUpdate: { maxSurge: '50%', maxUnavailable: 1 } },
      },
    });
    const deployment = await capi.deployment('all.set');
    const { selector, template } = deployment.spec;
    expect(deployment.spec).toMatchObject({
      clusterName: 'aws-id',
      replicas: 4,
      machineNaming: { template: 'aws-id-all-set-{{ .random }}' },
      rollout: { strategy: { type: 'RollingUpdate', rollingUpdate: { maxSurge: 2, maxUnavailable: 1 } } },
      template: {
        metadata: { labels: selector.matchLabels },
        spec: {
          version: 'v1.34.3',
          deletion: { nodeDrainTimeoutSeconds: 90, nodeVolumeDetachTimeoutSeconds: 120 },
        },
      },
    });
    const machine = await machineSpecOf(awsProvider, deployment);
    expect(machine).toMatchObject({
      instanceType: 'c7g.large',
      ami: { id: 'ami-2' },
      iamInstanceProfile: 'custom',
      subnet: { filters },
      additionalSecurityGroups: [{ id: 'sg-1' }, { filters }, { id: 'sg-workers' }],
      rootVolume,
      tenancy: 'dedicated',
      marketType: 'Spot',
      spotMarketOptions: { maxPrice: '0.05' },
      instanceMetadataOptions: { httpTokens: 'required' },
      ignition: { storageType: 'UnencryptedUserData' },
    });
    expect(machine.additionalTags).toEqual({ team: 'pool', 'kubernetes.io/cluster/aws-id': 'owned' });
    expect((await management.get(machineHealthChecks, namespace, 'all.set')).spec).toEqual({
      clusterName: 'aws-id',
      selector,
      checks: {
        nodeStartupTimeoutSeconds: 1200,
        unhealthyNodeConditions: ['False', 'Unknown'].map((status) => ({
          type: 'Ready',
          status,
          timeoutSeconds: 300,
        })),
      },
      remediation: { triggerIf: { unhealthyLessThanOrEqualTo: 3 } },
    });
    const userData = secretValues(
      await management.get(secrets, namespace, template.spec.bootstrap.dataSecretName),
    );
    expect(userData.format).toBe('ignition');
    expect(JSON.parse(userData.value).ignition.config.merge).toHaveLength(1);

    await capi.patch('all.set', { management: { autoRepair: false } });
    await management.gone(machineHealthChecks, namespace, 'all.set');
  });

  test('an AWS pool with no image waits for the one that is pinned in its status', async () => {
    const capacityReservation = {
      id: 'cr-0123456789abcdef0',
      marketType: 'CapacityBlocks',
      preference: 'CapacityReservationsOnly',
    };
    const aws = { ...poolPlatforms.aws.aws, ami: undefined, placement: { capacityReservation } };
    await capi.create('aws', 'pinned', { platform: { type: 'AWS', aws } });
    await capi.condition('pinned', 'Ready', 'False', 'Waiting for the default image');
    await capi.setStatus(
      nodePools,
      { namespace: 'clusters', name: 'pinned' },
      { platform: { aws: { ami: 'ami-pin' } } },
    );
    expect(await machineSpecOf(awsProvider, await capi.deployment('pinned'))).toMatchObject({
      ami: { id: 'ami-pin' },
      iamInstanceProfile: 'aws-id-worker',
      marketType: 'CapacityBlock',
      capacityReservationId: capacityReservation.id,
      capacityReservationPreference: 'CapacityReservationsOnly',
    });
  });

  test('an IBM VPC pool with every setting does the same', async () => {
    const securityGroups = [{ id: 'r006-1' }, { name: 'workers' }];
    await capi.create('ibm', 'vpc', {
      platform: { type: 'IBMCloud', ibmcloud: { ...poolPlatforms.ibm.ibmcloud, securityGroups } },
      management: { upgradeType: 'Replace', autoRepair: true, replace: { strategy: 'OnDelete' } },
    });
    const deployment = await capi.deployment('vpc');
    expect(deployment.spec.rollout).toEqual({ strategy: { type: 'OnDelete' } });
    expect(await machineSpecOf(ibmVpcProvider, deployment)).toMatchObject({
      image: { name: 'flatcar' },
      zone: 'us-south-1',
      profile: 'bx2-4x16',
      primaryNetworkInterface: { subnet: 'workers', securityGroups },
    });
    expect(await management.get(ibmVpcProvider.kinds.cluster, 'clusters-ibm', 'ibm-id')).toMatchObject({
      spec: { region: 'us-south', resourceGroup: resourceGroupID, vpc: 'main' },
      status: { ready: true },
    });
    await management.get(machineHealthChecks, 'clusters-ibm', 'vpc');
    await capi.condition('vpc', 'AllSettingsApplied', 'True');
  });

  test('status follows the MachineDeployment and its Machines', async () => {
    await capi.create('aws', 'followed');
    const deployment = await capi.deployment('followed');
    await capi.condition('followed', 'Ready', 'False', "Waiting for Cluster API's manager to act on");
    const report = (...conditions) => capi.setStatus(machineDeployments, deployment.metadata, { conditions });
    await report(
      condition('Available', 'False', { message: '0 available replicas, at least 1 required' }),
      condition('ScalingUp', 'True', { message: 'Scaling up is blocked because:\n* no template' }),
    );
    await capi.condition(
      'followed',
      'Ready',
      'False',
      '1 required. Scaling up is blocked because: no template',
    );

    const failure = { deprecated: { v1beta1: { failureMessage: 'InsufficientInstanceCapacity' } } };
    const machine = await capi.addMachine(deployment, 'followed-1', failure);
    await capi.condition(
      'followed',
      'AllMachinesReady',
      'False',
      'Machine followed-1: InsufficientInstanceCapacity',
    );
    await capi.join(machine);
    await capi.condition('followed', 'Ready', 'False', '1 of 1 nodes are Ready. MachineDeployment');
    await report(condition('Available'));
    await capi.condition('followed', 'Ready', 'True');
    expect((await capi.pool('followed')).status).toMatchObject({
      replicas: 1,
      updatedReplicas: 1,
      version: '1.34.3',
    });
  });

  test('a rollout keeps the old template and user data until no MachineSet has them', async () => {
    const { deployment, machine } = await capi.running('aws', 'rolled');
    const old = deployment.spec.template.spec;
    await capi.patch('rolled', { platform: { aws: { instanceType: 'm5.xlarge' } } });
    await capi.condition('rolled', 'UpdatingPlatformMachineTemplate', 'True', '0 of 1 nodes are updated');
    const next = await capi.deployment('rolled', { spec: { paused: false } });
    expect(await machineSpecOf(awsProvider, next)).toMatchObject({ instanceType: 'm5.xlarge' });

    await capi.join(await capi.addMachine(next, 'rolled-2'));
    await capi.condition('rolled', 'UpdatingPlatformMachineTemplate', 'True', '1 of 1 nodes are updated');
    expect(await machineSpecOf(awsProvider, deployment)).toMatchObject({ instanceType: 'm5.large' });
    expect(await capi.client.get(secrets, { namespace, name: old.bootstrap.dataSecretName })).toBeDefined();

    await capi.removeMachine(machine);
    await capi.condition('rolled', 'UpdatingPlatformMachineTemplate', 'False');
    await management.gone(awsProvider.kinds.template, namespace, old.infrastructureRef.name);
    await management.gone(secrets, namespace, old.bootstrap.dataSecretName);
  });
});

test('deleting a cluster waits for its machines, then for its Cluster, and only then takes the namespace', async () => {
  const { machine } = await capi.running('ibm', 'last');
  const cluster = { namespace: 'clusters-ibm', name: 'ibm-id' };
  const setFinalizers = (resource, ref, finalizers) =>
    capi.client.patch(resource, ref, { metadata: { finalizers } });
  const waitsFor = async (text) => {
    await management.condition('ibm', 'HostedClusterDestroyed', 'False', text);
    const { metadata } = await capi.client.get(namespaces, { name: cluster.namespace });
    expect(metadata.deletionTimestamp).toBeUndefined();
  };
  await setFinalizers(capiMachines, machine, ['machine.cluster.x-k8s.io']);
  await setFinalizers(capiClusters, cluster, ['cluster.cluster.x-k8s.io']);
  await capi.setStatus(capiMachines, machine, {
    conditions: [condition('Deleting', 'True', { message: 'Draining' })],
  });
  await capi.run([...poolControllers, hostedClusterController]);

  await capi.client.delete(hostedClusters, { namespace: 'clusters', name: 'ibm' });
  await waitsFor('Machine last-1 is being deleted: Draining');
  await eventually(async () =>
    expect((await capi.client.get(capiMachines, machine)).metadata.annotations).toHaveProperty([
      'machine.cluster.x-k8s.io/exclude-node-draining',
    ]),
  );
  expect((await capi.client.get(capiClusters, cluster)).metadata.deletionTimestamp).toBeUndefined();

  await setFinalizers(capiMachines, machine, []);
  await waitsFor('to remove Cluster clusters-ibm/ibm-id');
  // Or the manager would wait for a control plane that is waiting for it.
  expect((await capi.client.get(capiClusters, cluster)).spec.controlPlaneRef).toBeUndefined();
  const controlPlane = await capi.client.get(hostedControlPlanes, { ...cluster, name: 'ibm' });
  expect(controlPlane.metadata.ownerReferences).toBeUndefined();

  await setFinalizers(capiClusters, cluster, []);
  await management.gone(nodePools, 'clusters', 'last');
  await eventually(async () => {
    const selection = { namespace: cluster.namespace, labelSelector: labels.clusterID };
    for (const resource of [ibmVpcProvider.kinds.cluster, ibmVpcProvider.kinds.template, machineHealthChecks])
      expect(await capi.client.list(resource, selection)).toEqual([]);
  });
  await management.condition('ibm', 'HostedClusterDestroyed', 'False', 'Waiting for namespace');
});
