import { isIP } from 'node:net';
import { isDeepStrictEqual } from 'node:util';
import type { ControlPlaneState } from '../../api/control-plane-state.ts';
import type { HostedCluster, HostedClusterSpec } from '../../api/hosted-cluster.ts';
import { controlPlaneNamespace } from '../../api/names.ts';
import { claimedNames, servicesOf } from '../../api/publishing.ts';
import type { Contents } from '../../backup/contents.ts';
import { endpointOf, endpointURL } from '../../control-plane/publishing.ts';
import { keyOf } from '../../kube/keys.ts';
import { nodes, services } from '../../kube/resources.ts';
import { managementNodeAddress } from '../create/node-address.ts';
import { clusterFlags } from '../flags.ts';
import type { Management } from '../management-cluster.ts';

// Where a cluster is reached once it runs in another management cluster, and what that means for its clients.

export interface Placed {
  services: HostedClusterSpec['services'];
  state: Pick<ControlPlaneState, 'addresses' | 'nodePorts' | 'router'>;
}

/** Its place in a management cluster that does not have it yet. */
export async function newPlace(
  management: Management,
  { cluster, record }: Contents,
  chosenAddress: string | undefined,
): Promise<Placed> {
  const { client, signal } = management;
  const own = (await client.list(nodes, { signal }))
    .flatMap(({ status }) => status?.addresses ?? [])
    .map(({ address }) => address);
  const taken = new Map(
    (await client.list(services, { signal }))
      .filter(({ metadata }) => metadata.namespace !== controlPlaneNamespace(cluster.metadata))
      .flatMap(({ metadata, spec }) =>
        (spec?.ports ?? []).map(({ nodePort }) => [nodePort, keyOf(metadata)] as const),
      ),
  );
  const entries = [];
  for (const entry of cluster.spec.services) {
    const { nodePort } = entry.servicePublishingStrategy;
    if (nodePort?.port && taken.has(nodePort.port))
      throw new Error(
        `its spec gives ${entry.service} the node port ${nodePort.port}, which Service ${taken.get(nodePort.port)} has`,
      );
    const isForeign = nodePort && isIP(nodePort.address) && !own.includes(nodePort.address);
    const address =
      chosenAddress ?? (isForeign ? await managementNodeAddress(management) : nodePort?.address);
    const strategy = {
      ...entry.servicePublishingStrategy,
      ...(nodePort && address && { nodePort: { ...nodePort, address } }),
    };
    entries.push({ ...entry, servicePublishingStrategy: strategy });
  }
  const free = Object.entries(record.state?.nodePorts ?? {}).filter(([, port]) => !taken.has(port));
  return { services: entries, state: { nodePorts: Object.fromEntries(free) } };
}

/** Its services cannot be changed, and their ports and load balancers are there already. */
export function presentPlace({ spec, status }: HostedCluster, { record }: Contents): Placed {
  const { addresses, router, nodePorts = record.state?.nodePorts } = status?.state ?? {};
  return { services: spec.services, state: { addresses, router, nodePorts } };
}

export interface Consequences {
  /** Whether a node or a kubeconfig would be left with an address that is no longer the cluster's. */
  breaksClients: boolean;
  lines: string[];
}

export function consequencesOf(
  { cluster, record: { state = {} } }: Contents,
  placed: Placed,
  isElsewhere: boolean,
): Consequences {
  const { metadata, spec } = cluster;
  const before = { name: metadata.name, spec, state };
  const after = {
    name: metadata.name,
    spec: { ...spec, services: placed.services },
    state: { ...placed.state, router: placed.state.router ?? state.router },
  };
  const pairs = servicesOf(spec).flatMap((service) => {
    const [was, now] = [endpointOf(before, service), endpointOf(after, service)];
    return was ? { service, was, now } : [];
  });
  const changed = pairs.filter(({ was, now }) => !isDeepStrictEqual(was, now));
  const kept = pairs.filter((each) => !changed.includes(each)).map(({ was }) => was.host);
  const names = [...new Set([...kept.filter((host) => !isIP(host)), ...claimedNames(spec)])];
  const lines = changed.map(
    ({ service, was, now }) =>
      `${service} changes from ${endpointURL(was)} to ${now ? endpointURL(now) : 'an address or port that is yet to be assigned'}.`,
  );
  if (changed.some(({ service }) => service === 'APIServer'))
    lines.push(
      `Every kubeconfig needs the new address: hypershift create kubeconfig ${clusterFlags(metadata)}`,
      'Its nodes keep the old address. Pools that replace or repair machines do so, which restarts their pods. Other nodes must join again.',
    );
  if (changed.some(({ service }) => service === 'Ignition'))
    lines.push('User data that was handed out earlier stops working.');
  if (isElsewhere && names.length > 0)
    lines.push(
      `These names must lead to the new management cluster, unless external-dns sees to that: ${names.join(', ')}`,
    );
  return { breaksClients: changed.length > 0, lines };
}
