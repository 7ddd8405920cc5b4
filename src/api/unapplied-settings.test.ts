import { describe, expect, test } from 'vitest';
import {
  minimalClusterSpec,
  nodePortService,
  sampleCluster,
  samplePool,
} from '../../test/support/api-objects.ts';
import { hostedClusterSpec } from './hosted-cluster.ts';
import { nodePoolSpec } from './node-pool.ts';
import { type OpenApiSchema, toOpenApi } from './open-api.ts';
import {
  honouredClusterSettings,
  honouredPoolSettings,
  unappliedClusterSettings,
  unappliedPoolSettings,
} from './unapplied-settings.ts';

interface Setting {
  path: string;
  value: unknown;
  /** A spec that holds nothing else. */
  spec: unknown;
}

/** Every field of a schema, once with each value that it could tell apart. */
function everySetting(schema: OpenApiSchema, path: string): Setting[] {
  if (schema.properties) {
    return Object.entries(schema.properties).flatMap(([name, field]) =>
      everySetting(field, `${path}.${name}`).map((setting) => ({
        ...setting,
        spec: { [name]: setting.spec },
      })),
    );
  }
  if (
    schema.type === 'object' &&
    !schema.additionalProperties &&
    !schema['x-kubernetes-preserve-unknown-fields']
  ) {
    return [];
  }
  const samples: Record<string, unknown> = {
    boolean: true,
    integer: 7,
    array: [{}, {}],
    object: { key: 'x' },
  };
  const values = schema.enum?.filter(Boolean) ?? [samples[schema.type ?? ''] ?? 'x'];
  return values.map((value) => ({ path, value, spec: value }));
}

const isWithin = (path: string, whole: string) => `${path}.`.startsWith(`${whole}.`);

describe.each([
  {
    kind: 'HostedCluster',
    schema: hostedClusterSpec,
    honoured: honouredClusterSettings,
    report: (spec) => {
      const cluster = sampleCluster();
      const networking = { ...cluster.spec.networking, ...spec.networking };
      return unappliedClusterSettings({ ...cluster, spec: { ...cluster.spec, ...spec, networking } });
    },
  },
  {
    kind: 'NodePool',
    schema: nodePoolSpec,
    honoured: honouredPoolSettings,
    report: (spec: unknown) => {
      const pool = samplePool();
      return unappliedPoolSettings({ ...pool, spec: Object.assign(pool.spec, spec) });
    },
  },
])('$kind', ({ schema, honoured, report }) => {
  const settings = everySetting(toOpenApi(schema), 'spec');

  test('every field of the spec is either listed as acted on or reported by its path', () => {
    const wholes = Object.keys(honoured).filter((path) => honoured[path] === 'any');
    const unlisted = settings.filter(
      ({ path, value }) => !wholes.some((whole) => isWithin(path, whole)) && !honoured[path]?.includes(value),
    );
    const silent = unlisted.filter(({ path, spec }) => !report(spec).some((each) => each.startsWith(path)));
    expect(unlisted.length).toBeGreaterThan(10);
    expect(silent).toEqual([]);
  });

  test('every path that is listed as acted on is in the schema', () => {
    const strays = Object.keys(honoured).filter(
      (listed) => !settings.some(({ path }) => isWithin(path, listed)),
    );
    expect(strays).toEqual([]);
  });
});

test('defaults and empty values ask for nothing', () => {
  const cluster = sampleCluster({
    sshKey: {},
    fips: false,
    autoscaling: {},
    tolerations: [],
    pausedUntil: 'false',
    configuration: {
      apiServer: { audit: {}, clientCA: { name: '' } },
      ingress: { loadBalancer: { platform: { type: '' } } },
    },
  });
  expect(unappliedClusterSettings(cluster)).toEqual([]);
  expect(unappliedPoolSettings(samplePool({ nodeDrainTimeout: '0s', replicas: 0 }))).toEqual([]);
});

test('zero and a label without a value do ask for something', () => {
  const cluster = sampleCluster({
    autoscaling: { maxPodGracePeriod: 0 },
  });
  expect(unappliedClusterSettings(cluster)).toEqual(['spec.autoscaling.maxPodGracePeriod']);
  const agent = { agentLabelSelector: { matchLabels: { 'example.com/spare': '' } } };
  const pool = samplePool({ platform: { type: 'None', agent } });
  expect(unappliedPoolSettings(pool)).toEqual(['spec.platform.agent.agentLabelSelector.matchLabels']);
});

test('a second range that is too large and a service that nothing runs are reported by position', () => {
  const cluster = sampleCluster({
    networking: { serviceNetwork: [{ cidr: '172.31.0.0/16' }, { cidr: 'fd02::/64' }] },
    services: [
      { service: 'APIServer', servicePublishingStrategy: { type: 'LoadBalancer' } },
      ...minimalClusterSpec.services.slice(1),
      nodePortService('OIDC'),
    ],
  });
  expect(unappliedClusterSettings(cluster)).toEqual([
    'spec.networking.serviceNetwork[1]',
    'spec.services[3]',
  ]);
});

test("upstream's annotations are reported, and other people's are not", () => {
  const annotations = {
    'hypershift.openshift.io/restart-date': 'now',
    'hypershift.openshift.io/aws-kms-provider-image': 'portieris',
    'other.hypershift.openshift.io/IAM': '{}',
    'hypershift.openshift.io/cluster': 'clusters/example',
    'nothypershift.openshift.io/note': 'x',
  };
  expect(unappliedClusterSettings(sampleCluster({}, { annotations }))).toEqual([
    'metadata.annotations["hypershift.openshift.io/aws-kms-provider-image"]',
    'metadata.annotations["other.hypershift.openshift.io/IAM"]',
  ]);
});
