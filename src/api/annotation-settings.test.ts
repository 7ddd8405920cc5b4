import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sampleCluster } from '../../test/support/api-objects.ts';
import { damagedText, forAll } from '../../test/support/properties.ts';
import { readAnnotations } from './annotation-settings.ts';
import { effectiveSettings } from './pod-validation.ts';
import { controlPlane } from './spec/control-plane-pods.ts';
import { unappliedClusterSettings } from './unapplied-settings.ts';
import { validateHostedCluster } from './validation.ts';

const requests = (target) => `resource-request-override.hypershift.openshift.io/${target}`;
const keyOf = (name) => (name.includes('/') ? name : `hypershift.openshift.io/${name}`);
const annotated = (values, spec = {}) =>
  sampleCluster(spec, {
    annotations: Object.fromEntries(Object.entries(values).map(([name, value]) => [keyOf(name), value])),
  });

const all = {
  'restart-date': 'today',
  'control-plane-priority-class': 'bronze',
  'api-critical-priority-class': 'silver',
  'etcd-priority-class': 'gold\r\n',
  'default-security-context-uid': '2000',
  'image-overrides': 'etcd=example.com/etcd:1,\n coredns = example.com/dns:1,',
  'control-plane-operator-image': 'example.com/ours:1',
  'kube-apiserver-gomemlimit': '3GiB',
  'kube-apiserver-gogc': 'off',
  'kube-apiserver-verbosity-level': '4',
  'kube-apiserver-max-requests-inflight': '3000',
  'kube-apiserver-max-mutating-requests-inflight': '0',
  'kube-apiserver-goaway-chance': '0.001',
  'disable-profiling': 'kube-apiserver',
  [requests('kube-apiserver.kube-apiserver')]: 'memory=3Gi,cpu=2000m',
  [requests('kube-apiserver.konnectivity-server')]: 'cpu=0.5',
};

test("upstream's annotations become the typed fields", () => {
  const cluster = annotated(all);
  expect([validateHostedCluster(cluster), unappliedClusterSettings(cluster)]).toEqual([[], []]);
  expect(readAnnotations(cluster).controlPlane).toEqual({
    restartDate: 'today',
    images: {
      etcd: 'example.com/etcd:1',
      coredns: 'example.com/dns:1',
      hypershift: 'example.com/ours:1',
    },
    defaults: { securityContext: { runAsUser: 2000 } },
    components: {
      etcd: { priorityClassName: 'gold' },
      router: { priorityClassName: 'silver' },
      'oauth-openshift': { priorityClassName: 'silver' },
      'openshift-apiserver': { priorityClassName: 'silver' },
      'kube-apiserver': {
        priorityClassName: 'silver',
        resources: { requests: { memory: '3Gi', cpu: '2000m' } },
        sidecarResources: { 'konnectivity-server': { requests: { cpu: '0.5' } } },
        goRuntime: { memoryLimit: '3GiB', gcPercent: -1 },
        extraArgs: [
          '--v=4',
          '--max-requests-inflight=3000',
          '--max-mutating-requests-inflight=0',
          '--goaway-chance=0.001',
        ],
      },
      'kube-controller-manager': { priorityClassName: 'bronze' },
      'kube-scheduler': { priorityClassName: 'bronze' },
      'ignition-server': { priorityClassName: 'bronze' },
      'cluster-autoscaler': { priorityClassName: 'bronze' },
      'cloud-controller-manager': { priorityClassName: 'bronze' },
      'cluster-api': { priorityClassName: 'bronze' },
      'capi-provider': { priorityClassName: 'bronze' },
    },
  });
});

test("a component's field wins over an annotation, and an annotation over the defaults", () => {
  const cluster = annotated(all, {
    controlPlane: {
      defaults: { priorityClassName: 'default' },
      components: { 'kube-apiserver': { priorityClassName: 'own', resources: { requests: { cpu: 1 } } } },
    },
  });
  expect(Object.fromEntries(effectiveSettings(cluster))).toMatchObject({
    etcd: { priorityClassName: 'gold' },
    'kube-apiserver': { priorityClassName: 'own', resources: { requests: { cpu: 1, memory: '3Gi' } } },
  });
});

test('the restart annotation counts even where the field is set', () => {
  const dateWith = (date) =>
    readAnnotations(annotated({ 'restart-date': date }, { controlPlane: { restartDate: 'x' } })).controlPlane
      .restartDate;
  expect(dateWith('monday')).not.toBe(dateWith('tuesday'));
});

test.each([
  ['etcd-priority-class', 'Gold Class', 'lower-case'],
  ['default-security-context-uid', '0', 'from 1 to'],
  ['image-overrides', 'etcd', 'is not COMPONENT=IMAGE'],
  ['image-overrides', 'etcd=a,etcd=b', 'etcd is given twice'],
  ['kube-apiserver-gomemlimit', '3Gi', 'such as 3GiB'],
  ['kube-apiserver-gogc', '1e2', 'whole number'],
  ['kube-apiserver-verbosity-level', '4 --anonymous-auth', 'whole number'],
  ['kube-apiserver-goaway-chance', '0.5', 'from 0 to 0.02'],
  [requests('etcd'), 'cpu=1', 'COMPONENT.CONTAINER'],
  [requests('etcd.etcd'), 'memory', 'is not RESOURCE=AMOUNT'],
  [requests('etcd.etcd'), 'memory=3GB', 'such as 500m or 2Gi'],
  [requests('etcd.etcd'), 'memroy=3Gi', 'is not a resource'],
])('%s: %s is reported by its key', (name, value, text) => {
  expect(validateHostedCluster(annotated({ [name]: value }))).toEqual([
    { path: `metadata.annotations["${keyOf(name)}"]`, message: expect.stringContaining(text) },
  ]);
});

test('a request for a container that only upstream runs is valid, and listed as not applied', () => {
  const key = requests('oauth-openshift.oauth-server');
  const cluster = annotated({ [key]: 'cpu=1' });
  expect(validateHostedCluster(cluster)).toEqual([]);
  expect(unappliedClusterSettings(cluster)).toEqual([`metadata.annotations["${key}"]`]);
});

test('whatever the text, what is handed down fits the schema', () => {
  const text = fc.oneof(fc.string(), fc.stringMatching(/^[-\d.=, a]{0,12}$/));
  const property = fc.property(fc.constantFrom(...Object.keys(all)), text, (name, value) => {
    expect(
      controlPlane.optional().safeParse(readAnnotations(annotated({ [name]: value })).controlPlane).error,
    ).toBeUndefined();
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test('a damaged annotation applies, or is reported by its key and changes nothing', () => {
  const damaged = Object.entries(all).map(([name, value]) => fc.tuple(fc.constant(name), damagedText(value)));
  return forAll(
    fc.oneof(...damaged),
    ([name, value]) => {
      const { controlPlane: settings, problems } = readAnnotations(annotated({ [name]: value }));
      expect(controlPlane.optional().safeParse(settings).error).toBeUndefined();
      for (const { path } of problems)
        expect([path, settings]).toEqual([`metadata.annotations["${keyOf(name)}"]`, undefined]);
    },
    300,
  );
});
