// How a deployment recognises what it made. It changes and deletes nothing else.
import { deploymentAnnotation, type HypershiftDeployment } from '../../api/hypershift-deployment.ts';
import { group } from '../../api/names.ts';
import { keyOf } from '../../kube/controller.ts';
import type { KubeObject, Metadata } from '../../kube/resources.ts';

const infraIDLabel = `${group}/infra-id`;

export function infraIDOf({ spec }: HypershiftDeployment): string {
  return spec['infra-id'] ?? '';
}

export function marked(deployment: HypershiftDeployment, metadata: Metadata): Metadata {
  return {
    ...metadata,
    labels: { [infraIDLabel]: infraIDOf(deployment) },
    annotations: { ...metadata.annotations, [deploymentAnnotation]: keyOf(deployment.metadata) },
  };
}

/** The key of the deployment that an object is marked for. */
export function deploymentKeyOf({ metadata }: KubeObject): string | undefined {
  return metadata.annotations?.[deploymentAnnotation];
}

// Both must match: a name can be used again, and on another management cluster.
export function belongsTo(deployment: HypershiftDeployment, object: KubeObject): boolean {
  return (
    deploymentKeyOf(object) === keyOf(deployment.metadata) &&
    object.metadata.labels?.[infraIDLabel] === infraIDOf(deployment)
  );
}

export function takenMessage({ kind, metadata }: KubeObject): string {
  return `${kind} ${keyOf(metadata)} exists and is not marked as this deployment's. Remove it, or use another name.`;
}
