import { findCondition, isTrue } from '../../api/conditions.ts';
import { admissionOf } from '../../api/fleet.ts';
import { isPaused } from '../../api/halt.ts';
import type { HostedCluster } from '../../api/hosted-cluster.ts';
import type { HostedControlPlane } from '../../api/hosted-control-plane.ts';
import { keyOf } from '../../kube/keys.ts';
import { isReady } from '../../kube/readiness.ts';
import { type DaemonSet, daemonSets, isKind } from '../../kube/resources.ts';
import type { Context } from '../context.ts';
import { guestConditions, nodesWaitReason } from '../guest/conditions.ts';
import { handDownChecks } from '../hosted-cluster/checks.ts';
import { isRolloutPending } from '../hosted-control-plane/state.ts';
import type { Member } from './plan.ts';

export function memberOf(context: Context, cluster: HostedCluster, controlPlane: HostedControlPlane): Member {
  const admission = admissionOf(controlPlane);
  const taken = controlPlane.spec.operatorRevision === context.revision;
  // An outcome without the takeover is left from an earlier rollout of this same operator.
  const admitted = admission?.operator === context.revision && (taken || !admission.outcome);
  // The operator that has it never saw it through, and may have broken it on its nodes.
  const abandoned =
    !taken &&
    admission?.operator === controlPlane.spec.operatorRevision &&
    admission !== undefined &&
    admission.outcome !== 'done';
  // A sleeping cluster has no pod to judge, and must not stop the rollout.
  const isAsleep = controlPlane.status?.state?.run !== undefined;
  return {
    key: keyOf(cluster.metadata),
    taken,
    admission: admitted ? admission : undefined,
    blocked: isPaused(cluster) || !handDownChecks.every((type) => isTrue(cluster, type)),
    unfinished:
      abandoned ||
      isRolloutPending(controlPlane) ||
      (admitted && taken && !isAsleep && !nodesHaveFollowed(context, controlPlane)),
    healthy:
      (isAsleep || isTrue(controlPlane, 'Available')) &&
      !isTrue(controlPlane, 'Degraded') &&
      findCondition(controlPlane, guestConditions.tunnel)?.status !== 'False',
  };
}

/** Our image also runs on the nodes, so a cluster is done only when it runs there too. */
function nodesHaveFollowed({ guests }: Context, controlPlane: HostedControlPlane): boolean {
  const { namespace = '', generation } = controlPlane.metadata;
  const guest = guests.withNodes(namespace);
  const { observedGeneration, reason } = findCondition(controlPlane, guestConditions.configured) ?? {};
  if (!guest || observedGeneration !== generation || reason === nodesWaitReason) return false;
  const unready = guest.nodes.list().filter((node) => !isReady(node)).length;
  return guest.objects
    .flatMap((cache) => cache.list())
    .filter((object) => isKind(daemonSets, object))
    .every((each) => hasRolled(each, unready));
}

/** A node that is down can stall a DaemonSet's rollout, and that is no fault of ours. */
function hasRolled({ metadata, status }: DaemonSet, unreadyNodes: number): boolean {
  if (!status || status.observedGeneration !== metadata.generation) return false;
  const { desiredNumberScheduled, updatedNumberScheduled = 0, numberUnavailable = 0 } = status;
  return (
    numberUnavailable <= unreadyNodes &&
    (unreadyNodes > 0 || updatedNumberScheduled === desiredNumberScheduled)
  );
}
