import { isApiError } from '../../kube/errors.ts';
import { findOperator, type Management } from '../management-cluster.ts';
import { warn } from '../terminal.ts';
import { type FlagsByPath, flagFor } from './refusal.ts';

export function warnOfUnapplied(paths: string[], flags: FlagsByPath): void {
  for (const path of paths) {
    const flag = flagFor(path, flags);
    warn(`${flag ? `${flag} (${path})` : path} is stored, but this version does not act on it`);
  }
}

/** Only a warning, because the operator may be running outside the cluster. */
export async function warnOfMissingOperator(management: Management): Promise<void> {
  try {
    if (await findOperator(management)) return;
    warn(
      'the management cluster has the CRDs but no operator, so nothing will start. Run: hypershift install',
    );
  } catch (error) {
    if (!isApiError(error, 403)) throw error;
  }
}
