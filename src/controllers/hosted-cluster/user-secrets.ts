import type { Client } from '../../kube/client.ts';
import { Informer } from '../../kube/informer.ts';
import type { Logger } from '../../kube/log.ts';
import { secrets, type Secret } from '../../kube/resources.ts';
import { abortController, onAbort } from '../../kube/waiting.ts';

interface Options {
  client: Client;
  log: Logger;
  signal: AbortSignal;
  onChange: (secret: Secret) => void;
}

/** The Secrets of each namespace that has a HostedCluster. They are the users' own, so no label selects them. */
export class UserSecrets {
  readonly #options: Options;
  readonly #open = new Map<string, { cache: Informer<Secret>; stop: AbortController }>();

  constructor(options: Options) {
    this.#options = options;
    onAbort(options.signal, () => {
      for (const namespace of this.#open.keys()) this.release(namespace);
    });
  }

  async in(namespace: string, signal: AbortSignal): Promise<Informer<Secret>> {
    const { cache } = this.#open.get(namespace) ?? this.#watch(namespace);
    await cache.waitForSync(signal);
    return cache;
  }

  release(namespace: string): void {
    this.#open.get(namespace)?.stop.abort();
    this.#open.delete(namespace);
  }

  #watch(namespace: string): { cache: Informer<Secret> } {
    const { client, log, onChange } = this.#options;
    const stop = abortController();
    // Helm's records are large, and no spec refers to one.
    const cache = new Informer(client, secrets, {
      log,
      signal: stop.signal,
      namespace,
      fieldSelector: 'type!=helm.sh/release.v1',
    });
    cache.onChange(onChange);
    this.#open.set(namespace, { cache, stop });
    return { cache };
  }
}
