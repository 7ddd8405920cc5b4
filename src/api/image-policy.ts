// `spec.imagePolicy`: whether it is on, and what is wrong with it.
import type { Metadata } from '../kube/resources.ts';
import { readPolicy, secretsOf, type ImageRule } from './image-policy-rules.ts';
import { imageNameProblem } from './image-validation.ts';
import { group } from './names.ts';
import type { ImagePolicySettings } from './spec/image-policy.ts';
import { annotationPath, problemsAt, type Problem } from './syntax.ts';

export const portierisAnnotation = `${group}/portieris-image`;
/** Who the verifier is to the hosted API server. */
export const imagePolicyUser = 'system:hypershift-image-policy';

const maxRules = 200;

interface Spec {
  imagePolicy?: ImagePolicySettings | undefined;
}

interface Cluster {
  metadata: Metadata;
  spec: Spec;
}

/** The field, with upstream's annotation read into it. */
export function readImagePolicy({ metadata, spec }: Cluster): ImagePolicySettings | undefined {
  const portierisImage =
    spec.imagePolicy?.portierisImage || metadata.annotations?.[portierisAnnotation]?.trim();
  return portierisImage ? { ...spec.imagePolicy, portierisImage } : spec.imagePolicy;
}

/** Undefined while admission is off. */
export function activeImagePolicy({
  imagePolicy,
}: Spec): { rules: ImageRule[]; portierisImage: string | undefined } | undefined {
  const { enabled, repositories: rules = [], portierisImage } = imagePolicy ?? {};
  return (enabled ?? (rules.length > 0 || portierisImage)) ? { rules, portierisImage } : undefined;
}

export function imagePolicyProblems(cluster: Cluster): Problem[] {
  const { repositories = [], portierisImage } = readImagePolicy(cluster) ?? {};
  const path = 'spec.imagePolicy.repositories';
  if (repositories.length > maxRules) return problemsAt(path, `must have at most ${maxRules} rules`);

  const imagePath = cluster.spec.imagePolicy?.portierisImage
    ? 'spec.imagePolicy.portierisImage'
    : annotationPath(portierisAnnotation);
  return [
    ...problemsAt(imagePath, portierisImage && imageNameProblem(portierisImage)),
    ...problemsAt(
      path,
      portierisImage &&
        repositories.length > 0 &&
        `cannot be enforced by Portieris. Move the rules to a ClusterImagePolicy in the hosted cluster, or remove ${imagePath}`,
    ),
    ...repositories.flatMap((rule, index) => [
      ...problemsAt(`${path}[${index}].name`, nameProblem(rule.name, repositories.slice(0, index))),
      ...policyProblems(rule.policy, `${path}[${index}].policy`),
    ]),
  ];
}

function nameProblem(name: string, earlier: ImageRule[]): string | false {
  if (!/^[\w*.:/@[\]-]{1,512}$/.test(name) || name.includes('//'))
    return 'must be an image name in which * matches anything, such as registry.example.com/team/*';
  return earlier.some((each) => each.name === name) && 'is given twice, and only the first rule would count';
}

function policyProblems(value: unknown, path: string): Problem[] {
  const { policy, problems } = readPolicy(value, path);
  if (!policy) return problems;
  return secretsOf(policy).flatMap(({ field, namespace }) =>
    problemsAt(
      `${path}.${field}Namespace`,
      namespace && "must be unset: the Secret is read from the HostedCluster's namespace",
    ),
  );
}
