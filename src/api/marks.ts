import type { KubeObject } from '../kube/resources.ts';
import { labels, managedBy } from './names.ts';

/** Whether this HyperShift made it, and not another, or a user. */
export function isOurs({ metadata }: KubeObject): boolean {
  return metadata.labels?.[labels.managedBy] === managedBy;
}

/** For the objects of an installation, whichever way it was made. Helm puts its own name in that label. */
export function isInstalledByUs(object: KubeObject): boolean {
  const marks = object.metadata.labels ?? {};
  const isOfChart =
    marks[labels.partOf] === managedBy || marks['app.kubernetes.io/name'] === 'hypershift-operator';
  return isOurs(object) || (marks[labels.managedBy] === 'Helm' && isOfChart);
}
