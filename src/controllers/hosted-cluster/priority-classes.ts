import { priorityClassNames } from '../../api/components.ts';
import type { HostedCluster } from '../../api/hosted-cluster.ts';
import { effectiveSettings } from '../../api/pod-validation.ts';
import type { Problem } from '../../api/syntax.ts';
import type { Caches } from '../caches.ts';

const installed: readonly string[] = Object.values(priorityClassNames);

/** Admission refuses a pod whose class does not exist, and by then etcd's old pod would be gone. */
export function missingPriorityClasses(caches: Caches, cluster: HostedCluster): Problem[] {
  const names = [...effectiveSettings(cluster).values()].flatMap(
    ({ priorityClassName }) => priorityClassName ?? [],
  );
  return [...new Set(names)]
    .filter((name) => !caches.priorityClasses.get({ name }))
    .map((name) => ({
      path: 'spec.controlPlane',
      message: `the management cluster has no PriorityClass ${name}. ${
        installed.includes(name)
          ? 'Run hypershift install again'
          : 'Create it, or change the priorityClassName or the annotation that names it'
      }`,
    }));
}
