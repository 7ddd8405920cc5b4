import type { Client } from '../../../kube/client.ts';
import { Informer } from '../../../kube/informer.ts';
import type { Logger } from '../../../kube/log.ts';
import {
  namespaces,
  networkPolicies,
  pods,
  type KubeObject,
  type Namespace,
  type NetworkPolicy,
  type Pod,
  type Resource,
} from '../../../kube/resources.ts';
import { abortController, onAbort } from '../../../kube/waiting.ts';
import { policyFacts } from './members.ts';
import type { Cluster } from './plan.ts';

interface Options {
  client: Client;
  log: Logger;
  signal: AbortSignal;
  /** Called when `read` may have something new to say. */
  onChange: () => void;
}

interface Peers {
  pods: Informer<Pod>;
  namespaces: Informer<Namespace>;
  stop: () => void;
}

/** Watches policies, and pods and namespaces only while there is a policy. Most clusters have none. */
export class ClusterWatch {
  readonly #options: Options;
  readonly #policies: Informer<NetworkPolicy>;
  #peers: Peers | undefined;

  constructor(options: Options) {
    this.#options = options;
    this.#policies = this.#watch(networkPolicies, options.signal, trimPolicy, ({ spec }) => spec);
  }

  /** Also opens and closes the watches of pods and namespaces, as the policies require. */
  read(): Cluster | 'no policies' | 'not in sync' {
    if (!this.#policies.synced) return 'not in sync';
    const policies = this.#policies.list();
    if (policies.length === 0) {
      this.#peers?.stop();
      this.#peers = undefined;
      return 'no policies';
    }
    const peers = (this.#peers ??= this.#watchPeers());
    if (!peers.pods.synced || !peers.namespaces.synced) return 'not in sync';
    return { policies, pods: peers.pods.list(), namespaces: peers.namespaces.list() };
  }

  #watchPeers(): Peers {
    const lifetime = abortController();
    const stopListening = onAbort(this.#options.signal, () => lifetime.abort());
    return {
      pods: this.#watch(pods, lifetime.signal, policyFacts, essenceOfPod),
      namespaces: this.#watch(
        namespaces,
        lifetime.signal,
        trimNamespace,
        ({ metadata }) => metadata.labels ?? {},
      ),
      stop: () => {
        stopListening();
        lifetime.abort();
      },
    };
  }

  /** A change counts only if it changes the object's essence, which is undefined for one that has no effect. */
  #watch<T extends KubeObject>(
    resource: Resource<T>,
    signal: AbortSignal,
    transform: (object: T) => T,
    essenceOf: (object: T) => unknown,
  ): Informer<T> {
    const { client, log, onChange } = this.#options;
    const informer = new Informer(client, resource, { log, signal, transform });
    const essence = (object: T | undefined): string | undefined =>
      object && JSON.stringify(essenceOf(object));
    informer.onSync(onChange);
    informer.onChange((object, previous, deleted) => {
      if (essence(previous) !== essence(deleted ? undefined : object)) onChange();
    });
    return informer;
  }
}

function essenceOfPod({ metadata, spec, status }: Pod): unknown {
  return status && [metadata.labels, Boolean(metadata.deletionTimestamp), spec, status];
}

function trimPolicy({
  apiVersion,
  kind,
  metadata,
  spec = { podSelector: {} },
}: NetworkPolicy): NetworkPolicy {
  const { name, namespace, uid, resourceVersion } = metadata;
  return { apiVersion, kind, metadata: { name, namespace, uid, resourceVersion }, spec };
}

function trimNamespace({ apiVersion, kind, metadata }: Namespace): Namespace {
  const { name, uid, resourceVersion, labels } = metadata;
  return { apiVersion, kind, metadata: { name, uid, resourceVersion, labels } };
}
