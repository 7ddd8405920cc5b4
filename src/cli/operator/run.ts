import { rmSync } from 'node:fs';
import { mkdtemp, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { releaseFile, releaseInfoName } from '../../install/operator.ts';
import { configMaps } from '../../kube/resources.ts';
import { Failure } from '../exit-codes.ts';
import type { ConnectionFlags } from '../flags.ts';
import { findOperator, type Management, withManagement } from '../management-cluster.ts';
import { warn } from '../terminal.ts';

interface RunFlags extends ConnectionFlags {
  controlPlaneOperatorImage?: string;
  healthPort: number;
}

/** Runs the very program that the image holds, so that handing over to a pod, or back, rolls no cluster. */
export async function runOutside(given: RunFlags): Promise<void> {
  const { kubeconfig, context, controlPlaneOperatorImage, healthPort } = given;
  const installed = await withManagement(given, installedArgs);
  const own = Object.entries({
    kubeconfig,
    context,
    'control-plane-operator-image': controlPlaneOperatorImage,
    'health-host': '127.0.0.1',
    'health-port': healthPort,
  }).flatMap(([name, value]) => (value === undefined ? [] : `--${name}=${value}`));
  // Of a flag that is given twice, the last counts.
  process.argv = [...process.argv.slice(0, 2), ...installed, ...own, '--port-forward'];
  await import(new URL('image/operator.mjs', import.meta.url).href);
}

async function installedArgs(management: Management): Promise<string[]> {
  const { metadata, spec } = (await findOperator(management)) ?? {};
  const [container] = spec?.template.spec?.containers ?? [];
  if (!metadata || !container)
    throw new Failure(
      'missing',
      'HyperShift is not installed in the management cluster. Run: hypershift install --development',
    );
  if (spec?.replicas)
    warn(
      `the operator also runs in the cluster, and this one waits for its lease. To stop that: kubectl scale -n ${metadata.namespace} deployment/${metadata.name} --replicas 0`,
    );
  return [
    `--control-plane-operator-image=${container.image}`,
    ...(container.args ?? []).map((arg) => arg.replaceAll('$$', '$')),
    ...(await releaseInfoArgs(management, metadata.namespace)),
  ];
}

/** In place of the file that a pod would mount. */
async function releaseInfoArgs(
  { client, signal }: Management,
  namespace: string | undefined,
): Promise<string[]> {
  const text = (await client.get(configMaps, { namespace, name: releaseInfoName }, { signal }))?.data?.[
    releaseFile.key
  ];
  if (text === undefined) return [];
  const folder = await mkdtemp(join(tmpdir(), 'hypershift-'));
  process.once('exit', () => rmSync(folder, { recursive: true }));
  await writeFile(join(folder, releaseFile.key), text);
  return [`--release-info=${join(folder, releaseFile.key)}`];
}
