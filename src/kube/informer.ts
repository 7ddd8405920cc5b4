import type { Client, Selection } from './client.ts';
import { isApiError, messageOf } from './errors.ts';
import type { Logger } from './log.ts';
import type { KubeObject, ObjectRef, Resource } from './resources.ts';
import { Store, type ChangeHandler } from './store.ts';
import { abortable, backoffMs, sleep } from './waiting.ts';
import type { WatchEvent } from './wire.ts';

interface InformerOptions<T> extends Selection {
  log: Logger;
  signal: AbortSignal;
  /** With more objects than this, the cache stops following and `lastError` says why. */
  maxObjects?: number | undefined;
  /** Called each time that a list or a watch fails, once `lastError` says why. An outage causes only a few. */
  onFailure?: (() => void) | undefined;
  /** For what no selector can say. An object that fails it counts as deleted. */
  keeps?: ((object: T) => boolean) | undefined;
  /** Trims an object before it is cached. It must keep the name, namespace, uid and resourceVersion. */
  transform?: ((object: T) => T) | undefined;
}

class OverflowError extends Error {}

const steadyAfterMs = 5000;
const overflowRetryMs = 30_000;

/** A cache of one kind that a watch keeps current. It starts at once and ends with its signal. */
export class Informer<T extends KubeObject = KubeObject> {
  readonly resource: Resource<T>;
  readonly namespace: string | undefined;
  readonly #client: Client;
  readonly #options: InformerOptions<T>;
  readonly #log: Logger;
  readonly #store = new Store<T>((...change) => this.#each(this.#changeHandlers, change));
  readonly #changeHandlers = new Set<ChangeHandler<T>>();
  readonly #syncHandlers = new Set<() => void>();
  readonly #firstSyncOrEnd: Promise<void>;
  #synced = false;
  #mustList = true;
  #lastError: unknown;

  constructor(client: Client, resource: Resource<T>, options: InformerOptions<T>) {
    this.resource = resource;
    this.namespace = resource.namespaced ? options.namespace : undefined;
    this.#client = client;
    this.#options = options;
    this.#log = options.log.child({ watching: resource.plural });
    this.#firstSyncOrEnd = new Promise((resolve) => {
      this.onSync(resolve);
      void this.#run().then(resolve);
    });
  }

  /** True from the first complete list onwards. */
  get synced(): boolean {
    return this.#synced;
  }

  /** Why the cache may be stale. Undefined while it is healthy. */
  get lastError(): unknown {
    return this.#lastError;
  }

  /** Rejects if `signal` or the informer's own signal aborts first. */
  async waitForSync(signal?: AbortSignal): Promise<void> {
    if (!this.#synced) await abortable(this.#firstSyncOrEnd, signal);
    if (!this.#synced) throw this.#options.signal.reason;
  }

  get(ref: ObjectRef): T | undefined {
    return this.#store.get(this.resource.namespaced ? ref : { name: ref.name });
  }

  list(namespace?: string): T[] {
    return this.#store.list(namespace);
  }

  /** Calls the handler for what is cached now, then for every change. Returns a function that unsubscribes. */
  onChange(handler: ChangeHandler<T>): () => void {
    const unsubscribe = this.onLaterChange(handler);
    for (const object of this.list()) this.#each([handler], [object, undefined, false]);
    return unsubscribe;
  }

  /** For a large cache, when another's `onChange` tells of every key that exists. */
  onLaterChange(handler: ChangeHandler<T>): () => void {
    this.#changeHandlers.add(handler);
    return () => this.#changeHandlers.delete(handler);
  }

  /** Calls the handler after each successful list, an empty one included, and when a failed watch resumes. */
  onSync(handler: () => void): void {
    this.#syncHandlers.add(handler);
  }

  /** Caches the reply to a write, so that the writer's next read sees it. Returns it as it would be cached. */
  observe(written: T): T {
    const object = this.#trim(written);
    if (this.namespace === undefined || this.namespace === object.metadata.namespace)
      this.#store.observe(object);
    return object;
  }

  async #run(): Promise<void> {
    const { signal } = this.#options;
    for (let shortRounds = 0; !signal.aborted;) {
      const started = performance.now();
      let waitMs = 0;
      try {
        if (this.#mustList) await this.#list();
        await this.#watch();
      } catch (error) {
        if (signal.aborted) return;
        const failedBefore = this.#lastError !== undefined;
        this.#report(error);
        if (isApiError(error)) waitMs = error.retryAfterMs ?? 0;
        else if (error instanceof OverflowError) waitMs = overflowRetryMs;
        else if (this.#mustList && failedBefore) await this.#client.untilOutageChanges(signal);
      }
      // Paced by how long a round lasted, so a server that ends every watch at once cannot make us spin.
      shortRounds = performance.now() - started > steadyAfterMs ? 1 : shortRounds + 1;
      await sleep(Math.max(waitMs, backoffMs(shortRounds, 50, 5000)), signal);
    }
  }

  async #list(): Promise<void> {
    const objects: T[] = [];
    let resourceVersion = '';
    this.#store.beginList();
    for await (const page of this.#client.pages(this.resource, this.#options)) {
      this.#checkSize(objects.length + page.items.length);
      for (const item of page.items) if (this.#keeps(item)) objects.push(this.#trim(item));
      resourceVersion = page.resourceVersion;
    }
    this.#synced = true;
    this.#mustList = false;
    this.#lastError = undefined;
    this.#store.replace(objects, resourceVersion);
    this.#each(this.#syncHandlers, []);
  }

  async #watch(): Promise<void> {
    let opened = false;
    try {
      await this.#client.watch(this.resource, {
        ...this.#options,
        resourceVersion: this.#store.resourceVersion,
        onOpen: () => {
          opened = true;
          if (this.#lastError === undefined) return;
          this.#lastError = undefined;
          this.#each(this.#syncHandlers, []);
        },
        onEvent: (event) => this.#receive(event),
      });
    } catch (error) {
      if (error instanceof Error && error.cause instanceof OverflowError) {
        this.#mustList = true;
        throw error.cause;
      }
      // A watch that was merely cut or throttled resumes. A server that was away may have been restored
      // from a backup, and would accept our newer version and then say nothing.
      this.#mustList = isApiError(error) ? error.code !== 429 : !opened;
      throw error;
    }
  }

  #receive(event: WatchEvent<T>): void {
    if (event.type === 'BOOKMARK') return this.#store.apply(event);
    if (!this.#keeps(event.object)) return this.#store.apply({ ...event, type: 'DELETED' });
    if (event.type !== 'DELETED' && !this.get(event.object.metadata)) this.#checkSize(this.#store.size + 1);
    return this.#store.apply({ ...event, object: this.#trim(event.object) });
  }

  #keeps(object: T): boolean {
    return this.#options.keeps?.(object) ?? true;
  }

  #checkSize(size: number): void {
    const { maxObjects = Infinity } = this.#options;
    if (size > maxObjects)
      throw new OverflowError(`there are more than ${maxObjects} ${this.resource.plural}`);
  }

  #trim(object: T): T {
    const { managedFields: _, ...metadata } = object.metadata;
    const lean = { ...object, metadata };
    return this.#options.transform?.(lean) ?? lean;
  }

  #report(error: unknown): void {
    // An expired version is routine: the list that follows catches up.
    const expired = isApiError(error, 410);
    const repeated = this.#lastError !== undefined && messageOf(error) === messageOf(this.#lastError);
    this.#log[expired || repeated ? 'debug' : 'warn'](messageOf(error));
    if (expired) return;
    this.#lastError = error;
    this.#options.onFailure?.();
  }

  #each<Args extends unknown[]>(handlers: Iterable<(...args: Args) => void>, args: Args): void {
    for (const handler of handlers) {
      try {
        handler(...args);
      } catch (error) {
        this.#log.error({ err: error }, 'a handler threw');
      }
    }
  }
}
