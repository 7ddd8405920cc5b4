import * as z from 'zod';
import { flag, freeForm, list, options, text } from '../fields.ts';

export const imagePolicy = options('Signature checks on the images that the hosted cluster runs.', {
  enabled: flag(
    'Turns admission on, with the ImagePolicy and ClusterImagePolicy objects of Portieris. If unset, either of the other fields turns it on.',
  ),
  repositories: list(
    "Rules that the hosted cluster's administrator cannot remove. If there are any, an image that matches none is denied.",
    z.object({
      name: text('The repositories that the rule is for. * matches anything.').min(1),
      policy: freeForm('What their images must meet, as in an ImagePolicy.').optional(),
    }),
  ),
  portierisImage: text('An image of Portieris, to run in place of the built-in verifier.'),
});

export type ImagePolicySettings = z.output<typeof imagePolicy>;
