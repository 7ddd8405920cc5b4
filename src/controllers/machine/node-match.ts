import type { PoolMachine } from '../../api/machine.ts';
import type { Node } from '../../kube/resources.ts';

/** The name of a Machine's node. It comes from the provider, since a node could claim to be any Machine. */
export function hostnameOf({ status }: PoolMachine): string | undefined {
  return status?.addresses?.find(({ type }) => type === 'Hostname')?.address;
}

/**
 * A cloud gives the name of a machine that has ended to the next one at its address, so the provider IDs must not
 * differ either. By what it says, a node can only disown the Machine of its name, and never claim another.
 */
export function isNodeOf({ status }: PoolMachine, node: Node): boolean {
  const [given, claimed] = [status?.providerID, node.spec?.providerID];
  const isNamed = status?.addresses?.some(
    ({ type, address }) => type === 'Hostname' && address === node.metadata.name,
  );
  return isNamed === true && (!given || !claimed || given === claimed);
}

/** Only as much of what a node says as is surely a version. */
export function kubeletVersionOf(node: Node | undefined): string | undefined {
  return /^v(\d{1,3}\.\d{1,3}\.\d{1,3})/.exec(node?.status?.nodeInfo?.kubeletVersion ?? '')?.[1];
}
