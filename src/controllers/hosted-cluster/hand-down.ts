// What a HostedCluster gives to its control plane, and the kubeconfig that it takes back.
import { readAnnotations } from '../../api/annotation-settings.ts';
import type { HostedCluster } from '../../api/hosted-cluster.ts';
import { hostedControlPlanes, type HostedControlPlane } from '../../api/hosted-control-plane.ts';
import { adminKubeconfigName, annotations, controlPlaneNamespace, labels } from '../../api/names.ts';
import { pullSecretKey, pullSecretName } from '../../control-plane/control-plane.ts';
import { kubeconfigs } from '../../control-plane/credentials.ts';
import { isOwnedBy, ownedBy } from '../../control-plane/ownership.ts';
import { manifest, namespaces, secrets } from '../../kube/resources.ts';
import { encodeData, secretValue } from '../../kube/secret-data.ts';
import type { Context } from '../context.ts';
import type { Inheritance } from '../hosted-control-plane/state.ts';
import { clusterOwner, controlPlaneFor } from '../lookup.ts';
import type { Surroundings } from './checks.ts';
import type { ReadInputs } from './inputs.ts';

export async function handDown(
  context: Context,
  { cluster, pullSecret, namespace, inputs }: Surroundings,
): Promise<void> {
  const { applier, caches, client, releases, signal } = context;
  if (namespace?.metadata.deletionTimestamp) return;
  const name = controlPlaneNamespace(cluster.metadata);
  const owner = { ...clusterOwner(cluster), namespace: name };

  const namespaceLabels = {
    [labels.controlPlane]: 'true',
    'pod-security.kubernetes.io/enforce': 'restricted',
  };
  const desired = ownedBy(
    clusterOwner(cluster),
    manifest(namespaces, { metadata: { name, labels: namespaceLabels } }),
  );
  // Only a create fails if someone else has taken the name since it was checked.
  if (!namespace) caches.namespaces.observe(await client.create(namespaces, desired, { signal }));
  await applier.apply(desired, signal);

  // Kubernetes and the kubelet both refuse a byte order mark.
  const text = secretValue(pullSecret, pullSecretKey)?.replace(/^\uFEFF/, '') ?? '';
  const copy = manifest(secrets, {
    metadata: { name: pullSecretName },
    type: 'kubernetes.io/dockerconfigjson',
    data: encodeData({ [pullSecretKey]: text }),
  });
  await applier.apply(ownedBy(owner, copy), signal);
  for (const each of Object.values(inputs.copies)) await applier.apply(ownedBy(owner, each), signal);
  await releases.pin(cluster, text, signal);
  await applier.apply(
    ownedBy(owner, controlPlaneObject(cluster, inputs, controlPlaneFor(caches, cluster))),
    signal,
  );
}

function controlPlaneObject(
  cluster: HostedCluster,
  { copies }: ReadInputs,
  live: HostedControlPlane | undefined,
): HostedControlPlane {
  const { metadata, spec, status } = cluster;
  const inputs = Object.entries(copies).map(([role, copy]) => [role, copy.metadata.name] as const);
  const { release, controlPlaneRelease, clusterID = '', infraID = '', ...shared } = spec;
  const inheritance: Inheritance = { state: status?.state, version: status?.controlPlaneVersion };
  const inherits = status?.state && !live?.status?.state;
  return manifest(hostedControlPlanes, {
    metadata: {
      name: metadata.name,
      ...(inherits && { annotations: { [annotations.inheritedState]: JSON.stringify(inheritance) } }),
    },
    spec: {
      ...shared,
      clusterID,
      infraID,
      releaseImage: release.image,
      controlPlaneReleaseImage: controlPlaneRelease?.image,
      pullSecret: { name: pullSecretName },
      controlPlane: readAnnotations(cluster).controlPlane,
      ...(inputs.length > 0 && { inputs: Object.fromEntries(inputs) }),
    },
  });
}

/** Copies the administrator's kubeconfig to beside the HostedCluster. Returns whether it is there. */
export async function publishKubeconfig(
  context: Context,
  { cluster, kubeconfig }: Surroundings,
): Promise<boolean> {
  const { applier, caches, client, signal } = context;
  const owner = { ...clusterOwner(cluster), namespace: cluster.metadata.namespace };
  if (kubeconfig && !isOwnedBy(owner, kubeconfig)) return false;
  const source = caches.secrets.get({
    namespace: controlPlaneNamespace(cluster.metadata),
    name: kubeconfigs.admin.secret,
  });
  if (!source || !isOwnedBy(owner, source)) return kubeconfig !== undefined;

  const copy = ownedBy(
    owner,
    manifest(secrets, { metadata: { name: adminKubeconfigName(cluster.metadata.name) }, data: source.data }),
  );
  if (!kubeconfig && !caches.secrets.get(copy.metadata))
    caches.secrets.observe(await client.create(secrets, copy, { signal }));
  await applier.apply(copy, signal);
  return true;
}
