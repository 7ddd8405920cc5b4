// Upstream's annotations, read into the typed fields of `spec.controlPlane`.
import { messageOf } from '../kube/errors.ts';
import { amountProblem, goMemoryLimitProblem } from './amounts.ts';
import { componentTraits, hasSidecar, tierOf, type Tier } from './components.ts';
import type { HostedCluster } from './hosted-cluster.ts';
import { imageNameProblem } from './image-validation.ts';
import { group } from './names.ts';
import { overlay } from './pod-settings.ts';
import type { ControlPlaneSettings, PodSettings } from './spec/control-plane-pods.ts';
import { annotationPath, dnsSubdomainProblem, type Problem } from './syntax.ts';

export const restartAnnotation = `${group}/restart-date`;
const requestsPrefix = `resource-request-override.${group}/`;
const maxInt32 = 2 ** 31 - 1;

/** Throws if the value is malformed. */
type Reader = (value: string) => ControlPlaneSettings;

const readers = new Map(
  Object.entries<Reader>({
    'restart-date': (restartDate) => ({ restartDate }),
    'control-plane-priority-class': priorityClass('controlPlane'),
    'api-critical-priority-class': priorityClass('apiCritical'),
    'etcd-priority-class': priorityClass('etcd'),
    'default-security-context-uid': (value) => ({
      defaults: { securityContext: { runAsUser: wholeNumber(value, 1) } },
    }),
    'image-overrides': (value) => images(pairs(value, 'COMPONENT=IMAGE')),
    'control-plane-operator-image': (value) => images({ hypershift: value }),
    'capi-manager-image': (value) => images({ 'cluster-capi-controllers': value }),
    'capi-provider-aws-image': (value) => images({ 'aws-cluster-api-controllers': value }),
    'cluster-autoscaler-image': (value) => images({ 'cluster-autoscaler': value }),
    'konnectivity-server-image': (value) => images({ 'konnectivity-server': value }),
    'konnectivity-agent-image': (value) => images({ 'konnectivity-agent': value }),
    'kube-apiserver-gomemlimit': (value) =>
      apiServer({ goRuntime: { memoryLimit: checked(goMemoryLimitProblem(value), value) } }),
    'kube-apiserver-gogc': (value) =>
      apiServer({ goRuntime: { gcPercent: value === 'off' ? -1 : wholeNumber(value, 0) } }),
    'kube-apiserver-verbosity-level': countFlag('v'),
    'kube-apiserver-max-requests-inflight': countFlag('max-requests-inflight'),
    'kube-apiserver-max-mutating-requests-inflight': countFlag('max-mutating-requests-inflight'),
    'kube-apiserver-goaway-chance': (value) => {
      if (!/^0?\.?\d+$/.test(value) || Number(value) > 0.02)
        throw new Error('must be a number from 0 to 0.02');
      return apiServer({ extraArgs: [`--goaway-chance=${value}`] });
    },
    // Profiling is off in every component already.
    'disable-profiling': () => ({}),
  }).map(([name, reader]) => [`${group}/${name}`, reader]),
);

export interface AnnotationSettings {
  controlPlane: ControlPlaneSettings | undefined;
  problems: Problem[];
}

export function readAnnotations({ metadata, spec }: HostedCluster): AnnotationSettings {
  let controlPlane = spec.controlPlane;
  const problems: Problem[] = [];
  // Sorted, so that the same annotations always give the same flags in the same order.
  for (const [key, text] of Object.entries(metadata.annotations ?? {}).toSorted(([a], [b]) =>
    a < b ? -1 : 1,
  )) {
    const reader = readerOf(key);
    const value = text.trim();
    try {
      if (reader && value) controlPlane = beneath(controlPlane ?? {}, reader(value));
    } catch (error) {
      problems.push({ path: annotationPath(key), message: messageOf(error) });
    }
  }
  return { controlPlane, problems };
}

export function isSettingAnnotation(key: string): boolean {
  return readerOf(key) !== undefined;
}

/** Where both say the same thing, `top` wins. But a change of either restart date must restart. */
function beneath(top: ControlPlaneSettings, base: ControlPlaneSettings): ControlPlaneSettings {
  const components = Object.entries(base.components ?? {}).map(
    ([name, settings]) => [name, overlay(settings, top.components?.[name])] as const,
  );
  return {
    ...top,
    ...(base.defaults && { defaults: overlay(base.defaults, top.defaults) }),
    ...(base.components && { components: { ...top.components, ...Object.fromEntries(components) } }),
    ...(base.images && { images: { ...base.images, ...top.images } }),
    ...(base.restartDate && { restartDate: [top.restartDate, base.restartDate].filter(Boolean).join(' ') }),
  };
}

function readerOf(key: string): Reader | undefined {
  if (!key.startsWith(requestsPrefix)) return readers.get(key);
  const [, component, container] = /^([^.]+)\.([^.]+)$/.exec(key.slice(requestsPrefix.length)) ?? [];
  if (!component || !container) {
    return () => {
      throw new Error('the key must end in COMPONENT.CONTAINER, such as kube-apiserver.kube-apiserver');
    };
  }
  const isMain = container === component && componentTraits.has(component);
  // Upstream has many more containers. A setting for one of those is listed as not applied.
  if (!isMain && !hasSidecar(component, container)) return undefined;
  return (value) => {
    const requests = pairs(value, 'RESOURCE=AMOUNT');
    for (const [name, amount] of Object.entries(requests)) checked(amountProblem(name, amount), amount);
    const settings = isMain
      ? { resources: { requests } }
      : { sidecarResources: { [container]: { requests } } };
    return { components: { [component]: settings } };
  };
}

function priorityClass(tier: Tier): Reader {
  return (value) => {
    const priorityClassName = checked(dnsSubdomainProblem(value), value);
    const names = [...componentTraits.keys()].filter((name) => tierOf(name) === tier);
    return { components: Object.fromEntries(names.map((name) => [name, { priorityClassName }])) };
  };
}

function apiServer(settings: PodSettings): ControlPlaneSettings {
  return { components: { 'kube-apiserver': settings } };
}

function countFlag(name: string): Reader {
  return (value) => apiServer({ extraArgs: [`--${name}=${wholeNumber(value, 0)}`] });
}

/** The value, unless there is a problem to throw. */
function checked(problem: string | undefined, value: string): string {
  if (problem) throw new Error(problem);
  return value;
}

function wholeNumber(value: string, least: number): number {
  const number = /^\d+$/.test(value) ? Number(value) : NaN;
  if (number >= least && number <= maxInt32) return number;
  throw new Error(`must be a whole number from ${least} to ${maxInt32}, not ${JSON.stringify(value)}`);
}

function images(byComponent: Record<string, string>): ControlPlaneSettings {
  for (const image of Object.values(byComponent)) checked(imageNameProblem(image), image);
  return { images: byComponent };
}

function pairs(value: string, form: string): Record<string, string> {
  const found = new Map<string, string>();
  for (const entry of value
    .split(',')
    .map((each) => each.trim())
    .filter(Boolean)) {
    const [, name, text] = /^([^\s=]+)\s*=\s*([^\s=]+)$/.exec(entry) ?? [];
    if (!name || !text)
      throw new Error(`${JSON.stringify(entry)} is not ${form}; separate several with commas`);
    if (found.has(name)) throw new Error(`${name} is given twice`);
    found.set(name, text);
  }
  return Object.fromEntries(found);
}
