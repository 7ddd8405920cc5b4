import { EventEmitter } from 'node:events';
import type { PoolMachine } from '../api/machine.ts';
import { labels } from '../api/names.ts';
import { madeBy, type Shard } from '../api/shard.ts';
import { Applier } from '../kube/applier.ts';
import type { Client } from '../kube/client.ts';
import { servedResources } from '../kube/discovery.ts';
import { messageOf } from '../kube/errors.ts';
import { Informer } from '../kube/informer.ts';
import type { Logger } from '../kube/log.ts';
import type { KubeObject, Resource } from '../kube/resources.ts';
import { withDeadline } from '../kube/waiting.ts';
import * as kinds from '../platforms/cluster-api/kinds.ts';
import { poolMachineOf } from '../platforms/cluster-api/machine-view.ts';
import type { Provider } from '../platforms/cluster-api/provider.ts';

interface CoreCaches {
  clusters: Informer<kinds.CapiCluster>;
  deployments: Informer<kinds.MachineDeployment>;
  sets: Informer<kinds.MachineSet>;
  machines: Informer<kinds.CapiMachine>;
  healthChecks: Informer<kinds.MachineHealthCheck>;
}

/** Our objects of Cluster API and of one provider, and those that its manager made from them. */
export interface Watched {
  provider: Provider;
  caches: CoreCaches & {
    infrastructures: Informer<kinds.InfrastructureCluster>;
    templates: Informer<kinds.MachineTemplate>;
  };
  applier: Applier;
}

/** Why there are no caches. Where kinds are `missing`, no object of theirs can exist. */
export type Unwatched = { missing: string[] } | { error: string };

interface Options {
  client: Client;
  log: Logger;
  shard?: Shard;
  signal: AbortSignal;
}

/** Watches nothing until a cluster needs a provider. A watch of a kind that is not served starts once it is. */
export class ClusterApiWatches extends EventEmitter<{ change: [object: KubeObject]; sync: [] }> {
  readonly #options: Options;
  readonly #started = new Map<Provider, Watched>();
  #core: CoreCaches | undefined;

  constructor(options: Options) {
    super();
    this.#options = options;
  }

  async open(provider: Provider, signal: AbortSignal): Promise<Watched | Unwatched> {
    const watched = this.#started.get(provider) ?? this.#start(provider);
    const informers = Object.values(watched.caches);
    if (informers.every(({ synced, lastError }) => synced && lastError === undefined)) return watched;
    try {
      const missing = await this.#missing([...kinds.coreKinds, ...Object.values(provider.kinds)], signal);
      if (missing.length > 0) return { missing };
      await withDeadline({ ms: 15_000, message: 'they have not been listed yet', signal }, (bounded) =>
        Promise.all(informers.map((each) => each.waitForSync(bounded))),
      );
      return watched;
    } catch (error) {
      return { error: messageOf(informers.find(({ lastError }) => lastError)?.lastError ?? error) };
    }
  }

  /** Those that have been opened, and are in sync. */
  synced(): Watched[] {
    return [...this.#started.values()].filter(({ caches }) =>
      Object.values(caches).every((each) => each.synced),
    );
  }

  /** As far as they are known. */
  machinesIn(namespace: string | undefined): PoolMachine[] {
    return (this.#core?.machines.list(namespace) ?? []).map((machine) => {
      const { metadata } = machine;
      const deployment = this.#core?.deployments.get({
        ...metadata,
        name: metadata.labels?.[labels.nodePool] ?? '',
      });
      return poolMachineOf(machine, deployment?.spec.template.spec.infrastructureRef.name);
    });
  }

  async #missing(resources: Resource[], signal: AbortSignal): Promise<string[]> {
    const versions = [...new Set(resources.map(({ apiVersion }) => apiVersion))];
    const lists = await Promise.all(
      versions.map((each) => servedResources(this.#options.client, each, signal)),
    );
    const served = new Set(lists.flat().map(({ kind }) => kind));
    return resources.map(({ kind }) => kind).filter((kind) => !served.has(kind));
  }

  #start(provider: Provider): Watched {
    this.#core ??= {
      clusters: this.#watch(kinds.capiClusters),
      deployments: this.#watch(kinds.machineDeployments),
      sets: this.#watch(kinds.machineSets),
      machines: this.#watch(kinds.capiMachines),
      healthChecks: this.#watch(kinds.machineHealthChecks),
    };
    const caches = {
      ...this.#core,
      infrastructures: this.#watch(provider.kinds.cluster),
      templates: this.#watch(provider.kinds.template),
    };
    const { clusters, infrastructures, templates, deployments, healthChecks } = caches;
    const applier = new Applier(this.#options.client, [
      clusters,
      infrastructures,
      templates,
      deployments,
      healthChecks,
    ]);
    const watched = { provider, caches, applier };
    this.#started.set(provider, watched);
    return watched;
  }

  #watch<T extends KubeObject>(resource: Resource<T>): Informer<T> {
    const { client, log, shard, signal } = this.#options;
    const labelSelector = madeBy(shard);
    const informer = new Informer(client, resource, { log, signal, labelSelector });
    informer.onChange((object) => this.emit('change', object));
    informer.onSync(() => this.emit('sync'));
    return informer;
  }
}
