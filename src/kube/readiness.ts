import type { Deployment, Node, StatefulSet } from './resources.ts';

export function isReady(node: Node | undefined): boolean {
  return node?.status?.conditions?.some(({ type, status }) => type === 'Ready' && status === 'True') ?? false;
}

/** Whether exactly the wanted number of pods exist, all ready and of the current template. */
export function isRolledOut({ metadata, spec, status }: Deployment | StatefulSet): boolean {
  const wanted = spec?.replicas ?? 1;
  return (
    status?.observedGeneration === metadata.generation &&
    [status?.replicas, status?.updatedReplicas, status?.readyReplicas].every((count = 0) => count === wanted)
  );
}
