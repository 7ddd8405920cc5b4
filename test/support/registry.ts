import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Toolbox } from '../../src/sandbox/tools/toolbox.ts';
import { freePort, startDaemon } from './daemon.ts';

export interface Registry {
  url: string;
  stop(): Promise<void>;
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
    async stop() {
      await daemon.stop();
      await rm(folder, { recursive: true, force: true });
    },
  };
}
