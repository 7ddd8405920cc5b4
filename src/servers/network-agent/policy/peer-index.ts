import type { LabelSelector } from 'kubernetes-types/meta/v1.d.ts';
import type { NetworkPolicyPeer } from 'kubernetes-types/networking/v1.d.ts';
import type { Namespace } from '../../../kube/resources.ts';
import { selects } from '../../../kube/scheduling.ts';
import { groupBy, remember } from './maps.ts';
import type { Member } from './members.ts';

/** Finds the pods that a peer selects, looking only in its namespaces. Equal peers get the very same array. */
export class PeerIndex {
  readonly all: Member[];
  readonly #namespaces: Namespace[];
  readonly #byNamespace: Map<string, Member[]>;
  readonly #scopes = new Map<string, string[]>();
  readonly #selections = new Map<string, Member[]>();

  constructor(members: Member[], namespaces: Namespace[]) {
    this.all = members;
    this.#namespaces = namespaces;
    this.#byNamespace = groupBy(members, ({ namespace }) => namespace);
  }

  select({ podSelector, namespaceSelector }: NetworkPolicyPeer, policyNamespace: string): Member[] {
    // A peer of a kind that is newer than this code has neither.
    if (!podSelector && !namespaceSelector) return [];
    return remember(
      this.#selections,
      JSON.stringify([namespaceSelector ?? policyNamespace, podSelector]),
      () =>
        (namespaceSelector ? this.#scope(namespaceSelector) : [policyNamespace])
          .flatMap((namespace) => this.#byNamespace.get(namespace) ?? [])
          .filter(({ labels }) => selects(podSelector ?? {}, labels)),
    );
  }

  #scope(selector: LabelSelector): string[] {
    return remember(this.#scopes, JSON.stringify(selector), () =>
      this.#namespaces
        .filter(({ metadata }) => selects(selector, metadata.labels))
        .map(({ metadata }) => metadata.name)
        .toSorted(),
    );
  }
}
