// How a deployment recognises what it made. It changes and deletes nothing else.
import { deploymentAnnotation, type HypershiftDeployment } from '../../api/hypershift-deployment.ts';
import { group } from '../../api/names.ts';
import { keyOf } from '../../kube/keys.ts';
import type { KubeObject, Metadata } from '../../kube/resources.ts';

const infraIDLabel = `${group}/infra-id`;
const uidAnnotation = `${deploymentAnnotation}-uid`;

export function infraIDOf({ spec }: HypershiftDeployment): string {
  return spec['infra-id'] ?? '';
}

export function marked(deployment: HypershiftDeployment, metadata: Metadata): Metadata {
  return {
    ...metadata,
    labels: { [infraIDLabel]: infraIDOf(deployment) },
    annotations: {
      ...metadata.annotations,
      [deploymentAnnotation]: keyOf(deployment.metadata),
      [uidAnnotation]: deployment.metadata.uid ?? '',
    },
  };
}

/** The key of the deployment that an object is marked for. */
export function deploymentKeyOf({ metadata }: KubeObject): string | undefined {
  return metadata.annotations?.[deploymentAnnotation];
}

// By UID, because a name and an infra ID can be used again while the cluster that had them is still an orphan.
export function belongsTo(deployment: HypershiftDeployment, object: KubeObject): boolean {
  return (
    deploymentKeyOf(object) === keyOf(deployment.metadata) &&
    object.metadata.annotations?.[uidAnnotation] === (deployment.metadata.uid ?? '')
  );
}

export function takenMessage({ kind, metadata }: KubeObject): string {
  return `${kind} ${keyOf(metadata)} exists and is not marked as this deployment's. Remove it, or use another name.`;
}
