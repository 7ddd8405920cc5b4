import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { shellQuote } from '../kube/shell-quote.ts';
import { pathIn } from './layout.ts';
import { replaceFile } from './linux/files.ts';
import { requireState } from './state.ts';
import { handOverFolder } from './sudo-caller.ts';
import type { Toolbox } from './tools/toolbox.ts';

/** A folder of only these two, so that the user's PATH gains no `ip`, `etcd` or `runc` of ours. */
export function installCommands(home: string, subnet: string, tools: Toolbox, distFolder: string): void {
  const preamble = [
    '#!/bin/sh',
    // No proxy can reach the sandbox's addresses.
    `export NO_PROXY="${subnet},\${NO_PROXY:-$no_proxy}"`,
    // Otherwise kubectl leaves a folder in ~/.kube for every cluster that it has talked to.
    `export KUBECACHEDIR=${shellQuote(pathIn(home, 'run', 'kubectl-cache'))}`,
  ].join('\n');
  const commands = {
    kubectl: [tools.path('kubectl')],
    hypershift: [process.execPath, join(distFolder, 'hypershift.mjs')],
  };
  for (const [name, argv] of Object.entries(commands)) {
    replaceFile(
      pathIn(home, 'bin', name),
      `${preamble}\nexec ${argv.map(shellQuote).join(' ')} "$@"\n`,
      0o755,
    );
  }
}

/** With the home and the cache, so that `hypershift dev` in that shell acts on this sandbox and no other. */
export function shellEnv(home: string): string {
  const handedOver = handOverFolder();
  if (process.getuid?.() !== 0 && existsSync(join(handedOver, 'kubeconfig')) && !process.env.HYPERSHIFT_HOME)
    return `export KUBECONFIG=${shellQuote(join(handedOver, 'kubeconfig'))} PATH=${shellQuote(join(handedOver, 'bin'))}:"$PATH"`;
  const { cache } = requireState(home);
  return [
    `export KUBECONFIG=${shellQuote(pathIn(home, 'kubeconfig'))}`,
    `PATH=${shellQuote(pathIn(home, 'bin'))}:"$PATH"`,
    `HYPERSHIFT_HOME=${shellQuote(home)}`,
    `HYPERSHIFT_CACHE=${shellQuote(cache)}`,
  ].join(' ');
}
