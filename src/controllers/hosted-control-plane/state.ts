import type * as z from 'zod';
import { isAuxiliary } from '../../api/components.ts';
import { findCondition } from '../../api/conditions.ts';
import type { ControlPlaneState } from '../../api/control-plane-state.ts';
import { inheritance, type Inheritance, type versionStatus } from '../../api/control-plane-status.ts';
import type { HostedControlPlane } from '../../api/hosted-control-plane.ts';
import { annotations } from '../../api/names.ts';
import { needsRouter } from '../../api/publishing.ts';

export type VersionStatus = z.output<typeof versionStatus>;

export function storedRecord({ metadata, status }: HostedControlPlane): Inheritance {
  if (status?.state) return { state: status.state, version: status.versionStatus };
  return inheritance.parse(JSON.parse(metadata.annotations?.[annotations.inheritedState] ?? '{}'));
}

/** It has never run, here or before a restore or a move. */
export function isNew({ metadata, status }: HostedControlPlane): boolean {
  return !status?.state && !metadata.annotations?.[annotations.inheritedState];
}

/** Moves the record on to the current spec, and to this operator's image. */
export function followSpec(
  state: ControlPlaneState,
  { metadata, spec }: HostedControlPlane,
  image: string,
): ControlPlaneState {
  const imageGeneration = state.image === image ? state.imageGeneration : metadata.generation;
  return { ...state, image, imageGeneration, release: spec.releaseImage };
}

/** Whether the status speaks of the current spec. */
export function isObserved(object: HostedControlPlane): boolean {
  return findCondition(object, 'Progressing')?.observedGeneration === object.metadata.generation;
}

/** Whether the spec that was last acted on has yet to run in full. Older operators left only the history to tell. */
export function wasLeftPending({ status }: HostedControlPlane): boolean {
  return status?.rolloutPending ?? status?.versionStatus?.history?.[0]?.state !== 'Completed';
}

export function isRolloutPending(object: HostedControlPlane): boolean {
  return !isObserved(object) || wasLeftPending(object);
}

/** Whether the cluster is usable without a component. */
export function isDispensable({ spec }: HostedControlPlane, component: string): boolean {
  return isAuxiliary(component) || (component === 'router' && !needsRouter(spec));
}

/** Whether all that the cluster depends on is rolled out. An autoscaler that cannot start holds nothing back. */
export function runsItsSpec(object: HostedControlPlane): boolean {
  const pending = object.status?.components?.filter(({ ready }) => !ready) ?? [];
  const lacksNothingVital =
    isObserved(object) && pending.length > 0 && pending.every(({ name }) => isDispensable(object, name));
  return !isRolloutPending(object) || lacksNothingVital;
}
