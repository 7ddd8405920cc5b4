import { expect, test } from 'vitest';
import { sampleCluster } from '../../test/support/api-objects.ts';
import { podProblems } from './pod-validation.ts';
import { unappliedClusterSettings } from './unapplied-settings.ts';

const problemsOf = (settings, component = 'kube-apiserver') =>
  podProblems(sampleCluster({ controlPlane: { components: { [component]: settings } } })).map(
    ({ path, message }) => `${path}: ${message}`,
  );
const avoid = (term) => ({ podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [term] } });

test.each([
  [{ resources: { limits: { memory: '500m' } } }, '.resources.limits: memory must be at least 16Mi'],
  [{ resources: { requests: { cpu: '-1' } } }, '.resources.requests: cpu must be an amount'],
  [{ resources: { requests: { memory: '1Gi' }, limits: { memory: '1G' } } }, 'above its limit of 1G'],
  [{ goRuntime: { memoryLimit: '1.5GiB' } }, '.goRuntime.memoryLimit: must be a whole number'],
  [{ tolerations: [{ value: 'x' }] }, '.tolerations[0]: needs a key'],
  [{ tolerations: [{ key: 'a', operator: 'Exists', value: 'x' }] }, 'cannot have a value'],
  [{ tolerations: [{ key: 'a', tolerationSeconds: 5 }] }, 'only with the effect NoExecute'],
  [{ labels: { team: 'a b' } }, '.labels: the value of "team"'],
  [{ affinity: { nodeAfinity: {} } }, '.affinity: Unrecognized key: "nodeAfinity"'],
  [
    { affinity: avoid({ topologyKey: 'zone', namespaceSelector: {} }) },
    '[0].namespaceSelector: may not be set',
  ],
  [{ securityContext: { runAsUser: 0 } }, '.securityContext.runAsUser: must not be 0'],
  [{ securityContext: { seccompProfile: { type: 'Unconfined' } } }, 'restricted Pod Security Standard'],
  [{ securityContext: { privileged: true } }, 'Unrecognized key: "privileged"'],
  [{ extraArgs: ['--v', '4'] }, '.extraArgs[1]: must be one flag'],
  [{ extraArgs: ['--'] }, 'must be one flag'],
])('%j is refused', (settings, text) => {
  expect(problemsOf(settings)).toEqual([expect.stringContaining(text)]);
});

test.each([
  'egress-selector-config-file',
  'egress_selector_config_file',
  'etcd-prefix',
  'etcd-servers-overrides',
  'oidc-issuer-url',
  'authentication-config',
  'encryption-provider-config',
  'tracing-config-file',
  'authorization-mode',
  'secure-port',
  'service-cluster-ip-range',
])('--%s is refused, and its value is not repeated', (name) => {
  const problems = problemsOf({ extraArgs: [`--${name}=hunter2`] });
  expect(problems).toEqual([expect.stringContaining('may not be given')]);
  expect(problems.join()).not.toContain('hunter2');
});

test('flags that tune a program are accepted, and etcd takes no other', () => {
  const extraArgs = [
    '--runtime-config=api/all=true',
    '--service-node-port-range=1-2',
    '--api-audiences=https://a',
    '--profiling',
    '',
  ];
  expect(problemsOf({ extraArgs })).toEqual([]);
  expect(problemsOf({ extraArgs: ['--quota-backend-bytes=8589934592'] }, 'etcd')).toEqual([]);
  for (const arg of ['--force-new-cluster', '--v=4', '--snapshot_count=1', '--snapshot-count'])
    expect(problemsOf({ extraArgs: [arg] }, 'etcd')).toEqual([expect.stringContaining('etcd takes only')]);
});

test('what has nothing to apply to is valid, and listed by its path', () => {
  const cluster = sampleCluster({
    labels: { 'app.kubernetes.io/managed-by': 'helm', team: 'red' },
    controlPlane: {
      components: {
        'openshift-controller-manager': { extraArgs: ['--config=x'] },
        etcd: { sidecarResources: { healthz: {} } },
        'ignition-server': { goRuntime: { gcPercent: 50 } },
      },
    },
  });
  expect(podProblems(cluster)).toEqual([]);
  expect(unappliedClusterSettings(cluster)).toEqual([
    'spec.labels["app.kubernetes.io/managed-by"]',
    'spec.controlPlane.components["openshift-controller-manager"]',
    'spec.controlPlane.components["etcd"].sidecarResources["healthz"]',
    'spec.controlPlane.components["ignition-server"].goRuntime',
  ]);
});

test.each([
  [['--quota-backend-bytes=8Gi'], 'a number of bytes'],
  [['--log-level=verbose'], 'debug, info'],
  [['--grpc-keepalive-timeout=20'], 'a duration'],
  [['--heartbeat-interval=500'], 'five times'],
  [['--heartbeat-interval=500', '--election-timeout=60000'], 'to 50000'],
])('etcd would exit on %j', (extraArgs, cause) => {
  expect(problemsOf({ extraArgs }, 'etcd')).toEqual([expect.stringContaining(cause)]);
});
