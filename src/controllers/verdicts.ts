// Conditions that several kinds report in the same words.
import { no, yes, type Verdict } from '../api/conditions.ts';
import type { Problem } from '../api/validation.ts';
import { messageOf } from '../kube/errors.ts';

export function validity(type: string, reason: string, problems: Problem[]): Verdict {
  if (problems.length === 0) return yes(type);
  return no(type, reason, problems.map(({ path, message }) => `${path}: ${message}`).join('; '));
}

export function settingsApplied(unapplied: string[]): Verdict {
  return unapplied.length === 0
    ? yes('AllSettingsApplied')
    : no(
        'AllSettingsApplied',
        'UnsupportedSettings',
        `Accepted, but not acted on by this version: ${unapplied.join(', ')}`,
      );
}

export function reconciliation(error: Error | undefined): Verdict {
  return error
    ? no('ReconciliationSucceeded', 'ReconcileError', messageOf(error))
    : yes('ReconciliationSucceeded');
}

/** A list that is short enough for a message. */
export function firstFew(items: string[]): string {
  const shown = 5;
  return (
    items.slice(0, shown).join('; ') + (items.length > shown ? `; and ${items.length - shown} more` : '')
  );
}

/** Returns what `work` throws, so that the caller can report it in status before it fails. */
export function failureOf(work: Promise<unknown>): Promise<Error | undefined> {
  return work.then(
    () => undefined,
    (error: unknown) => (error instanceof Error ? error : new Error(messageOf(error))),
  );
}
