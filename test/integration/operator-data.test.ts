// The rules that keep data, and that keep one cluster's hands off what is not its own.
import { describe, expect, test } from 'vitest';
import { hostedClusters } from '../../src/api/hosted-cluster.ts';
import { hostedControlPlanes } from '../../src/api/hosted-control-plane.ts';
import { labels } from '../../src/api/names.ts';
import { nodePools } from '../../src/api/node-pool.ts';
import { generateKey, keyNames } from '../../src/control-plane/keys.ts';
import {
  configMaps,
  deployments,
  manifest,
  namespaces,
  persistentVolumeClaims,
  pods,
  secrets,
  statefulSets,
} from '../../src/kube/resources.ts';
import { encodeData, secretValue } from '../../src/kube/secret-data.ts';
import { samplePool } from '../support/api-objects.ts';
import { BareManagement, pullSecretText } from '../support/bare-management.ts';
import { canI } from '../support/can-i.ts';
import { runCli } from '../support/cli.ts';
import { untilCondition } from '../support/conditions.ts';
import { eventually } from '../support/eventually.ts';

const management = new BareManagement();
const ref = (name) => ({ namespace: 'clusters', name });
const keysOf = (name) =>
  Promise.all(keyNames.map(async (key) => (await management.get(secrets, `clusters-${name}`, key)).data));

async function readyEtcd(name) {
  const status = { phase: 'Running', conditions: [{ type: 'Ready', status: 'True' }] };
  await management.client.patch(
    pods,
    { namespace: `clusters-${name}`, name: 'etcd-0' },
    { status },
    { subresource: 'status' },
  );
  await management.get(deployments, `clusters-${name}`, 'kube-apiserver');
}

describe.concurrent('keys and volumes', () => {
  test('a lost key is a condition and is not made again; only restoring that very key clears the condition', async () => {
    await management.startedCluster('key', { release: { image: 'kubernetes:1.33.4' } });
    const { data } = await management.get(secrets, 'clusters-key', 'root-ca');
    const where = { namespace: 'clusters-key', name: 'root-ca' };
    await management.client.delete(secrets, where);
    await management.condition('key', 'DataIntact', 'False', 'Secret clusters-key/root-ca is gone');
    await management.condition('key', 'Degraded', 'True', 'root-ca');
    expect(await management.client.get(secrets, where)).toBeUndefined();

    const another = encodeData(await generateKey('root-ca'));
    await management.client.create(secrets, manifest(secrets, { metadata: where, data: another }));
    await management.client.patch(hostedClusters, ref('key'), {
      spec: { release: { image: 'kubernetes:1.34.3' } },
    });
    await management.condition('key', 'DataIntact', 'False', "holds another key than this cluster's");
    expect((await management.get(hostedClusters, 'clusters', 'key')).status.state.release).toBe(
      'kubernetes:1.33.4',
    );

    await management.client.patch(secrets, where, { data });
    await management.condition('key', 'DataIntact', 'True');
    expect((await management.get(secrets, 'clusters-key', 'root-ca')).data).toEqual(data);
  });

  test('a damaged key is a condition too', async () => {
    await management.startedCluster('damaged');
    await management.client.patch(
      secrets,
      { namespace: 'clusters-damaged', name: 'sa-signing-key' },
      { data: { 'service-account.key': btoa('x') } },
    );
    await management.condition('damaged', 'DataIntact', 'False', 'sa-signing-key is damaged');
  });

  test('a lost certificate is issued again from the same keys', async () => {
    await management.startedCluster('leaf');
    const before = await keysOf('leaf');
    await management.client.delete(secrets, { namespace: 'clusters-leaf', name: 'kas-server-crt' });
    await management.get(secrets, 'clusters-leaf', 'kas-server-crt');
    expect(await keysOf('leaf')).toEqual(before);
  });

  test('a blank claim in place of the etcd volume is a condition, and etcd may no longer start a new cluster', async () => {
    await management.startedCluster('volume');
    await readyEtcd('volume');
    const namespace = 'clusters-volume';
    expect((await management.get(configMaps, namespace, 'etcd-bootstrap')).data).toEqual({
      ETCD_INITIAL_CLUSTER_STATE: 'existing',
    });

    await management.client.delete(persistentVolumeClaims, { namespace, name: 'data-etcd-0' });
    await management.condition('volume', 'DataIntact', 'False', 'data-etcd-0 is gone');
    await management.client.delete(pods, { namespace, name: 'etcd-0' });
    await management.condition('volume', 'DataIntact', 'False', 'is not the one that held the data');
  });

  test('deleting the HostedControlPlane loses no key, volume, port or history', async () => {
    const { status } = await management.startedCluster('remade');
    const namespace = 'clusters-remade';
    const uids = async () =>
      [
        await management.get(persistentVolumeClaims, namespace, 'data-etcd-0'),
        await management.get(statefulSets, namespace, 'etcd'),
      ].map((each) => each.metadata.uid);
    const before = [await keysOf('remade'), await uids()];

    await management.client.delete(hostedControlPlanes, { namespace, name: 'remade' });
    await untilCondition(
      () => management.client.get(hostedControlPlanes, { namespace, name: 'remade' }),
      'DataIntact',
      'True',
    );
    const remade = await management.get(hostedControlPlanes, namespace, 'remade');
    expect([await keysOf('remade'), await uids()]).toEqual(before);
    expect([remade.status.state, remade.status.versionStatus.history]).toEqual([
      status.state,
      status.version.history,
    ]);
  });

  test('deleting the namespace does not turn the cluster into a new, empty one', async () => {
    await management.startedCluster('wiped');
    const stuck = { namespace: 'clusters-wiped', name: 'stuck' };
    await management.client.create(
      configMaps,
      manifest(configMaps, { metadata: { ...stuck, finalizers: ['example.com/stuck'] } }),
    );
    await management.client.delete(namespaces, { name: 'clusters-wiped' });
    await management.condition('wiped', 'Available', 'False', 'example.com/stuck');
    await management.client.patch(configMaps, stuck, { metadata: { finalizers: [] } });
    await management.condition('wiped', 'DataIntact', 'False', 'root-ca is gone');
    expect(
      (await management.client.list(secrets, { namespace: 'clusters-wiped' })).map(
        (each) => each.metadata.name,
      ),
    ).toEqual(['pull-secret']);

    await management.client.delete(hostedClusters, ref('wiped'));
    await management.gone(hostedClusters, 'clusters', 'wiped');
  });
});

describe.concurrent("what is not the cluster's", () => {
  test("someone else's namespace is a conflict, and survives the cluster's deletion", async () => {
    await management.createNamespace('clusters-taken');
    await management.createCluster('taken');
    await management.condition('taken', 'ValidConfiguration', 'False', 'Namespace clusters-taken exists');
    await management.client.delete(hostedClusters, ref('taken'));
    await management.gone(hostedClusters, 'clusters', 'taken');
    expect((await management.get(namespaces, undefined, 'clusters-taken')).status.phase).toBe('Active');
    expect(await management.client.list(secrets, { namespace: 'clusters-taken' })).toEqual([]);
  });

  test("a name that maps to another cluster's namespace gets nothing of it, even with its clusterID", async () => {
    const victim = await management.startedCluster('a-b');
    await management.createNamespace('clusters-a');
    await management.createSecret('pull-secret', { namespace: 'clusters-a' });
    await management.createCluster('b', { clusterID: victim.spec.clusterID }, 'clusters-a');
    await management.condition(
      'b',
      'ValidConfiguration',
      'False',
      'Namespace clusters-a-b exists',
      'clusters-a',
    );
    expect(await management.client.list(secrets, { namespace: 'clusters-a' })).toHaveLength(1);

    await management.client.delete(hostedClusters, { namespace: 'clusters-a', name: 'b' });
    await management.gone(hostedClusters, 'clusters-a', 'b');
    expect((await management.get(namespaces, undefined, 'clusters-a-b')).status.phase).toBe('Active');
  });

  test("a user's Secret with the kubeconfig's name is neither overwritten nor deleted", async () => {
    await management.createSecret('mine-admin-kubeconfig', {}, { kubeconfig: 'mine' });
    await management.createCluster('mine');
    await management.condition(
      'mine',
      'ValidConfiguration',
      'False',
      'Secret clusters/mine-admin-kubeconfig exists',
    );
    await management.client.delete(hostedClusters, ref('mine'));
    await management.gone(hostedClusters, 'clusters', 'mine');
    expect(
      secretValue(await management.get(secrets, 'clusters', 'mine-admin-kubeconfig'), 'kubeconfig'),
    ).toBe('mine');
  });
});

describe.concurrent('deletion', () => {
  test("kubectl's delete removes pools, the namespace, the kubeconfig and the CLI's Secrets, and no others", async () => {
    const create = ['create', 'cluster', 'none', '--name=made', '--external-api-server-address=192.0.2.1'];
    expect(await runCli(create, management.server.kubeconfig)).toMatchObject({ code: 0 });
    await management.createSecret('made-brought');
    await management.createSecret('made-labelled', { labels: { [labels.deleteWithCluster]: 'true' } });
    await management.get(secrets, 'clusters', 'made-admin-kubeconfig');

    await management.server.kubectl(['delete', 'hc', '--namespace=clusters', 'made']);
    const left = (await management.client.list(secrets, { namespace: 'clusters' })).map(
      (each) => each.metadata.name,
    );
    expect(left.filter((name) => name.startsWith('made-'))).toEqual(['made-brought', 'made-labelled']);
    expect(await management.client.get(nodePools, ref('made'))).toBeUndefined();
    expect(await management.client.get(namespaces, { name: 'clusters-made' })).toBeUndefined();
  });

  test('status names the finalizer that blocks it, and it ends when that goes', async () => {
    await management.startedCluster('held');
    await management.client.create(
      nodePools,
      samplePool({ clusterName: 'held' }, { name: 'held', finalizers: ['example.com/pool'] }),
    );
    const inside = { namespace: 'clusters-held', name: 'held' };
    await management.client.create(
      configMaps,
      manifest(configMaps, { metadata: { ...inside, finalizers: ['example.com/inside'] } }),
    );
    await management.client.delete(hostedClusters, ref('held'));

    await management.condition('held', 'HostedClusterDestroyed', 'False', 'example.com/pool');
    await management.client.patch(nodePools, ref('held'), { metadata: { finalizers: [] } });
    await management.condition('held', 'HostedClusterDestroyed', 'False', 'example.com/inside');
    await management.client.patch(configMaps, inside, { metadata: { finalizers: [] } });
    await management.gone(hostedClusters, 'clusters', 'held');
    await management.get(secrets, 'clusters', 'pull-secret');
  });

  test("deleting the user's whole namespace ends too", async () => {
    await management.createNamespace('team');
    await management.createSecret('pull-secret', { namespace: 'team' });
    await management.createCluster('x', {}, 'team');
    await management.client.create(nodePools, samplePool({ clusterName: 'x' }, { namespace: 'team' }));
    await management.get(secrets, 'team', 'x-admin-kubeconfig');
    await management.client.delete(namespaces, { name: 'team' });
    await management.gone(namespaces, undefined, 'team-x');
    await management.gone(namespaces, undefined, 'team');
  });
});

describe('node pools', () => {
  const poolCondition = (name, type, status, text) =>
    untilCondition(() => management.client.get(nodePools, ref(name)), type, status, { text });
  const poolObjects = async (name) => {
    const selection = { labelSelector: `${labels.nodePool}=${name}` };
    return [
      ...(await management.client.list(secrets, selection)),
      ...(await management.client.list(configMaps, selection)),
    ];
  };

  test('a pool made before its cluster waits for it, gets its user data, and takes that along when deleted', async () => {
    await management.client.create(nodePools, samplePool({ clusterName: 'pooled' }, { name: 'early' }));
    await poolCondition('early', 'Ready', 'False', 'there is no HostedCluster clusters/pooled');
    await management.startedCluster('pooled', { release: { image: 'kubernetes:1.33.4' } });
    await poolCondition('early', 'ValidReleaseImage', 'False', 'cannot be newer than their control plane');

    await management.client.patch(nodePools, ref('early'), {
      spec: { release: { image: 'kubernetes:1.33.4' } },
    });
    await eventually(async () => expect(await poolObjects('early')).toHaveLength(3));
    await management.client.delete(nodePools, ref('early'));
    await management.gone(nodePools, 'clusters', 'early');
    expect(await poolObjects('early')).toEqual([]);
  });

  test('no credential reaches a log, a status or a ConfigMap', async () => {
    await management.startedCluster('quiet');
    await management.client.create(nodePools, samplePool({ clusterName: 'quiet' }, { name: 'quiet' }));
    await eventually(async () => expect(await poolObjects('quiet')).toHaveLength(3));
    const [token] = await poolObjects('quiet');
    const credentials = [
      secretValue(token, 'token'),
      secretValue(token, 'bootstrap-token'),
      pullSecretText,
      btoa('user:hunter2'),
      'PRIVATE KEY',
    ];
    const visible =
      management.operator.logged() +
      (await management.server.kubectl(['get', 'hc,hcp,np,configmaps,events', '-A', '-o', 'json']));
    for (const credential of credentials) {
      expect(visible).not.toContain(credential);
      expect(visible).not.toContain(btoa(credential));
    }
  });

  test("the Ignition server's account can read no Secret, and nothing outside its namespace", async () => {
    await management.startedCluster('narrow');
    const as = ['--as=system:serviceaccount:clusters-narrow:ignition-server'];
    const can = (verb, resource, namespace) =>
      canI((...call) => management.server.kubectl(...call), as, verb, resource, { namespace });
    expect(await can('list', 'configmaps', 'clusters-narrow')).toBe(true);
    expect(await can('get', 'secrets', 'clusters-narrow')).toBe(false);
    expect(await can('list', 'configmaps', 'clusters')).toBe(false);
  });
});
