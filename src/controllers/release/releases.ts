import { EventEmitter } from 'node:events';
import { no, unknown, type Verdict, yes } from '../../api/conditions.ts';
import { lastCompleted } from '../../api/history.ts';
import type { HostedCluster } from '../../api/hosted-cluster.ts';
import type { HostedControlPlane } from '../../api/hosted-control-plane.ts';
import { controlPlaneNamespace, forceUpgradeAnnotation, labels } from '../../api/names.ts';
import type { NodePool } from '../../api/node-pool.ts';
import { ownerOf, pullSecretKey, pullSecretName } from '../../control-plane/control-plane.ts';
import { clusterOwner, isOwnedBy, ownedBy, type PlacedOwner } from '../../control-plane/ownership.ts';
import { trustBundle } from '../../control-plane/setting-references.ts';
import type { Applier } from '../../kube/applier.ts';
import type { Dialler } from '../../kube/dialler.ts';
import { messageOf } from '../../kube/errors.ts';
import { keyOf } from '../../kube/keys.ts';
import type { Logger } from '../../kube/log.ts';
import { Recent } from '../../kube/recent.ts';
import type { KubeObject, Secret } from '../../kube/resources.ts';
import { secretValue } from '../../kube/secret-data.ts';
import { readTextFile } from '../../kube/text-file.ts';
import type { RegistryOverride } from '../../release/image-rewriting.ts';
import { parseReleaseInfo } from '../../release/release-info.ts';
import { findRelease, type Release, releaseNameProblem } from '../../release/releases.ts';
import { isTooOld, upgradeProblem, type Versioned } from '../../release/upgrade-path.ts';
import type { Caches } from '../caches.ts';
import { controlPlaneFor, poolsOf, secretsIn } from '../lookup.ts';
import { pinKey, pinName, pinOf, readPin } from './pins.ts';
import { type Outcome, Readings, type Request } from './readings.ts';

export interface ReleaseSettings {
  registryOverrides?: RegistryOverride[];
  /** The path that `--release-info` gives. */
  releaseInfo?: string;
}

interface Options extends ReleaseSettings {
  caches: Caches;
  applier: Applier;
  dialler: Dialler;
  log: Logger;
  signal: AbortSignal;
}

/** A release, or the condition `ValidReleaseImage` that says why there is none. */
export type Lookup = { release: Release; verdict?: undefined } | { release?: undefined; verdict: Verdict };

type Access = Omit<Request, 'name' | 'registryOverrides'>;

const type = 'ValidReleaseImage';

/** `settled` names the HostedCluster whose check, or whose pools' checks, may now come out otherwise. */
export class Releases extends EventEmitter<{ settled: [clusterKey: string] }> {
  readonly #options: Options;
  readonly #fromFile: Release[];
  readonly #readings: Readings;
  /** By content, so that clusters of one release share its parsed form. */
  readonly #pins = new Recent<Release | undefined>(64);

  static async start(options: Options): Promise<Releases> {
    try {
      const { releaseInfo } = options;
      return new Releases(
        options,
        releaseInfo ? await parseReleaseInfo(await readTextFile(releaseInfo)) : [],
      );
    } catch (cause) {
      throw new Error(`--release-info: ${messageOf(cause)}`, { cause });
    }
  }

  private constructor(options: Options, fromFile: Release[]) {
    super();
    this.#options = options;
    this.#fromFile = fromFile;
    this.#readings = new Readings(options);
    const forget = (object: KubeObject, _: unknown, deleted: boolean): void => {
      if (deleted) this.#readings.forget(askerOf(object));
    };
    options.caches.clusters.onChange(forget);
    options.caches.pools.onChange(forget);
  }

  /** The condition `ValidReleaseImage`. It never waits for a registry. `copies` are the spec's inputs, by role. */
  check(cluster: HostedCluster, pullSecret: string | undefined, copies: Record<string, Secret>): Verdict {
    const { metadata, spec, status } = cluster;
    const live = controlPlaneFor(this.#options.caches, cluster);
    const ca = secretValue(copies[trustBundle.role], trustBundle.key);
    const access = pullSecret ? { pullSecret, ca, imageContentSources: spec.imageContentSources } : undefined;
    const { release, verdict } = this.#lookUp(cluster, keyOf(metadata), live, access);
    if (!release) return verdict;

    const history = status?.version?.history ?? [];
    const versioned = (name = ''): Versioned | undefined => {
      const version = history.find(({ image }) => image === name)?.version;
      return version ? { name, version } : this.find(controlPlaneNamespace(metadata), name);
    };
    // A spec counts from when it is handed down, since etcd may take it before the status says so.
    const running = versioned(live?.spec.releaseImage ?? status?.state?.release);
    const completed = versioned(lastCompleted(history)?.image);
    const isAccepted = running?.name === release.name && running.version === release.version;
    const problem =
      running &&
      !isAccepted &&
      (upgradeProblem(running, release, completed) ?? this.#laggard(cluster, release));
    if (problem && metadata.annotations?.[forceUpgradeAnnotation] !== release.name) {
      const wayOut = `To go ahead at your own risk, annotate the cluster with ${forceUpgradeAnnotation}=${release.name}`;
      return no(type, 'InvalidImage', `spec.release.image: ${problem} ${wayOut}`);
    }
    return yes(
      type,
      'AsExpected',
      release.digest && `Kubernetes ${release.version}, read from ${release.digest}`,
    );
  }

  /** The release of the spec that was last checked, once it has been read. */
  wanted(cluster: HostedCluster): Release | undefined {
    return (
      this.find(controlPlaneNamespace(cluster.metadata), cluster.spec.release.image) ??
      this.#unpinned(cluster)
    );
  }

  /** A pool's release, read as its control plane's was. It never waits for a registry. */
  lookUpForPool(pool: NodePool, live: HostedControlPlane | undefined): Lookup {
    const { namespace = '' } = live?.metadata ?? {};
    const find = secretsIn(this.#options.caches, namespace);
    const pullSecret = secretValue(find(pullSecretName), pullSecretKey);
    const ca = secretValue(find(live?.spec.inputs?.[trustBundle.role] ?? ''), trustBundle.key);
    const access = pullSecret &&
      live && { pullSecret, ca, imageContentSources: live.spec.imageContentSources };
    const clusterKey = keyOf({ namespace: pool.metadata.namespace, name: pool.spec.clusterName });
    return this.#lookUp(pool, clusterKey, live, access || undefined);
  }

  /** Stores the release that passed the check where `find` reads it, and drops those that nothing names any more. */
  async pin(cluster: HostedCluster, signal: AbortSignal): Promise<void> {
    const { applier, caches } = this.#options;
    const { metadata, spec, status } = cluster;
    const owner = { ...clusterOwner(cluster), namespace: controlPlaneNamespace(metadata) };
    await this.#store(owner, cluster, signal);

    const live = controlPlaneFor(caches, cluster);
    const named = [
      ...[cluster, ...poolsOf(caches, metadata)].map((each) => each.spec.release.image),
      ...poolsOf(caches, metadata).map((pool) => pool.status?.releaseImage),
      live?.spec.releaseImage,
      live?.status?.state?.release,
      live?.status?.releaseImage,
      status?.state?.release,
    ].map((name = spec.release.image) => pinName(name));
    const owns = (object: KubeObject): boolean =>
      isOwnedBy(owner, object) &&
      object.metadata.labels?.[labels.release] !== undefined &&
      !named.includes(object.metadata.name);
    await applier.prune([], { namespace: owner.namespace, owns }, signal);
  }

  pinForPool(pool: NodePool, live: HostedControlPlane, signal: AbortSignal): Promise<void> {
    return this.#store(ownerOf(live), pool, signal);
  }

  /** A release that is built in, or is pinned in a control-plane namespace. */
  find(namespace: string, name: string): Release | undefined {
    const builtIn = findRelease(name);
    if (builtIn) return builtIn;
    const data = this.#options.caches.configMaps.get({ namespace, name: pinName(name) })?.binaryData?.[
      pinKey
    ];
    return data === undefined ? undefined : this.#pins.get(data, () => readPin(data));
  }

  /** Says which pool's kubelets a release would leave too far behind. */
  #laggard({ metadata }: HostedCluster, release: Release): string | undefined {
    const pool = poolsOf(this.#options.caches, metadata).find(
      ({ status }) => status?.version && isTooOld(status.version, release.version),
    );
    return (
      pool &&
      `the NodePool ${pool.metadata.name} runs ${pool.status?.version}, and nodes cannot be more than three minor versions older than their control plane. Upgrade the pool first.`
    );
  }

  #lookUp(
    object: HostedCluster | NodePool,
    clusterKey: string,
    live: HostedControlPlane | undefined,
    access: Access | undefined,
  ): Lookup {
    const name = object.spec.release.image;
    const release = this.find(live?.metadata.namespace ?? '', name) ?? this.#inFile(name);
    const problem = release ? undefined : releaseNameProblem(name);
    let outcome: Outcome | undefined;
    if (release || problem || !access) {
      this.#readings.forget(askerOf(object));
      outcome = release ? { release } : problem ? { reason: 'InvalidImage', problem } : undefined;
    } else {
      const request = { ...access, name, registryOverrides: this.#options.registryOverrides ?? [] };
      outcome = this.#readings.ask(askerOf(object), request, () => this.emit('settled', clusterKey));
    }
    if (!outcome) {
      const message = access
        ? `Reading ${name}`
        : `Waiting for ${'clusterName' in object.spec ? 'the control plane' : 'the pull secret'}, to read ${name}`;
      return { verdict: unknown(type, 'ReadingRelease', message) };
    }
    if ('release' in outcome) return outcome;
    return { verdict: no(type, outcome.reason, `spec.release.image: ${outcome.problem}`) };
  }

  async #store(owner: PlacedOwner, object: HostedCluster | NodePool, signal: AbortSignal): Promise<void> {
    const name = object.spec.release.image;
    if (this.find(owner.namespace, name)) return;
    const release = this.#unpinned(object);
    if (!release) throw new Error(`the release ${name} could no longer be read when it was to be stored`);
    await this.#options.applier.apply(ownedBy(owner, pinOf(release)), signal);
  }

  #unpinned(object: HostedCluster | NodePool): Release | undefined {
    const outcome = this.#readings.outcomeFor(askerOf(object));
    const read = outcome && 'release' in outcome ? outcome.release : undefined;
    return this.#inFile(object.spec.release.image) ?? read;
  }

  #inFile(name: string): Release | undefined {
    return this.#fromFile.find((release) => release.name === name);
  }
}

function askerOf({ metadata }: KubeObject): string {
  return metadata.uid ?? '';
}
