// A cluster in which pods can be placed and moved on trial.
import type { Node } from '../../kube/resources.ts';
import { canRun, matches } from '../../kube/scheduling.ts';
import { neighbourRule, repels, type Occupied } from './neighbours.ts';
import { minus, plus, type Amounts } from './resources.ts';
import type { Workload } from './workload.ts';

export interface Host extends Occupied {
  /** Undefined for a node of a kind that has never been seen, which is assumed to hold anything. */
  free: Amounts | undefined;
}

/** The pods that would need another place. */
export function guestsOf({ pods }: Host): Workload[] {
  return pods.filter((pod) => !pod.belongsToNode && !pod.metadata.deletionTimestamp);
}

function suits({ node, free, pods }: Host, pod: Workload): boolean {
  return (
    (!free ||
      Object.entries(pod.requests).every(([name, amount]) => amount === 0 || amount <= (free[name] ?? 0))) &&
    canRun(node, pod.rules) &&
    (pod.volumeTerms ?? []).every((terms) => terms.some((term) => matches(node, term))) &&
    pod.hostPorts.every((port) => !pods.some(({ hostPorts }) => hostPorts.includes(port)))
  );
}

export class Simulation {
  #hosts: Host[] = [];
  readonly #repelling = new Map<Workload, Host>();
  readonly #undo: (() => void)[] = [];

  get hosts(): readonly Host[] {
    return this.#hosts;
  }

  add(node: Node, room: Amounts | undefined, pods: Workload[] = []): Host {
    const host = { node, free: room, pods: [] };
    this.#hosts.push(host);
    this.#undo.push(() => this.#hosts.pop());
    for (const pod of pods) this.#put(pod, host);
    return host;
  }

  remove(host: Host): void {
    const [before, repelling] = [this.#hosts, host.pods.filter(repels)];
    this.#hosts = before.filter((each) => each !== host);
    for (const pod of repelling) this.#repelling.delete(pod);
    this.#undo.push(() => {
      this.#hosts = before;
      for (const pod of repelling) this.#repelling.set(pod, host);
    });
  }

  /** Puts a pod on the first of these hosts that it fits, and says whether there was one. */
  place(pod: Workload, among: readonly Host[] = this.#hosts): boolean {
    const allows = neighbourRule(pod, this.#hosts, this.#repelling);
    const host = among.find((each) => suits(each, pod) && allows(each.node));
    if (host) this.#put(pod, host);
    return host !== undefined;
  }

  /** Takes back all that `work` did, unless `keep` approves of its result. */
  attempt<T>(work: () => T, keep: (result: T) => boolean = Boolean): T {
    const mark = this.#undo.length;
    const result = work();
    if (!keep(result)) for (const step of this.#undo.splice(mark).toReversed()) step();
    return result;
  }

  #put(pod: Workload, host: Host): void {
    host.pods.push(pod);
    host.free &&= minus(host.free, pod.requests);
    if (repels(pod)) this.#repelling.set(pod, host);
    this.#undo.push(() => {
      host.pods.pop();
      host.free &&= plus(host.free, pod.requests);
      this.#repelling.delete(pod);
    });
  }
}
