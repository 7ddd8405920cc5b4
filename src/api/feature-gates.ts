import type { HostedClusterSpec } from './hosted-cluster.ts';
import { problemsAt, type Problem } from './syntax.ts';

type Spec = Pick<HostedClusterSpec, 'configuration'>;

export interface RequestedGate {
  name: string;
  enabled: boolean;
  path: string;
}

const path = 'spec.configuration.featureGate.customNoUpgrade';

export function requestedGates({ configuration }: Spec): RequestedGate[] {
  const { featureSet, customNoUpgrade: lists } = configuration?.featureGate ?? {};
  if (featureSet !== 'CustomNoUpgrade') return [];
  return (['enabled', 'disabled'] as const).flatMap((list) =>
    (lists?.[list] ?? []).map((name, index) => ({
      name,
      enabled: list === 'enabled',
      path: `${path}.${list}[${index}]`,
    })),
  );
}

/** What is wrong with the lists in any release. */
export function gateListProblems(spec: Spec): Problem[] {
  const gates = requestedGates(spec);
  const on = new Set(gates.filter(({ enabled }) => enabled).map(({ name }) => name));
  return gates.flatMap((gate) => {
    if (!/^[A-Za-z0-9]+$/.test(gate.name)) {
      return problemsAt(gate.path, 'must be the name of one gate, such as ImageVolume.');
    }
    const contradicts = !gate.enabled && on.has(gate.name);
    return problemsAt(gate.path, contradicts && `${gate.name} is also enabled. Remove it from one list.`);
  });
}
