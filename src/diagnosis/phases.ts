// The state of one object, in a word or a few.
import { findCondition, isTrue } from '../api/conditions.ts';
import type { Machine } from '../api/machine.ts';
import { isServing } from '../kube/readiness.ts';
import type { Pod } from '../kube/resources.ts';

export function podPhase(pod: Pod): string {
  const { metadata, status } = pod;
  if (metadata.deletionTimestamp) return 'Stopping';
  if (isServing(pod)) return 'Ready';
  const waiting = status?.containerStatuses?.map(({ state }) => state?.waiting?.reason).find(Boolean);
  return waiting ?? (status?.phase === 'Running' ? 'Not ready' : (status?.phase ?? 'Pending'));
}

export function machinePhase(machine: Machine): string {
  if (isTrue(machine, 'Ready') && !machine.metadata.deletionTimestamp) return 'Ready';
  const stage = machine.metadata.deletionTimestamp ? 'Deleting' : (machine.status?.stage ?? 'Pending');
  const ready = findCondition(machine, 'Ready');
  return ready?.status === 'False' && ready.message ? ready.message : stage;
}
