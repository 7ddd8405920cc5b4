import { object, reference } from '../fields.ts';

export const adoption = object('An existing control plane that this one takes over.', {
  certificateAuthority: reference('A Secret with the keys tls.crt and tls.key of its CA.'),
});
