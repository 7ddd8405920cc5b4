import type { KubeObject } from '../kube/resources.ts';
import { awaitsSnapshot } from './backup.ts';
import { no, type Verdict } from './conditions.ts';
import type { HostedCluster } from './hosted-cluster.ts';
import { annotations } from './names.ts';
import { pausedForMs, pauseVerdict } from './pause.ts';

// A restore and a move both need a cluster to stand still. That is said by an annotation and not by
// `spec.pausedUntil`, which a GitOps tool would take back.

const explanations = {
  Restoring: 'It is being restored or moved here. If the command was interrupted, run it again',
  Leaving:
    'It is moving to another management cluster. If hypershift move cluster was interrupted, run it again, or with --rollback',
  Detached: 'It has moved to another management cluster. Deleting it here harms no machine or cloud resource',
};

export type Halt = keyof typeof explanations;

function isHalt(value: string): value is Halt {
  return Object.hasOwn(explanations, value);
}

export function haltOf(cluster: HostedCluster | undefined): Halt | undefined {
  const value = cluster?.metadata.annotations?.[annotations.halt] ?? '';
  return isHalt(value) ? value : undefined;
}

/** Defined if its machines and cloud resources may be another management cluster's by now. */
export function departureOf(cluster: HostedCluster | undefined): 'Leaving' | 'Detached' | undefined {
  const halt = haltOf(cluster);
  return halt === 'Restoring' ? undefined : halt;
}

/** Whether it has no data of its own yet, so that to overwrite it loses nothing. */
export function isUnfinished(cluster: HostedCluster): boolean {
  return haltOf(cluster) === 'Restoring' || awaitsSnapshot(cluster.status?.state);
}

/** Whether it has come from another management cluster with its Machines, and has not run here yet. */
export function isArriving(cluster: HostedCluster): boolean {
  return isUnfinished(cluster) && cluster.metadata.annotations?.[annotations.restoresMachines] === 'true';
}

/** Whether another management cluster may be using its machines and cloud resources, which must then outlive it. */
export function sharesCloud(cluster: HostedCluster | undefined): boolean {
  return cluster !== undefined && (departureOf(cluster) !== undefined || isArriving(cluster));
}

/** Whether the operator must do nothing in its cloud. One that is arriving may take things over, but not remove them. */
export function keepsOffCloud(cluster: HostedCluster | undefined): boolean {
  return cluster?.metadata.deletionTimestamp ? sharesCloud(cluster) : departureOf(cluster) !== undefined;
}

export function isDetached({ metadata }: Pick<KubeObject, 'metadata'>): boolean {
  return metadata.annotations?.[annotations.detached] === 'true';
}

/** A halt implies a pause. */
export function pauseOf(cluster: HostedCluster): { pausedUntil?: string } {
  return haltOf(cluster) ? { pausedUntil: 'true' } : cluster.spec;
}

export function isPaused(cluster: HostedCluster): boolean {
  return pausedForMs(pauseOf(cluster)) > 0;
}

export function haltVerdict(type: string, halt: Halt): Verdict {
  return no(type, halt, explanations[halt]);
}

/** The condition `ReconciliationActive`. */
export function activityVerdict(cluster: HostedCluster): Verdict {
  const halt = haltOf(cluster);
  return halt ? haltVerdict('ReconciliationActive', halt) : pauseVerdict(cluster.spec);
}
