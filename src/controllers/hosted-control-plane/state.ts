import { z } from 'zod';
import { controlPlaneState, type ControlPlaneState } from '../../api/control-plane-state.ts';
import { versionStatus } from '../../api/control-plane-status.ts';
import type { HostedControlPlane } from '../../api/hosted-control-plane.ts';
import { annotations } from '../../api/names.ts';

export type VersionStatus = z.output<typeof versionStatus>;

const inheritance = z.object({ state: controlPlaneState.optional(), version: versionStatus.optional() });

/** What a HostedCluster hands to a HostedControlPlane that replaces a deleted one. */
export type Inheritance = z.output<typeof inheritance>;

function storedRecord({ metadata, status }: HostedControlPlane): Inheritance {
  if (status?.state) return { state: status.state, version: status.versionStatus };
  return inheritance.parse(JSON.parse(metadata.annotations?.[annotations.inheritedState] ?? '{}'));
}

/** The stored record, moved on to the current spec. A cluster takes a new image of ours only with a change of its own. */
export function startingRecord(
  object: HostedControlPlane,
  operatorImage: string,
): { state: ControlPlaneState; version?: VersionStatus } {
  const { state, version } = storedRecord(object);
  const { generation } = object.metadata;
  const changed = object.status?.state !== undefined && state?.imageGeneration !== generation;
  const image = changed ? operatorImage : (state?.image ?? operatorImage);
  return {
    version,
    state: { ...state, image, imageGeneration: generation, release: object.spec.releaseImage },
  };
}
