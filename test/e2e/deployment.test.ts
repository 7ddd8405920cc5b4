// The HypershiftDeployment for the sandbox in examples/.
import { expect, inject, test } from 'vitest';
import { hostArchitecture } from '../../src/sandbox/host-architecture.ts';
import { Deployment } from '../support/deployments.ts';
import { Hosted, slowMs } from '../support/hosted.ts';
import { scenario } from '../support/scenario.ts';

const cluster = new Hosted('local');
const { sandbox } = cluster;

scenario([cluster]);

test('one object gives a cluster with a node, follows its list of pools, and takes all of it away', async () => {
  await sandbox.kubectl(['apply', '--filename=examples/hypershift-deployment-local.yaml']);
  const hd = new Deployment(await cluster.management(), 'local', slowMs);
  if (hostArchitecture !== 'amd64')
    await hd.patch({ nodePools: [{ name: 'local', spec: { replicas: 1, arch: hostArchitecture } }] });
  await hd.condition('Available', 'True');
  await hd.condition('NodePool', 'True');
  await cluster.saveKubeconfig();
  expect(await cluster.nodeNames()).toHaveLength(1);

  if (inject('isFullSuite')) {
    await hd.patch({ nodePools: [] });
    await sandbox.kubectl(['wait', '--for=delete', '--namespace=clusters', 'nodepool/local', '--timeout=2m']);
    expect(await cluster.nodeNames()).toEqual([]);
  }

  await hd.delete();
  await hd.gone();
  await cluster.expectNothingLeft();
  await sandbox.kubectl(['delete', '--namespace=clusters', 'secret/no-registries']);
});
