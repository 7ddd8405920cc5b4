import { Resolver } from 'node:dns/promises';
import { no, unknown, yes, type Verdict } from '../../api/conditions.ts';
import type { HostedControlPlane } from '../../api/hosted-control-plane.ts';
import { exposureOf, hostnameOf, isPrivate, privateNameOf, serviceNames } from '../../api/publishing.ts';
import { usesPrivateLink } from '../../platforms/aws/private-link.ts';
import { failureOf } from '../verdicts.ts';

const type = 'ExternalDNSReachable';

/** Undefined for a cluster with no host name. `missing` are the public names that do not resolve. */
export async function checkNames({
  metadata,
  spec,
}: HostedControlPlane): Promise<{ verdict: Verdict; missing: string[] } | undefined> {
  const open = serviceNames.flatMap((name) => (exposureOf(spec, name) && hostnameOf(spec, name)) || []);
  // Behind PrivateLink the names are only in the cluster's VPC, and AWSEndpointAvailable speaks of them.
  const inner =
    isPrivate(spec) && !usesPrivateLink(spec)
      ? (['APIServer', 'Ignition'] as const).map((name) => privateNameOf(metadata.name, name))
      : [];
  if (open.length + inner.length === 0) return undefined;
  const [missing, unseen] = await Promise.all([unresolved(open), unresolved(inner)]);
  return { verdict: verdictOn(missing, unseen), missing };
}

async function unresolved(names: string[]): Promise<string[]> {
  // Not the system's resolver, whose few threads one slow zone could keep from every other cluster.
  const resolver = new Resolver({ timeout: 2000, tries: 2 });
  const failures = await Promise.all(
    names.map((name) => failureOf(Promise.any([resolver.resolve4(name), resolver.resolve6(name)]))),
  );
  return names.filter((_, index) => failures[index]);
}

function verdictOn(missing: string[], unseen: string[]): Verdict {
  if (missing.length > 0) {
    const fix =
      'Point each name at its load balancer, or let external-dns do so: hypershift install --external-dns-provider.';
    return no(type, 'ExternalDNSHostNotReachable', `DNS has no address for ${missing.join(', ')}. ${fix}`);
  }
  if (unseen.length === 0) return yes(type);
  const caveat = 'Nodes cannot join unless their own DNS points these names at the Service private-router.';
  return unknown(
    type,
    'PrivateZoneNotSeen',
    `The operator's DNS has no address for ${unseen.join(', ')}. ${caveat}`,
  );
}
