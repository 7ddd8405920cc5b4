import { existsSync } from 'node:fs';
import { afterAll, beforeAll, expect, inject } from 'vitest';
import { eventually } from './eventually.ts';
import { type Hosted, slowMs } from './hosted.ts';
import { keepEvidenceOfFailures, saveEvidence } from './sandbox-evidence.ts';
import { mainSandbox } from './sandbox.ts';

/** Runs `setUp` once for the file, and destroys the clusters after it. Any failure leaves their state in test-results/. */
export function scenario(clusters: Hosted[], setUp: () => Promise<unknown> = async () => undefined): void {
  const sandbox = mainSandbox();
  const kubeconfigs = (): Record<string, string> =>
    Object.fromEntries(
      clusters
        .filter(({ kubeconfig }) => existsSync(kubeconfig))
        .map(({ name, kubeconfig }) => [name, kubeconfig]),
    );

  const untilOthersHaveGone = () =>
    eventually(
      async () =>
        expect(
          await sandbox.kubectl(['get', 'hostedclusters', '-A', '-o=jsonpath={..deletionTimestamp}']),
        ).toBe(''),
      slowMs,
    );
  keepEvidenceOfFailures(sandbox, kubeconfigs);
  beforeAll(async () => {
    try {
      await setUp();
      await untilOthersHaveGone();
    } catch (error) {
      await saveEvidence(sandbox, expect.getState().testPath ?? '', 'set-up', kubeconfigs());
      throw error;
    }
  });
  // A deletion is mostly waiting, so in the core suite it overlaps the next file's set-up.
  afterAll(() =>
    Promise.all(
      clusters.map((cluster) => (inject('isFullSuite') ? cluster.destroy() : cluster.beginDeletion())),
    ),
  );
}
