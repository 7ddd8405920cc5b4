// `hypershift release` against real registries: one that takes a password, and one that takes tokens.
import { execFile } from 'node:child_process';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { parseReleaseInfo } from '../../src/release/release-info.ts';
import { coreComponents } from '../../src/release/releases.ts';
import { cacheFolder } from '../../src/sandbox/tools/folders.ts';
import { ensureTools } from '../../src/sandbox/tools/toolbox.ts';
import { runCli } from '../support/cli.ts';
import { folderWith } from '../support/loopback.ts';
import { pullSecretFor, startPrivateRegistry } from '../support/private-registry.ts';
import { sandboxTools } from '../support/registry.ts';
import { imageWith, listOf, referencesOf, sampleRelease } from '../support/release-images.ts';

const { tools } = await sandboxTools();
const readers = await ensureTools({ cache: cacheFolder(), set: 'release-readers' }).catch(() => undefined);
const calico = `apiVersion: apps/v1
kind: DaemonSet
metadata: { name: calico-node }
spec: { template: { spec: { containers: [{ name: node, image: 'example.com/calico:3' }] } } }
`;

describe.skipIf(!tools)('hypershift release', () => {
  let origin, mirror, flags, overrides, built, digest, etcd;

  const release = (...args) => runCli(['release', ...args, ...flags]);
  const output = async (...args) => {
    const outcome = await release(...args);
    expect(outcome).toMatchObject({ code: 0 });
    return outcome.stdout;
  };
  const reader = async (registry, program, ...args) => {
    const folder = dirname(registry.pullSecretFile);
    const env = { HOME: folder, DOCKER_CONFIG: folder, SSL_CERT_FILE: registry.caFile };
    return (await promisify(execFile)(readers.path(program), args, { env })).stdout.trim();
  };

  beforeAll(async () => {
    [origin, mirror] = await Promise.all([
      startPrivateRegistry(tools, { bearer: true }),
      startPrivateRegistry(tools),
    ]);
    overrides = `--registry-overrides=example.com=${origin.host}`;
    built = `${origin.host}/acme/release:1`;
    const shared = await imageWith({ '/program': 'the same in every image' });
    for (const name of coreComponents) await origin.pusher.push(name, '1.34.3', shared);
    await origin.pusher.push('calico', '3', shared);
    etcd = listOf({ amd64: shared, arm64: await imageWith({ '/program': 'for arm64' }, 'arm64') });
    await origin.pusher.push('etcd', '3.6', etcd);
    const base = await imageWith(referencesOf(sampleRelease('1.34.3')), 'arm64');
    await origin.pusher.push('release', '1.34.3', listOf({ arm64: base }));
  });
  afterAll(() => Promise.all([origin?.stop(), mirror?.stop()]));

  /** Flags for both registries, and the path of a file. */
  async function prepare(files = {}) {
    const auths = {
      ...JSON.parse(pullSecretFor(origin.host)).auths,
      ...JSON.parse(pullSecretFor(mirror.host)).auths,
    };
    const folder = await folderWith({ auth: JSON.stringify({ auths }), ca: origin.ca + mirror.ca, ...files });
    flags = [`--pull-secret=${join(folder, 'auth')}`, `--ca-file=${join(folder, 'ca')}`];
    return (name) => join(folder, name);
  }

  test('build pins every image by digest, and gives the same digest each time', async () => {
    const path = await prepare({ lf: calico, windows: `\uFEFF${calico.replaceAll('\n', '\r\n')}` });
    const build = (file) =>
      output(
        'build',
        '--from=example.com/release:1.34.3',
        `--to=${built}`,
        '--image=etcd=example.com/etcd:3.6',
        `--network=Calico=${path(file)}`,
        overrides,
      );
    const printed = await build('lf');
    expect(await build('windows')).toBe(printed);
    digest = printed.trim().replace(`${built}@`, '');

    const text = await output('info', built);
    expect(text).toMatch(
      new RegExp(`Digest: +${digest}\nKubernetes: +1.34.3\n.*\nNetworks: +Builtin, Calico`),
    );
    expect(text).toContain(`example.com/etcd:3.6@${etcd.manifest.digest}`);
    const [read] = await parseReleaseInfo(await output('info', built, '-o=yaml'));
    expect(read.networkManifests.Calico).toMatch(/example.com\/calico:3@sha256:/);
    expect(Object.values(read.images).filter((image) => !image.includes('@sha256:'))).toEqual([]);
  });

  test.skipIf(!readers)('crane and oc read what build makes, and we read what they print', async () => {
    expect(await reader(origin, 'crane', 'validate', `--remote=${built}`)).toBe(`PASS: ${built}`);
    expect(await reader(origin, 'crane', 'digest', built)).toBe(digest);
    const oc = (...args) =>
      reader(
        origin,
        'oc',
        'adm',
        'release',
        'info',
        built,
        `--registry-config=${origin.pullSecretFile}`,
        ...args,
      );
    const text = await oc();
    expect(text).toMatch(/^Name: +1\.34\.3$/m);
    expect(text).toMatch(/kubernetes +1\.34\.3/);
    expect(text).not.toMatch(/warning/i);
    const [read] = await parseReleaseInfo(await oc('-o=json'));
    expect(read).toMatchObject({
      name: built,
      digest,
      images: { etcd: `example.com/etcd:3.6@${etcd.manifest.digest}` },
    });
  });

  test('mirror copies every platform of every image under the same digest, and only once', async () => {
    await prepare();
    const copy = () => release('mirror', built, `--to=${mirror.host}/offline/`, overrides);
    const first = await copy();
    const releases = `${mirror.host}/offline/${origin.host.replace(':', '-')}`;
    expect(parse(first.stdout).imageContentSources).toEqual([
      { source: origin.host, mirrors: [releases] },
      { source: 'example.com', mirrors: [`${mirror.host}/offline/example.com`] },
    ]);
    expect(first.stderr.match(/^Copied/gm)).toHaveLength(coreComponents.length + 2);
    expect((await copy()).stderr).not.toContain('Copied');
    expect(await output('info', `${releases}/acme/release:1`)).toContain(digest);
    if (!readers) return;
    const copied = `${mirror.host}/offline/example.com/etcd:3.6`;
    expect(await reader(mirror, 'crane', 'digest', copied)).toBe(etcd.manifest.digest);
    expect(await reader(mirror, 'crane', 'validate', `--remote=${copied}`)).toBe(`PASS: ${copied}`);
  });

  test('info needs no registry for a built-in release', async () => {
    const { stdout } = await runCli([
      'release',
      'info',
      'kubernetes:1.33.4',
      '--image-for=aws-cloud-controller-manager',
    ]);
    expect(stdout).toBe('registry.k8s.io/provider-aws/cloud-controller-manager:v1.33.0\n');
  });

  test('each refusal names its cause, and pushes nothing', async () => {
    const path = await prepare({ wrong: pullSecretFor(origin.host, 'hunter2'), prose: 'just: text\n' });
    const target = `${origin.host}/refused:1`;
    const build = ['build', '--from=example.com/release:1.34.3', `--to=${target}`, overrides];
    const cases = [
      [[...build, '--without=etcd,pause'], 'it lacks the components etcd, pause'],
      [
        [...build, '--image=etcd=example.com/etcd:0'],
        `digest of example.com/etcd:0: ${origin.host} has no such image`,
      ],
      [[...build, `--network=Calico=${path('prose')}`], 'document 1 has no apiVersion or kind'],
      [
        ['info', built, `--pull-secret=${path('wrong')}`],
        "does not let the pull secret's credentials read acme/release",
      ],
      [['info', built, `--ca-file=${mirror.caFile}`], 'its certificate is not signed by a trusted CA'],
      [['info', `${origin.host}/etcd:3.6`], 'it is not a release'],
    ];
    for (const [[command, ...args], cause] of cases) {
      const outcome = await runCli(['release', command, ...flags, ...args]);
      expect(outcome).toEqual({ code: 1, stdout: '', stderr: expect.stringContaining(cause) });
      expect(outcome.stderr).not.toContain('hunter2');
    }
    expect((await release('info', target)).stderr).toContain('has no such image');
  });
});
