import { existsSync } from 'node:fs';
import { afterAll, beforeAll, expect } from 'vitest';
import type { Hosted } from './hosted.ts';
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

  keepEvidenceOfFailures(sandbox, kubeconfigs);
  beforeAll(async () => {
    try {
      await setUp();
    } catch (error) {
      await saveEvidence(sandbox, expect.getState().testPath ?? '', 'set-up', kubeconfigs());
      throw error;
    }
  });
  afterAll(() => Promise.all(clusters.map((cluster) => cluster.destroy())));
}
