// What a HostedCluster gives to its control plane, and when.
import { readAnnotations } from '../../api/annotation-settings.ts';
import type { Inheritance } from '../../api/control-plane-status.ts';
import { departureOf, haltOf, isPaused, pauseOf } from '../../api/halt.ts';
import type { HostedCluster } from '../../api/hosted-cluster.ts';
import {
  type HostedControlPlane,
  hostedControlPlanes,
  type HostedControlPlaneSpec,
} from '../../api/hosted-control-plane.ts';
import { readImagePolicy } from '../../api/image-policy.ts';
import { readLoginAnnotations } from '../../api/login-annotations.ts';
import { annotations, labels } from '../../api/names.ts';
import { pkiOf } from '../../api/pki-settings.ts';
import { pullSecretKey, pullSecretName } from '../../control-plane/control-plane.ts';
import { isOwnedBy, namespaceFor, ownedBy, ownerIn } from '../../control-plane/ownership.ts';
import { type KubeObject, manifest, namespaces, secrets } from '../../kube/resources.ts';
import { encodeData, secretValue } from '../../kube/secret-data.ts';
import { platformPrograms } from '../../platforms/parts.ts';
import { openShiftAPIComponent } from '../../release/releases.ts';
import { checkedSpec } from '../checked-spec.ts';
import type { Context } from '../context.ts';
import { isRolloutPending } from '../hosted-control-plane/state.ts';
import { controlPlaneFor, poolsOf } from '../lookup.ts';
import { isAutoscaled } from '../node-pool/autoscaling.ts';
import type { Surroundings } from './surroundings.ts';
import {
  hasOwnChange,
  isAdmitted,
  needsRepair,
  recordedRequest,
  type Request,
  requestOf,
} from './takeover.ts';

/** Hands the spec down if it is valid, is not paused, and is this operator's to act on. */
export async function handDown(context: Context, surroundings: Surroundings, valid: boolean): Promise<void> {
  const { caches } = context;
  const { cluster, namespace, inputs } = surroundings;
  if (namespace?.metadata.deletionTimestamp || haltOf(cluster) === 'Restoring') return;
  const live = controlPlaneFor(caches, cluster);
  if (!valid || isPaused(cluster)) return live && keepSpec(context, cluster, live);

  await ensureNamespace(context, surroundings);
  // It restarts nothing, so it need not wait for a rollout.
  await copyPullSecret(context, surroundings);
  if (
    live &&
    !isAdmitted(context, live) &&
    !hasOwnChange(cluster, inputs, live) &&
    !needsRepair(caches, live)
  )
    return keepSpec(context, cluster, live);

  const copies = Object.values(inputs.copies).map((each) => ownedBy(ownerIn(cluster), each));
  for (const each of copies) await context.applier.apply(each, context.signal);
  await context.releases.pin(cluster, context.signal);
  const handed = await applyControlPlane(context, cluster, specOf(context, surroundings), requestOf(cluster));
  // Until then, pods of the earlier spec may still mount the earlier copies.
  if (!isRolloutPending(handed)) await pruneCopies(context, cluster, copies);
}

/** Leaves a control plane on the spec that it has, but for the pause and a move. */
async function keepSpec(context: Context, cluster: HostedCluster, live: HostedControlPlane): Promise<void> {
  const [{ pausedUntil }, departure] = [pauseOf(cluster), departureOf(cluster)];
  const repair =
    live.spec.operatorRevision !== context.revision &&
    !isPaused(cluster) &&
    needsRepair(context.caches, live);
  const isSame = pausedUntil === live.spec.pausedUntil && departure === live.spec.departure;
  if (!repair && isSame && live.metadata.annotations?.[annotations.request]) return;
  const spec = repair ? { ...checkedSpec(live.spec), operatorRevision: context.revision } : live.spec;
  await applyControlPlane(
    context,
    cluster,
    { ...spec, pausedUntil, departure },
    recordedRequest(cluster, live),
  );
}

async function ensureNamespace(
  { applier, caches, client, signal }: Context,
  { cluster, namespace }: Surroundings,
): Promise<void> {
  const desired = namespaceFor(cluster);
  // Only a create fails if someone else has taken the name since it was checked.
  if (!namespace) caches.namespaces.observe(await client.create(namespaces, desired, { signal }));
  await applier.apply(desired, signal);
}

async function copyPullSecret(
  { applier, signal }: Context,
  { cluster, pullSecret }: Surroundings,
): Promise<void> {
  // Kubernetes and the kubelet both refuse a byte order mark.
  const text = secretValue(pullSecret, pullSecretKey)?.replace(/^\uFEFF/, '') ?? '';
  const copy = manifest(secrets, {
    metadata: { name: pullSecretName },
    type: 'kubernetes.io/dockerconfigjson',
    data: encodeData({ [pullSecretKey]: text }),
  });
  await applier.apply(ownedBy(ownerIn(cluster), copy), signal);
}

function specOf(
  { caches, revision }: Context,
  { cluster, inputs, wanted }: Surroundings,
): HostedControlPlaneSpec {
  const { release, controlPlaneRelease, clusterID = '', infraID = '', ...shared } = cluster.spec;
  const copies = Object.entries(inputs.copies).map(([role, copy]) => [role, copy.metadata.name] as const);
  const { controlPlane } = readAnnotations(cluster);
  return {
    ...shared,
    clusterID,
    infraID,
    releaseImage: release.image,
    controlPlaneReleaseImage: controlPlaneRelease?.image,
    pullSecret: { name: pullSecretName },
    configuration: readLoginAnnotations(cluster).configuration,
    pki: pkiOf(cluster),
    imagePolicy: readImagePolicy(cluster),
    controlPlane,
    ...(wanted && platformPrograms({ ...cluster.spec, controlPlane }, wanted)),
    openShiftAPI: wanted?.images[openShiftAPIComponent] ? true : undefined,
    ...(copies.length > 0 && { inputs: Object.fromEntries(copies) }),
    autoscaler: poolsOf(caches, cluster.metadata).some((pool) => isAutoscaled(pool, cluster)) || undefined,
    operatorRevision: revision,
  };
}

function applyControlPlane(
  { applier, caches, signal }: Context,
  cluster: HostedCluster,
  spec: HostedControlPlaneSpec,
  request: Request,
): Promise<HostedControlPlane> {
  const { metadata, status } = cluster;
  const inheritance: Inheritance = { state: status?.state, version: status?.controlPlaneVersion };
  const live = controlPlaneFor(caches, cluster);
  const inherits = status?.state && !live?.status?.state;
  const object = manifest(hostedControlPlanes, {
    metadata: {
      name: metadata.name,
      annotations: {
        [annotations.request]: JSON.stringify(request),
        ...(inherits && { [annotations.inheritedState]: JSON.stringify(inheritance) }),
      },
    },
    spec,
  });
  return applier.apply(ownedBy(ownerIn(cluster), object), signal);
}

function pruneCopies(
  { applier, signal }: Context,
  cluster: HostedCluster,
  keep: KubeObject[],
): Promise<void> {
  const owner = ownerIn(cluster);
  const owns = (live: KubeObject): boolean =>
    isOwnedBy(owner, live) && live.metadata.labels?.[labels.input] !== undefined;
  return applier.prune(keep, { namespace: owner.namespace, owns }, signal);
}
