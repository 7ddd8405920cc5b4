// Reads what a spec refers to, and makes the copies that its control plane runs from.
import type { HostedCluster } from '../../api/hosted-cluster.ts';
import { labels } from '../../api/names.ts';
import type { Problem } from '../../api/syntax.ts';
import type { Inputs, Reference, Values } from '../../control-plane/inputs.ts';
import { contentHash } from '../../kube/content-hash.ts';
import { manifest, type Secret, secrets } from '../../kube/resources.ts';
import { encodeData, keyProblem } from '../../kube/secret-data.ts';
import { referencesOf } from '../../platforms/references.ts';
import { textsOf, type UserNamespace } from '../user-objects.ts';

export interface ReadInputs {
  /** By role. */
  copies: Record<string, Secret>;
  missing: Problem[];
  problems: Problem[];
  /** Those of the dispensable references. */
  leftOut: Problem[];
}

/** `inUse` is what the control plane runs from now, so that an edit that would strand data can be refused. */
export function readInputs(cluster: HostedCluster, objects: UserNamespace, inUse: Inputs = {}): ReadInputs {
  const read: ReadInputs = { copies: {}, missing: [], problems: [], leftOut: [] };
  const { namespace } = cluster.metadata;
  for (const reference of referencesOf(cluster)) {
    const { role, path, kind, name = '', dispensable } = reference;
    const what = `${kind} ${namespace}/${name}`;
    const object = (kind === 'Secret' ? objects.secrets : objects.configMaps).get({ namespace, name });
    if (!object) {
      (dispensable ? read.leftOut : read.missing).push({
        path,
        message: `${what} does not exist. ${creationHint(namespace, reference)}`,
      });
      continue;
    }
    const all = reference.binary ? (object.data ?? {}) : textsOf(object);
    const values = wantedValues(all, reference);
    const problem = keyProblem(all, reference.keys) ?? reference.problem?.(values, inUse[role]?.values);
    if (problem) (dispensable ? read.leftOut : read.problems).push({ path, message: `${what} ${problem}` });
    else read.copies[role] = copyOf(role, values);
  }
  return read;
}

function wantedValues(all: Values, { keys, optionalKeys = [], trimmed }: Reference): Values {
  return Object.fromEntries(
    Object.entries(all)
      .filter(([key]) => keys.length === 0 || keys.includes(key) || optionalKeys.includes(key))
      .map(([key, value]) => [key, trimmed ? value.trim() : value]),
  );
}

export function creationHint(
  namespace: string | undefined,
  { kind, name, keys }: Pick<Reference, 'kind' | 'name' | 'keys'>,
): string {
  const files = keys.map((key) => `--from-file=${key}=FILE`).join(' ') || '--from-file=FILE';
  const command = kind === 'Secret' ? 'secret generic' : 'configmap';
  return `Create it with: kubectl create ${command} -n ${namespace} ${name} ${files}`;
}

function copyOf(role: string, values: Values): Secret {
  return manifest(secrets, {
    metadata: { name: `${role}-${contentHash(values, 12)}`, labels: { [labels.input]: role } },
    data: encodeData(values),
  });
}
