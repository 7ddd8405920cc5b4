import { pino } from 'pino';
import type { Reader } from '../diagnosis/scene.ts';
import { Client, type Selection } from '../kube/client.ts';
import { isApiError, messageOf } from '../kube/errors.ts';
import { Informer } from '../kube/informer.ts';
import { isKind, type Resource } from '../kube/resources.ts';
import { abortable } from '../kube/waiting.ts';

/** Answers from watches, each of which starts when it is first read and ends with the signal. */
export class LiveReader {
  readonly #watches = new Map<
    string,
    { informer: Pick<Informer, 'list' | 'lastError'>; settled: Promise<void> }
  >();
  readonly #client: Client;
  readonly #signal: AbortSignal;
  readonly #onChange: () => void;

  constructor(client: Client, signal: AbortSignal, onChange: () => void) {
    this.#client = client;
    this.#signal = signal;
    this.#onChange = onChange;
  }

  /** Throws while a watch fails, since what it holds may be stale. */
  readonly read: Reader = async (resource, selection) => {
    const id = JSON.stringify([resource.plural, selection]);
    const watch = this.#watches.get(id) ?? this.#start(resource, selection);
    this.#watches.set(id, watch);
    await abortable(watch.settled, this.#signal);
    const { lastError } = watch.informer;
    if (isApiError(lastError, 403)) return undefined;
    if (lastError !== undefined) throw new Error(messageOf(lastError), { cause: lastError });
    return watch.informer.list().filter((object) => isKind(resource, object));
  };

  #start(resource: Resource, selection: Selection): { informer: Informer; settled: Promise<void> } {
    let settle = (): void => {};
    const settled = new Promise<void>((resolve) => (settle = resolve));
    const notify = (): void => {
      settle();
      this.#onChange();
    };
    const log = pino({ enabled: false });
    const informer = new Informer(this.#client, resource, {
      ...selection,
      log,
      signal: this.#signal,
      onFailure: notify,
    });
    informer.onSync(notify);
    informer.onChange(this.#onChange);
    return { informer, settled };
  }
}
