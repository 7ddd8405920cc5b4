import { z } from 'zod';
import { controlPlaneState, type ControlPlaneState } from '../../api/control-plane-state.ts';
import { versionStatus } from '../../api/control-plane-status.ts';
import type { HostedControlPlane } from '../../api/hosted-control-plane.ts';
import { annotations } from '../../api/names.ts';

export type VersionStatus = z.output<typeof versionStatus>;

const inheritance = z.object({ state: controlPlaneState.optional(), version: versionStatus.optional() });

/** What a HostedCluster hands to a HostedControlPlane that replaces a deleted one. */
export type Inheritance = z.output<typeof inheritance>;

export function storedRecord({ metadata, status }: HostedControlPlane): Inheritance {
  if (status?.state) return { state: status.state, version: status.versionStatus };
  return inheritance.parse(JSON.parse(metadata.annotations?.[annotations.inheritedState] ?? '{}'));
}

/** Moves the record on to the current spec. A cluster takes a new image of ours only with a change of its own. */
export function followSpec(
  state: ControlPlaneState,
  object: HostedControlPlane,
  operatorImage: string,
): ControlPlaneState {
  const { generation } = object.metadata;
  const changed = object.status?.state !== undefined && state.imageGeneration !== generation;
  const image = changed ? operatorImage : (state.image ?? operatorImage);
  return { ...state, image, imageGeneration: generation, release: object.spec.releaseImage };
}
