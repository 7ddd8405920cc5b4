// A namespace in which deployments read and write, on this management cluster or on another.
import { type HostedCluster, hostedClusters } from '../../api/hosted-cluster.ts';
import { type NodePool, nodePools } from '../../api/node-pool.ts';
import { Applier, type Cache } from '../../kube/applier.ts';
import { Client } from '../../kube/client.ts';
import type { Connection } from '../../kube/connection.ts';
import { contentHash } from '../../kube/content-hash.ts';
import { Informer } from '../../kube/informer.ts';
import type { Logger } from '../../kube/log.ts';
import * as kinds from '../../kube/resources.ts';
import { abortController, onAbort } from '../../kube/waiting.ts';
import type { Context } from '../context.ts';
import { guestRequestLimits } from '../guest/guests.ts';
import { withoutHelmRecords } from '../user-objects.ts';
import { deploymentKeyOf } from './marks.ts';

/** Whoever writes a kubeconfig Secret chooses the server, so what it can make us hold is bounded. */
const maxRemoteObjects = 5000;

interface SiteOptions {
  client: Client;
  namespace: string;
  log: Logger;
  signal: AbortSignal;
  maxObjects?: number;
  /** Without a key, any deployment may be concerned. */
  onChange: (key?: string) => void;
}

export class Site {
  readonly client: Client;
  readonly namespace: string;
  readonly clusters: Informer<HostedCluster>;
  readonly pools: Informer<NodePool>;
  readonly secrets: Informer<kinds.Secret>;
  readonly configMaps: Informer<kinds.ConfigMap>;
  readonly applier: Applier;
  /** Which cluster answers, once that has been asked. It is forgotten whenever a watch starts over. */
  identity: { uid: string | undefined } | undefined;
  readonly #options: SiteOptions;
  readonly #failures = new Map<Cache & Pick<Informer, 'synced' | 'lastError'>, number>();

  constructor(options: SiteOptions) {
    this.#options = options;
    this.client = options.client;
    this.namespace = options.namespace;
    this.clusters = this.#watch(hostedClusters);
    this.pools = this.#watch(nodePools);
    this.secrets = this.#watch(kinds.secrets, withoutHelmRecords);
    this.configMaps = this.#watch(kinds.configMaps);
    this.applier = new Applier(this.client, [...this.#failures.keys()], {
      fieldManager: 'hypershift-deployment',
      onlyCached: true,
    });
  }

  get synced(): boolean {
    return [...this.#failures.keys()].every((cache) => cache.synced);
  }

  /** Why the caches cannot be trusted. A watch that is cut once and resumes is routine. */
  get failure(): unknown {
    return [...this.#failures].find(([, count]) => count > 1)?.[0].lastError;
  }

  async waitForSync(signal: AbortSignal): Promise<void> {
    await Promise.all([...this.#failures.keys()].map((cache) => cache.waitForSync(signal)));
  }

  cacheOf(kind: string): Informer<kinds.Secret> | Informer<kinds.ConfigMap> {
    return kind === kinds.secrets.kind ? this.secrets : this.configMaps;
  }

  ref(name: string): { namespace: string; name: string } {
    return { namespace: this.namespace, name };
  }

  #watch<T extends kinds.KubeObject>(resource: kinds.Resource<T>, fieldSelector?: string): Informer<T> {
    const { client, namespace, log, signal, maxObjects, onChange } = this.#options;
    const count = (failures: number): void => {
      this.#failures.set(cache, failures);
      this.identity = undefined;
      onChange();
    };
    const onFailure = (): void => count((this.#failures.get(cache) ?? 0) + 1);
    const cache: Informer<T> = new Informer(client, resource, {
      namespace,
      fieldSelector,
      log,
      signal,
      maxObjects,
      onFailure,
    });
    this.#failures.set(cache, 0);
    cache.onSync(() => count(0));
    // An object that goes, or changes hands, may free a name that another deployment waits for.
    cache.onChange((object, previous, deleted) => {
      const key = deploymentKeyOf(object);
      const staysOurs = !deleted && previous && deploymentKeyOf(previous) === key;
      onChange(staysOurs && 'spec' in object ? key : undefined);
    });
    return cache;
  }
}

interface Shared {
  site: Site;
  stop: AbortController;
  /** The keys of the deployments that use it. */
  users: Set<string>;
}

/** The open sites. Deployments share one only if they reach it with the same credentials. */
export class Sites {
  readonly #open = new Map<string, Shared>();
  readonly #context: Context;
  readonly #enqueue: (key: string) => void;

  constructor(context: Context, enqueue: (key: string) => void) {
    this.#context = context;
    this.#enqueue = enqueue;
    onAbort(context.signal, () => {
      for (const { stop } of this.#open.values()) stop.abort();
    });
  }

  /** Without a connection, the namespace is on this cluster. */
  use(key: string, namespace: string, connection?: Connection): Site {
    this.#context.signal.throwIfAborted();
    const id = contentHash([namespace, connection], 32);
    const shared = this.#open.get(id) ?? this.#connect(namespace, connection);
    this.#open.set(id, shared);
    shared.users.add(key);
    return shared.site;
  }

  /** Closes what only this deployment used, but for `kept`. */
  leave(key: string, kept: (Site | undefined)[] = []): void {
    for (const [id, { site, stop, users }] of this.#open) {
      if (kept.includes(site) || !users.delete(key) || users.size > 0) continue;
      this.#open.delete(id);
      stop.abort();
    }
  }

  #connect(namespace: string, connection: Connection | undefined): Shared {
    const { client, dialler, log } = this.#context;
    const [stop, users] = [abortController(), new Set<string>()];
    const onChange = (key?: string): void => {
      for (const user of key && users.has(key) ? [key] : users) this.#enqueue(user);
    };
    const common = { namespace, signal: stop.signal, onChange };
    if (!connection) return { site: new Site({ ...common, client, log }), stop, users };

    const remote = new Client(connection, { ...guestRequestLimits, dialler });
    const site = new Site({
      ...common,
      client: remote,
      log: log.child({ hostingCluster: URL.parse(connection.server)?.host }),
      maxObjects: maxRemoteObjects,
    });
    onAbort(stop.signal, () => remote.close());
    return { site, stop, users };
  }
}
