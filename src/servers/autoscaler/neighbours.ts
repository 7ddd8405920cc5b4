// The scheduler's hard rules that depend on other pods: affinity, anti-affinity and spreading.
import type { PodAffinityTerm, TopologySpreadConstraint } from 'kubernetes-types/core/v1.d.ts';
import type { Node } from '../../kube/resources.ts';
import { isSelectedBy, selects } from '../../kube/scheduling.ts';
import type { Workload } from './workload.ts';

export interface Occupied {
  node: Node;
  pods: Workload[];
}

type Rule = (node: Node) => boolean;

function termsOf({ rules }: Workload, kind: 'podAffinity' | 'podAntiAffinity'): PodAffinityTerm[] {
  return rules.affinity?.[kind]?.requiredDuringSchedulingIgnoredDuringExecution ?? [];
}

export function repels(pod: Workload): boolean {
  return termsOf(pod, 'podAntiAffinity').length > 0;
}

/** Namespaces are not watched, so a selector of them is taken to mean all. */
function concerns(term: PodAffinityTerm, owner: Workload, { metadata }: Workload): boolean {
  const namespaces = term.namespaces?.length ? term.namespaces : [owner.metadata.namespace];
  const inScope = term.namespaceSelector !== undefined || namespaces.includes(metadata.namespace);
  return inScope && selects(term.labelSelector, metadata.labels);
}

function domainOf({ metadata }: Node, { topologyKey }: { topologyKey: string }): string | undefined {
  return metadata.labels?.[topologyKey];
}

function domainsWith(term: PodAffinityTerm, pod: Workload, hosts: Occupied[]): Set<string | undefined> {
  const having = hosts.filter(({ pods }) => pods.some((other) => concerns(term, pod, other)));
  return new Set(having.flatMap(({ node }) => domainOf(node, term) ?? []));
}

function attraction(term: PodAffinityTerm, pod: Workload, hosts: Occupied[]): Rule {
  const domains = domainsWith(term, pod, hosts);
  // The first of a group that wants to be together may go anywhere.
  const isFirst = domains.size === 0 && concerns(term, pod, pod);
  return (node) => (isFirst ? domainOf(node, term) !== undefined : domains.has(domainOf(node, term)));
}

function repulsion(term: PodAffinityTerm, pod: Workload, hosts: Occupied[]): Rule {
  const domains = domainsWith(term, pod, hosts);
  return (node) => !domains.has(domainOf(node, term));
}

function spreading(constraint: TopologySpreadConstraint, pod: Workload, hosts: Occupied[]): Rule {
  const { labelSelector, matchLabelKeys = [], maxSkew, minDomains = 1, nodeAffinityPolicy } = constraint;
  const isPeer = ({ metadata }: Workload): boolean =>
    metadata.namespace === pod.metadata.namespace &&
    selects(labelSelector, metadata.labels) &&
    matchLabelKeys.every((key) => metadata.labels?.[key] === pod.metadata.labels?.[key]);
  const counts = new Map<string, number>();
  for (const { node, pods } of hosts) {
    const domain = domainOf(node, constraint);
    if (domain !== undefined && (nodeAffinityPolicy === 'Ignore' || isSelectedBy(node, pod.rules)))
      counts.set(domain, (counts.get(domain) ?? 0) + pods.filter(isPeer).length);
  }
  const fewest = counts.size < minDomains ? 0 : Math.min(...counts.values());
  return (node) => {
    const domain = domainOf(node, constraint);
    return domain !== undefined && (counts.get(domain) ?? 0) + Number(isPeer(pod)) - fewest <= maxSkew;
  };
}

/** Looks at the other pods once, and then judges any number of nodes. `repelling` are those that have anti-affinity. */
export function neighbourRule(
  pod: Workload,
  hosts: Occupied[],
  repelling: ReadonlyMap<Workload, Occupied>,
): Rule {
  const barred = new Map<string, Set<string | undefined>>();
  for (const [other, { node }] of repelling) {
    for (const term of termsOf(other, 'podAntiAffinity')) {
      const domain = concerns(term, other, pod) ? domainOf(node, term) : undefined;
      if (domain !== undefined)
        barred.set(term.topologyKey, (barred.get(term.topologyKey) ?? new Set()).add(domain));
    }
  }
  const rules: Rule[] = [
    ...[...barred].map(
      ([topologyKey, domains]): Rule =>
        (node) =>
          !domains.has(domainOf(node, { topologyKey })),
    ),
    ...termsOf(pod, 'podAffinity').map((term) => attraction(term, pod, hosts)),
    ...termsOf(pod, 'podAntiAffinity').map((term) => repulsion(term, pod, hosts)),
    ...(pod.rules.topologySpreadConstraints ?? [])
      .filter(({ whenUnsatisfiable }) => whenUnsatisfiable === 'DoNotSchedule')
      .map((constraint) => spreading(constraint, pod, hosts)),
  ];
  return (node) => rules.every((rule) => rule(node));
}
