// Kubernetes' programs exit on a gate that they do not have, so gates are checked before any program sees them.
import { requestedGates, type RequestedGate } from '../api/feature-gates.ts';
import type { HostedClusterSpec } from '../api/hosted-cluster.ts';
import { problemsAt, type Problem } from '../api/syntax.ts';
import { dependants, neededAPIs, unworkable } from './feature-gate-needs.ts';
import table from './feature-gates.json' with { type: 'json' };
import { minorOf } from './releases.ts';

type Spec = Pick<HostedClusterSpec, 'configuration'>;

/** By minor version, the gates that can be on and those that can be off. A test reads them from the real programs. */
const knownGates: Partial<Record<string, Record<'settable' | 'lockedOn' | 'lockedOff', string[]>>> = table;

function refusal({ name, enabled }: RequestedGate, version: string, spec: Spec): string | undefined {
  const minor = minorOf(version);
  const reason = unworkable[`${name}=${enabled}`];
  if (reason) return `${name} ${reason}`;
  const known = knownGates[minor];
  if (!known) return `this operator does not know the gates of Kubernetes ${minor}, and sets none unchecked.`;
  if (known.settable.includes(name)) {
    const dependant = enabled ? undefined : dependants[name];
    const isOff = requestedGates(spec).some((each) => each.name === dependant && !each.enabled);
    return dependant && !isOff ? `the API server would not start. Disable ${dependant} too.` : undefined;
  }
  const lockedOn = known.lockedOn.includes(name);
  if (!lockedOn && !known.lockedOff.includes(name)) {
    return `Kubernetes ${minor} has no feature gate ${JSON.stringify(name)}. Correct the name, or remove it.`;
  }
  return lockedOn === enabled
    ? undefined
    : `${name} is always ${lockedOn ? 'on' : 'off'} in Kubernetes ${minor}. Remove it.`;
}

/** For a gate that is given to one program alone. */
export function gateProblem(name: string, enabled: boolean, version: string): string | undefined {
  const isSettable = knownGates[minorOf(version)]?.settable.includes(name);
  return isSettable ? undefined : refusal({ name, enabled, path: '' }, version, {});
}

export function featureGateProblems(spec: Spec, version: string): Problem[] {
  return requestedGates(spec).flatMap((gate) => problemsAt(gate.path, refusal(gate, version, spec)));
}

/** The gates for a program of this version. Nodes may lag behind the control plane, and do without the newer ones. */
export function featureGates(spec: Spec, version: string): Record<string, boolean> {
  const accepted = requestedGates(spec).filter((gate) => !refusal(gate, version, spec));
  return Object.fromEntries(accepted.map(({ name, enabled }) => [name, enabled]));
}

/** The value of `--feature-gates`, or undefined if there are none. */
export function featureGatesFlag(spec: Spec, version: string): string | undefined {
  const pairs = Object.entries(featureGates(spec, version)).map(([name, enabled]) => `${name}=${enabled}`);
  return pairs.toSorted().join(',') || undefined;
}

/** The value of `--runtime-config`: the APIs that the gates need, which are off by default. */
export function runtimeConfigFlag(spec: Spec, version: string): string | undefined {
  const needs = neededAPIs[minorOf(version)] ?? {};
  const apis = Object.entries(featureGates(spec, version)).flatMap(
    ([name, enabled]) => (enabled && needs[name]) || [],
  );
  return (
    [...new Set(apis)]
      .map((api) => `${api}=true`)
      .toSorted()
      .join(',') || undefined
  );
}
