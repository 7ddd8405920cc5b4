import { type HostedCluster, hostedClusters } from '../api/hosted-cluster.ts';
import { nodePools, type NodePool } from '../api/node-pool.ts';
import { apiVersion } from '../api/version.ts';
import { operatorSelector } from '../install/operator.ts';
import { Client } from '../kube/client.ts';
import { keyOf } from '../kube/controller.ts';
import { isApiError } from '../kube/errors.ts';
import { loadConnection } from '../kube/kubeconfig.ts';
import { type Deployment, deployments, type ObjectRef } from '../kube/resources.ts';
import type { ConnectionFlags } from './flags.ts';
import { interruptSignal } from './interrupt.ts';

/** An open connection, and the signal that ends everything done over it. */
export interface Management {
  client: Client;
  signal: AbortSignal;
}

const maxRequestMs = 30_000;

export async function withManagement<T>(
  { kubeconfig, context, requestMs = maxRequestMs }: ConnectionFlags & { requestMs?: number },
  work: (management: Management) => Promise<T>,
): Promise<T> {
  const client = new Client(await loadConnection({ kubeconfig, context }), {
    fieldManager: 'hypershift-cli',
    timeoutMs: Math.min(requestMs, maxRequestMs),
  });
  try {
    return await work({ client, signal: interruptSignal() });
  } finally {
    client.close();
  }
}

/** Gives undefined when the API server refuses with this status. */
export async function tolerating<T>(code: number, request: Promise<T>): Promise<T | undefined> {
  try {
    return await request;
  } catch (error) {
    if (isApiError(error, code)) return undefined;
    throw error;
  }
}

export async function requireInstalled({ client, signal }: Management): Promise<void> {
  if (await tolerating(404, client.request({ path: `/apis/${apiVersion}`, signal }))) return;
  throw new Error('HyperShift is not installed in the management cluster. Run: hypershift install');
}

export async function findOperator({ client, signal }: Management): Promise<Deployment | undefined> {
  const [operator] = await client.list(deployments, { labelSelector: operatorSelector, signal });
  return operator;
}

export async function requireCluster({ client, signal }: Management, ref: ObjectRef): Promise<HostedCluster> {
  const cluster = await client.get(hostedClusters, ref, { signal });
  if (cluster) return cluster;
  throw new Error(
    `there is no HostedCluster ${keyOf(ref)}. List them with: hypershift status --all-namespaces`,
  );
}

/** If a cluster is named, the pool must be one of its own. */
export async function requirePool(
  { client, signal }: Management,
  ref: ObjectRef,
  clusterName: string | undefined,
): Promise<NodePool> {
  const pool = await client.get(nodePools, ref, { signal });
  if (!pool)
    throw new Error(
      `there is no NodePool ${keyOf(ref)}. List them with: kubectl get nodepools --all-namespaces`,
    );
  if (clusterName !== undefined && pool.spec.clusterName !== clusterName)
    throw new Error(
      `the NodePool ${keyOf(ref)} belongs to the cluster ${pool.spec.clusterName}, not to ${clusterName}`,
    );
  return pool;
}
