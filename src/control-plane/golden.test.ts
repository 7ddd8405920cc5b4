// Every rendering change shows in review as a change under golden/. `make test ARGS='golden -u'` rewrites the files.
import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { publishedBy } from '../../test/support/api-objects.ts';
import { cloudControlPlanes } from '../../test/support/cloud-specs.ts';
import {
  commonComponents,
  openShiftControlPlane,
  sampleControlPlane,
} from '../../test/support/control-plane.ts';
import { componentTraits } from '../api/components.ts';
import { flagName, flagProblem } from '../api/extra-args.ts';
import { gatePorts, kmsHealthPort, usagePorts } from '../api/ports.ts';
import { toYamlDocuments } from '../kube/yaml.ts';
import { components, componentsOf } from './components.ts';
import { nameOf } from './encryption/keys.ts';
import { isolationPolicies } from './network-policies.ts';
import { renderComponent } from './render.ts';
import { kubeApiserver } from './components/kube-apiserver.ts';

const highlyAvailable = { controllerAvailabilityPolicy: 'HighlyAvailable' };
const volumes = [0, 1, 2].map((member) => `data-etcd-${member}`);
const onSSD = { matchExpressions: [{ key: 'example.com/disk', operator: 'In', values: ['ssd'] }] };

const allSettings = {
  ...highlyAvailable,
  issuerURL: 'https://issuer.example.com',
  services: publishedBy('Route api.example.com', 'NodePort', 'NodePort'),
  imageContentSources: [{ source: 'registry.k8s.io', mirrors: ['mirror.example.com/k8s'] }],
  networking: {
    clusterNetwork: [{ cidr: '10.140.0.0/16', hostPrefix: 26 }, { cidr: 'fd01::/48' }],
    serviceNetwork: [{ cidr: '10.95.0.0/16' }, { cidr: 'fd02::/112' }],
    apiServer: { port: 7443, advertiseAddress: '172.21.0.1' },
  },
  configuration: {
    apiServer: {
      audit: { profile: 'WriteRequestBodies' },
      tlsSecurityProfile: { type: 'Modern', modern: {} },
    },
    featureGate: { featureSet: 'CustomNoUpgrade', customNoUpgrade: { enabled: ['ImageVolume'] } },
  },
  labels: { team: 'red' },
  nodeSelector: { 'example.com/pool': 'hosted' },
  tolerations: [{ key: 'example.com/pool', value: 'hosted', effect: 'NoSchedule' }],
  controlPlane: {
    restartDate: '2030-01-31T08:00:00Z',
    images: { 'kube-scheduler': 'example.com/scheduler:patched' },
    defaults: {
      resources: { limits: { memory: '256Mi' } },
      priorityClassName: 'silver',
      labels: { tier: 'silver' },
      securityContext: { runAsUser: 2000 },
      probes: { liveness: { failureThreshold: 8 } },
      extraArgs: ['--v=2'],
    },
    components: {
      etcd: {
        priorityClassName: 'gold',
        resources: { requests: { cpu: 1 }, limits: { memory: '2Gi' } },
        tolerations: [{ key: 'example.com/disk', operator: 'Exists' }],
        affinity: {
          nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms: [onSSD] } },
        },
        extraArgs: ['--snapshot-count=20000'],
      },
      'kube-apiserver': {
        resources: { limits: { memory: '4Gi' } },
        sidecarResources: { 'konnectivity-server': { limits: { memory: '128Mi' } } },
        goRuntime: { memoryLimit: '3GiB', gcPercent: 70 },
        nodeSelector: { 'example.com/size': 'large' },
        probes: { startup: { failureThreshold: 600 }, readiness: { periodSeconds: 2 } },
        extraArgs: ['--v=4', '--enable-admission-plugins=AlwaysPullImages'],
      },
    },
  },
};

const receiver = {
  'current-context': 'audit',
  clusters: [{ name: 'audit', cluster: { server: 'https://audit.example.com/events' } }],
  users: [{ name: 'audit', user: {} }],
  contexts: [{ name: 'audit', context: { cluster: 'audit', user: 'audit' } }],
};
const inputs = {
  'audit-webhook': { secret: 'audit', values: { 'webhook-kubeconfig': JSON.stringify(receiver) } },
};

const arn = 'arn:aws:kms:us-east-1:123456789012:key/1';
const compliance = {
  fips: true,
  services: publishedBy('NodePort', 'NodePort', 'NodePort', 'NodePort'),
  pki: { signingDuration: '24h' },
  imagePolicy: { repositories: [{ name: 'registry.example.com/*' }] },
  secretEncryption: {
    type: 'kms',
    kms: { provider: 'AWS', aws: { region: 'us-east-1', activeKey: { arn }, auth: { awsKms: 'role' } } },
  },
};
const encryption = {
  stage: 'Migrating',
  writer: nameOf({ provider: 'AWS', arn }),
  readers: ['identity'],
  epoch: 1,
};
const withPortieris = sampleControlPlane({ imagePolicy: { portierisImage: 'example.com/portieris' } });
const metered = sampleControlPlane({ sleep: { afterIdle: '1h' } });

const variants = {
  compliance: sampleControlPlane(compliance, {
    encryption,
    nodePorts: { APIServer: 30001, Konnectivity: 30002, Ignition: 30003, OAuthServer: 30004 },
  }),
  'single-replica': sampleControlPlane(),
  'highly-available': sampleControlPlane(highlyAvailable, { volumes }),
  'all-settings': sampleControlPlane(allSettings, { volumes, router: 'Own' }, { inputs }),
};

const openShift = openShiftControlPlane(
  { ...compliance, sleep: { afterIdle: '1h' } },
  variants.compliance.state,
);

const onClouds = Object.values(cloudControlPlanes());

const render = (component, controlPlane) => renderComponent(component, controlPlane, () => ({ data: {} }));
const containersOf = (component) =>
  [
    ...(commonComponents.includes(component) ? [...Object.values(variants), withPortieris, metered] : []),
    ...[...onClouds, openShift].filter(({ spec, state }) => componentsOf(spec, state).includes(component)),
  ].flatMap((each) => render(component, each).workload.spec.template.spec.containers);

describe.each(Object.entries(variants))('%s', (variant, controlPlane) => {
  test.each(commonComponents)('$name renders as its golden file', async (component) => {
    const { objects, workload } = render(component, controlPlane);
    await expect(toYamlDocuments([...objects, workload])).toMatchFileSnapshot(
      `golden/${variant}/${component.name}.yaml`,
    );
  });

  test('its network policies render as their golden file', async () => {
    await expect(toYamlDocuments(isolationPolicies(controlPlane))).toMatchFileSnapshot(
      `golden/${variant}/isolation.yaml`,
    );
  });

  // Outside CI a missing file is written and passes, and one that is left over is never read.
  test('there is a golden file for every component, and no other', () => {
    expect(readdirSync(new URL(`golden/${variant}`, import.meta.url)).toSorted()).toEqual(
      [...commonComponents, { name: 'isolation' }].map(({ name }) => `${name}.yaml`).toSorted(),
    );
  });
});

test.each(['kube-apiserver', 'openshift-apiserver', 'router'])(
  '%s of a release of OpenShift renders as its golden file',
  async (name) => {
    const { objects, workload } = render(
      components.find((each) => each.name === name),
      openShift,
    );
    await expect(toYamlDocuments([...objects, workload])).toMatchFileSnapshot(
      `golden/openshift/${name}.yaml`,
    );
  },
);

test('a spec can name every component and container, and no other', () => {
  const rendered = components.map((each) => [each.name, new Set(containersOf(each).map(({ name }) => name))]);
  const known = [...componentTraits].map(([name, { sidecars = [] }]) => [name, new Set([name, ...sidecars])]);
  expect(Object.fromEntries(rendered)).toEqual(Object.fromEntries(known));
});

test('no extra flag can replace one that names a file or a URL', () => {
  const wiring = components.flatMap((component) =>
    containersOf(component)
      .filter(({ name }) => name === component.name)
      .flatMap(({ command }) => command.filter((arg) => /(?<!allow-paths)=\/|:\/\//.test(arg)))
      .map((arg) => [flagName(arg), flagProblem(arg, component.name)]),
  );
  expect(wiring.length).toBeGreaterThan(40);
  expect(wiring.filter(([, problem]) => !problem)).toEqual([]);
});

test('no sidecar of the API server shares a port with another', () => {
  const { command } = containersOf(kubeApiserver).find(({ name }) => name === 'kms-plugin');
  expect(command).toContain(`--health-port=${kmsHealthPort}`);
  const ports = [kmsHealthPort, ...Object.values(usagePorts), ...Object.values(gatePorts)];
  expect(new Set(ports).size).toBe(ports.length);
});
