// Our own client: the official one opens a connection per request and drops fields that it does not know.
import type { Connection } from './connection.ts';
import { isApiError, messageOf, tolerating } from './errors.ts';
import type { KubeObject, ObjectRef, Resource } from './resources.ts';
import { type Call, type Handshake, Transport, type TransportOptions } from './transport/transport.ts';
import { abortable, backoffMs, sleep } from './waiting.ts';
import * as wire from './wire.ts';

interface CallOptions {
  signal?: AbortSignal | undefined;
}

interface WriteOptions extends CallOptions {
  fieldManager?: string | undefined;
  dryRun?: boolean | undefined;
  subresource?: string | undefined;
}

interface DeleteOptions extends CallOptions {
  uid?: string | undefined;
  gracePeriodSeconds?: number;
}

export interface Selection {
  namespace?: string | undefined;
  labelSelector?: string | undefined;
  fieldSelector?: string | undefined;
}

interface WatchOptions<T> extends Selection, CallOptions {
  resourceVersion: string;
  onOpen: () => void;
  onEvent: (event: wire.WatchEvent<T>) => void;
}

const pageSize = 500;
// An untrusted server could page for ever. A whole list may be this many times the largest reply.
const maxListFactor = 8;
const maxPages = 2000;

export class Client {
  readonly fieldManager: string;
  readonly #transport: Transport;
  #lastInLine: Promise<void> = Promise.resolve();
  /** Why the server did not reply when it was last tried. */
  #outage: string | undefined;

  constructor(connection: Connection, options: TransportOptions & { fieldManager?: string } = {}) {
    this.fieldManager = options.fieldManager ?? 'hypershift';
    this.#transport = new Transport(connection, options);
  }

  async get<T extends KubeObject>(
    resource: Resource<T>,
    ref: ObjectRef,
    { signal }: CallOptions = {},
  ): Promise<T | undefined> {
    const call = {
      action: `get ${wire.describe(resource, ref)}`,
      path: wire.objectPath(resource, ref),
      signal,
    };
    const text = await tolerating(404, this.#transport.text(call));
    return text === undefined ? undefined : wire.decodeObject(resource, text);
  }

  async list<T extends KubeObject>(
    resource: Resource<T>,
    options: Selection & CallOptions = {},
  ): Promise<T[]> {
    const objects: T[] = [];
    for await (const { items } of this.pages(resource, options)) for (const item of items) objects.push(item);
    return objects;
  }

  /** A consistent list, a page at a time. */
  async *pages<T extends KubeObject>(
    resource: Resource<T>,
    { namespace, labelSelector, fieldSelector, signal }: Selection & CallOptions = {},
  ): AsyncGenerator<wire.Page<T>> {
    const action = `list ${resource.plural}`;
    const path = wire.collectionPath(resource, namespace);
    let bytesLeft = this.#transport.maxResponseBytes * maxListFactor;
    let next: string | undefined;
    for (let count = 0; count < maxPages && bytesLeft > 0; count++) {
      const query = { labelSelector, fieldSelector, limit: pageSize, continue: next };
      const text = await this.#transport.text({ action, path, query, signal });
      const page = wire.decodePage(resource, text);
      yield page;
      if (!page.next) return;
      next = page.next;
      bytesLeft -= text.length;
    }
    throw new Error(`cannot ${action}: the list is too large; select fewer objects`);
  }

  /** One watch, which the server ends after five to ten minutes. An Informer keeps one going. */
  async watch<T extends KubeObject>(resource: Resource<T>, options: WatchOptions<T>): Promise<void> {
    const { namespace, labelSelector, fieldSelector, resourceVersion, signal, onOpen, onEvent } = options;
    const timeoutSeconds = 300 + Math.floor(Math.random() * 300);
    const selection = { labelSelector, fieldSelector, resourceVersion };
    const call = {
      action: `watch ${resource.plural}`,
      path: wire.collectionPath(resource, namespace),
      query: { watch: true, allowWatchBookmarks: true, timeoutSeconds, ...selection },
      signal,
    };
    await this.#transport.lines(call, (timeoutSeconds + 30) * 1000, {
      open: onOpen,
      line: (line) => line.trim() && onEvent(wire.decodeEvent(resource, line)),
    });
  }

  async create<T extends KubeObject>(
    resource: Resource<T>,
    object: T,
    options: WriteOptions = {},
  ): Promise<T> {
    const { namespace } = object.metadata;
    const action = `create ${wire.describe(resource, object.metadata)}`;
    if (resource.namespaced && !namespace) throw new Error(`cannot ${action}: it needs a namespace`);
    const path = wire.collectionPath(resource, namespace);
    return this.#write(resource, { action, method: 'POST', path, body: object }, options);
  }

  /** Server-side apply. It takes over fields that others manage. */
  async apply<T extends KubeObject, Desired extends KubeObject = KubeObject>(
    resource: Resource<T>,
    object: Desired,
    options: WriteOptions = {},
  ): Promise<T> {
    const call = {
      action: `apply ${wire.describe(resource, object.metadata)}`,
      method: 'PATCH',
      path: wire.objectPath(resource, object.metadata, options.subresource),
      query: { force: true },
      contentType: 'application/apply-patch+yaml',
      body: wire.jsonAsYaml(object),
    };
    return this.#write(resource, call, options);
  }

  async patch<T extends KubeObject>(
    resource: Resource<T>,
    ref: ObjectRef,
    mergePatch: object,
    options: WriteOptions = {},
  ): Promise<T> {
    const action = `patch ${wire.describe(resource, ref)}`;
    const path = wire.objectPath(resource, ref, options.subresource);
    const contentType = 'application/merge-patch+json';
    return this.#write(resource, { action, method: 'PATCH', path, contentType, body: mergePatch }, options);
  }

  async update<T extends KubeObject>(
    resource: Resource<T>,
    object: T,
    options: WriteOptions = {},
  ): Promise<T> {
    const action = `update ${wire.describe(resource, object.metadata)}`;
    const path = wire.objectPath(resource, object.metadata, options.subresource);
    return this.#write(resource, { action, method: 'PUT', path, body: object }, options);
  }

  /** False if the object is absent, or if its name now belongs to one with another `uid`. */
  async delete(
    resource: Resource,
    ref: ObjectRef,
    { uid, gracePeriodSeconds, signal }: DeleteOptions = {},
  ): Promise<boolean> {
    const action = `delete ${wire.describe(resource, ref)}`;
    const path = wire.objectPath(resource, ref);
    const body = {
      propagationPolicy: 'Background',
      gracePeriodSeconds,
      preconditions: uid ? { uid } : undefined,
    };
    try {
      await this.#transport.text({ action, method: 'DELETE', path, body, signal });
      return true;
    } catch (error) {
      if (isApiError(error, 404) || (uid && isApiError(error, 409))) return false;
      throw error;
    }
  }

  /** Calls any path, and returns the reply as text. */
  request(call: Omit<Call, 'action'>): Promise<string> {
    return this.#transport.text({ ...call, action: `${call.method ?? 'GET'} ${call.path}` });
  }

  /**
   * Resolves once the server replies, even with a refusal, or fails in a new way, or the signal aborts. One caller
   * tries it for all, so that all the informers on a server that is away cost no more than one.
   */
  async untilOutageChanges(signal: AbortSignal): Promise<void> {
    const known = this.#outage;
    this.#lastInLine = this.#lastInLine.then(async () => {
      for (let failures = 1; !signal.aborted && this.#outage === known; failures++) {
        try {
          await this.request({ path: '/version', signal });
          this.#outage = undefined;
        } catch (error) {
          if (!signal.aborted) this.#outage = isApiError(error) ? undefined : messageOf(error);
        }
        if (this.#outage === undefined) return;
        // Ever more seldom, since a thousand hosted clusters may be cut off at once.
        const maxMs = Math.min(failures * 500, 30_000);
        if (this.#outage === known) await sleep(backoffMs(failures, 50, maxMs), signal);
      }
    });
    await abortable(this.#lastInLine, signal).catch(() => undefined);
  }

  upgrade<T>(call: Call, handshake: Handshake<T>): Promise<T> {
    return this.#transport.upgrade(call, handshake);
  }

  /** Fails whatever is in flight, and every later call. */
  close(): void {
    this.#transport.close();
  }

  async #write<T extends KubeObject>(resource: Resource<T>, call: Call, options: WriteOptions): Promise<T> {
    const { fieldManager = this.fieldManager, dryRun, signal } = options;
    const query = {
      ...call.query,
      fieldManager,
      fieldValidation: 'Strict',
      dryRun: dryRun ? 'All' : undefined,
    };
    return wire.decodeObject(resource, await this.#transport.text({ ...call, query, signal }));
  }
}
