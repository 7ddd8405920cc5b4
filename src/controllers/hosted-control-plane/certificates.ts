// The certificates that a user supplies, and the dates of all.
import { findCondition, no, unknown, type Verdict, yes } from '../../api/conditions.ts';
import type { ControlPlaneState } from '../../api/control-plane-state.ts';
import { timestampOf } from '../../api/formats.ts';
import type { HostedControlPlane } from '../../api/hosted-control-plane.ts';
import { hasSuppliedCertificates } from '../../api/pki-settings.ts';
import { certificateDates } from '../../control-plane/certificate-dates.ts';
import { certificatesOf } from '../../control-plane/certificates.ts';
import { checkedSuffix, keyFingerprint, keyNamesOf, signers } from '../../control-plane/keys.ts';
import { readSupplied } from '../../control-plane/supplied-certificates.ts';
import type { Caches } from '../caches.ts';
import type { Context } from '../context.ts';
import { secretsIn } from '../lookup.ts';
import { requireRenderingInput } from '../rendering-input.ts';
import { textsOf } from '../user-objects.ts';

const type = 'ValidCertificates';

export interface Supply {
  problems: string[];
  /** Whether there is a copy of each that is needed, from now or from when all were last right. */
  isWhole: boolean;
}

export async function copySupplied(context: Context, object: HostedControlPlane): Promise<Supply> {
  const { applier, caches, userObjects, signal } = context;
  const controlPlane = requireRenderingInput(context, object);
  const { namespace, spec } = controlPlane;
  const { secrets } = await userObjects.in(namespace, signal);
  const { copies, problems } = readSupplied(controlPlane, (name) => {
    const secret = secrets.get({ namespace, name });
    return secret && textsOf(secret);
  });
  for (const copy of copies) await applier.apply(copy, signal);
  const names = [...keyNamesOf(spec), ...certificatesOf(controlPlane).map(({ secret }) => secret)];
  return {
    problems,
    isWhole: names.every((name) => caches.secrets.get({ namespace, name: name + checkedSuffix })),
  };
}

/** Once the controller manager signs with another CA of the user's, kubelets need certificates from that. */
export function followSuppliedSigner(
  caches: Caches,
  { metadata }: HostedControlPlane,
  state: ControlPlaneState,
): ControlPlaneState {
  const secret = secretsIn(caches, metadata.namespace ?? '')(signers.cluster);
  const [was, now] = [state.keys?.[signers.cluster], secret && keyFingerprint(signers.cluster, secret)];
  if (!now || now === was) return state;
  return { ...state, keys: { [signers.cluster]: now }, ...(was && { nodeRenewal: now.slice(0, 8) }) };
}

/** With how long it holds, since no event says that a date has come. */
export function certificateVerdict(
  caches: Caches,
  object: HostedControlPlane,
  problems: string[] | undefined,
): { verdict: Verdict; holdsForMs: number } {
  const now = Date.now();
  const dates = certificateDates(object.spec, secretsIn(caches, object.metadata.namespace ?? ''));
  const holdsForMs =
    Math.min(
      ...dates.flatMap(({ dueAt, expiresAt }) => [dueAt - now, expiresAt - now]).filter((ms) => ms >= 0),
    ) + 1000;
  const due = dates
    .filter(({ renews, dueAt, expiresAt }) => (renews ? expiresAt : dueAt) < now)
    .map(
      ({ name, expiresAt }) =>
        `${name} ${expiresAt < now ? 'expired' : 'expires'} at ${timestampOf(new Date(expiresAt))}`,
    );
  const where = `Of the Secrets in namespace ${object.metadata.namespace},`;
  if (!problems && hasSuppliedCertificates(object.spec))
    return {
      holdsForMs,
      verdict:
        findCondition(object, type) ?? unknown(type, 'StatusUnknown', 'They have not been checked yet'),
    };
  if (problems?.length) {
    const message = `No change is taken up until all are right. ${where} ${problems.join('; ')}.`;
    // One may be about to become valid.
    return { holdsForMs: 60_000, verdict: no(type, 'InvalidCertificates', message) };
  }
  const verdict =
    due.length > 0
      ? no(
          type,
          'CertificatesExpiring',
          `${where} ${due.join('; ')}. Renew those that are yours; for the operator's CAs, run hypershift rotate ca.`,
        )
      : yes(type);
  return { holdsForMs, verdict };
}
