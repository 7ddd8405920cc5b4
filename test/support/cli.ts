import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';

export interface Outcome {
  code: number | null;
  stdout: string;
  stderr: string;
}

export interface RunningCli {
  /** What it has printed so far. */
  readonly stdout: string;
  readonly outcome: Promise<Outcome>;
  interrupt(): void;
}

/** Starts the built CLI. Without a kubeconfig it can find no cluster. */
export function startCli(
  args: string[],
  kubeconfig = '/nonexistent',
  env: NodeJS.ProcessEnv = {},
): RunningCli {
  const child = spawn(process.execPath, [resolve('bin/hypershift'), ...args], {
    env: {
      KUBECONFIG: kubeconfig,
      AWS_EC2_METADATA_DISABLED: 'true',
      HYPERSHIFT_IMAGE: 'example.com/hypershift:test',
      ...env,
    },
    stdio: ['ignore', 'pipe', 'pipe'],
    timeout: 50_000,
    killSignal: 'SIGKILL',
  });
  const printed = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (text: string) => (printed.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text: string) => (printed.stderr += text));
  return {
    get stdout() {
      return printed.stdout;
    },
    outcome: once(child, 'close').then(() => ({ code: child.exitCode, ...printed })),
    interrupt: () => void child.kill('SIGINT'),
  };
}

export function runCli(args: string[], kubeconfig?: string, env?: NodeJS.ProcessEnv): Promise<Outcome> {
  return startCli(args, kubeconfig, env).outcome;
}
