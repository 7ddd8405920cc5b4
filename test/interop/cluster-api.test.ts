// Cluster API's own manager and Kubernetes' cluster-autoscaler, as the operator deploys them, on a pool of IBM VPC.
import { writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { hostArchitecture } from '../../src/sandbox/host-architecture.ts';
import { crdFolder, resourceGroupID } from '../support/bare-cluster-api.ts';
import { eventually } from '../support/eventually.ts';
import { Hosted, slowMs } from '../support/hosted.ts';
import { IbmVpcCloud } from '../support/ibm-vpc-cloud.ts';
import { interopProgram } from '../support/interop-programs.ts';
import { Pool } from '../support/pool.ts';
import { sandboxTools } from '../support/registry.ts';
import { pushPrograms, pushRelease } from '../support/sandbox-images.ts';
import { webDeployment } from '../support/sandbox-workloads.ts';
import { scenario } from '../support/scenario.ts';

const cluster = new Hosted('vpc');
const cloud = new IbmVpcCloud(cluster);
const pool = new Pool(cluster, 'vpc');
const { sandbox } = cluster;

// The provider's work is done by the stand-in for the cloud, so its pod need only answer its probes.
const idleProvider = `#!/bin/busybox sh
echo ok > /dev/shm/healthz; echo ok > /dev/shm/readyz
exec /bin/busybox httpd -f -p 9440 -h /dev/shm
`;

scenario([cluster], async () => {
  await sandbox.hypershift(['install', '--wait-until-available', `--cluster-api-crds=${crdFolder}`]);
  const keyFile = join(tmpdir(), 'api-key');
  await writeFile(keyFile, 'k'.repeat(44));
  const busybox = (await sandboxTools()).tools.executable('busybox');
  const release = await pushRelease(sandbox, 'with-cluster-api', {
    'cluster-capi-controllers': await pushPrograms(sandbox, 'capi', {
      '/manager': interopProgram('cluster-api-controller'),
    }),
    'cluster-autoscaler': await pushPrograms(sandbox, 'autoscaler', {
      '/cluster-autoscaler': interopProgram('cluster-autoscaler'),
    }),
    'ibmcloud-cluster-api-controllers': await pushPrograms(
      sandbox,
      'provider',
      { '/bin/busybox': busybox },
      { '/manager': { content: idleProvider, mode: 0o755 } },
    ),
  });
  await cluster.hypershift(
    'create',
    'cluster',
    'ibmcloud',
    `--release-image=${release}`,
    `--arch=${hostArchitecture}`,
    '--control-plane-availability-policy=SingleReplica',
    '--region=us-south',
    '--zone=us-south-1',
    '--vpc=main',
    '--subnet=workers',
    '--image=flatcar',
    `--resource-group=${resourceGroupID}`,
    `--api-key-file=${keyFile}`,
    '--node-pool-replicas=1',
  );
  await cluster.condition('Available', 'True');
  await cluster.saveKubeconfig();
});

/** Waits until the pool's status, the cloud and the hosted cluster all have this many. Returns their names. */
function settled(count: number, unlike: string[] = []): Promise<string[]> {
  return eventually(async () => {
    const { status } = await pool.object();
    expect({ replicas: 0, updatedReplicas: 0, ...status }).toMatchObject({
      replicas: count,
      updatedReplicas: count,
    });
    const names = await cloud.instances();
    expect(names.filter((name) => !unlike.includes(name))).toHaveLength(count);
    expect((await cluster.nodeNames()).toSorted()).toEqual(names);
    expect(names).toHaveLength(count);
    return names;
  }, slowMs);
}

function deployment(name, replicas) {
  const apart = { labelSelector: { matchLabels: { app: name } }, topologyKey: 'kubernetes.io/hostname' };
  const podAntiAffinity = { requiredDuringSchedulingIgnoredDuringExecution: [apart] };
  return webDeployment(name, replicas, { affinity: { podAntiAffinity } });
}

const rolledOut = (name) => cluster.kubectl(['rollout', 'status', `deployment/${name}`, '--timeout=200s']);

test('the manager makes a machine, whose node runs pods, and the pool says so', async () => {
  await settled(1);
  for (const type of ['Ready', 'AllMachinesReady', 'AllNodesHealthy', 'MachineDeploymentAvailable'])
    await pool.condition(type, 'True');
  expect((await pool.object()).status.version).toBe('1.34.3');
  await cluster.start(deployment('web', 1));
  await rolledOut('web');
  expect(await cluster.fetchFrom('deployment/web', 'http://127.0.0.1:8080')).toBe('web');
});

test('it scales up and down', async () => {
  await pool.patch({ replicas: 2 });
  await settled(2);
  await pool.patch({ replicas: 1 });
  await settled(1);
  await rolledOut('web');
});

test('a new profile replaces the machine, with a drain that a disruption budget holds up', async () => {
  const before = await settled(1);
  await cluster.kubectl(['create', 'pdb', 'web', '--selector=app=web', '--min-available=1']);
  await pool.patch({ platform: { ibmcloud: { profile: 'bx2-8x32' } } });
  await pool.condition('UpdatingPlatformMachineTemplate', 'True');
  await eventually(
    async () => expect(JSON.stringify((await pool.object()).status.conditions)).toMatch(/disruption budget/),
    slowMs,
  );
  expect(await cloud.instances()).toContain(before[0]);

  await cluster.kubectl(['delete', 'pdb', 'web']);
  await settled(1, before);
  await pool.condition('UpdatingPlatformMachineTemplate', 'False');
  expect(
    await cluster.controlPlaneKubectl('get', 'ibmvpcmachines', '-o=jsonpath={.items[*].spec.profile}'),
  ).toBe('bx2-8x32');
  await rolledOut('web');
});

test('a machine whose instance has died is replaced', async () => {
  const before = await settled(1);
  await pool.patch({
    nodeDrainTimeout: '5s',
    management: { autoRepair: true, repair: { unreadyTimeout: '10s' } },
  });
  await pool.condition('AutorepairEnabled', 'True');
  await cloud.hosts.kubectl('delete', `machines.hypershift.openshift.io/${before[0]}`);
  await pool.condition('AllNodesHealthy', 'False');
  await settled(1, before);
  await pool.condition('AllNodesHealthy', 'True');
});

test('cluster-autoscaler grows and shrinks the pool, and is refused nothing', async () => {
  const extraArgs = ['--scan-interval=2s', '--unremovable-node-recheck-timeout=5s'];
  await cluster.patch({
    spec: {
      autoscaling: { scaleDown: { delayAfterAddSeconds: 0, unneededDurationSeconds: 10 } },
      controlPlane: { components: { 'cluster-autoscaler': { extraArgs } } },
    },
  });
  await pool.patch({ replicas: null, autoScaling: { min: 1, max: 2 } });
  await pool.condition('AutoscalingEnabled', 'True');
  await cluster.start(deployment('web', 3));
  await settled(2);
  await cluster.start(deployment('web', 1));
  await settled(1);
  await rolledOut('web');
  // The manager may try once to own the control plane, before the operator has seen how it wants to.
  for (const name of ['cluster-autoscaler', 'cluster-api'])
    expect(
      (await cluster.controlPlaneKubectl('logs', `deployment/${name}`)).match(
        /^(?!.*hostedcontrolplanes).*is forbidden.*$/gm,
      ) ?? [],
    ).toEqual([]);
});

test("the autoscaler's kubeconfig can read no Secret and make no pod", async () => {
  const can = (...request) =>
    cluster.kubectl(['auth', 'can-i', '--as=system:cluster-autoscaler', ...request]).then(
      () => true,
      () => false,
    );
  expect([await can('list', 'nodes'), await can('get', 'secrets'), await can('create', 'pods')]).toEqual([
    true,
    false,
    false,
  ]);
});

test('deleting the cluster ends its instances', async () => {
  await cluster.destroy();
  expect(await cloud.instances()).toEqual([]);
  await cluster.expectNothingLeft();
});
