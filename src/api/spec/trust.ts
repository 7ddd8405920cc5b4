import { z } from 'zod';
import { flag, freeForm, list, optionalReference, options, text } from '../fields.ts';
import { duration } from '../formats.ts';

export const pki = options("The cluster's certificates.", {
  signingDuration: duration('How long the certificates that the controller manager signs last.'),
  certificateLifetime: duration('The longest that a certificate issued by the operator lasts.'),
  rootCA: optionalReference('A Secret with the keys tls.crt and tls.key of a CA to issue from.'),
});

export const imagePolicy = options('Signature checks on the images that the hosted cluster runs.', {
  enabled: flag('Turns admission on, with the ImagePolicy and ClusterImagePolicy objects of Portieris.'),
  repositories: list(
    "Rules that the hosted cluster's administrator cannot remove.",
    z.object({
      name: text('The repositories that the rule is for. * matches anything.').min(1),
      policy: freeForm('What their images must meet, as Portieris defines it.').optional(),
    }),
  ),
});
