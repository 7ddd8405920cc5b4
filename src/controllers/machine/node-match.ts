import type { PoolMachine } from '../../api/machine.ts';
import type { Node } from '../../kube/resources.ts';

/** The name of a Machine's node. It comes from the provider, since a node could claim to be any Machine. */
export function hostnameOf({ status }: PoolMachine): string | undefined {
  return status?.addresses?.find(({ type }) => type === 'Hostname')?.address;
}

/** Only as much of what a node says as is surely a version. */
export function kubeletVersionOf(node: Node | undefined): string | undefined {
  return /^v(\d{1,3}\.\d{1,3}\.\d{1,3})/.exec(node?.status?.nodeInfo?.kubeletVersion ?? '')?.[1];
}
