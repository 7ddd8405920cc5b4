import { expect, test } from 'vitest';
import { findCondition } from '../../../src/api/conditions.ts';
import { hostedClusters } from '../../../src/api/hosted-cluster.ts';
import { nodePools } from '../../../src/api/node-pool.ts';
import { certificates } from '../../../src/control-plane/certificates.ts';
import { readCertificate } from '../../../src/control-plane/credentials.ts';
import { activeSigner } from '../../../src/control-plane/keys.ts';
import { namespaces, secrets } from '../../../src/kube/resources.ts';
import { isCurrent } from '../../../src/pki/inspection.ts';
import { samplePool } from '../../support/api-objects.ts';
import { BareManagement } from '../../support/bare-management.ts';
import { eventually } from '../../support/eventually.ts';
import { doomedClient, startOperator } from '../../support/operator.ts';

const management = new BareManagement();
const ref = { namespace: 'clusters', name: 'crash' };

/** Runs one operator after another until `done`. Each dies when its first write lands, without seeing the reply. */
async function crashAfterEveryWrite(done) {
  let crashes = 0;
  await management.operator.stop();
  while (!(await done())) {
    let crashed = false;
    const operator = await startOperator(
      management.server,
      undefined,
      doomedClient(() => (crashed = true)),
    );
    await eventually(async () => expect(crashed || (await done())).toBe(true));
    await operator.stop();
    crashes++;
  }
  return crashes;
}

test(
  'an operator that dies after every write still creates a whole cluster, and deletes all of it',
  { timeout: 240_000 },
  async () => {
    const { client } = management;
    await management.operator.stop();
    await management.createCluster('crash');
    await client.create(nodePools, samplePool({ clusterName: 'crash' }, ref));
    const secretsOfCluster = () => client.list(secrets, { namespace: 'clusters-crash' });

    const crashes = await crashAfterEveryWrite(async () => {
      const cluster = await client.get(hostedClusters, ref);
      const hasUserData = (await secretsOfCluster()).some(({ metadata }) =>
        metadata.name.startsWith('user-data-'),
      );
      return (
        hasUserData &&
        cluster.status?.kubeconfig &&
        findCondition(cluster, 'IgnitionEndpointAvailable').message === 'starting'
      );
    });
    expect(crashes).toBeGreaterThan(15);

    const all = await secretsOfCluster();
    const find = (name) => all.find(({ metadata }) => metadata.name === name);
    const { admin, apiServer, etcdServer, etcdClient } = certificates;
    for (const each of [admin, apiServer, etcdServer, etcdClient]) {
      expect(isCurrent(readCertificate(find, each), activeSigner(find, each.signer).cert)).toBe(true);
    }
    expect(all.filter(({ metadata }) => metadata.name.startsWith('token-'))).toHaveLength(1);

    await client.delete(hostedClusters, ref);
    await crashAfterEveryWrite(async () => !(await client.get(hostedClusters, ref)));
    expect(await client.get(namespaces, { name: 'clusters-crash' })).toBeUndefined();
    expect(await client.list(nodePools)).toEqual([]);
    expect(
      (await client.list(secrets, { namespace: 'clusters' })).map(({ metadata }) => metadata.name),
    ).toEqual(['pull-secret']);
  },
);
