import { isIPv4 } from 'node:net';
import { tolerating } from '../../kube/errors.ts';
import { isReady } from '../../kube/readiness.ts';
import { nodes } from '../../kube/resources.ts';
import type { Management } from '../management-cluster.ts';

/** An address of a Ready management node, for publishing by NodePort. */
export async function managementNodeAddress({ client, signal }: Management): Promise<string> {
  const all = await tolerating(403, client.list(nodes, { signal }));
  const addresses = (all ?? [])
    .filter(isReady)
    // A cordoned node is probably on its way out, and the address cannot be changed later.
    .toSorted((a, b) => Number(a.spec?.unschedulable ?? false) - Number(b.spec?.unschedulable ?? false))
    .flatMap((node) => node.status?.addresses ?? [])
    .toSorted((a, b) => Number(isIPv4(b.address)) - Number(isIPv4(a.address)));
  const chosen =
    addresses.find(({ type }) => type === 'ExternalIP') ??
    addresses.find(({ type }) => type === 'InternalIP');
  if (chosen) return chosen.address;

  const cause = all
    ? 'no management node is Ready and has an IP address'
    : 'you may not list the management nodes';
  throw new Error(
    `cannot choose an address for the cluster: ${cause}. Give one with --external-api-server-address.`,
  );
}
