import type { NetworkPolicyPort } from 'kubernetes-types/networking/v1.d.ts';
import type { Member } from './members.ts';
import { merge, type Range } from './ranges.ts';

const protocols = ['TCP', 'UDP', 'SCTP'] as const;

export type Protocol = (typeof protocols)[number];

/** What a rule opens in one protocol. */
export interface Opening {
  protocol: Protocol;
  numbers: Range[] | 'all';
  names: string[];
}

/** An entry that makes no sense opens nothing. */
export function openingsOf(ports: NetworkPolicyPort[]): Opening[] {
  return protocols.map((protocol) => {
    const entries = ports.filter((each) => (each.protocol ?? 'TCP') === protocol);
    if (entries.some(({ port }) => port === undefined)) return { protocol, numbers: 'all', names: [] };
    const numbers = entries.flatMap(({ port, endPort = port }): Range[] =>
      isPort(port) && isPort(endPort) && port <= endPort ? [[BigInt(port), BigInt(endPort)]] : [],
    );
    const names = entries.flatMap(({ port }) => (typeof port === 'string' ? port : []));
    return { protocol, numbers: merge(numbers), names };
  });
}

/** The number that a name stands for in this pod. As for a Service, the first container to have it counts. */
export function portNamed(name: string, protocol: Protocol, { namedPorts }: Member): number | undefined {
  const port = namedPorts.find((each) => each.name === name && each.protocol === protocol)?.containerPort;
  return isPort(port) ? port : undefined;
}

function isPort(value: unknown): value is number {
  return typeof value === 'number' && Number.isInteger(value) && value >= 1 && value <= 65_535;
}
