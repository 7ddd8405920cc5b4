import { keyOf } from './keys.ts';
import type { KubeObject, ObjectRef } from './resources.ts';
import type { WatchEvent } from './wire.ts';

export type ChangeHandler<T> = (object: T, previous: T | undefined, deleted: boolean) => void;

/** Versions of one resource are increasing integers. Anything else is never taken to be newer. */
function isNewer(version: string | undefined, than: string | undefined): boolean {
  if (!version || !/^\d+$/.test(version)) return false;
  if (!than) return true;
  return version.length === than.length ? version > than : version.length > than.length;
}

/** An informer's objects: what lists and watches have told it, merged with the replies to our own writes. */
export class Store<T extends KubeObject> {
  readonly #namespaces = new Map<string, Map<string, T>>();
  /** Our writes that the watch has not reached yet. */
  readonly #ahead = new Map<string, T>();
  readonly #notify: ChangeHandler<T>;
  #resourceVersion = '';
  #size = 0;

  constructor(notify: ChangeHandler<T>) {
    this.#notify = notify;
  }

  /** How far the watch has come. */
  get resourceVersion(): string {
    return this.#resourceVersion;
  }

  get size(): number {
    return this.#size;
  }

  get(ref: ObjectRef): T | undefined {
    return this.#namespaces.get(ref.namespace ?? '')?.get(ref.name);
  }

  list(namespace?: string): T[] {
    if (namespace !== undefined) return [...(this.#namespaces.get(namespace)?.values() ?? [])];
    const all: T[] = [];
    for (const objects of this.#namespaces.values()) for (const object of objects.values()) all.push(object);
    return all;
  }

  /** A list that starts now holds every earlier write, and is right even if a restore turned versions back. */
  beginList(): void {
    this.#ahead.clear();
  }

  replace(listed: T[], resourceVersion: string): void {
    this.#resourceVersion = resourceVersion;
    const wanted = new Map(listed.map((object) => [keyOf(object.metadata), object]));
    for (const [key, written] of this.#ahead) {
      if (isNewer(written.metadata.resourceVersion, resourceVersion)) wanted.set(key, written);
      else this.#ahead.delete(key);
    }
    const gone = this.list().filter((object) => !wanted.has(keyOf(object.metadata)));
    // Handlers run only once the whole list is in, so that none sees half of it.
    const changes = [
      ...gone.flatMap((object) => this.#remove(object)),
      ...[...wanted.values()].flatMap((object) => this.#put(object)),
    ];
    this.#announce(changes);
  }

  apply(event: WatchEvent<T>): void {
    const { resourceVersion } = event;
    this.#resourceVersion = resourceVersion;
    const changes: Change<T>[] = [];
    if (event.type !== 'BOOKMARK') {
      const key = keyOf(event.object.metadata);
      if (!isNewer(this.#ahead.get(key)?.metadata.resourceVersion, resourceVersion)) {
        this.#ahead.delete(key);
        changes.push(...(event.type === 'DELETED' ? this.#remove(event.object) : this.#put(event.object)));
      }
    }
    for (const [key, written] of this.#ahead) {
      if (isNewer(written.metadata.resourceVersion, resourceVersion)) continue;
      // The watch passed this write without a word, so the selector does not match the object.
      this.#ahead.delete(key);
      changes.push(...this.#remove(written));
    }
    this.#announce(changes);
  }

  observe(written: T): void {
    const version = written.metadata.resourceVersion;
    const cached = this.get(written.metadata);
    if (!isNewer(version, this.#resourceVersion) || !isNewer(version, cached?.metadata.resourceVersion))
      return;
    this.#ahead.set(keyOf(written.metadata), written);
    this.#announce(this.#put(written));
  }

  #put(object: T): Change<T>[] {
    const { namespace = '', name, uid, resourceVersion } = object.metadata;
    const known = this.get(object.metadata);
    if (known && known.metadata.uid !== uid) return [...this.#remove(known), ...this.#put(object)];
    if (known && known.metadata.resourceVersion === resourceVersion) return [];
    const objects = this.#namespaces.get(namespace) ?? new Map<string, T>();
    this.#namespaces.set(namespace, objects.set(name, object));
    if (!known) this.#size++;
    return [[object, known, false]];
  }

  #remove(object: T): Change<T>[] {
    const { namespace = '', name } = object.metadata;
    const known = this.get(object.metadata);
    const objects = this.#namespaces.get(namespace);
    if (!objects?.delete(name)) return [];
    if (objects.size === 0) this.#namespaces.delete(namespace);
    this.#size--;
    return [[object, known, true]];
  }

  #announce(changes: Change<T>[]): void {
    for (const change of changes) this.#notify(...change);
  }
}

type Change<T> = Parameters<ChangeHandler<T>>;
