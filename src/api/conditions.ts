import type * as z from 'zod';
import { choice, integer, list, object, text } from './fields.ts';
import { timestamp, timestampOf } from './formats.ts';

/** Kubernetes allows 32 KiB, but these messages end up in table columns and events. */
const maxMessageLength = 4096;

const condition = object('One aspect of the current state.', {
  type: text('What the condition is about, such as Available.'),
  status: choice('Whether the condition holds.', ['True', 'False', 'Unknown']),
  reason: text('The cause, as one word for programs to match.'),
  message: text('The cause and the fix, for people.'),
  lastTransitionTime: timestamp('When the status last changed.'),
  observedGeneration: integer('The metadata.generation that was judged.', 0).optional(),
});

// A map keyed by type, so that several field managers can each own their conditions.
export const conditions = list('The current state, by aspect.', condition).meta({
  'x-kubernetes-list-type': 'map',
  'x-kubernetes-list-map-keys': ['type'],
});

export type Condition = z.output<typeof condition>;

/** A condition before it is given its time and generation. */
export type Verdict = Pick<Condition, 'type' | 'status' | 'reason' | 'message'>;

type WithConditions = { status?: { conditions?: Condition[] } } | undefined;

export function yes(type: string, reason = 'AsExpected', message = ''): Verdict {
  return { type, status: 'True', reason, message };
}

export function no(type: string, reason: string, message = ''): Verdict {
  return { type, status: 'False', reason, message };
}

export function unknown(type: string, reason: string, message: string): Verdict {
  return { type, status: 'Unknown', reason, message };
}

/** The same verdicts give the same conditions, so a settled object needs no write. */
export function stampConditions(
  verdicts: Verdict[],
  previous: Condition[] | undefined,
  generation: number | undefined,
  now: Date = new Date(),
): Condition[] {
  const time = timestampOf(now);
  return verdicts.map(({ type, status, reason, message }) => {
    const before = previous?.find((candidate) => candidate.type === type);
    return {
      type,
      status,
      reason,
      message: bounded(message),
      lastTransitionTime: before?.status === status ? before.lastTransitionTime : time,
      ...(generation !== undefined && { observedGeneration: generation }),
    };
  });
}

function bounded(message: string): string {
  if (message.length <= maxMessageLength) return message;
  // The API server would replace half a surrogate pair, and the stored message would then never match ours.
  return `${message.slice(0, maxMessageLength - 1).replace(/[\uD800-\uDBFF]$/, '')}…`;
}

export function findCondition(owner: WithConditions, type: string): Condition | undefined {
  return owner?.status?.conditions?.find((candidate) => candidate.type === type);
}

export function isTrue(owner: WithConditions, type: string): boolean {
  return findCondition(owner, type)?.status === 'True';
}
