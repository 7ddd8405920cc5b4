import type { Client } from './client.ts';
import { contentHash } from './content-hash.ts';
import { withoutEmptied } from './emptied-objects.ts';
import type { Informer } from './informer.ts';
import { isRecord } from './json.ts';
import { keyOf } from './keys.ts';
import type { KubeObject } from './resources.ts';
import { withDeadline } from './waiting.ts';

/** An informer of any kind. */
export type Cache = Pick<
  Informer,
  'resource' | 'namespace' | 'get' | 'list' | 'observe' | 'onLaterChange' | 'waitForSync'
>;

function idOf({ apiVersion, kind, metadata }: KubeObject): string {
  return `${apiVersion} ${kind} ${keyOf(metadata)}`;
}

/** In a built-in kind an empty object can mean something, as a NetworkPolicy's selector does. */
function isCustom({ apiVersion }: Cache['resource']): boolean {
  return /\..*(?<!\.k8s\.io)\//.test(apiVersion);
}

/** In these, one more key changes the meaning. */
const selectors = new Set(['selector', 'nodeSelector']);

/** Whether `live` has all that `desired` sets. The server adds defaults and drops empty collections. */
export function covers(live: unknown, desired: unknown): boolean {
  if (desired === undefined || desired === null) return true;
  if (Array.isArray(desired)) {
    const items = live ?? [];
    if (!Array.isArray(items) || items.length !== desired.length) return false;
    return desired.every((item, index) => covers(items[index], item));
  }
  if (!isRecord(desired)) return live === desired;
  const fields = live ?? {};
  if (!isRecord(fields)) return false;
  return Object.entries(desired).every(([key, value]) => {
    const isExact = value && selectors.has(key);
    return covers(fields[key], value) && (!isExact || covers(value, fields[key]));
  });
}

/** Changes when `desired` does, or when `live` does in more than its status and other people's metadata. */
function fingerprint(live: KubeObject, desired: KubeObject): string {
  const { labels, annotations, ownerReferences, finalizers, uid } = live.metadata;
  const ours = (all: Record<string, string> = {}, wanted = {}): unknown =>
    Object.keys(wanted)
      .toSorted()
      .map((key) => all[key]);
  const metadata = {
    uid,
    labels: ours(labels, desired.metadata.labels),
    annotations: ours(annotations, desired.metadata.annotations),
    ownerReferences: desired.metadata.ownerReferences && ownerReferences,
    finalizers: desired.metadata.finalizers && finalizers,
  };
  return contentHash({ ...live, metadata, status: undefined });
}

interface ApplierOptions {
  fieldManager?: string;
  /** A write fails with a conflict if the name has been taken by an object that the cache has yet to see. */
  onlyCached?: boolean;
}

/** No object of ours has the store's first version, and an apply that creates ignores it. */
function pinnedTo(live: KubeObject | undefined, object: KubeObject): KubeObject {
  const precondition = live ? { uid: live.metadata.uid } : { resourceVersion: '1' };
  return { ...object, metadata: { ...object.metadata, ...precondition } };
}

/** Makes the cluster match desired objects, and writes nothing when it already does. */
export class Applier {
  readonly #client: Client;
  readonly #informers: readonly Cache[];
  readonly #fieldManager: string;
  readonly #onlyCached: boolean;
  /** The hash shows what comparing cannot: that a field has left the desired object. */
  readonly #hashAnnotation: string;
  /**
   * How each object looked when it was last known to be right. The server rewrites some values
   * ("0.5" CPUs become "500m"), so the desired object alone would show drift for ever.
   */
  readonly #settled = new Map<string, string>();
  /** The very objects that were, which saves hashing them again. */
  readonly #right = new WeakSet<KubeObject>();

  constructor(client: Client, informers: readonly Cache[], options: ApplierOptions = {}) {
    this.#client = client;
    this.#informers = informers;
    this.#fieldManager = options.fieldManager ?? client.fieldManager;
    this.#onlyCached = options.onlyCached ?? false;
    this.#hashAnnotation = `applied-hash/${this.#fieldManager}`;
    for (const informer of informers) {
      informer.onLaterChange((object, _, deleted) => deleted && this.#settled.delete(idOf(object)));
    }
  }

  /** Returns the live object. */
  apply<T extends KubeObject>(object: T, signal?: AbortSignal): Promise<T>;
  async apply(object: KubeObject, signal?: AbortSignal): Promise<KubeObject> {
    const informer = this.#informerFor(object);
    const hash = contentHash(object);
    const annotations = { ...object.metadata.annotations, [this.#hashAnnotation]: hash };
    const desired = { ...object, metadata: { ...object.metadata, annotations } };

    let live = informer.get(object.metadata);
    if (live?.metadata.annotations?.[this.#hashAnnotation] !== hash || this.#hasDrifted(live, desired)) {
      const options = { fieldManager: this.#fieldManager, signal };
      const fields = isCustom(informer.resource) ? withoutEmptied(desired, live) : desired;
      const body = this.#onlyCached ? pinnedTo(live, fields) : fields;
      live = informer.observe(await this.#client.apply(informer.resource, body, options));
      this.#settled.set(idOf(desired), fingerprint(live, desired));
    }
    this.#right.add(live);
    return live;
  }

  /** Deletes each cached object that `owns` claims and `desired` lacks. */
  async prune(
    desired: readonly KubeObject[],
    scope: { namespace?: string | undefined; owns: (live: KubeObject) => boolean },
    signal?: AbortSignal,
  ): Promise<void> {
    const keep = new Set(desired.map(idOf));
    for (const informer of this.#informers) {
      const message = `cannot prune ${informer.resource.plural}: they have not been listed yet`;
      await withDeadline({ ms: 30_000, message, signal }, (bounded) => informer.waitForSync(bounded));
      for (const live of informer.list(scope.namespace)) {
        if (keep.has(idOf(live)) || live.metadata.deletionTimestamp || !scope.owns(live)) continue;
        await this.#client.delete(informer.resource, live.metadata, { uid: live.metadata.uid, signal });
      }
    }
  }

  /** Labels alone do not tell, because Kubernetes copies a Service's to its endpoints. */
  hasApplied(live: KubeObject): boolean {
    return live.metadata.annotations?.[this.#hashAnnotation] !== undefined;
  }

  #hasDrifted(live: KubeObject, desired: KubeObject): boolean {
    if (this.#right.has(live)) return false;
    const now = fingerprint(live, desired);
    const settled = this.#settled.get(idOf(desired));
    if (settled !== undefined) return settled !== now;
    if (!covers(live, desired)) return true;
    this.#settled.set(idOf(desired), now);
    return false;
  }

  #informerFor(object: KubeObject): Cache {
    const informer = this.#informers.find(
      ({ resource, namespace = object.metadata.namespace }) =>
        resource.kind === object.kind &&
        resource.apiVersion === object.apiVersion &&
        namespace === object.metadata.namespace,
    );
    if (!informer) throw new Error(`cannot apply ${idOf(object)}: the applier has no informer for it`);
    return informer;
  }
}
