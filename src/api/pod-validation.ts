// A StatefulSet deletes a pod before it learns that the next one is refused, so pod settings are checked first.
import type * as z from 'zod';
import { parseQuantity } from '../kube/quantity.ts';
import { amountProblem, goMemoryLimitProblem, leastMemory } from './amounts.ts';
import { readAnnotations } from './annotation-settings.ts';
import { componentTraits, hasSidecar } from './components.ts';
import { etcdTimingProblem, flagProblem } from './extra-args.ts';
import type { HostedCluster } from './hosted-cluster.ts';
import { affinitySchema, securityContextSchema } from './pod-schemas.ts';
import { isOwnLabel, settingsFor } from './pod-settings.ts';
import type { PodSettings, Resources } from './spec/control-plane-pods.ts';
import { dnsSubdomainProblem, labelProblem, labelProblems, problemsAt, type Problem } from './syntax.ts';

interface Section {
  path: string;
  settings: PodSettings;
  /** Absent for the defaults. */
  component?: string;
}

function sectionsOf({ spec }: HostedCluster): Section[] {
  const { defaults = {}, components = {} } = spec.controlPlane ?? {};
  return [
    { path: 'spec.controlPlane.defaults', settings: defaults },
    ...Object.entries(components).map(([component, settings]) => ({
      path: `spec.controlPlane.components[${JSON.stringify(component)}]`,
      settings,
      component,
    })),
  ];
}

const isRun = ({ component }: Section): boolean => component === undefined || componentTraits.has(component);

export function podProblems(cluster: HostedCluster): Problem[] {
  const effective = effectiveSettings(cluster);
  return [
    ...tolerationProblems('spec.tolerations', cluster.spec.tolerations),
    ...sectionsOf(cluster).filter(isRun).flatMap(sectionProblems),
    ...problemsAt(
      'spec.controlPlane.components["etcd"].extraArgs',
      etcdTimingProblem(effective.get('etcd')?.extraArgs),
    ),
    ...[...effective].flatMap(([component, { resources, sidecarResources = {} }]) =>
      Object.entries({ ...sidecarResources, [component]: resources })
        .filter(([container]) => container === component || hasSidecar(component, container))
        .flatMap(([container, each]) => excessProblems(container, each)),
    ),
  ];
}

/** By component, with the annotations read in. */
export function effectiveSettings(cluster: HostedCluster): Map<string, PodSettings> {
  const spec = { ...cluster.spec, controlPlane: readAnnotations(cluster).controlPlane };
  return new Map([...componentTraits.keys()].map((name) => [name, settingsFor(name, spec)]));
}

/** The paths of settings for what this version does not run, and of labels that only the operator sets. */
export function unappliedPodSettings(cluster: HostedCluster): string[] {
  const ownLabels = (path: string, labels = {}): string[] =>
    Object.keys(labels)
      .filter(isOwnLabel)
      .map((key) => `${path}.labels[${JSON.stringify(key)}]`);
  return [
    ...ownLabels('spec', cluster.spec.labels),
    ...sectionsOf(cluster).flatMap((section) => {
      const { path, settings, component } = section;
      if (!isRun(section)) return [path];
      const owners = component ? [component] : [...componentTraits.keys()];
      const isNode = componentTraits.get(component ?? '')?.program === 'own';
      return [
        ...ownLabels(path, settings.labels),
        ...(isNode && settings.goRuntime ? [`${path}.goRuntime`] : []),
        ...Object.keys(settings.sidecarResources ?? {})
          .filter((container) => !owners.some((owner) => hasSidecar(owner, container)))
          .map((container) => `${path}.sidecarResources[${JSON.stringify(container)}]`),
      ];
    }),
  ];
}

function sectionProblems({ path, settings, component }: Section): Problem[] {
  const { priorityClassName, goRuntime, sidecarResources = {}, extraArgs = [] } = settings;
  return [
    ...problemsAt(`${path}.priorityClassName`, priorityClassName && dnsSubdomainProblem(priorityClassName)),
    ...labelProblems(`${path}.nodeSelector`, settings.nodeSelector),
    ...labelProblems(`${path}.labels`, settings.labels),
    ...tolerationProblems(`${path}.tolerations`, settings.tolerations),
    ...resourceProblems(`${path}.resources`, settings.resources),
    ...Object.entries(sidecarResources).flatMap(([name, each]) =>
      resourceProblems(`${path}.sidecarResources[${JSON.stringify(name)}]`, each),
    ),
    ...problemsAt(
      `${path}.goRuntime.memoryLimit`,
      goRuntime?.memoryLimit && goMemoryLimitProblem(goRuntime.memoryLimit),
    ),
    ...schemaProblems(`${path}.affinity`, affinitySchema, settings.affinity),
    ...schemaProblems(`${path}.securityContext`, securityContextSchema, settings.securityContext),
    ...extraArgs.flatMap((arg, index) =>
      problemsAt(`${path}.extraArgs[${index}]`, arg.trim() && flagProblem(arg.trim(), component)),
    ),
  ];
}

function schemaProblems(path: string, schema: z.ZodType, value: unknown = {}): Problem[] {
  return (schema.safeParse(value).error?.issues ?? []).map(({ path: steps, message }) => ({
    path: path + steps.map((step) => (typeof step === 'number' ? `[${step}]` : `.${String(step)}`)).join(''),
    message,
  }));
}

function tolerationProblems(path: string, tolerations: PodSettings['tolerations'] = []): Problem[] {
  return tolerations.flatMap(({ key, operator, value = '', effect, tolerationSeconds }, index) =>
    problemsAt(
      `${path}[${index}]`,
      (key ? labelProblem(key, value) : operator !== 'Exists' && 'needs a key, or the operator Exists') ||
        (operator === 'Exists' && value !== '' && 'cannot have a value with the operator Exists') ||
        (tolerationSeconds !== undefined &&
          effect !== 'NoExecute' &&
          'can have tolerationSeconds only with the effect NoExecute'),
    ),
  );
}

function resourceProblems(path: string, resources: Resources = {}): Problem[] {
  const memory = resources.limits?.memory;
  return [
    ...(['requests', 'limits'] as const).flatMap((field) =>
      Object.entries(resources[field] ?? {}).flatMap(([name, amount]) =>
        problemsAt(`${path}.${field}`, amountProblem(name, amount)),
      ),
    ),
    ...problemsAt(
      `${path}.limits`,
      (parseQuantity(memory) ?? Infinity) < leastMemory && `memory must be at least 16Mi, but is ${memory}`,
    ),
  ];
}

function excessProblems(container: string, { requests = {}, limits = {} }: Resources = {}): Problem[] {
  return Object.entries(requests).flatMap(([name, amount]) =>
    problemsAt(
      'spec.controlPlane',
      (parseQuantity(amount) ?? 0) > (parseQuantity(limits[name]) ?? Infinity) &&
        `container ${container} requests ${amount} of ${name}, which is above its limit of ${limits[name]}`,
    ),
  );
}
