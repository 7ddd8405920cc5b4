// Usage: tsx test/run.ts SUITE... [-- vitest arguments], with the suites of runner/suites.ts
// Fetches the tools while there is a network, then hands over to runner/main.ts where there is none.
import { spawn } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { messageOf } from '../src/kube/errors.ts';
import { onAbort } from '../src/kube/waiting.ts';
import { cacheFolder } from '../src/sandbox/tools/folders.ts';
import { ensureTools } from '../src/sandbox/tools/toolbox.ts';
import { isolationCommand } from './runner/isolation.ts';
import { stopSignal } from './runner/stop-signal.ts';
import { canRun, parseArguments, type Suite } from './runner/suites.ts';
import { fetchOutsidePrograms } from './support/outside-programs.ts';

const signal = stopSignal();
const tools = { cache: cacheFolder(), signal, report: console.log };

/** Returns why the sandbox's tools are missing, if the suites can do without them. */
async function fetchTools(suites: Suite[]): Promise<string | undefined> {
  if (!suites.some(({ needsTools }) => needsTools)) return undefined;
  for (const { prepare } of suites) await prepare?.(signal);
  const outside = suites.flatMap(({ outsidePrograms = [] }) => outsidePrograms);
  await fetchOutsidePrograms(outside, signal).catch((error: unknown) => {
    // The other scenarios need neither moto nor the micromamba that fetches it.
    if (signal.aborted || outside.some((name) => name !== 'moto_server')) throw error;
    console.log(`The scenarios that call moto will fail: ${messageOf(error)}`);
  });
  await ensureTools({ ...tools, set: 'release-readers' }).catch((error: unknown) =>
    console.log(`The tests with crane and oc will be skipped: ${messageOf(error)}`),
  );
  await ensureTools({ ...tools, set: 'fleet' }).catch((error: unknown) =>
    console.log(`The tests with Prometheus, Helm and Kustomize will be skipped: ${messageOf(error)}`),
  );
  try {
    await ensureTools({ ...tools, set: 'sandbox' });
    await ensureTools({ ...tools, set: 'validators' });
    return undefined;
  } catch (error) {
    if (signal.aborted || suites.some(({ needsRoot }) => needsRoot)) throw error;
    console.log(`The tests of the sandbox's images will be skipped: ${messageOf(error)}`);
    await ensureTools({ ...tools, set: 'api-server' });
    return messageOf(error).replaceAll(/\s+/g, ' ').slice(0, 300);
  }
}

async function run(args: string[]): Promise<number> {
  const missingTools = await fetchTools(parseArguments(args).suites.filter(canRun));
  const isolation = await isolationCommand(tools);
  if (!isolation)
    console.log("This user cannot make a network namespace, so tests use the machine's loopback.");

  const main = fileURLToPath(new URL('runner/main.ts', import.meta.url));
  const [program = '', ...rest] = [...(isolation ?? []), process.execPath, '--import', 'tsx', main, ...args];
  // The channel carries nothing. It closes if this process is killed, which tells the other to clean up.
  const child = spawn(program, rest, {
    cwd: new URL('..', import.meta.url),
    env: { ...process.env, HYPERSHIFT_CACHE: tools.cache, HYPERSHIFT_TEST_MISSING_TOOLS: missingTools },
    stdio: ['ignore', 'inherit', 'inherit', 'ipc'],
  });
  onAbort(signal, () => child.kill('SIGTERM'));
  return new Promise((resolve, reject) => child.on('error', reject).on('exit', (code) => resolve(code ?? 1)));
}

process.exitCode = await run(process.argv.slice(2)).catch((error: unknown) => {
  console.error(`error: ${messageOf(error)}`);
  return 1;
});
