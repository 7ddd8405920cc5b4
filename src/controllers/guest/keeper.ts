// What the controllers that keep objects of any kind in hosted clusters have in common.
import { findCondition, isTrue, no, unknown, type Verdict } from '../../api/conditions.ts';
import type { HostedControlPlane } from '../../api/hosted-control-plane.ts';
import { labels } from '../../api/names.ts';
import { pausedForMs } from '../../api/pause.ts';
import type { Result } from '../../kube/controller.ts';
import type { Context } from '../context.ts';
import { recheckMs } from '../recheck.ts';
import { firstFew } from '../verdicts.ts';
import type { Guest } from './guests.ts';
import type { Keeping } from './kept-kind.ts';
import { KeptKinds } from './kept-kinds.ts';

type Options = Pick<Keeping, 'manager' | 'withStatus'>;

/** One controller's watches on each hosted cluster. They end with the connection. */
export class Keeper {
  readonly #context: Context;
  readonly #options: Options;
  readonly #enqueue: (namespace: string) => void;
  readonly #kinds = new WeakMap<Guest, KeptKinds>();

  /** `enqueue` hears of each control-plane namespace in which there may be something to do. */
  constructor(context: Context, options: Options, enqueue: (namespace: string) => void) {
    this.#context = context;
    this.#options = options;
    this.#enqueue = enqueue;
    const { caches, guests } = context;
    for (const cache of [caches.namespaces, caches.controlPlanes])
      cache.onChange(({ metadata }) => enqueue(metadata.namespace ?? metadata.name));
    for (const cache of [caches.secrets, caches.configMaps])
      cache.onLaterChange(({ metadata: { namespace = '', labels: own } }) => {
        // What is rendered for the pods, which is most, has no bearing on a report that waits for the API server.
        if (guests.get(namespace) || !own?.[labels.component]) enqueue(namespace);
      });
    guests.on('opened', enqueue);
  }

  /** Undefined while the API server is not available. */
  kindsOf(object: HostedControlPlane): KeptKinds | undefined {
    const { namespace = '' } = object.metadata;
    const guest = this.#context.guests.get(namespace);
    if (!guest || !isTrue(object, 'KubeAPIServerAvailable')) return undefined;
    const kinds =
      this.#kinds.get(guest) ??
      new KeptKinds({
        ...this.#options,
        client: guest.client,
        signal: guest.signal,
        log: this.#context.log.child({ guest: namespace }),
        onChange: () => this.#enqueue(namespace),
      });
    this.#kinds.set(guest, kinds);
    return kinds;
  }

  release(namespace: string): void {
    const guest = this.#context.guests.get(namespace);
    if (guest) this.#kinds.get(guest)?.closeAll();
  }
}

const retried = { failed: 'ApplyFailed', unserved: 'WaitingForKind' };

export function heldVerdict(type: string, { spec }: HostedControlPlane): Verdict {
  const cause = pausedForMs(spec) > 0 ? 'is paused' : "waits for its turn in the operator's rollout";
  return unknown(type, 'Held', `Nothing is checked or changed while the cluster ${cause}.`);
}

export function failedVerdict(type: string, failures: string[]): Verdict {
  const message = `In the hosted cluster, ${firstFew(failures)}. The operator's log has the replies.`;
  return no(type, retried.failed, message);
}

export function unservedVerdict(type: string, kinds: string[]): Verdict {
  return unknown(type, retried.unserved, `Waiting for the hosted cluster to serve ${firstFew(kinds)}`);
}

/** No watch tells when a refusal ends. */
export function retryAfter(object: HostedControlPlane, type: string): Result {
  const condition = findCondition(object, type);
  if (!condition || !Object.values(retried).includes(condition.reason)) return undefined;
  return { requeueAfterMs: recheckMs(condition, 250, 30_000) };
}
