import { sharedRouterFlag } from '../../install/operator.ts';
import { tolerating } from '../../kube/errors.ts';
import { findOperator, type Management } from '../management-cluster.ts';

/** False too for a user who may not see the operator. */
export async function hasSharedRouter(management: Management): Promise<boolean> {
  const operator = await tolerating(403, findOperator(management));
  const containers = operator?.spec?.template.spec?.containers ?? [];
  return containers.some(({ args }) => args?.includes(sharedRouterFlag));
}
