// Which management nodes a component's pods may run on, and which they prefer.
import type { Affinity, PreferredSchedulingTerm, Toleration } from 'kubernetes-types/core/v1.d.ts';
import { group, labels } from '../api/names.ts';
import { affinitySchema } from '../api/pod-schemas.ts';
import type { PodSettings } from '../api/spec/control-plane-pods.ts';
import type { Placement } from '../kube/scheduling.ts';
import { hostLabel, zoneLabel } from '../kube/well-known-labels.ts';
import { podsOf } from './component.ts';

interface Pods {
  component: string;
  namespace: string;
  /** Whether no two may share a zone or a host. */
  spread: boolean;
}

/** Upstream's labels and taints that set a node aside: for control planes, and for one cluster's. */
function reservations(namespace: string): { key: string; value: string; weight: number }[] {
  return [
    { key: `${group}/control-plane`, value: 'true', weight: 50 },
    { key: `${group}/cluster`, value: namespace, weight: 100 },
  ];
}

export function placement(pods: Pods, settings: PodSettings): Placement {
  const reserved = reservations(pods.namespace).map(({ key, value }): Toleration => ({
    key,
    operator: 'Equal',
    value,
    effect: 'NoSchedule',
  }));
  return {
    // Even when empty, so that an apply removes one that someone else has set.
    nodeSelector: settings.nodeSelector ?? {},
    tolerations: [...reserved, ...(settings.tolerations ?? [])],
    affinity: affinity(pods, settings),
  };
}

/** A spec's preferences replace ours of the same kind. Nothing replaces the spreading. */
function affinity({ component, namespace, spread }: Pods, settings: PodSettings): Affinity {
  const { nodeAffinity, podAffinity, podAntiAffinity } = affinitySchema.parse(settings.affinity ?? {});
  const reserved = reservations(namespace).map(({ key, value, weight }): PreferredSchedulingTerm => ({
    weight,
    preference: { matchExpressions: [{ key, operator: 'In', values: [value] }] },
  }));
  const together = {
    topologyKey: hostLabel,
    labelSelector: { matchLabels: { [labels.controlPlane]: namespace } },
  };
  const apart = [zoneLabel, hostLabel].map((topologyKey) => ({
    topologyKey,
    labelSelector: podsOf(component),
  }));
  const required = podAntiAffinity?.requiredDuringSchedulingIgnoredDuringExecution ?? [];
  return {
    nodeAffinity: { preferredDuringSchedulingIgnoredDuringExecution: reserved, ...nodeAffinity },
    podAffinity: {
      preferredDuringSchedulingIgnoredDuringExecution: [{ weight: 100, podAffinityTerm: together }],
      ...podAffinity,
    },
    podAntiAffinity: spread
      ? { ...podAntiAffinity, requiredDuringSchedulingIgnoredDuringExecution: [...apart, ...required] }
      : podAntiAffinity,
  };
}
