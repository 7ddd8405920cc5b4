// `--image-pull-secret`: a Docker config file, of which we make a Secret, or the name of a Secret of the user's.
import { existsSync } from 'node:fs';
import { dnsSubdomainProblem } from '../../api/syntax.ts';
import { pullSecretKey } from '../../control-plane/control-plane.ts';
import { operatorLabels, type OperatorSettings } from '../../install/operator.ts';
import { manifest, type Secret, secrets } from '../../kube/resources.ts';
import { encodeData } from '../../kube/secret-data.ts';
import { readPullSecret } from '../create/pull-secret-file.ts';
import type { Management } from '../management-cluster.ts';
import { warn } from '../terminal.ts';
import type { InstallFlags } from './options.ts';

const flag = '--image-pull-secret';
export const ownPullSecretName = 'operator-pull-secret';

function isFile(value: string): boolean {
  return existsSync(value) || value.endsWith('.json') || dnsSubdomainProblem(value) !== undefined;
}

export function pullSecretNameOf({ imagePullSecret: value }: InstallFlags): string | undefined {
  return value && isFile(value) ? ownPullSecretName : value;
}

export async function pullSecretObjects({
  imagePullSecret: value,
  namespace,
}: InstallFlags): Promise<Secret[]> {
  if (!value || !isFile(value)) return [];
  return [
    manifest(secrets, {
      metadata: { name: ownPullSecretName, namespace, labels: operatorLabels },
      type: 'kubernetes.io/dockerconfigjson',
      data: encodeData({ [pullSecretKey]: await readPullSecret(value, flag) }),
    }),
  ];
}

/** Not an error, since the namespace may be new. The kubelet pulls again once the Secret is there. */
export async function warnOfMissingPullSecret(
  { client, signal }: Management,
  { namespace, pullSecret: name }: OperatorSettings,
): Promise<void> {
  if (name && !(await client.get(secrets, { namespace, name }, { signal })))
    warn(
      `${flag}: there is no file ${name}, and no Secret ${namespace}/${name} yet. Make it with: kubectl create secret docker-registry -n ${namespace} ${name} --from-file=${pullSecretKey}=FILE`,
    );
}
