import type { SecureContextOptions } from 'node:tls';
import type { Endpoint } from '../kube/transport/sockets.ts';

// The operator keeps a TLS connection to the activator. Each line on it is JSON: from the operator the whole table,
// and from the activator the name of a cluster that is asked for.

export const activatorPorts = { admin: 9443, health: 9444 };

/** Each sleeping cluster has a port of its own, because a client that dials an address sends no name. */
export const sleeperPorts = { first: 10_000, count: 20_000 };

export interface Sleeper {
  /** Its control-plane namespace. */
  id: string;
  port: number;
  /** The TLS names of its other services, which may share a load balancer with the API. */
  ignored: string[];
  /** Present if it has nodes that run on: the TLS names that they use, and the API server's certificate. */
  screen?: { names: string[]; cert: string; key: string } | undefined;
  /** Its API server, once that is ready. */
  target?: Endpoint | undefined;
  /** Until then, one that runs. The activator asks it itself, since the kubelet tells a second later. */
  starting?: Endpoint | undefined;
}

/** Self-signed, and held by both ends. Trusting that one certificate says more than a name would. */
export function linkOptions(identity: { cert: string; key: string }): SecureContextOptions {
  return { ...identity, ca: identity.cert, minVersion: 'TLSv1.3' };
}
