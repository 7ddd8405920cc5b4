import { expect, test } from 'vitest';
import { minimalClusterSpec, sampleCluster } from '../../../test/support/api-objects.ts';
import { completeSpecs, configuring, sampleDeployment } from '../../../test/support/deployments.ts';
import { servicesFor } from '../../cli/create/services.ts';
import { configMaps, manifest, secrets } from '../../kube/resources.ts';
import { iamOutput } from '../../platforms/aws/iam/output.ts';
import { infraOutput } from '../../platforms/aws/infra/output.ts';
import { findPlatform } from '../../platforms/platforms.ts';
import { defaultRelease } from '../../release/releases.ts';
import { planOf, requestProblems, unappliedSettings } from './plan.ts';
import { suppliesOf } from './supplies.ts';
import { completedSpecs } from './write-back.ts';

const infraID = 'example-x7k2p';
const roles = {
  kubeCloudControllerARN: 'arn:aws:iam::1:role/cloud',
  nodePoolManagementARN: 'arn:aws:iam::1:role/pool',
  controlPlaneOperatorARN: 'arn:aws:iam::1:role/operator',
};
const issuerURL = `https://bucket.s3.us-east-1.amazonaws.com/${infraID}`;
const builtIn = (...zones: string[]) => ({
  name: 'example',
  infra: infraOutput.parse({
    region: 'us-east-1',
    infraID,
    machineCIDR: '10.0.0.0/16',
    vpcID: 'vpc-1',
    zones: zones.map((name) => ({ name, subnetID: `subnet-${name}` })),
    Name: 'example',
    baseDomain: 'example.com',
    publicZoneID: 'PUBLIC',
    privateZoneID: 'PRIVATE',
  }),
  iam: iamOutput.parse({ region: 'us-east-1', profileName: `${infraID}-worker`, infraID, issuerURL, roles }),
});

function sourcesOf(spec: object, { values = {}, home = {}, status, ...rest } = {}) {
  const deployment = { ...sampleDeployment({ 'infra-id': infraID, ...spec }), status };
  const { configure } = deployment.spec.infrastructure;
  const provider = configure
    ? { identity: 'Secret', values: { pullSecret: '{"auths":{}}', ...values } }
    : undefined;
  const supplies = suppliesOf(
    deployment,
    { secret: () => undefined, configMap: () => undefined, ...home },
    provider,
  );
  return { deployment, supplies, built: configure ? builtIn('a') : undefined, live: undefined, ...rest };
}

const plan = (spec: object, more?: object) => planOf(sourcesOf(spec, more), 'clusters');

/** In the shape of upstream's samples, which leave required fields blank. */
const olderCluster = {
  release: { image: 'kubernetes:1.33.4' },
  networking: { networkType: 'Calico', machineCIDR: '', podCIDR: '10.200.0.0/14', serviceCIDR: '' },
  platform: { type: 'AWS', aws: { endpointAccess: 'Private', kubeCloudControllerCreds: {} } },
  dns: { baseDomain: '' },
  issuerURL: '',
  pullSecret: {},
  sshKey: {},
  services: [],
  signingKey: {},
  fips: null,
};

test('with no specs, a cluster and a pool are generated that need nothing from OpenShift', () => {
  const { wanted, problems } = plan(configuring(), { values: { 'ssh-publickey': 'ssh-ed25519 AAAA' } });
  expect(problems).toEqual([]);
  expect(wanted.cluster.spec).toMatchObject({
    release: { image: defaultRelease },
    infraID,
    issuerURL,
    pullSecret: { name: 'example-pull-secret' },
    sshKey: { name: 'example-ssh-key' },
    networking: { networkType: 'Builtin', machineNetwork: [{ cidr: '10.0.0.0/16' }] },
    platform: { type: 'AWS', aws: { rolesRef: roles, cloudProviderConfig: { vpc: 'vpc-1' } } },
  });
  expect(wanted.cluster.spec.etcd.managed.storage.persistentVolume).toEqual({ size: '4Gi' });
  expect(wanted.pools).toMatchObject([
    {
      metadata: { name: 'example' },
      spec: { replicas: 2, platform: { aws: { subnet: { id: 'subnet-a' } } } },
    },
  ]);
});

test.each(['Public', 'PublicAndPrivate', 'Private'])(
  'a %s cluster is published as the CLI would',
  (endpointAccess) => {
    const { wanted } = plan({
      ...configuring(),
      hostedClusterSpec: { platform: { aws: { endpointAccess } } },
    });
    expect(wanted.cluster.spec.services).toEqual(servicesFor({ endpointAccess }, findPlatform('AWS'), ''));
  },
);

test('each zone gets a pool, whose name stays in bounds', () => {
  const name = 'n'.repeat(63);
  const { nodePools } = completedSpecs(sourcesOf(configuring(), { built: { ...builtIn('za', 'zb'), name } }));
  expect(nodePools.map((pool) => [pool.name, pool.spec.platform.aws.subnet.id])).toEqual([
    [`${'n'.repeat(60)}-za`, 'subnet-za'],
    [`${'n'.repeat(60)}-zb`, 'subnet-zb'],
  ]);
});

test('no pool is generated for an empty list, nor once the cluster has been made', () => {
  expect(plan({ ...configuring(), nodePools: [] }).wanted.pools).toEqual([]);
  expect(plan(configuring(), { status: { hosting: { namespace: 'clusters' } } }).wanted.pools).toEqual([]);
});

test("in a user's spec, only the DNS, the IDs, the machine network and platform.aws are overwritten", () => {
  const given = {
    ...olderCluster,
    infraID: 'mine',
    issuerURL: 'http://mine',
    dns: { baseDomain: 'mine.test' },
  };
  const { hostedClusterSpec } = completedSpecs(sourcesOf({ ...configuring(), hostedClusterSpec: given }));
  expect(hostedClusterSpec).toEqual({
    ...given,
    infraID,
    issuerURL,
    dns: { baseDomain: 'example.com', publicZoneID: 'PUBLIC', privateZoneID: 'PRIVATE' },
    networking: { ...given.networking, machineNetwork: [{ cidr: '10.0.0.0/16' }] },
    platform: {
      type: 'AWS',
      aws: {
        ...given.platform.aws,
        region: 'us-east-1',
        rolesRef: roles,
        cloudProviderConfig: { vpc: 'vpc-1', zone: 'a', subnet: { id: 'subnet-a' } },
      },
    },
  });
});

test("in a user's pools, clusterName is corrected and the rest is filled only where absent", () => {
  const own = {
    instanceType: 'c5.large',
    instanceProfile: 'mine',
    securityGroups: [{ id: 'sg-1' }],
    subnet: { id: 'mine' },
  };
  const nodePools = [{ aws: own }, { aws: { instanceType: 'c5.large' } }, {}].map((platform, index) => ({
    name: `pool-${index}`,
    spec: { clusterName: 'other', nodeCount: 3, platform },
  }));
  const filled = {
    instanceProfile: `${infraID}-worker`,
    securityGroups: [
      { filters: expect.arrayContaining([{ name: 'group-name', values: [`${infraID}-default-sg`] }]) },
    ],
    subnet: { id: 'subnet-a' },
  };
  expect(
    completedSpecs(sourcesOf({ ...configuring(), nodePools })).nodePools.map(({ spec }) => spec),
  ).toEqual(
    [
      own,
      { instanceType: 'c5.large', ...filled },
      { instanceType: 't3.large', rootVolume: { size: 35, type: 'gp3' }, ...filled },
    ].map((aws) => ({ clusterName: 'example', nodeCount: 3, platform: { aws } })),
  );
});

test.each([{}, { hostedClusterSpec: olderCluster, nodePools: [{ name: 'a', spec: {} }] }])(
  'writing back what was written back changes nothing, and gives the same objects',
  (given) => {
    const written = completedSpecs(sourcesOf({ ...configuring(), ...given }));
    expect(completedSpecs(sourcesOf({ ...configuring(), ...written }))).toEqual(written);
    expect(plan({ ...configuring(), ...written })).toEqual(plan({ ...configuring(), ...given }));
  },
);

test('an older spec with blanks is valid before the cloud resources exist, and after', () => {
  const spec = {
    ...configuring(),
    hostedClusterSpec: olderCluster,
    nodePools: [{ name: 'a', spec: { nodeCount: 0 } }],
  };
  expect(plan(spec, { built: undefined }).problems).toEqual([]);
  const { cluster, pools } = plan(spec).wanted;
  expect(cluster.spec.networking).toMatchObject({
    networkType: 'Calico',
    clusterNetwork: [{ cidr: '10.200.0.0/14' }],
    serviceNetwork: [{ cidr: '172.31.0.0/16' }],
  });
  expect(pools[0].spec).toMatchObject({ replicas: 0, release: olderCluster.release });
});

test('a running cluster keeps the release and services that were defaults when it was made', () => {
  const live = sampleCluster({ release: { image: 'kubernetes:1.33.4' } });
  const { spec } = plan({ ...configuring(), hostedClusterSpec: {} }, { live }).wanted.cluster;
  expect([spec.release, spec.services]).toEqual([live.spec.release, live.spec.services]);
});

test('the older lists of roles and of configuration, and spec.credentials, are understood', () => {
  const aws = {
    region: 'us-east-1',
    roles: [{ arn: 'arn:ingress', namespace: 'openshift-ingress-operator', name: 'cloud-credentials' }],
    kubeCloudControllerCreds: { name: 'made-by-upstream' },
  };
  const audit = { profile: 'WriteRequestBodies' };
  const configuration = {
    items: [{ kind: 'APIServer', metadata: {}, spec: { audit } }],
    secretRefs: [{ name: 'a' }],
  };
  const { wanted, problems } = plan({
    ...completeSpecs({ platform: { type: 'AWS', aws }, configuration }),
    credentials: { aws: roles },
  });
  expect(problems).toEqual([]);
  expect(wanted.cluster.spec.platform.aws.rolesRef).toEqual({ ...roles, ingressARN: 'arn:ingress' });
  expect(wanted.cluster.spec.platform.aws.kubeCloudControllerCreds).toBeUndefined();
  expect(wanted.cluster.spec.configuration).toMatchObject({ apiServer: { audit } });
});

test.each([
  [completeSpecs({ netwrking: { a: 1 } }), 'spec.hostedClusterSpec.netwrking: there is no such field'],
  [completeSpecs({ release: {} }), 'spec.hostedClusterSpec.release.image: is required'],
  [completeSpecs({ networking: 'flat' }), 'spec.hostedClusterSpec.networking: Invalid input'],
  [completeSpecs({ networking: { podCIDR: 'wide' } }), 'spec.hostedClusterSpec.networking.clusterNetwork[0]'],
  [
    completeSpecs({ networking: { podCIDR: '10.4.0.0/14', clusterNetwork: [{ cidr: '10.8.0.0/14' }] } }),
    'spec.hostedClusterSpec.networking.podCIDR: is the older form of networking.clusterNetwork',
  ],
  [
    completeSpecs({ configuration: { items: [{ kind: 'Console', spec: {} }] } }),
    'spec.hostedClusterSpec.configuration.items[0]: has no counterpart',
  ],
  [
    { ...completeSpecs(), nodePools: [{ name: 'a', spec: { nodeCount: 1, replicas: 2 } }] },
    'spec.nodePools[0].spec.nodeCount: is the older form of replicas',
  ],
  [
    { ...completeSpecs(), nodePools: [{ name: 'A', spec: {} }] },
    'spec.nodePools[0].name: "A" must consist of',
  ],
])('a mistake is named by its path in the deployment: %#', (spec, text) => {
  const { wanted, problems } = plan(spec);
  expect(wanted).toBeUndefined();
  expect(problems.map(({ path, message }) => `${path}: ${message}`).join()).toContain(text);
});

test.each([
  [
    { infrastructure: { configure: true, platform: { azure: { location: 'x' } } } },
    'only AWS can be configured, not Azure',
  ],
  [{ ...configuring(), hostedClusterSpec: minimalClusterSpec }, 'only AWS can be configured, not None'],
  [{ infrastructure: { configure: true } }, 'is required when configure is true'],
  [configuring('aws', { region: 'evil.test/' }), 'is not the name of an AWS region'],
  [{}, 'is required when configure is false'],
  [{ ...completeSpecs({ infraID: 'a' }), 'infra-id': 'b' }, 'must be spec.infra-id'],
  [
    { ...completeSpecs(), hostingCluster: 'local-cluster', hostingNamespace: 'other' },
    'Create the object in other',
  ],
])('a request that cannot be met is refused: %#', (spec, text) => {
  expect(requestProblems(sampleDeployment(spec))).toMatchObject([{ message: expect.stringContaining(text) }]);
});

test('settings that have no effect are listed, and a pool never joins another cluster', () => {
  const spec = {
    ...completeSpecs(),
    hostedManagedClusterSet: 'blue',
    hostedClusterReference: {},
    override: 'DELETE-HOSTING-NAMESPACE',
    nodePools: [{ name: 'a', spec: { clusterName: 'other' } }],
  };
  expect(unappliedSettings(sampleDeployment(spec))).toEqual([
    'spec.hostedManagedClusterSet',
    'spec.override',
    'spec.nodePools[0].spec.clusterName',
  ]);
  expect(plan(spec).wanted.pools[0].spec.clusterName).toBe('example');
});

test("the provider's endpoint and CA join the user's own, and are not written back", () => {
  const own = manifest(configMaps, { metadata: { name: 'own' }, data: { 'ca-bundle.crt': 'OWN\n' } });
  const serviceEndpoints = [{ name: 'ec2', url: 'https://ec2.test' }];
  const hostedClusterSpec = {
    additionalTrustBundle: { name: 'own' },
    platform: { aws: { serviceEndpoints } },
  };
  const sources = sourcesOf(
    { ...configuring(), hostedClusterSpec },
    { values: { endpoint: 'https://cloud.test', 'ca.crt': 'CLOUD' }, home: { configMap: () => own } },
  );
  const { spec } = planOf(sources, 'clusters').wanted.cluster;
  expect(spec.platform.aws.serviceEndpoints).toEqual(
    expect.arrayContaining([...serviceEndpoints, { name: 'sts', url: 'https://cloud.test' }]),
  );
  expect(sources.supplies.objects.at(-1)).toMatchObject({
    metadata: spec.additionalTrustBundle,
    data: { 'ca-bundle.crt': 'OWN\nCLOUD\n' },
  });
  expect(completedSpecs(sources).hostedClusterSpec).toMatchObject(hostedClusterSpec);
});

test('a pull secret that the user made and named is used, even under the name that ours would have', () => {
  const name = 'example-pull-secret';
  const home = { secret: () => manifest(secrets, { metadata: { name } }) };
  const { supplies } = sourcesOf({ ...configuring(), hostedClusterSpec: { pullSecret: { name } } }, { home });
  expect(supplies.objects).toEqual([]);
});
