import type { AddressPlan } from './network/address-plan.ts';

const zones = ['zone-a', 'zone-b', 'zone-c'];

export const maxNodes = 32;

export interface ManagementNode {
  name: string;
  address: string;
  zone: string;
}

export function managementNodes(plan: AddressPlan, count: number): ManagementNode[] {
  return plan.nodes.addresses.slice(0, count).map((address, index) => ({
    name: `node-${index + 1}`,
    address,
    zone: zones[index % zones.length] ?? '',
  }));
}
