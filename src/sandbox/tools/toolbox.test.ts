import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { mkdir, mkdtemp, readdir, rm, utimes, writeFile } from 'node:fs/promises';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { beforeEach, describe, expect, it } from 'vitest';
import { buildLayer } from '../../oci/layer.ts';
import { releases } from '../../release/releases.ts';
import { toolSets } from './catalog.ts';
import { upstreamVersion } from './debian.ts';
import { cacheFolder, homeFolder } from './folders.ts';
import { hostArchitecture } from '../host-architecture.ts';
import type { ReleaseFile, Tool } from './tool.ts';
import { ensureTools, type Toolbox } from './toolbox.ts';

const script = (output: string): string => `#!/bin/sh\necho ${output}\n`;
const sumOf = (data: string | Buffer, kind = 'sha256'): string => createHash(kind).update(data).digest('hex');
const output = (path: string): string => execFileSync(path, { encoding: 'utf8' }).trim();
const program = script('hello');
const served = '/maker.test/v1/hello';

let folder: string;
let mirror: string;
let requests: string[];
let routes: Record<string, string | Buffer | ((response: ServerResponse) => void)>;

beforeEach(async () => {
  folder = await mkdtemp(join(tmpdir(), "tools' "));
  requests = [];
  routes = { [served]: program };
  const server = createServer(({ url = '' }, response) => {
    requests.push(url);
    const route = routes[url];
    if (typeof route === 'function') route(response);
    else response.writeHead(route === undefined ? 404 : 200).end(route);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  mirror = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return async () => {
    server.close().closeAllConnections();
    await rm(folder, { recursive: true });
  };
});

/** As on a machine with neither micromamba nor apt. */
function ensure(set: Tool[] | 'sandbox', signal?: AbortSignal): Promise<Toolbox> {
  return ensureTools({
    cache: folder,
    set,
    signal,
    env: { PATH: folder, HYPERSHIFT_DOWNLOAD_MIRROR: mirror },
  });
}

function hello(release: Partial<ReleaseFile> = {}): Tool[] {
  const file = { url: 'https://maker.test/v1/hello', checksum: { sum: sumOf(program) }, ...release };
  return [{ name: 'hello', programs: ['hello'], download: () => file }];
}

async function tarball(paths: string[]): Promise<Buffer> {
  const files = Object.fromEntries(paths.map((path) => [`/${path}`, { content: script(path), mode: 0o644 }]));
  return gzipSync(await buffer(Readable.from((await buildLayer(files)).open())));
}

const cached = (): Promise<string[]> => readdir(join(folder, 'tools'));

describe("a maker's download", () => {
  it('is fetched once, and then comes from the cache', async () => {
    await ensure(hello());
    expect(output((await ensure(hello())).path('hello'))).toBe('hello');
    expect(requests).toEqual([served]);
  });

  it('follows a redirect', async () => {
    routes = {
      [served]: (response) => response.writeHead(302, { location: '/moved' }).end(),
      '/moved': program,
    };
    expect(output((await ensure(hello())).path('hello'))).toBe('hello');
  });

  it('is discarded when its checksum is wrong', async () => {
    routes[served] = script('something else');
    await expect(ensure(hello())).rejects.toThrow(/cannot fetch hello: .* has the checksum \w+, not \w+/);
    expect(await cached()).toEqual([]);
  });

  it('is discarded when it is cut short, and the next try succeeds', async () => {
    routes[served] = (response) => {
      response.writeHead(200, { 'content-length': program.length }).write('#!', () => response.destroy());
    };
    await expect(ensure(hello())).rejects.toThrow('was cut short');
    expect(await cached()).toEqual([]);
    routes[served] = program;
    expect(output((await ensure(hello())).path('hello'))).toBe('hello');
  });

  it('leaves nothing when it is interrupted', async () => {
    const interrupt = new AbortController();
    routes[served] = (response) => response.write('#!', () => interrupt.abort(new Error('interrupted')));
    await expect(ensure(hello(), interrupt.signal)).rejects.toThrow('interrupted');
    expect(await cached()).toEqual([]);
  });

  it('is checked against its own line of a published list of sums', async () => {
    const tools = hello({ checksum: { file: 'SUMS' } });
    routes['/maker.test/v1/SUMS'] = `${sumOf(program)}  other\n`;
    await expect(ensure(tools)).rejects.toThrow('has no checksum for hello');
    routes['/maker.test/v1/SUMS'] = `${sumOf('')}  other\r\n${sumOf(program)} *hello\r\n`;
    expect(output((await ensure(tools)).path('hello'))).toBe('hello');
  });

  it('names the address that is missing, and the program that an archive lacks', async () => {
    routes = {};
    await expect(ensure(hello())).rejects.toThrow(`${mirror}${served} answered 404`);
    const archive = (routes[served] = await tarball(['other']));
    const tools = hello({ checksum: { sum: sumOf(archive) }, member: (name) => name });
    await expect(ensure(tools)).rejects.toThrow('does not hold the program hello');
  });

  it("gives Kubernetes' programs from its server archive", async () => {
    const tools = toolSets['api-server'].slice(0, 1);
    const archive = await tarball(
      tools.flatMap(({ programs }) => programs).map((name) => `kubernetes/server/bin/${name}`),
    );
    const path = `/dl.k8s.io/v1.34.3/kubernetes-server-linux-${hostArchitecture}.tar.gz`;
    routes = { [path]: archive, [`${path}.sha512`]: sumOf(archive, 'sha512') };
    expect(output((await ensure(tools)).kubernetes('1.34.3', 'kubelet'))).toBe(
      'kubernetes/server/bin/kubelet',
    );
  });
});

describe.each<[string, Partial<Tool>]>([
  ['micromamba', { conda: { version: '1', packages: ['hello'] } }],
  ['apt-get', { debian: { suite: 'bookworm', version: '1', packages: ['hello'], folders: ['bin'] } }],
])('where %s is present but fails', (manager, pin) => {
  const tools = hello().map((tool) => ({ ...tool, ...pin }));
  beforeEach(async () => {
    for (const name of [manager, 'dpkg-deb']) {
      await writeFile(join(folder, name), `${script('out of order')}exit 1\n`, { mode: 0o755 });
    }
  });

  it("the maker's download is used, and kept", async () => {
    expect(output((await ensure(tools)).path('hello'))).toBe('hello');
    expect(output((await ensure(tools)).path('hello'))).toBe('hello');
    expect(requests).toEqual([served]);
  });

  it('both causes are given if that fails too', async () => {
    routes = {};
    await expect(ensure(tools)).rejects.toThrow(
      /cannot fetch hello: .*(apt|micromamba).*\n.* failed too: .* answered 404/,
    );
  });
});

describe('the cache', () => {
  it('ends with one whole copy when several installations race', async () => {
    const boxes = await Promise.all(Array.from({ length: 5 }, () => ensure(hello())));
    for (const box of boxes) expect(output(box.path('hello'))).toBe('hello');
    expect(await cached()).toEqual([expect.stringMatching(/^bin-/), expect.stringMatching(/^hello-/)]);
  });

  it("loses what a killed installation left long ago, and keeps a running one's folder", async () => {
    for (const name of ['.partial-old', '.partial-new'])
      await mkdir(join(folder, 'tools', name), { recursive: true });
    await utimes(join(folder, 'tools/.partial-old'), 0, 0);
    await ensure(hello());
    expect((await cached()).filter((name) => name.startsWith('.'))).toEqual(['.partial-new']);
  });

  it('follows the XDG folders unless a setting overrides them', () => {
    expect(cacheFolder({ HOME: '/h', XDG_CACHE_HOME: 'relative' })).toBe('/h/.cache/hypershift');
    expect(cacheFolder({ XDG_CACHE_HOME: '/x', HYPERSHIFT_CACHE: '/c' })).toBe('/c');
    expect(homeFolder({ HOME: '/h' })).toBe('/h/.local/state/hypershift');
    expect(homeFolder({ XDG_STATE_HOME: '/x', HYPERSHIFT_HOME: '' })).toBe('/x/hypershift');
  });
});

describe("a program with no maker's binary", () => {
  it('comes from the PATH', async () => {
    await writeFile(join(folder, 'ip'), script('from the host'), { mode: 0o755 });
    expect(output((await ensure(toolSets.network)).path('ip'))).toBe('from the host');
  });

  it('is named with all the others that are missing, before anything is fetched', async () => {
    await expect(ensure('sandbox')).rejects.toThrow(
      /nft: install the package nftables\n {2}ip: install the package iproute2.*\n {2}haproxy: .*\n {2}busybox: /,
    );
    expect(requests).toEqual([]);
  });
});

describe('the pins', () => {
  it('cover every release', () => {
    const names = toolSets.sandbox.map(({ name }) => name);
    for (const { version } of releases) expect(names).toContain(`kubernetes-${version}`);
  });

  it("survive Debian's own revisions", () => {
    const versions = ['1:1.35.0-4+deb12u1+b1', '1.6.20~ds1-1+deb12u9', '1.1.5+ds1-1'];
    expect(versions.map(upstreamVersion)).toEqual(['1.35.0', '1.6.20', '1.1.5']);
  });
});
