import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { InvalidArgumentError, type Command } from 'commander';
import { shellQuote } from '../../kube/shell-quote.ts';
import { cacheFolder, homeFolder } from '../../sandbox/tools/folders.ts';
import { maxNodes } from '../../sandbox/topology.ts';
import { interruptSignal } from '../interrupt.ts';
import { columns } from '../terminal.ts';

export function registerDev(program: Command): void {
  const dev = program
    .command('dev')
    .description('Run a management cluster with real nodes on this machine')
    .addHelpText('after', "\nHYPERSHIFT_HOME holds a sandbox's state, and HYPERSHIFT_CACHE its downloads.");

  dev
    .command('up')
    .description('Start the sandbox, or bring it back with its data')
    .option('--nodes <count>', 'management nodes; can only grow (default: 1, or as before)', parseNodeCount)
    .option('--internet', 'let nodes and machines reach the outside through NAT')
    .option('--no-internet', 'take that route away again')
    .action(up);
  dev.command('down').description('Delete the sandbox and all its clusters; keep the downloads').action(down);
  dev.command('status').description("Show the sandbox's nodes and machines").action(status);
  dev.command('env').description('Print the settings for a shell: eval "$(hypershift dev env)"').action(env);
  dev
    .command('load-image')
    .description('Make an image available to every node and machine')
    .argument('<file>', 'an archive from `docker save`, or an OCI archive; may be gzipped')
    .option('--name <image>', "the name to give it (default: the archive's own)")
    .action(loadImage);
}

function parseNodeCount(text: string): number {
  const count = /^\d+$/.test(text) ? Number(text) : 0;
  if (count < 1 || count > maxNodes)
    throw new InvalidArgumentError(`Give a whole number from 1 to ${maxNodes}.`);
  return count;
}

async function up(options: { nodes?: number; internet?: boolean }): Promise<void> {
  const { sandboxUp } = await import('../../sandbox/up.ts');
  await sandboxUp({
    ...options,
    home: homeFolder(),
    cache: cacheFolder(),
    distFolder: dirname(fileURLToPath(import.meta.url)),
    report: (line) => console.error(line),
    signal: interruptSignal(),
  });
  const home = process.env.HYPERSHIFT_HOME ? `HYPERSHIFT_HOME=${shellQuote(homeFolder())} ` : '';
  console.log(`The sandbox is ready. To use it: eval "$(${home}hypershift dev env)"`);
}

async function down(): Promise<void> {
  const { sandboxDown } = await import('../../sandbox/down.ts');
  console.log(await sandboxDown(homeFolder(), interruptSignal()));
}

async function status(): Promise<void> {
  const { sandboxStatus } = await import('../../sandbox/status.ts');
  const tables = await sandboxStatus(homeFolder());
  console.log(tables.map((rows) => columns(rows, '  ').join('\n')).join('\n\n'));
}

async function env(): Promise<void> {
  const { shellEnv } = await import('../../sandbox/shell-env.ts');
  console.log(shellEnv(homeFolder()));
}

async function loadImage(file: string, { name }: { name?: string }): Promise<void> {
  const { loadImageInto } = await import('../../sandbox/load-image.ts');
  for (const loaded of await loadImageInto(homeFolder(), { file, name, signal: interruptSignal() })) {
    console.log(`Loaded ${loaded}`);
  }
}
