// A pool's bounds and time-outs as numbers, from its fields, upstream's annotations and the defaults.
import { durationMs } from '../kube/duration.ts';
import type { Metadata } from '../kube/resources.ts';
import { group } from './names.ts';
import type { NodePool } from './node-pool.ts';
import { annotationPath, problemsAt, type Problem } from './syntax.ts';

type Amount = number | string;
type Annotated = { metadata: Metadata } | undefined;

export interface Bounds {
  maxSurge: number;
  maxUnavailable: number;
}

export interface RepairSettings {
  unreadyMs: number;
  startupMs: number;
  maxUnhealthy: number;
}

const minute = 60_000;
const leastTokenLifetimeMs = 10 * minute;
const longestTokenLifetimeMs = 87_600 * 60 * minute;

export const repairAnnotations = {
  unreadyTimeout: `${group}/machine-health-check-timeout`,
  startupTimeout: `${group}/machine-health-check-node-startup-timeout`,
  maxUnhealthy: `${group}/machine-health-check-max-unhealthy`,
};

export const disableAutoscalerAnnotation = `${group}/disable-cluster-autoscaler`;

/** Undefined unless it is a number or a percentage. */
function share(
  amount: Amount | undefined,
  total: number,
  round: (exact: number) => number,
): number | undefined {
  const [, digits, percent] = /^(\d{1,9})(%?)$/.exec(String(amount)) ?? [];
  if (digits === undefined) return undefined;
  return percent ? round((total * Number(digits)) / 100) : Number(digits);
}

/** Rounded as a Deployment's are. */
export function rolloutBounds({ management }: NodePool['spec'], wanted: number): Bounds {
  if (management.upgradeType === 'InPlace') {
    return {
      maxSurge: 0,
      maxUnavailable: share(management.inPlace?.maxUnavailable, wanted, Math.floor) || 1,
    };
  }
  const pace = management.replace.rollingUpdate;
  const maxSurge = share(pace?.maxSurge, wanted, Math.ceil) ?? 1;
  const maxUnavailable = share(pace?.maxUnavailable, wanted, Math.floor) ?? 0;
  return { maxSurge, maxUnavailable: maxSurge === 0 ? maxUnavailable || 1 : maxUnavailable };
}

/** The pool's field wins, then its annotation, then the cluster's. */
function repairSetting(
  name: keyof typeof repairAnnotations,
  pool: NodePool,
  cluster: Annotated,
): { path: string; value: string } | undefined {
  const key = repairAnnotations[name];
  const annotation = annotationPath(key);
  return [
    { path: `spec.management.repair.${name}`, value: String(pool.spec.management.repair?.[name] ?? '') },
    { path: annotation, value: pool.metadata.annotations?.[key]?.trim() ?? '' },
    { path: `the cluster's ${annotation}`, value: cluster?.metadata.annotations?.[key]?.trim() ?? '' },
  ].find(({ value }) => value !== '');
}

export function repairSettings(pool: NodePool, cluster: Annotated, wanted: number): RepairSettings {
  const value = (name: keyof typeof repairAnnotations): string =>
    repairSetting(name, pool, cluster)?.value ?? '';
  return {
    unreadyMs: durationMs(value('unreadyTimeout')) || 8 * minute,
    startupMs: durationMs(value('startupTimeout')) || 20 * minute,
    maxUnhealthy: share(value('maxUnhealthy'), wanted, Math.floor) ?? 2,
  };
}

/** Infinity where there is no limit. */
export function timeoutMs(text = ''): number {
  return durationMs(text) || Infinity;
}

export function tokenLifetimeMs({ tokenLifetime = '' }: NodePool['spec']): number {
  const ms = durationMs(tokenLifetime) ?? 11 * 60 * minute;
  return Math.min(Math.max(ms, leastTokenLifetimeMs), longestTokenLifetimeMs);
}

export function tokenLifetimeProblems(spec: NodePool['spec']): Problem[] {
  const isOff = Boolean(spec.tokenLifetime) && durationMs(spec.tokenLifetime ?? '') !== tokenLifetimeMs(spec);
  return problemsAt('spec.tokenLifetime', isOff && 'must be from 10m to 87600h');
}

/** While there is one of these, no machine is rolled or repaired. */
export function managementProblems(pool: NodePool, cluster: Annotated): Problem[] {
  const { upgradeType, replace, inPlace } = pool.spec.management;
  const rolls = upgradeType === 'Replace' && replace.strategy !== 'OnDelete';
  const pace = rolls ? replace.rollingUpdate : undefined;
  const pacePath = 'spec.management.replace.rollingUpdate';
  const amounts = [
    { path: `${pacePath}.maxSurge`, value: pace?.maxSurge },
    { path: `${pacePath}.maxUnavailable`, value: pace?.maxUnavailable },
    { path: 'spec.management.inPlace.maxUnavailable', value: inPlace?.maxUnavailable },
    repairSetting('maxUnhealthy', pool, cluster),
  ];
  const timeouts = (['unreadyTimeout', 'startupTimeout'] as const).map((name) =>
    repairSetting(name, pool, cluster),
  );
  const isZero = (amount: Amount): boolean => share(amount, 100, Math.ceil) === 0;
  return [
    ...amounts.flatMap((each) =>
      each?.value !== undefined && share(each.value, 1, Math.ceil) === undefined
        ? { path: each.path, message: 'must be a whole number or a percentage, such as 2 or 25%' }
        : [],
    ),
    ...timeouts.flatMap((each) =>
      each && !durationMs(each.value)
        ? { path: each.path, message: 'must be a duration above zero, such as 5m' }
        : [],
    ),
    ...problemsAt(
      pacePath,
      isZero(pace?.maxSurge ?? 1) &&
        isZero(pace?.maxUnavailable ?? 0) &&
        'maxSurge and maxUnavailable cannot both be 0',
    ),
  ];
}
