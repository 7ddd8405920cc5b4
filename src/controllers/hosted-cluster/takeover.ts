// When this operator takes over a control plane that an earlier one rendered. That may restart every pod of it.
import { X509Certificate } from 'node:crypto';
import * as z from 'zod';
import { admissionOf } from '../../api/fleet.ts';
import type { HostedCluster } from '../../api/hosted-cluster.ts';
import type { HostedControlPlane } from '../../api/hosted-control-plane.ts';
import { annotations, group } from '../../api/names.ts';
import { contentHash } from '../../kube/content-hash.ts';
import { parseJson } from '../../kube/json.ts';
import type { Secret } from '../../kube/resources.ts';
import { secretValue } from '../../kube/secret-data.ts';
import { renewalTime } from '../../pki/inspection.ts';
import type { Caches } from '../caches.ts';
import type { Context } from '../context.ts';
import { isDisplaced } from '../hosted-control-plane/publishing.ts';
import { workloadIn } from '../lookup.ts';
import type { ReadInputs } from './inputs.ts';

const request = z.object({ generation: z.number(), spec: z.string(), annotations: z.string() });

/** What the user has asked for, in terms that do not depend on the operator's version. */
export type Request = z.output<typeof request>;

// A certificate is renewed with a third of its life left, so this leaves a rollout half of that.
const urgentShare = 1 / 6;

export function requestOf({ metadata, spec }: HostedCluster): Request {
  const settings = Object.entries(metadata.annotations ?? {}).filter(([key]) => key.includes(`${group}/`));
  return {
    generation: metadata.generation ?? 0,
    spec: contentHash({ ...spec, pausedUntil: undefined }, 12),
    annotations: contentHash(Object.fromEntries(settings), 12),
  };
}

/** The request that a control plane runs. Where an older operator kept no record, the status tells if it is this one. */
export function recordedRequest(cluster: HostedCluster, live: HostedControlPlane): Request {
  const recorded = request.safeParse(parseJson(live.metadata.annotations?.[annotations.request] ?? '')).data;
  if (recorded) return recorded;
  const current = requestOf(cluster);
  const generation = cluster.status?.version?.observedGeneration ?? 0;
  return generation === current.generation ? current : { ...current, generation, spec: '' };
}

export function hasOwnChange(
  cluster: HostedCluster,
  { copies }: ReadInputs,
  live: HostedControlPlane,
): boolean {
  const [was, now] = [recordedRequest(cluster, live), requestOf(cluster)];
  // A pause moves only the generation, and a new default in the CRD only the hash. Neither is a change.
  return (
    (was.generation !== now.generation && was.spec !== now.spec) ||
    was.annotations !== now.annotations ||
    Object.entries(live.spec.inputs ?? {}).some(([role, name]) => copies[role]?.metadata.name !== name)
  );
}

export function isAdmitted({ revision }: Context, live: HostedControlPlane): boolean {
  const admission = admissionOf(live);
  return live.spec.operatorRevision === revision || (admission?.operator === revision && !admission.outcome);
}

/**
 * Whether it cannot wait for its turn: it has never run, must stop or start, has lost a part, or has a certificate that
 * is running out.
 */
export function needsRepair(caches: Caches, live: HostedControlPlane): boolean {
  const {
    metadata: { namespace },
    status,
  } = live;
  return (
    !status?.initialized ||
    status.sleep?.asleep === true ||
    (status.components ?? []).some(({ name }) => !isWhole(caches, namespace, name)) ||
    isDisplaced(caches, live) ||
    caches.secrets.list(namespace).some(isRunningOut)
  );
}

function isWhole(caches: Caches, namespace: string | undefined, name: string): boolean {
  const workload = workloadIn(caches, namespace, name);
  const volumes = workload?.spec?.template.spec?.volumes ?? [];
  return (
    Boolean(workload?.spec?.replicas) &&
    volumes.every(
      ({ secret, configMap }) =>
        (!secret?.secretName || caches.secrets.get({ namespace, name: secret.secretName })) &&
        (!configMap?.name || caches.configMaps.get({ namespace, name: configMap.name })),
    )
  );
}

function isRunningOut(secret: Secret): boolean {
  if (!secret.metadata.annotations?.[annotations.certificateRequest]) return false;
  try {
    return renewalTime(new X509Certificate(secretValue(secret, 'tls.crt') ?? ''), urgentShare) < Date.now();
  } catch {
    return true;
  }
}
