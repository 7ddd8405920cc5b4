// Times `make demo` in a fresh clone with empty caches. That needs the network, so it is not one of the runner's tests.
// The downloads come first, and then the demo runs in a network namespace, where it leaves no link behind.
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { run } from '../../src/sandbox/linux/run.ts';
import { cacheFolder } from '../../src/sandbox/tools/folders.ts';
import { ensureTools } from '../../src/sandbox/tools/toolbox.ts';
import { isolationCommand } from '../runner/isolation.ts';
import { stopSignal } from '../runner/stop-signal.ts';
import { Figures, runs } from './figures.ts';

const figures = new Figures('first-run');
const signal = stopSignal();
const isolation = await isolationCommand({ cache: cacheFolder(), signal });
if (!isolation) throw new Error('this needs a network namespace. Run it as root');

for (const _ of runs(3)) {
  const folder = await mkdtemp(join(tmpdir(), 'first-run-'));
  const [clone, cache] = [join(folder, 'clone'), join(folder, 'cache')];
  const env = {
    ...process.env,
    HYPERSHIFT_HOME: join(folder, 'home'),
    HYPERSHIFT_CACHE: cache,
    npm_config_cache: join(folder, 'npm'),
  };
  const options = { env, signal, timeoutMs: 20 * 60_000 };
  await run(['git', 'clone', '--quiet', '.', clone]);
  try {
    await figures.time('make demo, in all', async () => {
      await figures.time('npm ci', () => run(['make', '-C', clone, 'set-up'], options));
      await figures.time('Fetching the programs', () => ensureTools({ cache, set: 'sandbox', signal }));
      await figures.time('Building, and the demo itself', () =>
        run([...isolation, 'make', '-C', clone, 'demo'], options),
      );
    });
  } finally {
    await run([process.execPath, 'bin/hypershift', 'dev', 'down'], { env });
    await rm(folder, { recursive: true });
  }
}
figures.report();
