import { EventEmitter } from 'node:events';
import type { Client } from '../kube/client.ts';
import { Informer } from '../kube/informer.ts';
import type { Logger } from '../kube/log.ts';
import { configMaps, secrets, type ConfigMap, type KubeObject, type Secret } from '../kube/resources.ts';
import { cleanText, decodeText } from '../kube/text-file.ts';
import { abortController, onAbort } from '../kube/waiting.ts';

/** A field selector for Secrets. Helm's records are large, and no spec refers to one. */
export const withoutHelmRecords = 'type!=helm.sh/release.v1';

interface Options {
  client: Client;
  log: Logger;
  signal: AbortSignal;
}

export interface UserNamespace {
  secrets: Informer<Secret>;
  configMaps: Informer<ConfigMap>;
}

/** Users' own objects, which no label selects: those beside a HostedCluster, and a control plane's supplied certificates. */
export class UserObjects extends EventEmitter<{ change: [object: KubeObject] }> {
  readonly #options: Options;
  readonly #open = new Map<string, { caches: UserNamespace; stop: AbortController }>();

  constructor(options: Options) {
    super();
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
    const { client, log } = this.#options;
    const stop = abortController();
    const common = { log, signal: stop.signal, namespace };
    const caches = {
      secrets: new Informer(client, secrets, { ...common, fieldSelector: withoutHelmRecords }),
      configMaps: new Informer(client, configMaps, common),
    };
    for (const cache of [caches.secrets, caches.configMaps]) {
      // The first list is news to nobody, since `in` waits for it.
      let isListed = false;
      cache.onSync(() => (isListed = true));
      cache.onChange((object) => isListed && this.emit('change', object));
    }
    this.#open.set(namespace, { caches, stop });
    return caches;
  }
}

/** Every key of a Secret or ConfigMap as text, however its file was saved. */
export function textsOf(object: Secret | ConfigMap): Record<string, string> {
  // kubectl stores a file that was saved as UTF-16 under binaryData.
  const [encoded, plain] =
    object.kind === secrets.kind ? [object.data, {}] : [(object as ConfigMap).binaryData, object.data];
  const decoded = Object.entries(encoded ?? {}).map(
    ([key, value]) => [key, decodeText(Buffer.from(value, 'base64'))] as const,
  );
  return Object.fromEntries(
    [...decoded, ...Object.entries<string>(plain ?? {})].map(([key, text]) => [key, cleanText(text)]),
  );
}
