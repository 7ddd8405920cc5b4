import { sleep } from '../../kube/waiting.ts';
import { pathIn } from '../layout.ts';
import { runLogged } from '../linux/logged-process.ts';
import type { Argv } from '../linux/run.ts';
import type { Daemon } from './context.ts';

/** Keeps a program running, in the home's `run` folder, until `signal` aborts. */
export async function supervise(
  name: string,
  command: Argv,
  { home, log, signal }: Pick<Daemon, 'home' | 'log' | 'signal'>,
): Promise<void> {
  const logFile = pathIn(home, 'logs', `${name}.log`);
  while (!signal.aborted) {
    await runLogged({ command, logFile, cwd: pathIn(home, 'run') }, signal);
    if (!signal.aborted) log.warn({ logFile }, `${name} ended; starting it again`);
    await sleep(1000, signal);
  }
}
