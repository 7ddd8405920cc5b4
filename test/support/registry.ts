import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { mediaTypes, type RunConfig } from '../../src/oci/image.ts';
import { parseReference } from '../../src/oci/reference.ts';
import { cacheFolder } from '../../src/sandbox/tools/folders.ts';
import { ensureTools, type Toolbox } from '../../src/sandbox/tools/toolbox.ts';
import { freePort, startDaemon } from './daemon.ts';

export interface Registry {
  url: string;
  pull(name: string): Promise<{ config: RunConfig; layers: Buffer[] }>;
  stop(): Promise<void>;
}

/** The sandbox's tools, or the reason to skip where test/run.ts could not fetch them. */
export async function sandboxTools(): Promise<{ tools?: Toolbox; missing?: string }> {
  const missing = process.env.HYPERSHIFT_TEST_MISSING_TOOLS;
  return missing ? { missing } : { tools: await ensureTools({ cache: cacheFolder(), set: 'sandbox' }) };
}

/** The sandbox's registry program, empty, on loopback. */
export async function startRegistry(tools: Toolbox): Promise<Registry> {
  const folder = await mkdtemp(join(tmpdir(), 'registry-'));
  const address = `127.0.0.1:${await freePort()}`;
  const config = {
    version: '0.1',
    log: { level: 'error' },
    storage: { filesystem: { rootdirectory: folder } },
    http: { addr: address },
  };
  await writeFile(join(folder, 'config.json'), JSON.stringify(config));
  const url = `http://${address}`;
  const daemon = await startDaemon(
    tools.path('docker-registry'),
    ['serve', join(folder, 'config.json')],
    async () => (await fetch(`${url}/v2/`)).text(),
  );
  return {
    url,
    pull: (name) => pull(url, name),
    async stop() {
      await daemon.stop();
      await rm(folder, { recursive: true, force: true });
    },
  };
}

async function pull(url: string, name: string): ReturnType<Registry['pull']> {
  const { repository, tag } = parseReference(name);
  const get = async (path: string): Promise<Buffer> => {
    const response = await fetch(`${url}/v2/${repository}/${path}`, {
      headers: { accept: mediaTypes.manifest },
    });
    const body = Buffer.from(await response.arrayBuffer());
    if (!response.ok) throw new Error(`${repository}/${path} answered ${response.status}`);
    return body;
  };
  const blob = ({ digest }: { digest: string }): Promise<Buffer> => get(`blobs/${digest}`);
  const manifest = JSON.parse(String(await get(`manifests/${tag}`)));
  return {
    config: JSON.parse(String(await blob(manifest.config))).config,
    layers: await Promise.all(manifest.layers.map(blob)),
  };
}
