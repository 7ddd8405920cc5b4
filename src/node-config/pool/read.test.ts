import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { file, kubeletConfig, machineConfig } from '../../../test/support/node-config.ts';
import { toYamlDocuments } from '../../kube/yaml.ts';
import { readPoolConfig } from './read.ts';

const read = (...texts) =>
  readPoolConfig(
    texts.map((text, index) => ({
      origin: `ConfigMap c${index}`,
      text: typeof text === 'string' ? text : toYamlDocuments([text].flat()),
    })),
  );

const sample = `# For the batch pool
apiVersion: machineconfiguration.openshift.io/v1
kind: KubeletConfig
spec:
  kubeletConfig:
    maxPods: 50
---
apiVersion: machineconfiguration.openshift.io/v1
kind: MachineConfig
metadata: { name: 50-motd, creationTimestamp: null }
spec:
  kernelArguments: [nosmt]
  config:
    ignition: { version: 3.2.0 }
    storage:
      files:
        - path: /etc/motd
          mode: 0644
          contents:
            source: data:,hunter2%0A
    systemd:
      units:
        - name: a.service
          contents: |
            [Service]
            ExecStart=/bin/true
`;

test.each([
  ['maxPods: 50', 'maxPod: 50', 'line 6: spec.kubeletConfig.maxPod is not a known field'],
  ['maxPods: 50', 'maxPods: many', 'line 6: spec.kubeletConfig.maxPods must be a number'],
  ['maxPods: 50', 'cgroupDriver: cgroupfs', 'line 6: spec.kubeletConfig.cgroupDriver cannot be changed'],
  [
    'maxPods: 50',
    'cpuManagerPolicy: static',
    'line 6: spec.kubeletConfig.cpuManagerPolicy needs reservedSystemCPUs',
  ],
  [
    'maxPods: 50',
    'imageGCHighThresholdPercent: 70',
    'line 6: spec.kubeletConfig.imageGCHighThresholdPercent must leave',
  ],
  [
    'maxPods: 50',
    'systemReserved: { memory: 1GB }',
    'line 6: spec.kubeletConfig.systemReserved.memory must be a quantity',
  ],
  ['[nosmt]', '[hugepages=4, hugepages=4]', 'line 12: spec.kernelArguments repeats hugepages=4'],
  [
    '/bin/true',
    '/bin/true \\\n            # why\n            more',
    'line 24: spec.config.systemd.units[0].contents',
  ],
  ['/etc/motd', '/etc/systemd/system/containerd.service.d/10-hypershift.conf', 'is written by HyperShift'],
  ['kind: MachineConfig', 'kind: Pod', 'line 9: kind must be one of MachineConfig,'],
  ['nosmt', '"a;reboot"', 'line 12: spec.kernelArguments[0] may hold only'],
  ['3.2.0', '2.2.0', 'line 14: spec.config.ignition.version must be a version 3'],
  ['/etc/motd', '/usr/bin/motd', 'line 17: spec.config.storage.files[0].path is under /usr'],
  ['/etc/motd', '/etc/../usr/motd', 'line 17: spec.config.storage.files[0].path must be an absolute path'],
  [
    '/etc/motd',
    '"/etc/a\\n/etc/passwd"',
    'line 17: spec.config.storage.files[0].path must be an absolute path',
  ],
  ['/etc/motd', '/etc/kubernetes', 'line 17: spec.config.storage.files[0].path is a folder'],
  ['/etc/motd', '/etc/kubernetes/kubelet.yaml', 'is written by HyperShift. Use a KubeletConfig'],
  [
    '/etc/motd',
    '/etc/systemd/system/a.service',
    'line 17: spec.config.storage.files[0].path is also the file of a unit',
  ],
  ['mode: 0644', 'mode: 644', 'line 18: spec.config.storage.files[0].mode must be at most 0777'],
  [
    'data:,hunter2%0A',
    'https://user:hunter2@example.com',
    'line 20: spec.config.storage.files[0].contents.source must be a data: URL',
  ],
  [
    'data:,hunter2%0A',
    'data:;base64,hunter2',
    'line 20: spec.config.storage.files[0].contents.source has bad base64',
  ],
  ['a.service', '../a.service', 'line 23: spec.config.systemd.units[0].name must be the name of a unit'],
  ['a.service', 'kubelet.service', 'line 23: spec.config.systemd.units[0].name is HyperShift'],
  ['[Service]', '[Service', 'line 24: spec.config.systemd.units[0].contents'],
  ['    storage:', '\tstorage:', 'invalid YAML at line 15'],
])('%s as %s is refused with its ConfigMap and line, and without its content', (right, wrong, message) => {
  const { problem } = read(sample, sample.replace(right, wrong));
  expect(problem).toMatch(/^ConfigMap c1[,:]/);
  expect(problem).toContain(message);
  expect(problem).not.toContain('hunter2');
});

test('the hash keeps between versions, and ignores how the text was saved, split or ordered', () => {
  const { hash } = read(sample).config;
  const [first, second] = sample.split('---\n');
  expect(hash).toMatchInlineSnapshot(`"779f6d9ab62529ec"`);
  for (const same of [
    read(`\uFEFF\n${sample.replaceAll('\n', '\r\n')}---\n`),
    read(second, first),
    read(
      sample
        .replace('data:,hunter2%0A', `data:text/plain;base64,${btoa('hunter2\n')}`)
        .replace('0644', '420'),
    ),
  ])
    expect(same.config.hash).toBe(hash);
  expect(read(sample.replace('hunter2', 'hunter3')).config.hash).not.toBe(hash);
  expect(read('# nothing yet\n', kubeletConfig({})).config.hash).toBeUndefined();
});

test('of two MachineConfigs with the same file, the later name wins', () => {
  const having = (name) => machineConfig({ name, files: [file('/etc/a', name)] });
  expect(
    read(having('99-mine'), having('00-base')).config.machine.files.map(({ contents }) => String(contents)),
  ).toEqual(['99-mine']);
});

test('a feature gate is traced to the last ConfigMap that names it', () => {
  const { gates } = read(
    kubeletConfig({ featureGates: { First: true, Both: true } }),
    kubeletConfig({ featureGates: { Both: false } }),
  ).config;
  expect(gates).toEqual([
    { name: 'First', enabled: true, where: expect.stringMatching(/^ConfigMap c0, line \d+: .*\.First$/) },
    { name: 'Both', enabled: false, where: expect.stringMatching(/^ConfigMap c1, line \d+: .*\.Both$/) },
  ]);
});

test('what has no effect is listed with its line', () => {
  const mirrors = {
    apiVersion: 'config.openshift.io/v1',
    kind: 'ImageDigestMirrorSet',
    spec: { imageDigestMirrors: [{ source: 'quay.io/a', mirrors: ['mirror.example.com/b'] }] },
  };
  const { idle } = read(machineConfig({ kernelType: 'realtime', fips: false }), mirrors).config;
  expect(idle).toEqual([
    expect.stringMatching(/^ConfigMap c1, line 5: spec.imageDigestMirrors\[0\]/),
    expect.stringMatching(/^ConfigMap c0, line \d+: spec.kernelType$/),
  ]);
});

test('a config that is too large, or unpacks or expands too far, is refused', () => {
  const contents = {
    compression: 'gzip',
    source: `data:;base64,${gzipSync(Buffer.alloc(8 << 20)).toString('base64')}`,
  };
  expect(read(machineConfig({ files: [{ path: '/etc/a', contents }] })).problem).toContain(
    'unpacks to more than',
  );
  expect(read('#'.repeat(300_000), '#'.repeat(300_000)).problem).toContain('512 KiB in all');
  expect(read('kind: MachineConfig\nspec: &a { b: *a }').problem).toContain('refers to itself');
  expect(read(`a: &a ${'x'.repeat(100_000)}\nb: [${'*a,'.repeat(9)}]`).problem).toContain('expands too far');
  expect(read(`spec: ${'['.repeat(50_000)}`).problem).toContain('nested more than 256 levels');
  expect(read(`spec: [${'a,'.repeat(50_000)}]`).problem).toContain('over 100000 YAML tokens');
});
