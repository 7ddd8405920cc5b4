import { beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { hostedControlPlanes } from '../../../src/api/hosted-control-plane.ts';
import { annotations } from '../../../src/api/names.ts';
import { nodePools } from '../../../src/api/node-pool.ts';
import { Client } from '../../../src/kube/client.ts';
import { certificateSigningRequests, manifest, nodes, secrets } from '../../../src/kube/resources.ts';
import {
  capiClusters,
  capiMachines,
  machineDeployments,
  machineHealthChecks,
} from '../../../src/platforms/cluster-api/kinds.ts';
import {
  BareClusterApi,
  condition,
  lacksCrds,
  poolControllers,
  poolPlatforms,
  skipReason,
} from '../../support/bare-cluster-api.ts';
import { eventually } from '../../support/eventually.ts';
import { signingRequest } from '../../support/signing-request.ts';

const capi = new BareClusterApi();
const { management } = capi;
const namespace = 'clusters-aws';
const repairing = { management: { upgradeType: 'Replace', autoRepair: true } };

beforeAll(() => lacksCrds || capi.installCrds());
beforeEach((context) => context.skip(lacksCrds, skipReason));

/** Waits until the operator has been through the pool's latest spec. */
function observed(name: string, expected: object = {}) {
  return eventually(async () => {
    const { metadata, status } = await capi.pool(name);
    expect(status).toMatchObject(expected);
    expect(status.conditions).toContainEqual(
      expect.objectContaining({
        type: 'ReconciliationSucceeded',
        status: 'True',
        observedGeneration: metadata.generation,
      }),
    );
  });
}

describe.concurrent('a pool', () => {
  test("that is autoscaled keeps the autoscaler's size within its bounds, from zero up", async () => {
    const size = 'cluster.x-k8s.io/cluster-api-autoscaler-node-group';
    await capi.create('aws', 'auto', {
      autoScaling: { min: 0, max: 5 },
      nodeLabels: { tier: 'batch' },
      taints: [{ key: 'batch', value: 'yes', effect: 'NoSchedule' }],
    });
    const { metadata } = await capi.deployment('auto', { spec: { replicas: 0 } });
    expect(metadata.annotations).toMatchObject({
      [`${size}-min-size`]: '0',
      [`${size}-max-size`]: '5',
      'capacity.cluster-autoscaler.kubernetes.io/labels': expect.stringMatching(/arch=amd64,.*,tier=batch$/),
      'capacity.cluster-autoscaler.kubernetes.io/taints': 'batch=yes:NoSchedule',
    });

    await management.server.kubectl(['scale', '-n', namespace, 'machinedeployment/auto', '--replicas=4']);
    await capi.patch('auto', { nodeDrainTimeout: '1s' });
    await observed('auto', { desiredReplicas: 4 });
    await capi.deployment('auto', {
      spec: { replicas: 4, template: { spec: { deletion: { nodeDrainTimeoutSeconds: 1 } } } },
    });

    await capi.patch('auto', { autoScaling: { max: 3 } });
    await capi.deployment('auto', { spec: { replicas: 3 } });
    await capi.patch('auto', { autoScaling: null, replicas: 2 });
    const fixed = await capi.deployment('auto', { spec: { replicas: 2 } });
    expect(Object.keys(fixed.metadata.annotations).join()).not.toContain('autoscaler');

    await capi.patch('auto', { autoScaling: { min: 1, max: 5 }, replicas: null });
    await capi.deployment('auto', {
      metadata: { annotations: { [`${size}-min-size`]: '1' } },
      spec: { replicas: 2 },
    });
  });

  test('of a fixed size undoes scaling by others', async () => {
    await capi.create('aws', 'fixed');
    await capi.client.patch(machineDeployments, (await capi.deployment('fixed')).metadata, {
      spec: { replicas: 9 },
    });
    await capi.deployment('fixed', { spec: { replicas: 1 } });
  });

  test('that is paused pauses its objects, and can still be deleted', async () => {
    const paused = { metadata: { annotations: { 'cluster.x-k8s.io/paused': expect.any(String) } } };
    await capi.create('aws', 'paused', repairing);
    const { metadata } = await management.get(machineHealthChecks, namespace, 'paused');
    await capi.patch('paused', { pausedUntil: 'true', replicas: 3 });
    await observed('paused');
    await capi.deployment('paused', { ...paused, spec: { replicas: 1 } });
    expect(await capi.client.get(machineHealthChecks, metadata)).toMatchObject(paused);

    await capi.patch('paused', { pausedUntil: null });
    expect(await capi.deployment('paused', { spec: { replicas: 3 } })).not.toMatchObject(paused);

    await capi.patch('paused', { pausedUntil: 'true' });
    await capi.deployment('paused', paused);
    await capi.client.patch(machineDeployments, metadata, {
      metadata: { finalizers: ['cluster.x-k8s.io/machinedeployment'] },
    });
    await capi.client.delete(nodePools, { namespace: 'clusters', name: 'paused' });
    await capi.condition('paused', 'Ready', 'False', 'to remove MachineDeployment');
    expect(await capi.client.get(machineDeployments, metadata)).not.toMatchObject(paused);
    await capi.client.patch(machineDeployments, metadata, { metadata: { finalizers: [] } });
    await management.gone(nodePools, 'clusters', 'paused');
  });

  test('takes new tokens, labels and taints without a rollout', async () => {
    const { deployment, node } = await capi.running('aws', 'steady');
    const name = deployment.spec.template.spec.bootstrap.dataSecretName;
    const before = await capi.client.get(secrets, { namespace, name });
    const taint = { key: 'a', value: 'b', effect: 'NoSchedule' };
    await capi.patch(
      'steady',
      { nodeLabels: { tier: 'web' }, taints: [taint] },
      { annotations: { [annotations.revokeTokens]: '1' } },
    );
    await eventually(async () => {
      expect((await capi.client.get(secrets, { namespace, name })).data.value).not.toBe(before.data.value);
      const { metadata, spec } = await capi.client.get(nodes, { name: node });
      expect(metadata.labels).toMatchObject({ tier: 'web' });
      expect(spec.taints).toContainEqual(taint);
    });
    await observed('steady');
    expect((await capi.deployment('steady')).spec).toEqual(deployment.spec);
  });

  test("has serving certificates approved for its Machines' addresses, and no others", async () => {
    const { node } = await capi.running('aws', 'serving');
    const decisionOn = async (address) => {
      const names = [
        { type: 'dns', value: node },
        { type: 'ip', value: address },
      ];
      const spec = {
        request: btoa(await signingRequest(node, names)),
        signerName: 'kubernetes.io/kubelet-serving',
        usages: ['digital signature', 'server auth'],
      };
      await management.server.kubectl(
        [`--as=system:node:${node}`, '--as-group=system:nodes', 'create', '--validate=false', '-f', '-'],
        JSON.stringify(manifest(certificateSigningRequests, { metadata: { name: address }, spec })),
      );
      return eventually(
        async () =>
          (await capi.client.get(certificateSigningRequests, { name: address })).status.conditions[0].type,
      );
    };
    await management.server.kubectl([
      'create',
      'clusterrolebinding',
      'nodes-ask',
      '--clusterrole=system:node-bootstrapper',
      '--group=system:nodes',
    ]);
    expect(await decisionOn('10.0.0.5')).toBe('Approved');
    expect(await decisionOn('10.0.0.6')).toBe('Denied');
  });

  test('says when its health check holds repairs', async () => {
    await capi.create('aws', 'held', repairing);
    const { metadata } = await management.get(machineHealthChecks, namespace, 'held');
    const conditions = [condition('RemediationAllowed', 'False', { message: '3 are unhealthy' })];
    await capi.setStatus(machineHealthChecks, metadata, { conditions });
    await capi.condition('held', 'AutorepairEnabled', 'True', 'allows no remediation: 3 are unhealthy');
  });

  test('whose pinned image changes is out of date, though its revision is the same', async () => {
    const pin = (ami) =>
      capi.setStatus(nodePools, { namespace: 'clusters', name: 'repinned' }, { platform: { aws: { ami } } });
    await capi.create('aws', 'repinned', {
      platform: { type: 'AWS', aws: { ...poolPlatforms.aws.aws, ami: undefined } },
    });
    await pin('ami-a');
    await capi.join(await capi.addMachine(await capi.deployment('repinned'), 'repinned-1'));
    await observed('repinned', { updatedReplicas: 1 });
    await pin('ami-b');
    await observed('repinned', { updatedReplicas: 0 });
  });

  test.for([
    {
      name: 'in-place',
      cluster: 'aws',
      spec: { management: { upgradeType: 'InPlace' } },
      text: 'spec.management.upgradeType: InPlace is not supported',
    },
    {
      name: 'bare',
      cluster: 'ibm',
      spec: { platform: { type: 'IBMCloud' } },
      text: 'spec.platform.ibmcloud.image: is required',
    },
  ])('is refused by name: $name', async ({ name, cluster, spec, text }) => {
    await capi.create(cluster, name, spec);
    await capi.condition(name, 'ValidConfiguration', 'False', text);
    expect(
      await capi.client.get(machineDeployments, { namespace: `clusters-${cluster}`, name }),
    ).toBeUndefined();
  });

  test('that loses its finalizer still loses its machines', async () => {
    const { machine } = await capi.running('aws', 'forced');
    const ref = { namespace: 'clusters', name: 'forced' };
    await eventually(async () => {
      const { metadata } = await capi.client.patch(nodePools, ref, { metadata: { finalizers: [] } });
      const body = { preconditions: { resourceVersion: metadata.resourceVersion } };
      const path = '/apis/hypershift.openshift.io/v1beta1/namespaces/clusters/nodepools/forced';
      await capi.client.request({ method: 'DELETE', path, body });
    });
    await management.gone(capiMachines, machine.namespace, machine.name);
  });
});

test('while the control plane is unavailable, a change replaces no machine', async () => {
  await capi.running('ibm', 'waiting');
  await capi.setControlPlane('ibm', 'False');
  await capi.patch('waiting', { platform: { ibmcloud: { profile: 'bx2-8x32' } } });
  await capi.condition('waiting', 'UpdatingPlatformMachineTemplate', 'True', 'Nothing rolls while');
  await capi.deployment('waiting', { spec: { paused: true } });
  await capi.setControlPlane('ibm', 'True');
  await capi.deployment('waiting', { spec: { paused: false } });
});

test('a Cluster that is deleted by mistake lets go of the control plane, and is made again', async () => {
  const ref = { namespace: 'clusters-ibm', name: 'ibm-id' };
  const controlPlane = () => capi.client.get(hostedControlPlanes, { ...ref, name: 'ibm' });
  const { uid } = (await controlPlane()).metadata;
  await capi.client.patch(capiClusters, ref, { metadata: { finalizers: ['cluster.cluster.x-k8s.io'] } });
  await capi.client.delete(capiClusters, ref);
  await eventually(async () =>
    expect((await capi.client.get(capiClusters, ref)).spec.controlPlaneRef).toBeUndefined(),
  );
  await capi.client.patch(capiClusters, ref, { metadata: { finalizers: [] } });
  await eventually(async () => {
    const cluster = await capi.client.get(capiClusters, ref);
    expect(cluster.spec.controlPlaneRef).toBeDefined();
    expect((await controlPlane()).metadata).toMatchObject({
      uid,
      ownerReferences: [{ uid: cluster.metadata.uid }],
    });
  });
});

test('a new operator writes nothing to the objects of a settled pool', async () => {
  await capi.running('aws', 'settled', repairing);
  const written: string[] = [];
  class Recording extends Client {}
  for (const method of ['create', 'apply', 'patch', 'delete']) {
    Recording.prototype[method] = function (resource, ...rest) {
      if (resource.apiVersion.includes('cluster.x-k8s.io')) written.push(`${method} ${resource.kind}`);
      return Client.prototype[method].call(this, resource, ...rest);
    };
  }
  await capi.run(poolControllers, Recording);
  await capi.patch('settled', { nodeLabels: { seen: 'again' } });
  await observed('settled');
  expect(written).toEqual([]);
});
