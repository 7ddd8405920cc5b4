import type { Platform } from './platform.ts';

const platforms = new Map<string, Platform>([
  ['AWS', { hasMachines: true, sharedKernel: false, publishing: 'LoadBalancer' }],
  ['IBMCloud', { hasMachines: false, sharedKernel: false, publishing: 'NodePort' }],
  ['None', { hasMachines: false, sharedKernel: false, publishing: 'NodePort' }],
  ['Local', { hasMachines: true, sharedKernel: true, publishing: 'NodePort' }],
]);

export const supportedPlatforms: string[] = [...platforms.keys()];

export function findPlatform(type: string): Platform | undefined {
  return platforms.get(type);
}
