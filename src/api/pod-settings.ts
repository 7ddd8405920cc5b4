// How the settings for all components and those for one are combined.
import { componentTraits, priorityClassNames, tierOf } from './components.ts';
import { cleanArgs, mergeArgs } from './extra-args.ts';
import type { HostedClusterSpec } from './hosted-cluster.ts';
import { labels } from './names.ts';
import type { PodSettings, Resources } from './spec/control-plane-pods.ts';

export type PodSpecFields = Pick<
  HostedClusterSpec,
  'controlPlane' | 'nodeSelector' | 'tolerations' | 'labels'
>;

/** Whether Services, workloads or the operator's caches select pods by it, so that a spec cannot set it. */
export function isOwnLabel(key: string): boolean {
  return [labels.managedBy, labels.component, labels.controlPlane, labels.shard].some((own) => own === key);
}

/** All that a spec asks of one component's pods. */
export function settingsFor(component: string, spec: PodSpecFields): PodSettings {
  const { defaults = {}, components } = spec.controlPlane ?? {};
  // Any flag of Kubernetes' would stop etcd and our own programs.
  const sharesFlags = componentTraits.get(component)?.program === 'kubernetes';
  const shared = overlay(
    {
      nodeSelector: spec.nodeSelector,
      labels: spec.labels,
      priorityClassName: priorityClassNames[tierOf(component)],
    },
    { ...defaults, extraArgs: sharesFlags ? defaults.extraArgs : undefined },
  );
  const settings = overlay(shared, components?.[component]);
  return { ...settings, tolerations: [...(spec.tolerations ?? []), ...(settings.tolerations ?? [])] };
}

/** `top` wins key by key in maps, flag by flag, and as a whole for the list of tolerations. */
export function overlay(base: PodSettings = {}, top: PodSettings = {}): PodSettings {
  const sidecars = Object.keys({ ...base.sidecarResources, ...top.sidecarResources });
  const extraArgs = mergeArgs(cleanArgs(base.extraArgs), cleanArgs(top.extraArgs));
  return {
    resources: mergeResources(base.resources, top.resources),
    sidecarResources: nonEmpty(
      Object.fromEntries(
        sidecars.map((name) => [
          name,
          mergeResources(base.sidecarResources?.[name], top.sidecarResources?.[name]) ?? {},
        ]),
      ),
    ),
    goRuntime: merge(base.goRuntime, top.goRuntime),
    priorityClassName: top.priorityClassName || base.priorityClassName,
    nodeSelector: merge(base.nodeSelector, top.nodeSelector),
    tolerations: top.tolerations ?? base.tolerations,
    labels: merge(base.labels, top.labels),
    affinity: merge(base.affinity, top.affinity),
    securityContext: merge(base.securityContext, top.securityContext),
    probes: nonEmpty({
      startup: merge(base.probes?.startup, top.probes?.startup),
      liveness: merge(base.probes?.liveness, top.probes?.liveness),
      readiness: merge(base.probes?.readiness, top.probes?.readiness),
    }),
    extraArgs: nonEmpty(extraArgs),
  };
}

function mergeResources(base: Resources = {}, top: Resources = {}): Resources | undefined {
  return nonEmpty({ requests: merge(base.requests, top.requests), limits: merge(base.limits, top.limits) });
}

function merge<T extends object>(base: T | undefined, top: T | undefined): T | undefined {
  return base && top ? { ...base, ...top } : (top ?? base);
}

function nonEmpty<T extends object>(value: T): T | undefined {
  return Object.values(value).some((each) => each !== undefined) ? value : undefined;
}
