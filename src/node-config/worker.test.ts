import { expect, test } from 'vitest';
import { resolveRelease } from '../release/releases.ts';
import { revisionOf, workerConfig } from './worker.ts';

const input = {
  release: resolveRelease('kubernetes:1.34.3'),
  arch: 'amd64',
  nodePoolName: 'pool',
  dnsAddress: '172.31.0.10',
};
const join = {
  apiServerURL: 'https://192.0.2.1:30001',
  apiServerCA: 'ROOT CA',
  kubeletClientCA: 'KUBELET CLIENT CA\n',
  bootstrapToken: 'TOKEN',
  pullSecret: 'PULL SECRET\n',
};

const { files, units } = workerConfig(input, 'REVISION', join);
const text = [
  ...files.map(
    ({ path, mode = 0o644, contents }) => `==> ${path} (${mode.toString(8)})\n${String(contents)}`,
  ),
  ...units.map(({ name, enabled, mask, contents = '', dropins = [] }) =>
    [
      `==> ${name}${enabled ? ' (enabled)' : ''}${mask ? ' (masked)' : ''}\n${contents}`,
      ...dropins.map((each) => `--> ${each.name}\n${each.contents}`),
    ].join(''),
  ),
].join('\n');

test('a worker is given these files and units', async () => {
  await expect(text).toMatchFileSnapshot('golden/worker.txt');
});

test("a node config is for real hosts: it has none of the sandbox's workarounds, and writes nothing under /usr", () => {
  expect(text).not.toMatch(
    /cgroupfs|KubeletInUserNamespace|failSwapOn|oomScoreAdj|restrict_oom|resolvConf: ""|evictionHard|disable_|http:/,
  );
  expect(files.filter(({ path }) => !/^\/(etc|opt|var)\//.test(path))).toEqual([]);
});

test('only root can read the credentials', () => {
  const secret = files.filter(({ contents }) => /TOKEN|PULL SECRET/.test(contents));
  expect(secret.map(({ mode }) => mode)).toEqual([0o600, 0o600]);
});

test('a revision keeps its name between versions of the operator, and changes with the release', () => {
  expect(revisionOf(input)).toMatchInlineSnapshot(`"091280a9"`);
  expect(revisionOf({ ...input, release: resolveRelease('kubernetes:1.33.4') })).not.toBe(revisionOf(input));
});
