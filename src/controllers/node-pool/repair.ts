// Which machines are broken, and whether replacing them would help.
import { findCondition } from '../../api/conditions.ts';
import type { RepairSettings } from '../../api/pool-management.ts';
import { isOutdated, type Member } from './members.ts';

export interface Diagnosis {
  /** Past their time-out. */
  broken: Member[];
  /** Overdue machines of a new revision. If none of it was ever Ready they stay, for someone to look at. */
  stalled: Member[];
  /** Why nothing may be repaired now. */
  hold: string | undefined;
  /** When the next time-out ends. */
  dueAt: number;
}

interface Situation {
  now: number;
  revision: string | undefined;
  /** When the control plane last became available. Undefined while it is not. */
  availableSince: number | undefined;
}

function wasReady({ machine }: Member): boolean {
  return machine?.status?.stage === 'Ready';
}

export function diagnose(members: Member[], settings: RepairSettings, situation: Situation): Diagnosis {
  const { now, revision, availableSince } = situation;
  if (availableSince === undefined)
    return { broken: [], stalled: [], hold: 'the control plane is not available', dueAt: Infinity };

  const live = members.filter(({ leaving }) => !leaving);
  const unready = live.flatMap((member) => {
    // By our own clock, and not by what the node says.
    const ready = findCondition(member.machine, 'Ready');
    if (member.ready || member.updating || ready?.status !== 'False') return [];
    const since = Math.max(Date.parse(ready.lastTransitionTime), availableSince);
    const deadline = since + (wasReady(member) ? settings.unreadyMs : settings.startupMs);
    return { member, deadline, isSuspect: wasReady(member) || now - since > settings.startupMs / 2 };
  });
  const overdue = unready.filter(({ deadline }) => deadline <= now).map(({ member }) => member);

  const isNew = (member: Member): boolean => !isOutdated(member, revision);
  const isUnproven = !live.every(isNew) && !live.some((member) => isNew(member) && wasReady(member));
  const stalled = live.every(isNew) ? [] : overdue.filter(isNew);
  // Those that are still within their time count too, or a common cause would be taken for one fault after another.
  const unhealthy = unready.filter(({ isSuspect }) => isSuspect).length;
  return {
    broken: overdue.filter((member) => !(isUnproven && stalled.includes(member))),
    stalled,
    hold:
      unhealthy > settings.maxUnhealthy
        ? `${unhealthy} machines are unhealthy together, and maxUnhealthy is ${settings.maxUnhealthy}`
        : undefined,
    dueAt: Math.min(...unready.map(({ deadline }) => deadline).filter((deadline) => deadline > now)),
  };
}
