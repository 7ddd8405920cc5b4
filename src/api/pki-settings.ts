// `spec.pki`, with the annotations that stand for its fields.
import { durationMs } from '../kube/duration.ts';
import type { HostedCluster, HostedClusterSpec } from './hosted-cluster.ts';
import { group } from './names.ts';
import type { RotationKind } from './rotation.ts';
import { annotationPath, type Problem, problemsAt } from './syntax.ts';

type Spec = Pick<HostedClusterSpec, 'pki'>;

export const pkiAnnotations = {
  disable: `${group}/disable-pki-reconciliation`,
  ca: `${group}/rotate-ca`,
  serviceAccountKey: `${group}/rotate-service-account-key`,
  gracePeriod: `${group}/rotation-grace-period`,
};

// Kubernetes signs for no less.
const shortestLifeMs = 10 * 60_000;
const yearMs = 365 * 24 * 60 * 60_000;

export function pkiOf({ metadata: { annotations = {} }, spec: { pki } }: HostedCluster): Spec['pki'] {
  // A change of either must rotate.
  const request = (kind: RotationKind): string | undefined =>
    [pki?.rotate?.[kind], annotations[pkiAnnotations[kind]]].filter(Boolean).join(' ') || undefined;
  const rotate = { ca: request('ca'), serviceAccountKey: request('serviceAccountKey') };
  const gracePeriod = pki?.rotationGracePeriod || annotations[pkiAnnotations.gracePeriod]?.trim();
  const read = {
    ...pki,
    ...(annotations[pkiAnnotations.disable] === 'true' && { disableReconciliation: true }),
    ...((rotate.ca ?? rotate.serviceAccountKey) && { rotate }),
    ...(gracePeriod && { rotationGracePeriod: gracePeriod }),
  };
  return Object.keys(read).length > 0 ? read : undefined;
}

/** Undefined where the spec does not shorten it. */
export function certificateLifetimeMs({ pki }: Spec): number | undefined {
  const ms = durationMs(pki?.certificateLifetime ?? '');
  return ms && ms < yearMs ? ms : undefined;
}

export function gracePeriodMs({ pki }: Spec): number {
  return durationMs(pki?.rotationGracePeriod ?? '') ?? 5 * 60_000;
}

export function hasSuppliedCertificates({ pki }: Spec): boolean {
  return pki?.disableReconciliation === true;
}

/** Why the operator cannot replace these keys, if it cannot. */
export function rotationRefusal(
  spec: Pick<HostedClusterSpec, 'pki' | 'adoption' | 'serviceAccountSigningKey'>,
  kind: RotationKind,
): string | undefined {
  if (kind === 'serviceAccountKey' && spec.serviceAccountSigningKey?.name)
    return `the key is yours, in Secret ${spec.serviceAccountSigningKey.name}. Replace it there, with the old one's public half in old-key.pub`;
  if (hasSuppliedCertificates(spec))
    return 'its keys are yours, since PKI reconciliation is off. Replace them in their Secrets';
  return kind === 'ca' && spec.adoption
    ? 'it was adopted, and the operator cannot bring another CA to the nodes that came with it'
    : undefined;
}

export function pkiProblems(cluster: HostedCluster): Problem[] {
  const { metadata, spec, status } = cluster;
  const pki = pkiOf(cluster);
  const isSupplied = hasSuppliedCertificates({ pki });
  const switchPath =
    spec.pki?.disableReconciliation === undefined
      ? annotationPath(pkiAnnotations.disable)
      : 'spec.pki.disableReconciliation';
  return [
    ...(['signingDuration', 'certificateLifetime'] as const).flatMap((field) =>
      problemsAt(
        `spec.pki.${field}`,
        (durationMs(pki?.[field] ?? '') ?? Infinity) < shortestLifeMs && 'must be at least 10m',
      ),
    ),
    ...problemsAt(
      annotationPath(pkiAnnotations.gracePeriod),
      Boolean(pki?.rotationGracePeriod) &&
        durationMs(pki?.rotationGracePeriod ?? '') === undefined &&
        'must be a duration, such as 90s or 1h30m',
    ),
    ...problemsAt(
      annotationPath(pkiAnnotations.disable),
      !['', 'true', 'false'].includes(metadata.annotations?.[pkiAnnotations.disable] ?? '') &&
        'must be true or false',
    ),
    ...problemsAt(
      'spec.pki.rootCA',
      Boolean(pki?.rootCA?.name) &&
        (isSupplied || spec.adoption !== undefined) &&
        `cannot be used ${isSupplied ? 'while PKI reconciliation is off' : 'with spec.adoption, which brings the CA'}`,
    ),
    ...problemsAt(
      'spec.serviceAccountSigningKey',
      Boolean(spec.serviceAccountSigningKey?.name) &&
        status?.state?.rotation?.kind === 'serviceAccountKey' &&
        'cannot be set until the rotation has ended',
    ),
    ...problemsAt(
      switchPath,
      (status?.state?.suppliedCertificates &&
        !isSupplied &&
        'must stay true: the operator has no keys to issue from') ||
        (isSupplied && status?.state?.rotation !== undefined && 'cannot be set until the rotation has ended'),
    ),
  ];
}
