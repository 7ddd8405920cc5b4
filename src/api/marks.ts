import type { KubeObject } from '../kube/resources.ts';
import { labels, managedBy } from './names.ts';

/** Whether this HyperShift made it, and not another, or a user. */
export function isOurs({ metadata }: KubeObject): boolean {
  return metadata.labels?.[labels.managedBy] === managedBy;
}
