import pino from 'pino';
import type { Client, Selection } from '../kube/client.ts';
import { Informer } from '../kube/informer.ts';
import type { KubeObject, ObjectRef, Resource } from '../kube/resources.ts';

/** The objects that one wait looks at. Each method starts a watch, and returns a getter for the latest state. */
export class Watches {
  readonly #informers: Pick<Informer, 'synced' | 'lastError'>[] = [];
  readonly #client: Client;
  readonly #signal: AbortSignal;
  readonly #onChange: () => void;

  constructor(client: Client, signal: AbortSignal, onChange: () => void) {
    this.#client = client;
    this.#signal = signal;
    this.#onChange = onChange;
  }

  get synced(): boolean {
    return this.#informers.every(({ synced }) => synced);
  }

  /** Why a watch is failing, if one is. */
  get lastError(): unknown {
    return this.#informers.find(({ lastError }) => lastError !== undefined)?.lastError;
  }

  one<T extends KubeObject>(resource: Resource<T>, ref: ObjectRef): () => T | undefined {
    const informer = this.#start(resource, {
      namespace: ref.namespace,
      fieldSelector: `metadata.name=${ref.name}`,
    });
    return () => informer.get(ref);
  }

  all<T extends KubeObject>(resource: Resource<T>, selection: Selection): () => T[] {
    const informer = this.#start(resource, selection);
    return () => informer.list();
  }

  #start<T extends KubeObject>(resource: Resource<T>, selection: Selection): Informer<T> {
    // Failures reach the user through lastError, so the log would only disturb the display.
    const log = pino({ enabled: false });
    const informer = new Informer(this.#client, resource, { ...selection, log, signal: this.#signal });
    informer.onChange(this.#onChange);
    informer.onSync(this.#onChange);
    this.#informers.push(informer);
    return informer;
  }
}
