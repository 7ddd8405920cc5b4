import { execFile } from 'node:child_process';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { RunCommand } from '../../console/actions.ts';
import { startConsole } from '../../console/server.ts';
import { loadConnection } from '../../kube/kubeconfig.ts';
import { untilAborted } from '../../kube/waiting.ts';
import { releases } from '../../release/releases.ts';
import { blameFlag } from '../blame-flag.ts';
import type { ConnectionFlags } from '../flags.ts';
import { isSandbox } from '../install/preflight.ts';
import { requireInstalled, withManagement } from '../management-cluster.ts';
import { note, print } from '../terminal.ts';

export interface ConsoleFlags extends ConnectionFlags {
  namespace?: string;
  port: number;
}

export function serveConsole(given: ConsoleFlags): Promise<void> {
  const { namespace, port } = given;
  return withManagement(given, async (management) => {
    await requireInstalled(management);
    const session = {
      server: new URL((await loadConnection(given)).server).host,
      namespace: namespace ?? 'clusters',
      platforms: (await isSandbox(management)) ? ['local', 'none'] : ['none'],
      releases: releases.map(({ name }) => name),
    };
    const folder = fileURLToPath(new URL('console', import.meta.url));
    const run = commandRunner(given, management.signal);
    const url = await blameFlag('--port', () =>
      startConsole({ management, namespace, session, port, folder, run }),
    );
    note('Whoever has this address acts as you, until you stop the console with Ctrl-C:');
    print(url);
    await untilAborted(management.signal);
  });
}

/** `files` are the contents of files by the flag that takes them. Other users of the machine can read arguments. */
function commandRunner({ kubeconfig, context }: ConnectionFlags, signal: AbortSignal): RunCommand {
  const cli = fileURLToPath(new URL('hypershift.mjs', import.meta.url));
  const connection = Object.entries({ kubeconfig, context }).flatMap(([flag, value]) =>
    value ? `--${flag}=${value}` : [],
  );
  return async (args, files = {}) => {
    const folder = await mkdtemp(join(tmpdir(), 'hypershift-'));
    try {
      for (const [flag, content] of Object.entries(files)) await writeFile(join(folder, flag), content);
      const all = [
        cli,
        ...connection,
        ...args,
        ...Object.keys(files).map((flag) => `--${flag}=${join(folder, flag)}`),
      ];
      return await new Promise((resolve, reject) => {
        const child = execFile(process.execPath, all, { signal }, (error, stdout, stderr) =>
          error
            ? reject(new Error(/^error: (.*)/ms.exec(stderr)?.[1]?.trim() ?? error.message))
            : resolve(stdout),
        );
        child.stdin?.end();
      });
    } finally {
      await rm(folder, { recursive: true });
    }
  };
}
