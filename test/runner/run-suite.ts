import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmod, mkdir, mkdtemp, readdir, readFile, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { messageOf } from '../../src/kube/errors.ts';
import { abortable, withDeadline } from '../../src/kube/waiting.ts';
import { Offspring } from './offspring.ts';
import type { Plan, Suite } from './suites.ts';
import { readTally, type Tally } from './tally.ts';

const sandboxDownMs = 60_000;

/** Runs one suite to its end, its time limit or the signal, and leaves no process or folder behind. */
export async function runSuite(suite: Suite, plan: Plan, signal: AbortSignal): Promise<Tally> {
  const folder = await realpath(await mkdtemp(join(tmpdir(), 'hypershift-test-')));
  await chmod(folder, 0o755);
  await mkdir(join(folder, 'tmp'));
  const env = environment(folder);
  const reporters = ['default', resolve('test/runner/tally.ts')].map((name) => `--reporter=${name}`);
  const args = ['run', `--project=${suite.name}`, '--passWithNoTests', ...reporters, ...plan.vitestArgs];
  const vitest = spawn(process.execPath, ['node_modules/vitest/vitest.mjs', ...args], {
    env,
    stdio: ['ignore', 'inherit', 'inherit'],
    detached: true,
  });
  if (vitest.pid === undefined) throw new Error('cannot start vitest');
  const offspring = new Offspring(vitest.pid, folder);

  const problems: string[] = [];
  const limit = { ms: suite.limitSeconds * 1000, message: `timed out after ${suite.limitSeconds} s`, signal };
  await withDeadline(limit, (until) => abortable(once(vitest, 'exit'), until)).catch((error: unknown) =>
    problems.push(messageOf(error)),
  );
  const exitedBadly = problems.length === 0 && vitest.exitCode !== 0;

  await offspring.endSession(plan.graceSeconds * 1000);
  problems.push(...(await removeSandboxes(folder, env)));
  const survivors = await offspring.endAll(plan.graceSeconds * 1000);
  if (survivors.length > 0) problems.push(`could not end the processes ${survivors.join(', ')}`);

  const tally = await readTally(folder);
  if (exitedBadly && tally.failed.length === 0)
    problems.push(`vitest ended with ${vitest.exitCode ?? vitest.signalCode}`);
  await removeFolder(folder).catch((error: unknown) => problems.push(messageOf(error)));
  for (const error of problems) tally.failed.push({ name: `the ${suite.name} suite`, error });
  return tally;
}

function environment(folder: string): NodeJS.ProcessEnv {
  // No test may find the user's own cluster or AWS account, or send loopback traffic to a proxy.
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(KUBERNETES_SERVICE_.*|AWS_.*|(HTTPS?|ALL)_PROXY)$/i.test(name),
  );
  return {
    ...Object.fromEntries(inherited),
    AWS_EC2_METADATA_DISABLED: 'true',
    HYPERSHIFT_TEST_TMP: folder,
    HYPERSHIFT_HOME: join(folder, 'sandbox-main'),
    KUBECONFIG: join(folder, 'no-kubeconfig'),
    TMPDIR: join(folder, 'tmp'),
  };
}

/** Signals alone would leave a sandbox's cgroups behind. Returns what went wrong. */
async function removeSandboxes(folder: string, env: NodeJS.ProcessEnv): Promise<string[]> {
  const homes = (await readdir(folder)).filter((name) => name.startsWith('sandbox-'));
  const results = await Promise.allSettled(
    homes.map((home) =>
      // In a session of its own, so that a second Ctrl-C does not reach it.
      promisify(execFile)('setsid', [process.execPath, 'bin/hypershift', 'dev', 'down'], {
        env: { ...env, HYPERSHIFT_HOME: join(folder, home) },
        timeout: sandboxDownMs,
        killSignal: 'SIGKILL',
      }),
    ),
  );
  return results.flatMap((result) => (result.status === 'rejected' ? [messageOf(result.reason)] : []));
}

async function removeFolder(folder: string): Promise<void> {
  // Removing through a bind mount would delete files that are not the tests'.
  const mounts = await readFile('/proc/self/mountinfo', 'utf8');
  if (mounts.includes(` ${folder}/`)) throw new Error(`kept ${folder}, since something is mounted under it`);
  await rm(folder, { recursive: true, force: true, maxRetries: 3 });
}
