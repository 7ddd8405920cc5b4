// Upstream's programs, which whoever runs `make interop` provides. docs/interop.md says where they come from.
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';

const programs = [
  'proxy-server',
  'proxy-agent',
  'cluster-api-controller',
  'cluster-autoscaler',
  'openshift-apiserver',
] as const;

export function interopProgram(name: (typeof programs)[number]): string {
  return resolve(process.env.HYPERSHIFT_INTEROP_BIN ?? '', name);
}

export async function checkInteropInputs(): Promise<void> {
  const { HYPERSHIFT_INTEROP_BIN: folder, HYPERSHIFT_TEST_DATA: data = '' } = process.env;
  if (!folder) throw new Error(`set HYPERSHIFT_INTEROP_BIN to a folder with ${programs.join(', ')}`);
  const missing = programs.filter((name) => !existsSync(interopProgram(name)));
  if (missing.length > 0) throw new Error(`HYPERSHIFT_INTEROP_BIN: ${folder} lacks ${missing.join(', ')}`);
  if (!existsSync(join(data, 'cluster-api-crds')))
    throw new Error("set HYPERSHIFT_TEST_DATA to a folder that has Cluster API's CRDs in cluster-api-crds/");
}
