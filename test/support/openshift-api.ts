import { cacheFolder } from '../../src/sandbox/tools/folders.ts';
import { ensureTools } from '../../src/sandbox/tools/toolbox.ts';
import { eventually } from './eventually.ts';
import { type Hosted, slowMs } from './hosted.ts';
import { interopProgram } from './interop-programs.ts';
import { pushPrograms } from './sandbox-images.ts';
import type { Sandbox } from './sandbox.ts';

export function pushOpenShiftAPI(sandbox: Sandbox): Promise<string> {
  return pushPrograms(sandbox, 'openshift-apiserver', {
    '/usr/bin/openshift-apiserver': interopProgram('openshift-apiserver'),
  });
}

export async function oc({ sandbox, kubeconfig }: Hosted, ...args: string[]): Promise<string> {
  const tools = await ensureTools({ cache: cacheFolder(), set: 'release-readers' });
  return sandbox.onHost(['env', `HOME=${process.env.TMPDIR}`, tools.path('oc'), ...args], { kubeconfig });
}

export function untilServed(cluster: Hosted): Promise<unknown> {
  return eventually(() => oc(cluster, 'get', 'imagestreams,routes,projects,templates'), slowMs);
}
