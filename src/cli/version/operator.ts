import { messageOf } from '../../kube/errors.ts';
import type { ConnectionFlags } from '../flags.ts';
import { findOperator, withManagement } from '../management-cluster.ts';

/** Never throws: `version` has to work without a cluster. */
export async function operatorImage(flags: ConnectionFlags): Promise<string> {
  try {
    const operator = await withManagement({ ...flags, requestMs: 3000 }, findOperator);
    return operator?.spec?.template.spec?.containers[0]?.image ?? 'not installed';
  } catch (error) {
    return `unknown (${messageOf(error)})`;
  }
}
