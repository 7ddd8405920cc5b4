// A component's container, with what the spec asks of it.
import type { Container, EnvVar, ResourceRequirements } from 'kubernetes-types/core/v1.d.ts';
import { flagProblem, mergeArgs } from '../api/extra-args.ts';
import type { PodSettings, Resources } from '../api/spec/control-plane-pods.ts';
import { type Health, literal, probes, unprivileged } from '../kube/container.ts';
import { parseQuantity } from '../kube/quantity.ts';
import type { ContainerSpec, InitContainerSpec } from './component.ts';

// The rest is for what each runtime does not count: code, stacks, buffers and mapped files.
const goShare = 0.9;
const nodeShare = 0.7;

export function renderContainer(
  component: string,
  spec: InitContainerSpec & Partial<ContainerSpec>,
  settings: PodSettings,
): Container {
  const {
    command,
    env = [],
    ports = {},
    mounts,
    health,
    requests,
    capabilities = [],
    stopDelaySeconds,
    ...rest
  } = spec;
  const own: PodSettings =
    spec.name === component ? settings : { resources: settings.sidecarResources?.[spec.name] };
  // Validation has seen to this, unless an earlier operator handed the spec down.
  const extraArgs = (own.extraArgs ?? []).filter((arg) => !flagProblem(arg, component));
  const variables = [...env, ...(command[0] === 'node' ? nodeMemory(own) : goMemory(own))];
  const namedPorts = Object.entries(ports).map(([name, containerPort]) => ({
    name,
    containerPort,
    protocol: 'TCP',
  }));
  return {
    ...rest,
    command: mergeArgs(command, extraArgs.map(literal)),
    ...(variables.length > 0 && { env: variables }),
    ...(namedPorts.length > 0 && { ports: namedPorts }),
    volumeMounts: mounts.map(({ name, path, writable }) => ({
      name,
      mountPath: path,
      ...(!writable && { readOnly: true }),
    })),
    resources: requirements(requests, own.resources),
    securityContext: unprivileged(...capabilities),
    terminationMessagePolicy: 'FallbackToLogsOnError',
    ...(health && tunedProbes(health, settings)),
    ...(stopDelaySeconds && { lifecycle: { preStop: { sleep: { seconds: stopDelaySeconds } } } }),
  };
}

function tunedProbes(health: Health, settings: PodSettings): ReturnType<typeof probes> {
  const { startupProbe, readinessProbe, livenessProbe } = probes(health);
  return {
    startupProbe: { ...startupProbe, ...settings.probes?.startup },
    readinessProbe: { ...readinessProbe, ...settings.probes?.readiness },
    livenessProbe: { ...livenessProbe, ...settings.probes?.liveness },
  };
}

function requirements(
  defaults: Record<string, string>,
  { requests, limits }: Resources = {},
): ResourceRequirements {
  // Kubernetes refuses a request above its limit, and the user did not choose ours.
  const capped = Object.entries(defaults).map(([name, amount]) => {
    const limit = limits?.[name] ?? amount;
    return [
      name,
      (parseQuantity(limit) ?? Infinity) < (parseQuantity(amount) ?? 0) ? limit : amount,
    ] as const;
  });
  return {
    requests: asText({ ...Object.fromEntries(capped), ...requests }),
    ...(limits && { limits: asText(limits) }),
  };
}

function asText(amounts: Record<string, string | number>): Record<string, string> {
  return Object.fromEntries(Object.entries(amounts).map(([name, amount]) => [name, String(amount)]));
}

function mebibytes(share: number, resources: Resources | undefined): number | undefined {
  const limit = parseQuantity(resources?.limits?.memory);
  return limit && Math.floor((limit * share) / 2 ** 20);
}

function goMemory({ resources, goRuntime: { memoryLimit, gcPercent } = {} }: PodSettings): EnvVar[] {
  const size = mebibytes(goShare, resources);
  const limit = memoryLimit || (size && `${size}MiB`);
  return [
    ...(limit ? [{ name: 'GOMEMLIMIT', value: literal(limit) }] : []),
    ...(gcPercent === undefined ? [] : [{ name: 'GOGC', value: String(gcPercent) }]),
  ];
}

function nodeMemory({ resources }: PodSettings): EnvVar[] {
  const size = mebibytes(nodeShare, resources);
  return size ? [{ name: 'NODE_OPTIONS', value: `--max-old-space-size=${size}` }] : [];
}
