import type { Pod, StatefulSet } from '../../kube/resources.ts';

export interface PodState {
  uid: string | undefined;
  address: string | undefined;
  ready: boolean;
  deleting: boolean;
  /** It does not run the StatefulSet's current template. */
  outdated: boolean;
  /** It is stopping or starting, and is not yet late. */
  inTransit: boolean;
  /** Why etcd is not running, if it has exited. */
  exit: 'emptyVolume' | 'other' | undefined;
}

// As long as the start-up probe allows.
const startLimitMs = 5 * 60_000;
// etcd's last words when it has no data and no invitation. They reach us as the container's termination message.
const emptyVolume = /cannot fetch cluster info from peer urls/;

export function podState(
  { metadata, status }: Pod,
  workload: StatefulSet,
  now: number = Date.now(),
): PodState {
  const container = status?.containerStatuses?.find(({ name }) => name === 'etcd');
  const ended = container?.state?.running
    ? undefined
    : (container?.state?.terminated ?? container?.lastState?.terminated);
  const starting = !container?.started && !container?.restartCount && !ended;
  const wanted =
    workload.status?.observedGeneration === workload.metadata.generation && workload.status?.updateRevision;
  return {
    uid: metadata.uid,
    address: status?.podIP,
    ready: status?.conditions?.some((each) => each.type === 'Ready' && each.status === 'True') ?? false,
    deleting: metadata.deletionTimestamp !== undefined,
    outdated: Boolean(wanted) && metadata.labels?.['controller-revision-hash'] !== wanted,
    inTransit: metadata.deletionTimestamp
      ? now < Date.parse(String(metadata.deletionTimestamp))
      : starting && now < Date.parse(String(metadata.creationTimestamp)) + startLimitMs,
    exit: ended && (emptyVolume.test(ended.message ?? '') ? 'emptyVolume' : 'other'),
  };
}
