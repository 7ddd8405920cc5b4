import { EventEmitter } from 'node:events';
import { isDeepStrictEqual } from 'node:util';
import { labels } from '../../api/names.ts';
import { guestResources } from '../../guest/guest-objects.ts';
import { Applier } from '../../kube/applier.ts';
import { Client } from '../../kube/client.ts';
import type { Connection } from '../../kube/connection.ts';
import { Informer } from '../../kube/informer.ts';
import type { Logger } from '../../kube/log.ts';
import {
  type CertificateSigningRequest,
  certificateSigningRequests,
  type Node,
  nodes,
} from '../../kube/resources.ts';
import type { TransportOptions } from '../../kube/transport/transport.ts';
import { abortController, onAbort } from '../../kube/waiting.ts';
import { type JoinRequest, trimJoinRequest, trimNode, trimObject, trimRequest } from './trimming.ts';

export const guestRequestLimits = { timeoutMs: 10_000, maxResponseBytes: 32 << 20 };
const maxNodes = 5000;
const maxObjectsPerKind = 256;

/** A connection to a hosted cluster, and what we cache of it. */
export interface Guest {
  /** Aborts when the connection closes. */
  signal: AbortSignal;
  client: Client;
  applier: Applier;
  objects: Informer[];
  nodes: Informer<Node>;
  servingRequests: Informer<CertificateSigningRequest>;
  joinRequests: Informer<JoinRequest>;
}

/** Each event names a control-plane namespace. `nodes` without a name means that any may have changed. */
interface Events {
  opened: [namespace: string];
  objects: [namespace: string];
  nodes: [namespace: string, name?: string];
  servingRequests: [namespace: string];
  joinRequest: [namespace: string, nodeName: string];
}

/** The open connections, by control-plane namespace. There is one only while the API server is available. */
export class Guests extends EventEmitter<Events> {
  readonly #open = new Map<string, { guest: Guest; connection: Connection; stop: AbortController }>();
  readonly #log: Logger;
  readonly #transport: TransportOptions;

  constructor(log: Logger, signal: AbortSignal, transport: TransportOptions = {}) {
    super();
    this.#transport = { ...guestRequestLimits, ...transport };
    this.#log = log;
    onAbort(signal, () => {
      for (const namespace of this.#open.keys()) this.close(namespace);
    });
  }

  get(namespace: string): Guest | undefined {
    return this.#open.get(namespace)?.guest;
  }

  /** The guest, if its nodes are known and the watch on them is healthy. */
  withNodes(namespace: string): Guest | undefined {
    const guest = this.get(namespace);
    return guest?.nodes.synced && guest.nodes.lastError === undefined ? guest : undefined;
  }

  /** Keeps the connection that is open, unless its address or credentials have changed. */
  open(namespace: string, connection: Connection): Guest {
    const current = this.#open.get(namespace);
    if (current && isDeepStrictEqual(current.connection, connection)) return current.guest;
    this.close(namespace);
    const stop = abortController();
    const guest = this.#connect(namespace, connection, stop.signal);
    this.#open.set(namespace, { guest, connection, stop });
    this.emit('opened', namespace);
    return guest;
  }

  close(namespace: string): void {
    const current = this.#open.get(namespace);
    if (!current) return;
    this.#open.delete(namespace);
    current.stop.abort();
    current.guest.client.close();
    this.emit('nodes', namespace);
  }

  #connect(namespace: string, connection: Connection, signal: AbortSignal): Guest {
    const client = new Client(connection, this.#transport);
    const common = { log: this.#log.child({ guest: namespace }), signal };
    const objects = guestResources.map(
      (resource) =>
        new Informer(client, resource, {
          ...common,
          labelSelector: labels.guestObject,
          maxObjects: maxObjectsPerKind,
          transform: trimObject,
        }),
    );
    const guest: Guest = {
      signal,
      client,
      objects,
      applier: new Applier(client, objects),
      nodes: new Informer(client, nodes, { ...common, maxObjects: maxNodes, transform: trimNode }),
      servingRequests: new Informer(client, certificateSigningRequests, {
        ...common,
        fieldSelector: 'spec.signerName=kubernetes.io/kubelet-serving',
        maxObjects: maxNodes,
        transform: trimRequest,
      }),
      joinRequests: new Informer<JoinRequest>(client, certificateSigningRequests, {
        ...common,
        fieldSelector: 'spec.signerName=kubernetes.io/kube-apiserver-client-kubelet',
        maxObjects: maxNodes,
        transform: trimJoinRequest,
      }),
    };

    for (const cache of objects) {
      cache.onSync(() => this.emit('objects', namespace));
      cache.onChange(() => this.emit('objects', namespace));
    }
    guest.servingRequests.onChange(() => this.emit('servingRequests', namespace));
    guest.joinRequests.onChange(({ nodeName }) => nodeName && this.emit('joinRequest', namespace, nodeName));
    guest.nodes.onSync(() => this.emit('nodes', namespace));
    guest.nodes.onChange((node, previous, deleted) => {
      const relevant = ({ spec, status, metadata }: Node): unknown => [
        spec,
        status,
        metadata.labels,
        metadata.annotations,
      ];
      if (deleted || !previous || !isDeepStrictEqual(relevant(node), relevant(previous))) {
        this.emit('nodes', namespace, node.metadata.name);
      }
    });
    return guest;
  }
}
