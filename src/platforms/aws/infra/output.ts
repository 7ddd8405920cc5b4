// What `create infra aws` prints and `--infra-json` reads. The keys are upstream's, with its one capital.
import * as z from 'zod';
import { id, text } from '../output-fields.ts';

export const infraOutput = z.object({
  region: id,
  /** Upstream leaves this empty. We give the first of `zones`. */
  zone: text.default(''),
  infraID: id,
  machineCIDR: id,
  vpcID: id,
  /** Each with its private subnet. */
  zones: z.array(z.object({ name: text.regex(/^[a-z\d-]+$/), subnetID: id })).min(1),
  Name: text,
  baseDomain: id,
  /** As the flag has it: empty means the cluster's name, and `none` means no prefix. */
  baseDomainPrefix: text.default(''),
  publicZoneID: text,
  privateZoneID: text,
  localZoneID: text.default(''),
});

export type Infra = z.output<typeof infraOutput>;

/** As `spec.dns.baseDomainPrefix` has it: unset means the cluster's name, and empty means no prefix. */
export function domainPrefixOf({ baseDomainPrefix }: Infra): string | undefined {
  return baseDomainPrefix === 'none' ? '' : baseDomainPrefix || undefined;
}
