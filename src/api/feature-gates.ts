import type { HostedClusterSpec } from './hosted-cluster.ts';
import { problemsAt, type Problem } from './syntax.ts';

type Spec = Pick<HostedClusterSpec, 'configuration'>;

export interface RequestedGate {
  name: string;
  enabled: boolean;
  path: string;
}

const path = 'spec.configuration.featureGate.customNoUpgrade';

function listedGates({ configuration }: Spec): RequestedGate[] {
  const lists = configuration?.featureGate?.customNoUpgrade;
  return (['enabled', 'disabled'] as const).flatMap((list) =>
    (lists?.[list] ?? []).map((name, index) => ({
      name,
      enabled: list === 'enabled',
      path: `${path}.${list}[${index}]`,
    })),
  );
}

export function requestedGates(spec: Spec): RequestedGate[] {
  return spec.configuration?.featureGate?.featureSet === 'CustomNoUpgrade' ? listedGates(spec) : [];
}

/** What is wrong with the lists in any release. */
export function gateListProblems(spec: Spec): Problem[] {
  const gates = requestedGates(spec);
  if (gates.length < listedGates(spec).length) {
    return problemsAt(path, 'counts only with featureSet CustomNoUpgrade. Set that, or remove it.');
  }
  const on = new Set(gates.filter(({ enabled }) => enabled).map(({ name }) => name));
  return gates.flatMap((gate) => {
    if (!/^[A-Za-z0-9]+$/.test(gate.name)) {
      return problemsAt(gate.path, 'must be the name of one gate, such as ImageVolume.');
    }
    const contradicts = !gate.enabled && on.has(gate.name);
    return problemsAt(gate.path, contradicts && `${gate.name} is also enabled. Remove it from one list.`);
  });
}
