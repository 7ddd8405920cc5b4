import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { no, stampConditions, yes } from '../../src/api/conditions.ts';
import { customResourceDefinitions } from '../../src/api/crds.ts';
import { type HostedCluster, hostedClusters, hostedClusterSpec } from '../../src/api/hosted-cluster.ts';
import { hostedControlPlanes } from '../../src/api/hosted-control-plane.ts';
import { machines } from '../../src/api/machine.ts';
import { nodePools, nodePoolSpec } from '../../src/api/node-pool.ts';
import { unappliedClusterSettings } from '../../src/api/unapplied-settings.ts';
import { validateHostedCluster } from '../../src/api/validation.ts';
import { Client } from '../../src/kube/client.ts';
import type { KubeObject, Resource } from '../../src/kube/resources.ts';
import { toYamlDocuments } from '../../src/kube/yaml.ts';
import { minimalClusterSpec, minimalPoolSpec, nodePortService } from '../support/api-objects.ts';
import { type ApiServer, startApiServer } from '../support/api-server.ts';
import { eventually } from '../support/eventually.ts';

let server: ApiServer;
let client: Client;

beforeAll(async () => {
  server = await startApiServer();
  client = new Client(server.connection);
  await server.kubectl(['apply', '-f', '-'], toYamlDocuments(customResourceDefinitions()));
  await eventually(() =>
    Promise.all(
      [hostedClusters, hostedControlPlanes, nodePools, machines].map((of: Resource) => client.list(of)),
    ),
  );
});

afterAll(async () => {
  client?.close();
  await server?.stop();
});

function objectOf({ apiVersion, kind }: Resource, name: string, rest: object): KubeObject {
  return { apiVersion, kind, metadata: { name, namespace: 'default' }, ...rest };
}

function put<T extends KubeObject>(
  of: Resource<T>,
  spec: object,
  name: string = crypto.randomUUID(),
): Promise<T> {
  return client.apply(of, objectOf(of, name, { spec }));
}

const putCluster = (spec: object, name?: string): Promise<HostedCluster> =>
  put(hostedClusters, { ...minimalClusterSpec, ...spec }, name);
const putPool = (spec: object, name?: string): Promise<KubeObject> =>
  put(nodePools, { ...minimalPoolSpec, ...spec }, name);

async function changeCluster(before: object, patch: object): Promise<HostedCluster> {
  return client.patch(hostedClusters, (await putCluster(before)).metadata, { spec: patch });
}

test('the API server and the schemas fill in the same defaults', async () => {
  const { spec } = await putCluster({});
  expect(spec).toEqual(hostedClusterSpec.parse(minimalClusterSpec));
  expect(spec).toMatchObject({
    controllerAvailabilityPolicy: 'HighlyAvailable',
    networking: { networkType: 'Builtin', clusterNetwork: [{ cidr: '10.132.0.0/14' }] },
    etcd: { managed: { storage: { persistentVolume: { size: '8Gi' } } } },
  });
  expect(await putPool({})).toHaveProperty('spec', nodePoolSpec.parse(minimalPoolSpec));
});

describe('names', () => {
  test.each(['a'.repeat(40), 'a'.repeat(63), '1st', 'prod.eu.example'])('%s is accepted', async (name) => {
    await putCluster({}, name);
    await putPool({ clusterName: name }, name);
  });

  test('a longer name is refused with the limit', async () => {
    await expect(putCluster({}, 'a'.repeat(64))).rejects.toThrow(
      'metadata.name must have at most 63 characters',
    );
    await expect(putPool({}, 'a'.repeat(64))).rejects.toThrow(
      'metadata.name must have at most 63 characters',
    );
  });
});

describe('rules across fields', () => {
  const others = minimalClusterSpec.services.slice(1);
  const apiServerBy = (servicePublishingStrategy: object): object => ({
    services: [{ service: 'APIServer', servicePublishingStrategy }, ...others],
  });

  test.each([
    ['must be an image name', { release: { image: 'two words' } }],
    ['must be a UUID', { clusterID: 'mine' }],
    ['must be an absolute URL', { issuerURL: 'example.com' }],
    ['RFC 3339', { pausedUntil: 'tomorrow' }],
    ['field not declared', { replicas: 3 }],
    ['an entry for each of APIServer, Konnectivity, Ignition', { services: others }],
    ['a service twice', { services: [...minimalClusterSpec.services, nodePortService('Ignition')] }],
    ['nodePort is required when type is NodePort', apiServerBy({ type: 'NodePort' })],
    ['route is allowed only when', apiServerBy({ type: 'LoadBalancer', route: { hostname: 'a.example' } })],
    ['unmanaged is required when', { etcd: { managementType: 'Unmanaged' } }],
    ['only when networkType is Other', { networking: { allocateNodeCIDRs: 'Enabled' } }],
    ['aws is required', { platform: { type: 'AWS' } }],
    ['kms is required', { secretEncryption: { type: 'kms' } }],
    ['both enabled and disabled', { capabilities: { enabled: ['Console'], disabled: ['Console'] } }],
    ['together with Console', { capabilities: { disabled: ['Ingress'] } }],
    ['scaleDown is not allowed', { autoscaling: { scaling: 'ScaleUpOnly', scaleDown: {} } }],
    [
      'among the names of namedCertificates',
      {
        ...apiServerBy({ type: 'LoadBalancer', loadBalancer: { hostname: 'a.example' } }),
        configuration: { apiServer: { servingCerts: { namedCertificates: [{ names: ['a.example'] }] } } },
      },
    ],
  ])('a cluster is refused with "%s"', async (message, spec) => {
    await expect(putCluster(spec)).rejects.toThrow(message);
  });

  test.each([
    ['cannot both be set', { replicas: 1, autoScaling: { min: 1, max: 2 } }],
    ['max must not be less than min', { autoScaling: { min: 3, max: 2 } }],
    ['0 only on AWS, Azure, IBMCloud and Local', { autoScaling: { min: 0, max: 2 } }],
    ['greater than or equal to 0', { replicas: -1 }],
    ['must be a duration', { nodeDrainTimeout: '5' }],
    [
      'inPlace is allowed only',
      { management: { upgradeType: 'Replace', inPlace: { maxUnavailable: '10%' } } },
    ],
    ['either id or filters', { platform: { type: 'AWS', aws: { instanceType: 'm5.large', subnet: {} } } }],
  ])('a pool is refused with "%s"', async (message, spec) => {
    await expect(putPool(spec)).rejects.toThrow(message);
  });

  test('a block that is stored unchecked keeps its fields', async () => {
    const platform = { type: 'KubeVirt', kubevirt: { credentials: { infraNamespace: 'vms' } } };
    expect((await putCluster({ platform })).spec.platform).toEqual(platform);
  });
});

describe('immutable fields', () => {
  const clusterID = '6f1c2b1e-58f4-4d0c-9d5b-0a4f6c1d7e21';
  const volume = (persistentVolume: object): object => ({
    etcd: { managed: { storage: { persistentVolume } } },
  });

  test.each([
    ['platform.type', {}, { platform: { type: 'Local' } }],
    ['networking.serviceNetwork', {}, { networking: { serviceNetwork: [{ cidr: '10.95.0.0/16' }] } }],
    [
      'networking.machineNetwork',
      { networking: { machineNetwork: [{ cidr: '10.0.0.0/16' }] } },
      { networking: null },
    ],
    [
      'networking.clusterNetwork',
      {},
      { networking: { clusterNetwork: [{ cidr: '10.132.0.0/14', hostPrefix: 26 }] } },
    ],
    [
      'networking.apiServer.advertiseAddress',
      {},
      { networking: { apiServer: { advertiseAddress: '10.0.0.1' } } },
    ],
    ['networking.apiServer.port', {}, { networking: { apiServer: { port: 443 } } }],
    ['networking.apiServer.port', { networking: { apiServer: { port: 443 } } }, { networking: null }],
    ['dns.baseDomain', { dns: { baseDomain: 'example.com' } }, { dns: null }],
    ['fips', {}, { fips: true }],
    ['etcd.managed.storage.persistentVolume.size', {}, volume({ size: '9Gi' })],
    ['etcd.managed.storage.persistentVolume.storageClassName', {}, volume({ storageClassName: 'fast' })],
    ['clusterID', { clusterID }, { clusterID: null }],
    ['infraID', { infraID: 'one' }, { infraID: 'two' }],
    ['infraID', { infraID: 'one' }, { infraID: '' }],
  ])('%s of %j cannot be patched with %j', async (path, before, patch) => {
    await expect(changeCluster(before, patch)).rejects.toThrow(new RegExp(`spec.${path}: .*is immutable`));
  });

  test.each([
    [{}, { clusterID, infraID: 'filled-in' }],
    [
      { clusterID: '', infraID: '' },
      { clusterID, infraID: 'filled-in' },
    ],
    [{}, { fips: false, networking: { machineNetwork: [], apiServer: { advertiseAddress: '' } } }],
    [{}, { networking: { machineNetwork: [{ cidr: '10.0.0.0/16' }] } }],
    [{}, { networking: { networkType: 'Calico' } }],
    [{}, { release: { image: 'kubernetes:1.33.4' } }],
    [{}, { services: [nodePortService('OAuthServer'), ...minimalClusterSpec.services] }],
  ])('%j can be patched with %j', async (before, patch) => {
    expect((await changeCluster(before, patch)).spec).toMatchObject(patch);
  });

  test('a published service stays as it is, except on IBM Cloud', async () => {
    const moved = nodePortService('APIServer', { address: '192.0.2.2' });
    const patch = { services: [moved, ...minimalClusterSpec.services.slice(1)] };
    await expect(changeCluster({}, patch)).rejects.toThrow('entries may be added, but not changed');
    await changeCluster({ platform: { type: 'IBMCloud' } }, patch);
  });

  test('encryption cannot be removed', async () => {
    const secretEncryption = { type: 'aescbc', aescbc: { activeKey: { name: 'key' } } };
    await expect(changeCluster({ secretEncryption }, { secretEncryption: null })).rejects.toThrow(
      'be removed',
    );
  });

  test("a pool's cluster and architecture, and a Machine's whole spec, stay as they are", async () => {
    const pool = await putPool({});
    for (const spec of [{ clusterName: 'other' }, { arch: 'arm64' }]) {
      await expect(client.patch(nodePools, pool.metadata, { spec })).rejects.toThrow('is immutable');
    }
    const machine = await put(machines, {
      clusterName: 'a',
      nodePoolName: 'a',
      revision: 'one',
      version: '1.34.3',
      arch: 'amd64',
      userDataSecret: { name: 'user-data' },
      platform: { type: 'Local' },
    });
    const patch = { spec: { revision: 'two' } };
    await expect(client.patch(machines, machine.metadata, patch)).rejects.toThrow('is immutable');
  });
});

test('two field managers each keep their own conditions', async () => {
  const { release, ...shared } = minimalClusterSpec;
  const spec = { ...shared, releaseImage: release.image, clusterID: crypto.randomUUID(), infraID: 'a' };
  const { metadata } = await put(hostedControlPlanes, spec);
  for (const verdict of [yes('Available'), no('Degraded', 'AsExpected')]) {
    const status = { conditions: stampConditions([verdict], [], 1) };
    const options = { subresource: 'status', fieldManager: verdict.type };
    await client.apply(
      hostedControlPlanes,
      objectOf(hostedControlPlanes, metadata.name, { status }),
      options,
    );
  }
  expect((await client.get(hostedControlPlanes, metadata))?.status?.conditions).toHaveLength(2);
});

describe('kubectl', () => {
  test("scales a pool by its short name, and shows upstream's columns", async () => {
    const pool = await putPool({ replicas: 1 }, 'scaled');
    await client.patch(nodePools, pool.metadata, { status: { replicas: 1 } }, { subresource: 'status' });
    await server.kubectl(['scale', 'np', 'scaled', '--replicas=3']);
    expect(await server.kubectl(['get', 'np', 'scaled'])).toMatch(
      /CLUSTER +DESIRED NODES +CURRENT NODES .*\nscaled +example +3 +1/,
    );
  });

  test("shows a cluster's version and what blocks it", async () => {
    const { metadata, spec } = await putCluster({}, 'shown');
    const desired = { ...spec.release, version: '1.34.3' };
    const history = [
      { ...desired, state: 'Completed', startedTime: '2030-01-01T00:00:00Z', verified: false },
    ];
    const conditions = stampConditions([no('Available', 'Waiting', 'etcd is starting')], [], 1);
    const status = { version: { desired, history, observedGeneration: 1 }, conditions };
    await client.patch(hostedClusters, metadata, { status }, { subresource: 'status' });
    expect(await server.kubectl(['get', 'hc', 'shown'])).toMatch(
      /1.34.3 +Completed +False +etcd is starting/,
    );
  });

  test('explains a field', async () => {
    const text = await eventually(() => server.kubectl(['explain', 'hc.spec.networking.serviceNetwork']));
    expect(text).toContain('The ranges for Services, one per IP family.');
  });
});

describe("upstream's manifests", () => {
  const folder = join(process.env['HYPERSHIFT_TEST_DATA'] ?? '/nonexistent', 'manifests');

  function filledIn(text: string): string {
    return text
      .replaceAll('image: ""', 'image: kubernetes:1.34.3')
      .replaceAll('fakeIssuerURL', 'https://issuer.example.com')
      .replaceAll(/fake\w+ARN/g, 'arn:aws:iam::123456789012:role/example')
      .replaceAll(/fake[A-Z]\w+/g, (fake) => fake.toLowerCase());
  }

  test('apply under strict field validation, are valid, and have their unapplied settings listed', async (t) => {
    t.skip(!existsSync(folder), "HYPERSHIFT_TEST_DATA does not name a folder with upstream's manifests");
    await server.kubectl(['create', 'namespace', 'master']);
    const files = readdirSync(folder).toSorted();
    expect(files).not.toEqual([]);
    for (const file of files) {
      // Several files use one name, so each gets names of its own.
      const text = filledIn(readFileSync(join(folder, file), 'utf8')).replaceAll(
        /^ {2}name: example/gm,
        `  name: ${file}`,
      );
      await server.kubectl(['apply', '--validate=strict', '-f', '-'], text);
    }
    const applied = (await client.list(hostedClusters)).filter(
      ({ metadata }) => metadata.namespace !== 'default',
    );
    expect(applied.flatMap(validateHostedCluster)).toEqual([]);
    const unapplied = applied.flatMap(unappliedClusterSettings);
    expect(unapplied).toContain('spec.olmCatalogPlacement');
    expect(unapplied.filter((path) => path.startsWith('spec.platform'))).toEqual([]);
  });
});
