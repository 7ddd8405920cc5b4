import { expect, test } from 'vitest';
import { commonComponents, sampleControlPlane } from '../../test/support/control-plane.ts';
import { labels } from '../api/names.ts';
import { renderComponent } from './render.ts';

function workload(name, spec = {}, state = {}, fields = {}) {
  const component = commonComponents.find((each) => each.name === name);
  return renderComponent(component, sampleControlPlane(spec, state, fields), () => ({ data: {} })).workload
    .spec;
}

const withSettings = (name, settings, defaults = {}) =>
  workload(name, { controlPlane: { defaults, components: { [name]: settings } } }).template.spec;
const commandOf = (name, extraArgs, defaults = []) =>
  withSettings(name, { extraArgs }, { extraArgs: defaults }).containers[0].command;

test("extra flags are the spec's exactly: empty, bare and repeated ones too, as text", () => {
  const flags = ['--empty=', '--bare', '--twice=a', '--twice=$(HOME)'];
  expect(commandOf('kube-scheduler', [...flags, '', ' --padded=1\r\n'])).toEqual([
    ...commandOf('kube-scheduler', []),
    '--empty=',
    '--bare',
    '--twice=a',
    '--twice=$$(HOME)',
    '--padded=1',
  ]);
});

test("a component's flag replaces the default's and ours, but adds to a list of plug-ins", () => {
  const command = commandOf(
    'kube-apiserver',
    ['--v=4', '--allow_privileged=false', '--enable-admission-plugins=A'],
    ['--v=2'],
  );
  expect(command.filter((arg) => /^--(v=|allow.privileged|enable-admission)/.test(arg))).toEqual([
    '--enable-admission-plugins=NodeRestriction',
    '--v=4',
    '--allow_privileged=false',
    '--enable-admission-plugins=A',
  ]);
});

test("default flags reach only Kubernetes' programs", () => {
  const reached = commonComponents.filter(({ name }) => commandOf(name, [], ['--v=2']).includes('--v=2'));
  expect(reached.map(({ name }) => name)).toEqual([
    'kube-apiserver',
    'kube-controller-manager',
    'kube-scheduler',
  ]);
});

test('a refused flag never runs, even from a spec that an earlier operator stored unchecked', () => {
  expect(commandOf('etcd', ['--force-new-cluster'])).toEqual(commandOf('etcd', []));
});

test('our request gives way to a lower limit', () => {
  const { resources } = withSettings('kube-apiserver', { resources: { limits: { cpu: 2, memory: '256Mi' } } })
    .containers[0];
  expect(resources).toEqual({
    requests: { cpu: '50m', memory: '256Mi' },
    limits: { cpu: '2', memory: '256Mi' },
  });
});

test('a spec cannot change the labels that pods are selected by', () => {
  const own = { [labels.component]: 'x', [labels.managedBy]: 'x', [labels.controlPlane]: 'x' };
  expect(workload('etcd', { labels: own })).toEqual(workload('etcd'));
});

test("a spec's affinity can drop our preferences, but not the spreading", () => {
  const none = {
    preferredDuringSchedulingIgnoredDuringExecution: [],
    requiredDuringSchedulingIgnoredDuringExecution: [],
  };
  const { affinity } = workload('kube-scheduler', {
    controllerAvailabilityPolicy: 'HighlyAvailable',
    controlPlane: { defaults: { affinity: { podAffinity: none, podAntiAffinity: none } } },
  }).template.spec;
  expect(affinity.podAffinity).toEqual(none);
  expect(
    affinity.podAntiAffinity.requiredDuringSchedulingIgnoredDuringExecution.map((term) => term.topologyKey),
  ).toEqual(['topology.kubernetes.io/zone', 'kubernetes.io/hostname']);
});

test.each([true, undefined])(
  'with awaitsZones %s, a highly available control plane is a single one',
  (awaitsZones) => {
    for (const { name } of commonComponents)
      expect(workload(name, { controllerAvailabilityPolicy: 'HighlyAvailable' }, { awaitsZones })).toEqual(
        workload(name),
      );
  },
);
