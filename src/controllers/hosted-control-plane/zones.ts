// Whether the management cluster has the zones that a highly available control plane needs.
import { isDeepStrictEqual } from 'node:util';
import { no, yes, type Verdict } from '../../api/conditions.ts';
import type { ControlPlaneState } from '../../api/control-plane-state.ts';
import type { HostedControlPlane } from '../../api/hosted-control-plane.ts';
import { affinitySchema } from '../../api/pod-schemas.ts';
import { settingsFor } from '../../api/pod-settings.ts';
import { componentsOf } from '../../control-plane/components.ts';
import { placement } from '../../control-plane/placement.ts';
import { spreadReplicas } from '../../control-plane/replicas.ts';
import type { Node } from '../../kube/resources.ts';
import { canRun } from '../../kube/scheduling.ts';
import { zoneLabel } from '../../kube/well-known-labels.ts';
import type { Caches } from '../caches.ts';

const type = 'SufficientZones';

function isHighlyAvailable({ spec }: HostedControlPlane): boolean {
  return spec.controllerAvailabilityPolicy === 'HighlyAvailable';
}

/** The first component that cannot have a zone for each replica, in words. */
function shortage(
  nodes: Node[],
  { metadata: { namespace = '' }, spec }: HostedControlPlane,
): string | undefined {
  for (const { name: component } of componentsOf(spec, {})) {
    const settings = settingsFor(component, spec);
    // An earlier operator stored this unchecked, and status must still be written.
    const affinity = affinitySchema.safeParse(settings.affinity).data;
    const rules = placement({ component, namespace, spread: true }, { ...settings, affinity });
    const usable = nodes.filter((node) => canRun(node, rules));
    const zones = [
      ...new Set(usable.flatMap(({ metadata }) => metadata.labels?.[zoneLabel] ?? [])),
    ].toSorted();
    const needed = spreadReplicas(component);
    if (zones.length >= needed) continue;
    const found = zones.length > 0 ? `only ${zones.join(' and ')}` : 'none';
    return `${component} needs ${needed} zones, and can run in ${found}.`;
  }
  return undefined;
}

/** Once spread, a control plane stays so: giving up replicas is no answer to the loss of a zone. */
export function followZones(
  caches: Caches,
  object: HostedControlPlane,
  state: ControlPlaneState,
): ControlPlaneState {
  if (!isHighlyAvailable(object) || state.awaitsZones === false) return state;
  return { ...state, awaitsZones: shortage(caches.nodes.list(), object) !== undefined };
}

export function zoneVerdicts(
  caches: Caches,
  object: HostedControlPlane,
  state: ControlPlaneState,
): Verdict[] {
  if (!isHighlyAvailable(object)) return [];
  const lack = shortage(caches.nodes.list(), object);
  if (!lack) return [yes(type)];
  const effect =
    state.awaitsZones === false
      ? 'A replica that has no zone waits for one.'
      : 'Until there are enough, each component runs one replica, and the control plane is not highly available.';
  const fix = `A zone counts if it has a Ready, schedulable management node with the label ${zoneLabel} that the node selector, affinity and tolerations allow.`;
  return [no(type, 'TooFewZones', `${lack} ${effect} ${fix}`)];
}

const factsOf = (node: Node | undefined): unknown => node && [node.metadata.labels, node.spec, node.status];

/** Calls back with the namespace of each control plane whose zones may have changed. */
export function onNodesChange(caches: Caches, enqueue: (namespace: string) => void): void {
  caches.nodes.onChange((node, previous, deleted) => {
    if (!deleted && isDeepStrictEqual(factsOf(node), factsOf(previous))) return;
    for (const { metadata } of caches.controlPlanes.list().filter(isHighlyAvailable))
      enqueue(metadata.namespace ?? '');
  });
}
