import { spawnSync } from 'node:child_process';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import * as helpers from '../support/node-config.ts';
import { parseYaml, toYamlDocuments } from '../../src/kube/yaml.ts';
import { resolveRelease } from '../../src/release/releases.ts';
import { cloudInitUserData } from '../../src/node-config/cloud-init.ts';
import { ignitionPayload, readPayload, userData } from '../../src/node-config/ignition.ts';
import { readPoolConfig } from '../../src/node-config/pool/read.ts';
import { credentialsScript, installScript, updateScript } from '../../src/node-config/scripts/scripts.ts';
import { workerConfig } from '../../src/node-config/worker.ts';

const { awkwardText, file, kubeletConfig, machineConfig, oneshot, sshKey } = helpers;
const packed = { compression: 'gzip', source: `data:;base64,${gzipSync('packed').toString('base64')}` };
const documents = [
  machineConfig({
    files: [
      file(`/etc/it's $(here)`, awkwardText, { user: { name: 'core' }, group: { id: 500 } }),
      { path: '/opt/packed', contents: packed },
    ],
    units: [
      oneshot('mine.service', '/bin/sh -c true'),
      { name: 'kubelet.service', dropins: [{ name: 'nice.conf', contents: '[Service]\nNice=-5\n' }] },
    ],
    kernelArguments: ['nosmt', 'console=ttyS0,115200n8'],
  }),
  kubeletConfig({ maxPods: 50 }),
];
const plain = {
  release: resolveRelease('kubernetes:1.34.3'),
  arch: 'amd64',
  nodePoolName: 'a.pool',
  dnsAddress: '172.31.0.10',
};
const proxy = { httpsProxy: 'http://user:pa$$@proxy:3128', noProxy: ['.svc'] };
const everything = {
  ...plain,
  config: readPoolConfig([{ origin: 'test', text: toYamlDocuments(documents) }]).config,
  taints: [{ key: 'example.com/a', value: 'b', effect: 'NoSchedule' }],
  network: { podRanges: [{ cidr: 'fd01::/48' }], serviceCIDRs: ['172.31.0.0/16'], machineCIDRs: [] },
  locations: { registryOverrides: [{ source: 'quay.io', target: 'mirror.example.com' }] },
  settings: { proxy, additionalCAs: 'CA', featureGates: { ImageVolume: true }, sshKeys: [`${sshKey} $(id)`] },
};
const join = {
  apiServerURL: 'https://192.0.2.1',
  apiServerCA: 'CA',
  kubeletClientCA: 'CA',
  bootstrapToken: 'a.b',
  pullSecret: '{}',
};

describe.each(Object.entries({ plain, everything }))('a config with %s settings', (_, input) => {
  const payload = ignitionPayload(workerConfig(input, 'revision', join));

  test.skipIf(!helpers.systemdAnalyze)('passes ignition-validate and systemd-analyze (needs systemd)', () =>
    helpers.expectValidPayload(payload),
  );

  test("makes scripts that parse, in which users' text is only ever quoted or encoded", () => {
    const config = readPayload(payload);
    expect(ignitionPayload(config)).toBe(payload);
    for (const script of [installScript(config), updateScript(config, {}), credentialsScript(config)]) {
      expect(spawnSync('sh', ['-n'], { input: script, encoding: 'utf8' })).toMatchObject({
        status: 0,
        stderr: '',
      });
      expect(script.replace(String.raw`'/etc/it'\''s $(here)'`, '')).not.toMatch(
        /\(here\)|pwned|\(id\)|pa\$/,
      );
    }
  });
});

test('cloud-init user data keeps the token off the command line, in a file that only root reads', () => {
  const text = cloudInitUserData(
    userData({ endpoint: '[fd00::1]:443', ca: 'CA', token: 'secret', nodePool: 'a/b', revision: 'r', proxy }),
  );
  const { write_files: files, runcmd } = parseYaml(text);
  expect(text).toMatch(/^#cloud-config\n/);
  expect(files.filter(({ content }) => content.includes(btoa('secret')))).toMatchObject([
    {
      permissions: '0600',
      content: expect.stringMatching(/url = "https:..\[fd00::1\]\/install"[^]*proxy = "http:..user:pa\$\$@/),
    },
  ]);
  expect(JSON.stringify(runcmd)).not.toMatch(`${btoa('secret')}`);
});
