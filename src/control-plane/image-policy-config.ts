// What the operator tells the built-in verifier, in a file.
import * as z from 'zod';
import type { PolicySecret } from '../api/image-policy-rules.ts';
import { contentHash } from '../kube/content-hash.ts';

export const verifierConfig = z.object({
  /** The HostedCluster's. */
  rules: z.array(z.object({ name: z.string(), policy: z.unknown().optional() })),
  /** Where the Secrets that they name are mounted, by role. */
  secretFolders: z.record(z.string(), z.string()),
  systemImages: z.array(z.string()),
  pauseImage: z.string(),
  imageContentSources: z.array(z.object({ source: z.string(), mirrors: z.array(z.string()).optional() })),
});

export type VerifierConfig = z.output<typeof verifierConfig>;

export const verifierPaths = { admit: '/admit', review: '/review' };

// By name and not by position, so that reordering the rules copies nothing again.
export function policySecretRole({ use, name }: PolicySecret): string {
  return `image-${use}-${contentHash(name, 10)}`;
}
