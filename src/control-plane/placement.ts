// Which management nodes a component's pods may run on.
import type { PodSpec } from 'kubernetes-types/core/v1.d.ts';
import type { LabelSelector } from 'kubernetes-types/meta/v1.d.ts';
import { labels } from '../api/names.ts';
import type { ControlPlane } from './control-plane.ts';
import { replicasOf } from './replicas.ts';

export const zoneLabel = 'topology.kubernetes.io/zone';
const hostLabel = 'kubernetes.io/hostname';

export function selectorOf(component: string): LabelSelector {
  return { matchLabels: { [labels.component]: component } };
}

export function placement(component: string, { spec, state }: ControlPlane): Pick<PodSpec, 'affinity'> {
  if (replicasOf(component, spec, state) === 1) return {};
  const apart = [zoneLabel, hostLabel].map((topologyKey) => ({
    topologyKey,
    labelSelector: selectorOf(component),
  }));
  return { affinity: { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: apart } } };
}
