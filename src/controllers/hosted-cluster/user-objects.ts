import type { Client } from '../../kube/client.ts';
import { Informer } from '../../kube/informer.ts';
import type { Logger } from '../../kube/log.ts';
import { configMaps, secrets, type ConfigMap, type KubeObject, type Secret } from '../../kube/resources.ts';
import { abortController, onAbort } from '../../kube/waiting.ts';

interface Options {
  client: Client;
  log: Logger;
  signal: AbortSignal;
  onChange: (object: KubeObject) => void;
}

export interface UserNamespace {
  secrets: Informer<Secret>;
  configMaps: Informer<ConfigMap>;
}

/** What a spec can refer to, in each namespace that has a HostedCluster. No label selects the users' own objects. */
export class UserObjects {
  readonly #options: Options;
  readonly #open = new Map<string, { caches: UserNamespace; stop: AbortController }>();

  constructor(options: Options) {
    this.#options = options;
    onAbort(options.signal, () => {
      for (const namespace of this.#open.keys()) this.release(namespace);
    });
  }

  async in(namespace: string, signal: AbortSignal): Promise<UserNamespace> {
    const caches = this.#open.get(namespace)?.caches ?? this.#watch(namespace);
    await Promise.all([caches.secrets.waitForSync(signal), caches.configMaps.waitForSync(signal)]);
    return caches;
  }

  release(namespace: string): void {
    this.#open.get(namespace)?.stop.abort();
    this.#open.delete(namespace);
  }

  #watch(namespace: string): UserNamespace {
    const { client, log, onChange } = this.#options;
    const stop = abortController();
    const common = { log, signal: stop.signal, namespace };
    const caches = {
      // Helm's records are large, and no spec refers to one.
      secrets: new Informer(client, secrets, { ...common, fieldSelector: 'type!=helm.sh/release.v1' }),
      configMaps: new Informer(client, configMaps, common),
    };
    caches.secrets.onChange(onChange);
    caches.configMaps.onChange(onChange);
    this.#open.set(namespace, { caches, stop });
    return caches;
  }
}
