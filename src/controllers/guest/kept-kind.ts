import { isDeepStrictEqual } from 'node:util';
import { group } from '../../api/names.ts';
import { covers } from '../../kube/applier.ts';
import type { Client } from '../../kube/client.ts';
import { contentHash } from '../../kube/content-hash.ts';
import { Informer } from '../../kube/informer.ts';
import { keyOf } from '../../kube/keys.ts';
import type { Logger } from '../../kube/log.ts';
import type { KubeObject, ObjectRef, Resource } from '../../kube/resources.ts';
import { withDeadline } from '../../kube/waiting.ts';
import { isTooDeep } from './trimming.ts';

const keptByLabel = `${group}/kept-by`;
/** The hash shows what comparing cannot: that a field has left the desired object. */
const hashAnnotation = `${group}/applied-hash`;
const maxObjects = 2000;

export interface Keeping {
  client: Client;
  log: Logger;
  /** Ends the watches. */
  signal: AbortSignal;
  /** The field manager, and the value of `keptByLabel`. */
  manager: string;
  /** Whether a desired object's status is kept too. */
  withStatus?: boolean;
  onChange: () => void;
}

/** All that is cached of an object, however large the hosted cluster's administrator makes it. */
type Summary = KubeObject & { digest?: string };

/** Keeps objects of one kind applied in a hosted cluster. It reads one again only when a watch shows that it changed. */
export class KeptKind {
  readonly resource: Resource;
  readonly #keeping: Keeping;
  readonly #informer: Informer<Summary>;
  /** Each object as it was wanted, and the digest that it then had. */
  readonly #settled = new Map<string, { object: KubeObject; digest: string | undefined }>();

  constructor(resource: Resource, keeping: Keeping) {
    const { client, log, signal, manager, onChange } = keeping;
    this.resource = resource;
    this.#keeping = keeping;
    this.#informer = new Informer<Summary>(client, resource, {
      log,
      signal,
      maxObjects,
      labelSelector: `${keptByLabel}=${manager}`,
      transform: (object) => this.#summarise(object),
    });
    this.#informer.onChange((summary, previous, deleted) => {
      if (deleted) this.#settled.delete(keyOf(summary.metadata));
      if (deleted || summary.digest !== previous?.digest) onChange();
    });
  }

  get isStale(): boolean {
    return this.#informer.lastError !== undefined;
  }

  async waitForSync(signal: AbortSignal): Promise<void> {
    const deadline = { ms: 10_000, message: 'listing them took too long', signal };
    await withDeadline(deadline, (bounded) => this.#informer.waitForSync(bounded)).catch((error: unknown) => {
      throw this.#informer.lastError ?? error;
    });
  }

  /** The identity of the object, if it exists and has our label. */
  find(ref: ObjectRef): KubeObject | undefined {
    return this.#informer.get(ref);
  }

  /** Whether the object exists without our label. */
  async isAnothers(ref: ObjectRef, signal: AbortSignal): Promise<boolean> {
    if (this.find(ref)) return false;
    const { client, manager } = this.#keeping;
    const live = await client.get(this.resource, ref, { signal });
    return live !== undefined && live.metadata.labels?.[keptByLabel] !== manager;
  }

  async keep(object: KubeObject, signal: AbortSignal): Promise<void> {
    const { client } = this.#keeping;
    const key = keyOf(object.metadata);
    const cached = this.#informer.get(object.metadata);
    const settled = this.#settled.get(key);
    if (cached && isDeepStrictEqual(settled?.object, object) && settled?.digest === cached.digest) return;

    const desired = this.#marked(object);
    const live = cached && (await client.get(this.resource, object.metadata, { signal }));
    const right = live && covers(live, desired) ? live : await this.#apply(desired, signal);
    this.#settled.set(key, { object, digest: this.#informer.observe(right).digest });
  }

  async remove({ metadata }: KubeObject, signal: AbortSignal): Promise<void> {
    if (metadata.deletionTimestamp) return;
    await this.#keeping.client.delete(this.resource, metadata, { uid: metadata.uid, signal });
  }

  async #apply(desired: KubeObject, signal: AbortSignal): Promise<KubeObject> {
    const { client, manager: fieldManager } = this.#keeping;
    const written = await client.apply(this.resource, desired, { fieldManager, signal });
    if (covers(written, { status: statusOf(desired) })) return written;
    return client.apply(this.resource, desired, { fieldManager, signal, subresource: 'status' });
  }

  #marked(object: KubeObject): KubeObject {
    const labels = { ...object.metadata.labels, [keptByLabel]: this.#keeping.manager };
    const annotations = { ...object.metadata.annotations, [hashAnnotation]: contentHash(object) };
    return { ...object, metadata: { ...object.metadata, labels, annotations } };
  }

  #summarise(object: KubeObject): Summary {
    const { apiVersion, kind } = this.resource;
    const { resourceVersion, generation: _, ...metadata } = object.metadata;
    const { name, namespace, uid, deletionTimestamp } = metadata;
    const content = { ...object, metadata, status: this.#keeping.withStatus ? statusOf(object) : undefined };
    return {
      apiVersion,
      kind,
      metadata: { name, namespace, uid, resourceVersion, deletionTimestamp },
      // What cannot be hashed may have drifted with any write.
      digest: isTooDeep(content) ? resourceVersion : contentHash(content),
    };
  }
}

function statusOf(object: KubeObject): unknown {
  return 'status' in object ? object.status : undefined;
}
