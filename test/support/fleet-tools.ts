import { mkdtemp, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { toYaml } from '../../src/kube/yaml.ts';
import { run } from '../../src/sandbox/linux/run.ts';
import { cacheFolder } from '../../src/sandbox/tools/folders.ts';
import { ensureTools, type Toolbox } from '../../src/sandbox/tools/toolbox.ts';

/** Prometheus, Alertmanager, Helm and Kustomize, or nothing where test/run.ts could not fetch them. */
export function fleetTools(): Promise<Toolbox | undefined> {
  return ensureTools({ cache: cacheFolder(), set: 'fleet' }).catch(() => undefined);
}

export const lacksFleetTools = 'Prometheus, Helm and Kustomize could not be fetched';

/** Helm keeps nothing in the user's home. */
export function helm(tools: Toolbox, kubeconfig: string, ...args: string[]): Promise<string> {
  const env = { HOME: process.env.HYPERSHIFT_TEST_TMP ?? tmpdir(), KUBECONFIG: kubeconfig };
  return run([tools.path('helm'), ...args], { env, timeoutMs: 240_000 });
}

/** What `kustomize build` gives for an overlay such as the manual shows. */
export async function kustomized(tools: Toolbox, base: string, image: string): Promise<string> {
  const overlay = await mkdtemp(join(tmpdir(), 'overlay-'));
  await writeFile(join(overlay, 'kustomization.yaml'), toYaml({ resources: [relative(overlay, base)] }));
  await run([tools.path('kustomize'), 'edit', 'set', 'image', `hypershift.internal/hypershift=${image}`], {
    cwd: overlay,
  });
  return run([tools.path('kustomize'), 'build', overlay]);
}
