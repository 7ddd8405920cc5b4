// What the caches show of a control plane's workloads.
import type { Verdict } from '../../api/conditions.ts';
import type { ControlPlaneState } from '../../api/control-plane-state.ts';
import type { HostedControlPlane } from '../../api/hosted-control-plane.ts';
import { annotations, labels } from '../../api/names.ts';
import { awaitedBy, componentsOf } from '../../control-plane/components.ts';
import { receiverName } from '../../control-plane/components/etcd-restore.ts';
import type { Workload } from '../../control-plane/render.ts';
import { hasReadyPod, isRolledOut } from '../../kube/readiness.ts';
import type { Pod } from '../../kube/resources.ts';
import type { Caches } from '../caches.ts';
import { workloadIn } from '../lookup.ts';
import { hasStopped, isMeantToStop } from './power.ts';
import { publishingObstacles } from './publishing.ts';
import { zoneVerdicts } from './zones.ts';

export interface ComponentHealth {
  name: string;
  /** At least one pod serves. */
  available: boolean;
  /** Every pod is ready, and runs the current release and configuration. */
  rolledOut: boolean;
  /** It is meant to have no pod. */
  stops: boolean;
  /** Why it is not rolled out. */
  message: string;
}

export interface Observation {
  components: ComponentHealth[];
  /** What keeps clients from reaching it. */
  unpublished: string[];
  /** Further conditions. One that is False makes the cluster Degraded. */
  verdicts: Verdict[];
  /** Conditions that never make it Degraded. */
  advisories: Verdict[];
}

export function observe(caches: Caches, object: HostedControlPlane, state: ControlPlaneState): Observation {
  const { namespace } = object.metadata;
  const health: ComponentHealth[] = [];
  for (const component of componentsOf(object.spec, state)) {
    const { name } = component;
    const needs = awaitedBy(component, object.status?.initialized);
    if (isMeantToStop(object, state, name)) {
      const rolledOut = hasStopped(caches, namespace, name);
      health.push({
        name,
        available: false,
        rolledOut,
        stops: true,
        message: rolledOut ? 'stopped' : 'stopping',
      });
      continue;
    }
    const workload = workloadIn(caches, namespace, name);
    const pods = caches.pods
      .list(namespace)
      .filter(({ metadata }) => metadata.labels?.[labels.component] === name);
    const onRelease =
      workload?.spec?.template.metadata?.annotations?.[annotations.releaseImage] === state.release;
    const blocker = health.find((each) => !each.rolledOut && needs.some((need) => need.name === each.name));
    health.push({
      name,
      available: Boolean(workload?.spec?.replicas && workload.status?.readyReplicas),
      rolledOut: onRelease && hasReadyPod(workload) && workload !== undefined && isRolledOut(workload),
      stops: false,
      message: blocker ? `waiting for ${blocker.name}` : workloadTrouble(workload, pods),
    });
  }
  const zones = zoneVerdicts(caches, object, state);
  // A lack of zones is a fault only once it costs a replica that has run. A cordon alone does not.
  const isFault = state.awaitsZones === false && health.some(({ rolledOut }) => !rolledOut);
  return {
    components: health,
    unpublished: publishingObstacles(caches, object, state),
    verdicts: isFault ? zones : [],
    advisories: isFault ? [] : zones,
  };
}

function workloadTrouble(workload: Workload | undefined, pods: Pod[]): string {
  if (!workload) return 'not created yet';
  const refusal = workload.status?.conditions?.find(({ type }) => type === 'ReplicaFailure');
  return (
    refusal?.message ??
    pods.map(podTrouble).find(Boolean) ??
    (pods.length > 0 ? 'starting' : 'waiting for its pod')
  );
}

function podTrouble({ metadata, status }: Pod): string | undefined {
  const unscheduled = status?.conditions?.find(
    (each) => each.type === 'PodScheduled' && each.status === 'False',
  );
  if (unscheduled) return `pod ${metadata.name} cannot be scheduled: ${unscheduled.message}`;
  const steps = status?.initContainerStatuses?.filter(({ ready }) => !ready) ?? [];
  const [step] = steps;
  const failure = (step?.state?.terminated ?? step?.lastState?.terminated)?.message
    ?.trim()
    .split('\n')
    .at(-1);
  if (failure) return `container ${step?.name} of pod ${metadata.name} failed: ${failure.slice(0, 300)}`;
  if (step?.state?.running)
    return step.name === receiverName ? 'waiting for its snapshot' : 'restoring its snapshot';
  for (const { name, state, lastState, ready, restartCount } of [
    ...steps,
    ...(status?.containerStatuses ?? []),
  ]) {
    const { reason, message } = state?.waiting ?? {};
    if (reason && !['ContainerCreating', 'PodInitializing', 'CrashLoopBackOff'].includes(reason)) {
      return `container ${name} of pod ${metadata.name} cannot start: ${message ?? reason}`;
    }
    if (!ready && (state?.terminated ?? lastState?.terminated)?.reason === 'OOMKilled') {
      return `container ${name} of pod ${metadata.name} ran out of memory; raise its limit in spec.controlPlane`;
    }
    if (!ready && restartCount > 0) {
      return `container ${name} has restarted and is not ready; see kubectl logs -n ${metadata.namespace} ${metadata.name} -c ${name} --previous`;
    }
  }
  return undefined;
}
