import { flag, optionalReference, options, text } from '../fields.ts';
import { duration } from '../formats.ts';

export const pki = options("The cluster's certificates.", {
  signingDuration: duration(
    "How long the certificates that the controller manager signs last, kubelets' among them. At least 10m; in effect a year.",
  ),
  certificateLifetime: duration(
    'The longest that a certificate issued by the operator lasts. At least 10m; in effect a year.',
  ),
  rootCA: optionalReference(
    'A Secret with the keys tls.crt and tls.key of a CA that issues the serving certificates.',
  ),
  disableReconciliation: flag(
    'You supply every certificate, as Secrets in the control-plane namespace. It cannot be turned off again.',
  ),
  rotate: options('A new value, such as the time, starts a rotation.', {
    ca: text('Replaces every CA that the operator made.'),
    serviceAccountKey: text('Replaces the key that signs service account tokens.'),
  }),
  rotationGracePeriod: duration(
    'How long a rotation gives clients to follow, before it reissues and again before it drops the old. In effect 5m.',
  ),
});
