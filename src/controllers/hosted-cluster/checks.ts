import { no, type Verdict } from '../../api/conditions.ts';
import type { HostedCluster } from '../../api/hosted-cluster.ts';
import { pullSecretProblem } from '../../api/pull-secret.ts';
import { type Problem, problemsAt } from '../../api/syntax.ts';
import { validateHostedCluster } from '../../api/validation.ts';
import { pullSecretKey } from '../../control-plane/control-plane.ts';
import { clusterOwner, isOwnedBy } from '../../control-plane/ownership.ts';
import { keyOf } from '../../kube/keys.ts';
import { perObject } from '../../kube/per-object.ts';
import type { Secret } from '../../kube/resources.ts';
import { keyProblem, secretValue } from '../../kube/secret-data.ts';
import { findPlatform, supportedPlatforms } from '../../platforms/platforms.ts';
import { platformProblems } from '../../platforms/settings.ts';
import { featureGateProblems } from '../../release/feature-gates.ts';
import { validity } from '../verdicts.ts';
import type { Surroundings } from './surroundings.ts';

/** The conditions that must all be true before a spec is handed down. */
export const handDownChecks = ['SupportedHostedCluster', 'ValidConfiguration', 'ValidReleaseImage'];

export function checkCluster(surroundings: Surroundings): Verdict[] {
  const { cluster } = surroundings;
  return [
    validity('SupportedHostedCluster', 'UnsupportedHostedCluster', unsupported(cluster)),
    configuration(surroundings),
    surroundings.release,
  ];
}

// Other settings can be left unapplied. Without this one, the cluster would not be the one that was asked for.
function unsupported({ spec }: HostedCluster): Problem[] {
  return problemsAt(
    'spec.platform.type',
    !findPlatform(spec.platform.type) && `this version runs only ${supportedPlatforms.join(', ')}.`,
  );
}

const ownProblems = perObject((cluster: HostedCluster) => [
  ...validateHostedCluster(cluster),
  ...platformProblems(cluster.spec),
]);

function configuration(surroundings: Surroundings): Verdict {
  const { cluster, pullSecret, kubeconfig, customKubeconfig, namespace, inputs, conflicts } = surroundings;
  const type = 'ValidConfiguration';
  const { metadata, spec } = cluster;
  const secretName = `Secret ${metadata.namespace}/${spec.pullSecret.name}`;
  const { wanted } = surroundings;
  const problems = [
    ...ownProblems(cluster),
    ...problemsAt('spec.pullSecret', pullSecret && contentProblem(secretName, pullSecret)),
    ...inputs.problems,
    ...conflicts,
    ...(wanted ? featureGateProblems(spec, wanted.version) : []),
    ...surroundings.unstartable,
  ];
  if (problems.length > 0) {
    const verdict = validity(type, 'InvalidConfiguration', problems);
    const isFinal = problems.some(({ path }) => path.startsWith('spec.services['));
    return isFinal
      ? {
          ...verdict,
          message: `${verdict.message} (An entry of spec.services cannot be edited: create the cluster again.)`,
        }
      : verdict;
  }

  const owner = clusterOwner(cluster);
  const taken = (what: string): Verdict =>
    no(
      type,
      'Conflict',
      `${what} exists and is not marked as this cluster's. Remove it, or give the cluster another name.`,
    );
  if (namespace && !isOwnedBy(owner, namespace)) return taken(`Namespace ${namespace.metadata.name}`);
  const foreign = [kubeconfig, spec.kubeAPIServerDNSName ? customKubeconfig : undefined].find(
    (each) => each && !isOwnedBy(owner, each),
  );
  if (foreign) return taken(`Secret ${keyOf(foreign.metadata)}`);

  const missing = `${secretName} does not exist. Create it with: kubectl create secret generic -n ${metadata.namespace} ${spec.pullSecret.name} --from-file=${pullSecretKey}=FILE`;
  return validity(type, 'SecretNotFound', [
    ...problemsAt('spec.pullSecret', !pullSecret && missing),
    ...inputs.missing,
  ]);
}

function contentProblem(secretName: string, secret: Secret): string | undefined {
  const text = secretValue(secret, pullSecretKey);
  if (text === undefined) return `${secretName} ${keyProblem(secret.data ?? {}, [pullSecretKey])}`;
  const problem = pullSecretProblem(text);
  return problem && `the key "${pullSecretKey}" of ${secretName} ${problem}`;
}
