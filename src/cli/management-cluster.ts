import { type HostedCluster, hostedClusters } from '../api/hosted-cluster.ts';
import { group } from '../api/names.ts';
import { type NodePool, nodePools } from '../api/node-pool.ts';
import { type Shard, shardLabelOf } from '../api/shard.ts';
import { apiVersion } from '../api/version.ts';
import { anyOperatorSelector } from '../install/operator.ts';
import { Client } from '../kube/client.ts';
import { tolerating } from '../kube/errors.ts';
import { keyOf } from '../kube/keys.ts';
import { loadConnection } from '../kube/kubeconfig.ts';
import { crds, type Deployment, deployments, type ObjectRef } from '../kube/resources.ts';
import { objectPath } from '../kube/wire.ts';
import { Failure } from './exit-codes.ts';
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

export async function requireInstalled({ client, signal }: Management): Promise<void> {
  if (await tolerating(404, client.request({ path: `/apis/${apiVersion}`, signal }))) return;
  throw new Failure(
    'missing',
    'HyperShift is not installed in the management cluster. Run: hypershift install',
  );
}

export async function findOperators({ client, signal }: Management): Promise<Deployment[]> {
  return client.list(deployments, { labelSelector: anyOperatorSelector, signal });
}

export async function findOperator(management: Management, shard?: Shard): Promise<Deployment | undefined> {
  return (await findOperators(management)).find((each) => shardLabelOf(each) === shard);
}

export async function requireCluster({ client, signal }: Management, ref: ObjectRef): Promise<HostedCluster> {
  const cluster = await client.get(hostedClusters, ref, { signal });
  if (cluster) return cluster;
  throw new Failure(
    'missing',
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
    throw new Failure(
      'missing',
      `there is no NodePool ${keyOf(ref)}. List them with: kubectl get nodepools --all-namespaces`,
    );
  if (clusterName !== undefined && pool.spec.clusterName !== clusterName)
    throw new Error(
      `the NodePool ${keyOf(ref)} belongs to the cluster ${pool.spec.clusterName}, not to ${clusterName}`,
    );
  return pool;
}

export async function poolRefs({ client, signal }: Management, cluster: ObjectRef): Promise<ObjectRef[]> {
  const all = await client.list(nodePools, { namespace: cluster.namespace, signal });
  return all
    .filter(({ metadata, spec }) => spec.clusterName === cluster.name && !metadata.deletionTimestamp)
    .map(({ metadata: { namespace, name } }) => ({ namespace, name }));
}

/** An earlier release would ignore a request to sleep, restore or move. Those who may not read its CRDs are let through. */
export async function requireCurrentOperator(management: Management): Promise<void> {
  await requireInstalled(management);
  const path = objectPath(crds, { name: `${hostedClusters.plural}.${group}` });
  const definition = await tolerating(403, management.client.request({ path, signal: management.signal }));
  if (definition?.includes('"revisionBump"') === false)
    throw new Error(
      'the HyperShift in the management cluster is too old for this. Upgrade it with: hypershift install',
    );
}
