import type { Machine } from '../../api/machine.ts';

/** The name of a Machine's node. It comes from the provider, since a node could claim to be any Machine. */
export function hostnameOf({ status }: Machine): string | undefined {
  return status?.addresses?.find(({ type }) => type === 'Hostname')?.address;
}
