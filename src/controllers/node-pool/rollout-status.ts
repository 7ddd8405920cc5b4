// The conditions that tell of a rollout.
import { isDeepStrictEqual } from 'node:util';
import { findCondition, no, unknown, yes, type Verdict } from '../../api/conditions.ts';
import { hasMachines, isOutdated, updatesInPlace, type Member } from './members.ts';
import type { Survey } from './survey.ts';
import { machineTrouble } from './trouble.ts';

/** Of a pool that replaces its machines. The controller that updates nodes in place writes it for the others. */
export const rolloutHealthy = 'RolloutHealthy';

const kinds = ['UpdatingVersion', 'UpdatingPlatformMachineTemplate', 'UpdatingConfig'] as const;

export interface Aim {
  revision: string | undefined;
  version: string | undefined;
}

function differenceOf({ version, machine }: Member, { pool }: Survey, aim: Aim): (typeof kinds)[number] {
  if (version !== aim.version) return 'UpdatingVersion';
  const isOtherMachine =
    machine &&
    !updatesInPlace(pool) &&
    (machine.hasOldTemplate ?? !isDeepStrictEqual(machine.spec.platform, pool.spec.platform));
  return isOtherMachine ? 'UpdatingPlatformMachineTemplate' : 'UpdatingConfig';
}

function whatNext({ pool, cluster, hold, machines, diagnosis }: Survey): [reason: string, message: string] {
  if (hold) return ['Held', `Nothing rolls while ${hold}.`];
  if (updatesInPlace(pool)) {
    const { status, message = '' } = findCondition(pool, rolloutHealthy) ?? {};
    return [status === 'False' ? 'Stalled' : 'Updating', message];
  }
  if (!hasMachines(pool, cluster))
    return ['WaitingForUser', 'Boot new hosts, then drain and delete the old nodes.'];
  if (diagnosis.stalled.length > 0) return ['Stalled', machineTrouble(machines)];
  if (pool.spec.management.replace.strategy === 'OnDelete')
    return ['WaitingForUser', 'Delete an old Machine, and a new one replaces it.'];
  return ['Updating', machineTrouble(machines)];
}

export function rolloutVerdicts(survey: Survey, aim: Aim): Verdict[] {
  const { pool, members, wanted, diagnosis } = survey;
  const ours = updatesInPlace(pool) ? kinds : [...kinds, rolloutHealthy];
  if (!members) return ours.map((type) => unknown(type, 'StatusUnknown', 'Waiting for the control plane'));

  const differences = members
    .filter((each) => isOutdated(each, aim.revision))
    .map((each) => differenceOf(each, survey, aim));
  const [reason, next] = whatNext(survey);
  const progress = `${updatedCount(members, aim)} of ${wanted} nodes are updated. ${next}`.trim();
  const updating = kinds.map((type) =>
    differences.includes(type) ? yes(type, reason, progress) : no(type, 'AsExpected'),
  );
  if (updatesInPlace(pool)) return updating;

  const stalled = diagnosis.stalled.flatMap(({ machine }) => machine ?? []);
  const message = `Machines of the revision ${aim.revision} are not Ready in time, so the rollout has stopped and the old ones stay. ${machineTrouble(stalled)}. Undo or correct the change, or delete such a Machine to try again.`;
  return [...updating, stalled.length > 0 ? no(rolloutHealthy, 'Stalled', message) : yes(rolloutHealthy)];
}

export function updatedCount(members: Member[], { revision }: Aim): number {
  return members.filter((each) => each.ready && !each.leaving && !isOutdated(each, revision)).length;
}
