import { cpSync, existsSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { afterEach } from 'vitest';
import { messageOf } from '../../src/kube/errors.ts';
import { pathIn } from '../../src/sandbox/layout.ts';
import { namesIn, writeFiles } from '../../src/sandbox/linux/files.ts';
import type { Sandbox } from './sandbox.ts';

const queries = {
  'pods.txt': ['pods', '--output=wide'],
  'events.txt': ['events', '--sort-by=.metadata.creationTimestamp'],
  'nodes.yaml': ['nodes', '--output=yaml'],
  'hypershift.yaml': ['hostedclusters,hostedcontrolplanes,nodepools,machines', '--output=yaml'],
};

/** Saves every log, the events and the conditions under test-results/. `hosted` gives hosted clusters' kubeconfigs by name. */
export async function saveEvidence(
  sandbox: Sandbox,
  file: string,
  title: string,
  hosted: Record<string, string> = {},
): Promise<void> {
  const folder = resolve(
    'test-results',
    basename(file, '.test.ts'),
    title.replaceAll(/\W+/g, '-').slice(0, 80),
  );
  // The status fails, without dialling, for a sandbox that has stopped.
  const running = await sandbox.hypershift(['dev', 'status']).then(Boolean, () => false);
  for (const [cluster, kubeconfig] of running
    ? Object.entries({ management: sandbox.kubeconfig, ...hosted })
    : []) {
    for (const [name, query] of Object.entries(queries)) {
      const args = ['get', '--all-namespaces', '--request-timeout=10s', ...query];
      writeFiles(join(folder, cluster), {
        [name]: await sandbox.kubectl(args, { kubeconfig }).catch(messageOf),
      });
    }
  }
  copyLogs(pathIn(sandbox.home, 'logs'), join(folder, 'logs'));
  for (const kind of ['nodes', 'machines'] as const) {
    for (const id of namesIn(pathIn(sandbox.home, kind))) {
      // An instance's /var/log holds its pods' logs too, hosted clusters' included.
      for (const path of ['init.log', 'machine.json', 'root/var/log']) {
        copyLogs(pathIn(sandbox.home, kind, id, path), join(folder, kind, id, basename(path)));
      }
    }
  }
  console.error(`The logs, events and conditions are in ${folder}`);
}

export function keepEvidenceOfFailures(sandbox: Sandbox, hosted?: () => Record<string, string>): void {
  afterEach(async ({ task }) => {
    if (task.result?.state === 'fail') await saveEvidence(sandbox, task.file.name, task.name, hosted?.());
  });
}

function copyLogs(from: string, to: string): void {
  // `containers` holds only links into `pods`, which lead nowhere outside the instance.
  if (existsSync(from))
    cpSync(from, to, { recursive: true, filter: (path) => basename(path) !== 'containers' });
}
