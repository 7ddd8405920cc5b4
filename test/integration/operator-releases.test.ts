// Release images on a real registry, read by the operator.
import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { hostedClusters } from '../../src/api/hosted-cluster.ts';
import { nodePools } from '../../src/api/node-pool.ts';
import { Dialler } from '../../src/kube/dialler.ts';
import { configMaps, deployments, manifest, secrets, statefulSets } from '../../src/kube/resources.ts';
import { toYaml } from '../../src/kube/yaml.ts';
import { buildImage } from '../../src/oci/image.ts';
import { infoOf } from '../../src/release/release-info.ts';
import { samplePool } from '../support/api-objects.ts';
import { BareManagement } from '../support/bare-management.ts';
import { untilCondition } from '../support/conditions.ts';
import { eventually } from '../support/eventually.ts';
import { folderWith } from '../support/loopback.ts';
import { pullSecretFor, startPrivateRegistry } from '../support/private-registry.ts';
import { sandboxTools } from '../support/registry.ts';
import {
  imageWith,
  layerOf,
  referencesOf,
  referencesPath,
  sampleRelease,
} from '../support/release-images.ts';

const { tools } = await sandboxTools();

describe.skipIf(!tools)('release images', () => {
  const management = new BareManagement();
  const settings = { dialler: new Dialler({ allow: ['127.0.0.1/32'] }) };
  const ref = (name) => ({ namespace: 'clusters', name });
  let registry, access;

  const named = (tag) => `${registry.host}/release:${tag}`;
  const push = async (tag, files) =>
    registry.pusher.push('release', tag, buildImage('amd64', [await layerOf(files)], {}));
  const patch = (name, change) => management.client.patch(hostedClusters, ref(name), change);
  const ask = (name, image) => patch(name, { spec: { release: { image } } });
  const valid = (name, status, text) => management.condition(name, 'ValidReleaseImage', status, text);
  const poolCondition = (name, type, status, text) =>
    untilCondition(() => management.client.get(nodePools, ref(name)), type, status, { text });
  const podOf = async (name, kind, component) =>
    (await management.get(kind, `clusters-${name}`, component)).spec.template.spec;
  const etcdImage = async (name) => (await podOf(name, statefulSets, 'etcd')).containers[0].image;
  const ownImage = async (name) => (await podOf(name, deployments, 'ignition-server')).containers[0].image;
  const namesIn = async (kind, prefix) =>
    (await management.client.list(kind, { namespace: 'clusters-live' }))
      .map(({ metadata }) => metadata.name)
      .filter((name) => name.startsWith(prefix));

  beforeAll(async () => {
    registry = await startPrivateRegistry(tools, { bearer: true });
    await management.createSecret('right', {}, { '.dockerconfigjson': pullSecretFor(registry.host) });
    await management.createSecret(
      'wrong',
      {},
      { '.dockerconfigjson': pullSecretFor(registry.host, 'hunter2') },
    );
    await management.client.create(
      configMaps,
      manifest(configMaps, { metadata: ref('ca'), data: { 'ca-bundle.crt': registry.ca } }),
    );
    access = { pullSecret: { name: 'right' }, additionalTrustBundle: { name: 'ca' } };
    await push(
      'good',
      referencesOf(sampleRelease('1.33.4', 'good', { hypershift: 'example.com/ours:good' })),
    );
  });
  afterAll(() => registry?.stop());

  test('a registry on loopback is refused until the operator is told to allow it', async () => {
    await management.createCluster('live', { ...access, release: { image: named('good') } });
    await valid('live', 'False', 'in the loopback range');
    await management.restartOperator(undefined, settings);
    await valid('live', 'True', 'Kubernetes 1.33.4, read from sha256:');
    expect([await etcdImage('live'), await ownImage('live')]).toEqual([
      'example.com/etcd:good',
      'example.com/ours:good',
    ]);
  });

  test("one cluster's reading is of no use to another with the wrong password, until that is put right", async () => {
    const { data } = await management.get(secrets, 'clusters', 'right');
    await management.createCluster('other', {
      ...access,
      pullSecret: { name: 'wrong' },
      release: { image: named('good') },
    });
    const { reason } = await valid(
      'other',
      'False',
      "does not let the pull secret's credentials read release",
    );
    expect(reason).toBe('ReleaseUnavailable');
    await management.client.patch(secrets, ref('wrong'), { data });
    await valid('other', 'True');
    expect(management.operator.logged()).not.toContain('hunter2');
  });

  test('a bad release is refused with its cause, and the control plane is left alone', async () => {
    await management.condition('live', 'EtcdAvailable', 'False', 'starting');
    const generation = async () =>
      (await management.get(statefulSets, 'clusters-live', 'etcd')).metadata.generation;
    const before = await generation();
    const cases = {
      large: [{ '/noise': randomBytes(17 << 20) }, 'its layers are larger than 16 MiB'],
      bomb: [{ '/zeros': Buffer.alloc(65 << 20) }, 'its layers unpack to more than 64 MiB'],
      garbled: [{ [referencesPath]: '{"kind": SECRET' }, 'its image-references is not JSON'],
      plain: [{ '/bin/sh': '' }, 'it is not a release'],
      partial: [
        referencesOf(sampleRelease('1.33.4', 'x', { coredns: undefined })),
        'it lacks the component coredns',
      ],
      older: [referencesOf(sampleRelease('1.32.9')), 'an older release may not read its data'],
      leap: [referencesOf(sampleRelease('1.35.0')), 'one minor version at a time'],
    };
    for (const [tag, [files, cause]] of Object.entries(cases)) {
      await push(tag, files);
      await ask('live', named(tag));
      expect(await valid('live', 'False', cause)).toMatchObject({
        reason: 'InvalidImage',
        message: expect.not.stringContaining('SECRET'),
      });
    }
    expect([await generation(), await etcdImage('live')]).toEqual([before, 'example.com/etcd:good']);
    await ask('live', named('good'));
    await valid('live', 'True');
  });

  test('a release that is pushed late is found, and force-upgrade-to lifts the refusal only for the one it names', async () => {
    const force = (image) =>
      patch('other', { metadata: { annotations: { 'hypershift.openshift.io/force-upgrade-to': image } } });
    await force(named('older'));
    await ask('other', named('late'));
    await valid('other', 'False', 'has no such image');
    await push('late', referencesOf(sampleRelease('1.35.0', 'late')));
    await valid('other', 'False', `force-upgrade-to=${named('late')}`);
    await force(named('late'));
    await eventually(async () => expect(await etcdImage('other')).toBe('example.com/etcd:late'));
    await eventually(async () => expect(await ownImage('other')).toBe('hypershift:test'));
    await management.condition('other', 'AllSettingsApplied', 'True');
  });

  test('a pool takes a release image of its own, but none that is newer than its control plane', async () => {
    await push('nodes', referencesOf(sampleRelease('1.32.9', 'nodes')));
    await management.client.create(
      nodePools,
      samplePool({ clusterName: 'live', release: { image: named('leap') } }, ref('pool')),
    );
    await poolCondition('pool', 'ValidReleaseImage', 'False', 'nodes cannot be newer');
    await management.client.patch(nodePools, ref('pool'), { spec: { release: { image: named('nodes') } } });
    await eventually(async () => expect(await namesIn(secrets, 'user-data-pool-')).toHaveLength(1));
    expect(await namesIn(configMaps, 'release-')).toHaveLength(2);
  });

  test('an upgrade waits for a pool that it would leave four minor versions behind', async () => {
    const { client } = management;
    const runs = (version) =>
      client.patch(nodePools, ref('old'), { status: { version } }, { subresource: 'status' });
    await management.createCluster('ahead', { release: { image: 'kubernetes:1.33.4' } });
    await management.get(statefulSets, 'clusters-ahead', 'etcd');
    await client.create(nodePools, samplePool({ clusterName: 'ahead' }, ref('old')));
    await runs('1.30.14');
    // An answer to a later change shows that the operator has seen this one.
    await client.patch(nodePools, ref('old'), { spec: { pausedUntil: 'true' } });
    await poolCondition('old', 'ReconciliationActive', 'False', 'Nothing is changed until');
    await ask('ahead', 'kubernetes:1.34.3');
    await valid('ahead', 'False', 'the NodePool old runs 1.30.14');
    await runs('1.31.12');
    await valid('ahead', 'True');
  });

  test.each([
    ['its own pause', nodePools, 'pool', 'good'],
    ["its cluster's pause", hostedClusters, 'live', 'nodes'],
  ])('%s holds a pool until the time is up', async (_, kind, name, tag) => {
    const before = await namesIn(secrets, 'user-data-pool-');
    await management.client.patch(kind, ref(name), { spec: { pausedUntil: 'true' } });
    await poolCondition('pool', 'ReconciliationActive', 'False', 'Nothing is changed until');
    const { metadata } = await management.client.patch(nodePools, ref('pool'), {
      spec: { release: { image: named(tag) } },
    });
    await eventually(async () =>
      expect((await poolCondition('pool', 'ValidReleaseImage', 'True')).observedGeneration).toBe(
        metadata.generation,
      ),
    );
    expect(await namesIn(secrets, 'user-data-pool-')).toEqual(before);

    await management.client.patch(kind, ref(name), {
      spec: { pausedUntil: new Date(Date.now() + 500).toISOString() },
    });
    await eventually(async () => expect(await namesIn(secrets, 'user-data-pool-')).not.toContain(before[0]));
    await eventually(async () =>
      expect(await namesIn(configMaps, 'release-')).toHaveLength(tag === 'good' ? 1 : 2),
    );
  });

  test('neither a moved tag nor a lost registry reaches a cluster, even through a new operator process', async () => {
    await registry.pusher.push(
      'release',
      'good',
      await imageWith(referencesOf(sampleRelease('1.33.4', 'moved'))),
    );
    const repaired = async () => {
      await management.restartOperator(undefined, settings);
      await management.client.delete(deployments, { namespace: 'clusters-live', name: 'ignition-server' });
      expect(await ownImage('live')).toBe('example.com/ours:good');
    };
    await repaired();
    await registry.stop();
    await repaired();

    await ask('live', named('next'));
    await valid('live', 'False', `cannot reach ${registry.host}: it refused the connection`);
    await repaired();
    await poolCondition('pool', 'ValidReleaseImage', 'True');
  });

  test('--release-info stands in for a registry, and --registry-overrides rewrites its images and ours', async () => {
    const release = sampleRelease('1.34.3', 'static');
    const folder = await folderWith({
      releases: `\uFEFF${toYaml(infoOf(release)).replaceAll('\n', '\r\n')}`,
    });
    await management.restartOperator('example.com/ours:1', {
      releaseInfo: join(folder, 'releases'),
      registryOverrides: [{ source: 'example.com', target: 'near.example/x' }],
    });
    await management.createCluster('static', { release: { image: release.name } });
    expect([await etcdImage('static'), await ownImage('static')]).toEqual([
      'near.example/x/etcd:static',
      'near.example/x/ours:1',
    ]);
  });
});
