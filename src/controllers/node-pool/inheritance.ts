// Earlier operators accepted a new release, config and cluster settings, and left running machines as they were. A new
// operator must replace no machine, so such a pool rolls only when one of those settings next changes.
import { restartAnnotation } from '../../api/annotation-settings.ts';
import type { HostedCluster } from '../../api/hosted-cluster.ts';
import type { HostedControlPlane } from '../../api/hosted-control-plane.ts';
import type { NodePool } from '../../api/node-pool.ts';
import { auditWebhook, settingReferences } from '../../control-plane/setting-references.ts';
import { contentHash } from '../../kube/content-hash.ts';
import type { Source } from '../../node-config/pool/documents.ts';
import type { Context } from '../context.ts';
import { isHeld } from '../hold.ts';
import { isRolloutPending } from '../hosted-control-plane/state.ts';

/** The first release set no `operatorRevision`, and the cluster's settings are not in its control plane's spec. */
export function isFirstReleases(object: HostedControlPlane | undefined): boolean {
  return object !== undefined && !object.spec.operatorRevision;
}

/** Whether all of the cluster's settings have reached its control plane, so that a takeover can change no revision. */
export function hasAllSettings(
  context: Context,
  { spec }: HostedCluster,
  object: HostedControlPlane,
): boolean {
  const hasInputs = settingReferences(spec).every(({ name, role }) => !name || object.spec.inputs?.[role]);
  return hasInputs && !isHeld(context, object) && !isRolloutPending(object);
}

/** The value for `status.inheritedRequest`. */
export async function inheritedRequest(
  { userObjects, signal }: Context,
  { metadata, spec, status }: NodePool,
  {
    cluster,
    object,
    sources,
  }: { cluster: HostedCluster; object: HostedControlPlane | undefined; sources: Source[] },
): Promise<string | undefined> {
  const isInherited =
    isFirstReleases(object) || (status?.conditions !== undefined && status.desiredReplicas === undefined);
  if (!isInherited && !status?.inheritedRequest) return undefined;
  const { namespace = '' } = metadata;
  const { secrets, configMaps } = await userObjects.in(namespace, signal);
  const referenced = settingReferences(cluster.spec)
    .filter(({ role }) => role !== auditWebhook.role)
    .map(({ kind, name = '' }) => (kind === 'Secret' ? secrets : configMaps).get({ namespace, name })?.data);
  const { configuration, imageContentSources } = cluster.spec;
  const request = contentHash([
    [spec.release, spec.platform, sources, metadata.annotations?.[restartAnnotation]],
    [configuration?.proxy, configuration?.featureGate, configuration?.apiServer?.tlsSecurityProfile],
    [imageContentSources, referenced],
  ]);
  return isInherited || status?.inheritedRequest === request ? request : undefined;
}
