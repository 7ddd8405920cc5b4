import { timestampOf } from '../../api/formats.ts';
import type { Release } from '../../release/releases.ts';
import type { VersionStatus } from './state.ts';

const maxEntries = 50;

/** A rollout is Partial until its release has run in full. One that was overtaken stays Partial, and gets an end time. */
export function nextVersionStatus(
  previous: VersionStatus | undefined,
  { release, complete, generation }: { release: Release; complete: boolean; generation: number },
  now: Date = new Date(),
): VersionStatus {
  const time = timestampOf(now);
  const desired = { image: release.name, version: release.version };
  const history = previous?.history ?? [];
  const resumed = history[0]?.image === release.name ? history[0] : undefined;

  const current = resumed ?? { ...desired, state: 'Partial', startedTime: time, verified: false };
  const older = history.slice(resumed ? 1 : 0).map((entry) => ({ completionTime: time, ...entry }));
  const finished = complete && current.state === 'Partial';
  return {
    desired,
    observedGeneration: generation,
    history: [
      finished ? { ...current, state: 'Completed' as const, completionTime: time } : current,
      ...older,
    ].slice(0, maxEntries),
  };
}
