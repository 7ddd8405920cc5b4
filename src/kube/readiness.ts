import type { Deployment, Node, Pod, StatefulSet } from './resources.ts';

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

export function isServing({ metadata, status }: Pod): boolean {
  const isPodReady = status?.conditions?.some((each) => each.type === 'Ready' && each.status === 'True');
  return isPodReady === true && !metadata.deletionTimestamp;
}

export function isFinished({ status }: Pod): boolean {
  return status?.phase === 'Failed' || status?.phase === 'Succeeded';
}

export function hasReadyPod(workload: Deployment | StatefulSet | undefined): boolean {
  const { metadata, spec, status } = workload ?? {};
  return (
    Boolean(spec?.replicas && status?.readyReplicas) && status?.observedGeneration === metadata?.generation
  );
}

/** Its init containers are done, and it is not being stopped. */
export function isRunning({ metadata, status }: Pod): boolean {
  return status?.phase === 'Running' && !metadata.deletionTimestamp;
}
