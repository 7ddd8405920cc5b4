// What `create infra aws` prints and `--infra-json` reads. The keys are upstream's, with its one capital.
import { z } from 'zod';

const id = z.string().min(1);

export const infraOutput = z.object({
  region: id,
  /** Upstream leaves this empty. We give the first of `zones`. */
  zone: z.string().default(''),
  infraID: id,
  machineCIDR: id,
  vpcID: id,
  /** Each with its private subnet. */
  zones: z.array(z.object({ name: id, subnetID: id })).min(1),
  Name: z.string(),
  baseDomain: id,
  /** As the flag has it: empty means the cluster's name, and `none` means no prefix. */
  baseDomainPrefix: z.string().default(''),
  publicZoneID: z.string(),
  privateZoneID: z.string(),
  localZoneID: z.string().default(''),
});

export type Infra = z.output<typeof infraOutput>;

/** As `spec.dns.baseDomainPrefix` has it: unset means the cluster's name, and empty means no prefix. */
export function domainPrefixOf({ baseDomainPrefix }: Infra): string | undefined {
  return baseDomainPrefix === 'none' ? '' : baseDomainPrefix || undefined;
}
