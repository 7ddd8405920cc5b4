// Why the management cluster would start none of a spec's pods.
import { priorityClassNames } from '../../api/components.ts';
import type { HostedCluster } from '../../api/hosted-cluster.ts';
import type { HostedControlPlane } from '../../api/hosted-control-plane.ts';
import { affinitySchema } from '../../api/pod-schemas.ts';
import { settingsFor } from '../../api/pod-settings.ts';
import { effectiveSettings } from '../../api/pod-validation.ts';
import type { PodSettings } from '../../api/spec/control-plane-pods.ts';
import { problemsAt, type Problem } from '../../api/syntax.ts';
import { placement } from '../../control-plane/placement.ts';
import { canRun } from '../../kube/scheduling.ts';
import type { Caches } from '../caches.ts';
import { checkedSpec } from '../checked-spec.ts';
import { recordedRequest, requestOf } from './takeover.ts';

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

/** The first release stored placement and ignored it, so a new operator alone could leave etcd with no node. */
export function missingNode(
  caches: Caches,
  cluster: HostedCluster,
  live: HostedControlPlane | undefined,
): Problem[] {
  const settings = effectiveSettings(cluster).get('etcd') ?? {};
  if (!live || !isConfined(settings) || isConfined(settingsFor('etcd', checkedSpec(live.spec)))) return [];
  if (live.spec.operatorRevision && recordedRequest(cluster, live).spec !== requestOf(cluster).spec)
    return [];
  const pods = { component: 'etcd', namespace: live.metadata.namespace ?? '', spread: false };
  const rules = placement(pods, { ...settings, affinity: affinitySchema.safeParse(settings.affinity).data });
  return problemsAt(
    'spec.nodeSelector',
    !caches.nodes.list().some((node) => canRun(node, rules)) &&
      'the earlier operator ignored the node selector and affinity, and no management node meets them for etcd. Correct them, or label a node.',
  );
}

function isConfined({ nodeSelector = {}, affinity }: PodSettings): boolean {
  return (
    Object.keys(nodeSelector).length > 0 ||
    affinitySchema.safeParse(affinity).data?.nodeAffinity !== undefined
  );
}
