// Copies the administrator's kubeconfigs and password to beside the HostedCluster.
import type { HostedCluster } from '../../api/hosted-cluster.ts';
import {
  adminKubeconfigName,
  annotations,
  controlPlaneNamespace,
  customKubeconfigName,
  kubeadminPasswordName,
} from '../../api/names.ts';
import { kubeApiserver } from '../../control-plane/components/kube-apiserver.ts';
import { customKubeconfig, kubeconfigs } from '../../control-plane/credentials.ts';
import { kubeadminPassword } from '../../control-plane/login-modes.ts';
import { clusterOwner, isOwnedBy, ownedBy } from '../../control-plane/ownership.ts';
import { manifest, type Secret, secrets } from '../../kube/resources.ts';
import type { Context } from '../context.ts';
import { runsItsSpec } from '../hosted-control-plane/state.ts';
import { controlPlaneFor, podsIn } from '../lookup.ts';
import type { Surroundings } from './surroundings.ts';

/** Returns whether it is there. */
export function publishKubeconfig(context: Context, { cluster, kubeconfig }: Surroundings): Promise<boolean> {
  return copy(context, cluster, {
    from: kubeconfigs.admin.secret,
    to: adminKubeconfigName(cluster.metadata.name),
    live: kubeconfig,
  });
}

/** The same for `spec.kubeAPIServerDNSName`. It changes only once the API server has the certificate for that name. */
export async function publishCustomKubeconfig(
  context: Context,
  { cluster, customKubeconfig: live }: Surroundings,
): Promise<boolean> {
  const controlPlane = controlPlaneFor(context.caches, cluster);
  if (controlPlane?.status?.state && !controlPlane.status.customKubeconfig)
    return withdraw(context, cluster, live);
  if (!controlPlane || !runsItsSpec(controlPlane) || hasMixedApiServers(context, cluster))
    return live !== undefined && isOwnedBy(clusterOwner(cluster), live);
  return copy(context, cluster, {
    from: customKubeconfig,
    to: customKubeconfigName(cluster.metadata.name),
    live,
  });
}

/** A replaced pod counts as gone at once, but gets new connections until every node has heard of it. */
function hasMixedApiServers({ caches }: Context, cluster: HostedCluster): boolean {
  const pods = podsIn(caches, controlPlaneNamespace(cluster.metadata), kubeApiserver.name);
  return new Set(pods.map(({ metadata }) => metadata.annotations?.[annotations.configHash])).size > 1;
}

export async function publishKubeadminPassword(
  context: Context,
  { cluster, kubeadminPassword: live }: Surroundings,
): Promise<boolean> {
  const controlPlane = controlPlaneFor(context.caches, cluster);
  if (controlPlane?.status?.state && !controlPlane.status.kubeadminPassword)
    return withdraw(context, cluster, live);
  return copy(context, cluster, {
    from: kubeadminPassword.secret,
    to: kubeadminPasswordName(cluster.metadata.name),
    live,
  });
}

async function withdraw(
  { client, signal }: Context,
  cluster: HostedCluster,
  live: Secret | undefined,
): Promise<false> {
  if (live && isOwnedBy(clusterOwner(cluster), live))
    await client.delete(secrets, live.metadata, { uid: live.metadata.uid, signal });
  return false;
}

async function copy(
  { applier, caches, client, signal }: Context,
  cluster: HostedCluster,
  { from, to, live }: { from: string; to: string; live: Secret | undefined },
): Promise<boolean> {
  const owner = { ...clusterOwner(cluster), namespace: cluster.metadata.namespace };
  if (live && !isOwnedBy(owner, live)) return false;
  const source = caches.secrets.get({ namespace: controlPlaneNamespace(cluster.metadata), name: from });
  if (!source || !isOwnedBy(owner, source)) return live !== undefined;

  const secret = ownedBy(owner, manifest(secrets, { metadata: { name: to }, data: source.data }));
  if (!live && !caches.secrets.get(secret.metadata))
    caches.secrets.observe(await client.create(secrets, secret, { signal }));
  await applier.apply(secret, signal);
  return true;
}
