import { activeImagePolicy } from '../api/image-policy.ts';
import { readPolicy, secretsOf, type PolicySecret } from '../api/image-policy-rules.ts';
import { secretKeys, secretProblem } from '../api/image-policy-secrets.ts';
import type { HostedClusterSpec } from '../api/hosted-cluster.ts';
import { policySecretRole } from './image-policy-config.ts';
import type { Reference } from './inputs.ts';

/** The Secrets that the HostedCluster's rules name, each once. */
export function imagePolicyReferences(spec: Pick<HostedClusterSpec, 'imagePolicy'>): Reference[] {
  const references = (activeImagePolicy(spec)?.rules ?? []).flatMap((rule, index) => {
    const path = `spec.imagePolicy.repositories[${index}].policy`;
    const { policy = {} } = readPolicy(rule.policy, path);
    return secretsOf(policy).map((secret) => referenceTo(secret, `${path}.${secret.field}`));
  });
  return references.filter(({ role }, index) => references.findIndex((each) => each.role === role) === index);
}

function referenceTo(secret: PolicySecret, path: string): Reference {
  return {
    role: policySecretRole(secret),
    path,
    kind: 'Secret',
    name: secret.name,
    keys: secretKeys[secret.use],
    problem: (values) => {
      const problem = secretProblem(secret.use, values);
      return problem && `${problem}.`;
    },
  };
}
