import { groupOf, servedResources, servedVersions } from '../../kube/discovery.ts';
import { abortController, onAbort } from '../../kube/waiting.ts';
import { type Keeping, KeptKind } from './kept-kind.ts';

interface KindName {
  apiVersion: string;
  kind: string;
}

const maxVersions = 10;

/** Discovers a hosted cluster's kinds as they are needed, and watches each until it no longer is. */
export class KeptKinds {
  readonly #keeping: Keeping;
  readonly #open = new Map<string, { kept: KeptKind; stop: () => void }>();
  readonly #asked = new Map<string, Promise<KeptKind | undefined>>();

  constructor(keeping: Keeping) {
    this.#keeping = keeping;
  }

  /** Undefined if the cluster does not serve it. The answer, a failure too, stands until the round ends. */
  find(name: KindName, signal: AbortSignal): Promise<KeptKind | undefined> {
    const key = `${name.apiVersion} ${name.kind}`;
    const answer = this.#asked.get(key) ?? this.#watch(key, name, signal);
    this.#asked.set(key, answer);
    return answer;
  }

  /** For a kind whose version may have been withdrawn since it was used. */
  async findInAnyVersion(name: KindName, signal: AbortSignal): Promise<KeptKind | undefined> {
    const same = await this.find(name, signal);
    if (same) return same;
    const versions = await servedVersions(this.#keeping.client, groupOf(name.apiVersion), signal);
    for (const apiVersion of versions.slice(0, maxVersions)) {
      const other = await this.find({ apiVersion, kind: name.kind }, signal);
      if (other) return other;
    }
    return undefined;
  }

  /** Runs `work`, then stops watching the kinds that it did not ask for. */
  async round<T>(work: () => Promise<T>): Promise<T> {
    try {
      return await work();
    } finally {
      for (const key of this.#open.keys()) if (!this.#asked.has(key)) this.#close(key);
      this.#asked.clear();
    }
  }

  closeAll(): void {
    for (const key of this.#open.keys()) this.#close(key);
  }

  async #watch(
    key: string,
    { apiVersion, kind }: KindName,
    signal: AbortSignal,
  ): Promise<KeptKind | undefined> {
    const open = this.#open.get(key)?.kept;
    if (open && !open.isStale) return open;
    // Its CRD may have been deleted, or made again under another plural.
    this.#close(key);
    const served = await servedResources(this.#keeping.client, apiVersion, signal);
    const resource = served.find((each) => each.kind === kind);
    if (!resource) return undefined;

    const life = abortController();
    const stopListening = onAbort(this.#keeping.signal, () => life.abort());
    const kept = new KeptKind(resource, { ...this.#keeping, signal: life.signal });
    const stop = (): void => {
      stopListening();
      life.abort();
    };
    this.#open.set(key, { kept, stop });
    await kept.waitForSync(signal).catch((error: unknown) => {
      this.#close(key);
      throw error;
    });
    return kept;
  }

  #close(key: string): void {
    this.#open.get(key)?.stop();
    this.#open.delete(key);
  }
}
